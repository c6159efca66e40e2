package dev.belfry.server.builtin;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.logging.Redactor;
import java.net.URI;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The secrets that one request carries. */
final class SecretTracker {

  private final Map<String, Secret> known;
  private final Map<String, Secret> used = new TreeMap<>();
  private final Set<String> encodings = new HashSet<>();

  private int resolvedCount;

  SecretTracker(Map<String, Secret> known) {
    this.known = known;
  }

  /** A secret's value, escaped for its position in the request. */
  String resolve(String name, UnaryOperator<String> escape) {
    Secret secret = known.get(name);
    if (secret == null) {
      throw new IllegalArgumentException(
          "this node has no secret "
              + TextNormalizer.quote(name)
              + "."
              + TextNormalizer.formatSuggestion(name, known.keySet()));
    }
    used.put(name, secret);
    resolvedCount++;
    String escaped = escape.apply(secret.value());
    encodings.addAll(List.of(secret.value(), escaped));
    return escaped;
  }

  /** How often {@link #resolve} has given a value. */
  int resolvedCount() {
    return resolvedCount;
  }

  /** Refuses a target that any of the secrets is not bound to. */
  void checkTarget(URI target) {
    used.forEach((name, secret) -> {
      if (!secret.isAllowedFor(target)) {
        throw new IllegalArgumentException(
            "the secret "
                + TextNormalizer.quote(name)
                + " may not go to "
                + Urls.getOrigin(target));
      }
    });
  }

  /** Removes the secrets from text that may echo them. Truncated text may end inside one. */
  String redact(@Nullable String text, boolean truncated) {
    Redactor redactor = new Redactor(encodings);
    return truncated
        ? redactor.redactTruncated(String.valueOf(text))
        : redactor.redact(String.valueOf(text));
  }
}
