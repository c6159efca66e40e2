package dev.belfry.server.document;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Limits;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mapping with known keys, which match in any letter case and with any of "-", "_" or none. */
public final class Fields {
  private final Value mapping;
  private final Map<String, Value> values = new LinkedHashMap<>();

  Fields(Value mapping, List<String> keys) {
    this.mapping = mapping;
    Map<String, Value> seen = new HashMap<>();
    mapping
        .entries()
        .forEach((givenKey, value) -> {
          String key = keys.contains(givenKey) ? givenKey : match(givenKey, value, keys);
          Value first = seen.put(key, value);
          if (first != null) {
            throw value.error(TreeValidator.describeDuplicate(key, first.line()));
          }
          // A key with nothing after it is kept, so that reading it as text is an error.
          if (!value.isNull() || value.isBlank()) {
            values.put(key, value);
          }
        });
  }

  private static String match(String givenKey, Value value, List<String> keys) {
    String folded = TextNormalizer.foldName(givenKey);
    for (String key : keys) {
      if (TextNormalizer.foldName(key).equals(folded)) {
        return key;
      }
    }
    String hint = TextNormalizer.formatSuggestion(givenKey, keys);
    if (value.isBlank() && givenKey.contains(":")) {
      hint = " Put a space after the colon.";
    } else if (value.isBlank() && hint.isEmpty()) {
      hint = " Inside { }, put a value that holds a comma in quotes.";
    }
    throw value.error(
        "unknown key "
            + TextNormalizer.quote(givenKey)
            + "."
            + (hint.isEmpty() ? " The keys here are " + String.join(", ", keys) + "." : hint));
  }

  public Optional<Value> find(String key) {
    return Optional.ofNullable(values.get(key));
  }

  public boolean has(String key) {
    return values.containsKey(key);
  }

  public Value get(String key) {
    return find(key).orElseThrow(() -> mapping.error("the key '" + key + "' is missing"));
  }

  /** The items under a key; none if it is absent. */
  public List<Value> items(String key) {
    return find(key).map(Value::items).orElse(List.of());
  }

  /** The free text under a key, or null if there is none. */
  public @Nullable String description(String key) {
    return find(key)
        .filter(value -> !value.isBlank())
        .map(value -> value.as(text -> Limits.checkText(key, text, Limits.MAX_DESCRIPTION_LENGTH)))
        .orElse(null);
  }

  /** The one of these keys that is present. */
  public String oneOf(List<String> keys) {
    List<String> given = values.keySet().stream().filter(keys::contains).toList();
    if (given.isEmpty()) {
      throw mapping.error("it needs one of " + String.join(", ", keys));
    }
    refuse("cannot go with '" + given.get(0) + "'", given.subList(1, given.size()));
    return given.get(0);
  }

  /** Refuses each of these keys that is present; {@code reason} completes "'key' ...". */
  public void refuse(String reason, List<String> keys) {
    for (String key : keys) {
      if (has(key)) {
        throw get(key).error("'" + key + "' " + reason);
      }
    }
  }
}
