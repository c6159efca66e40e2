package dev.belfry.server.builtin;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.TextNormalizer;
import java.net.URI;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A value that a node holds, and the hosts that may receive it. */
public final class Secret {
  private static final Pattern HOST =
      Pattern.compile("(?:((?:\\*\\.)?[\\w.-]+)|\\[([0-9a-f:.]+)\\])(?::(\\d{1,5}))?");

  private final String value;
  private final List<Host> hosts;

  public Secret(String value, List<Host> hosts) {
    this.value = value;
    this.hosts = List.copyOf(hosts);
  }

  /**
   * Where a secret may go.
   *
   * @param name a host, or "*." and a domain for all hosts below it
   * @param port null for any
   * @param secureOnly whether only https may carry it
   */
  public record Host(String name, @Nullable Integer port, boolean secureOnly) {
    /**
     * Reads {@code host}, {@code host:port} or {@code *.domain}, perhaps after a scheme. Only a
     * host after http://, or a loopback one with no scheme, may get the secret in plain HTTP.
     */
    public static Host parse(String input) {
      String text = input.strip().toLowerCase(Locale.ROOT);
      Matcher match = HOST.matcher(text.replaceFirst("^https?://", ""));
      if (!match.matches()) {
        throw new IllegalArgumentException(
            "expected a host such as api.example.com, http://billing, localhost:8080 or"
                + " *.example.com, not "
                + TextNormalizer.quote(input));
      }
      String name = requireNonNullElse(match.group(1), match.group(2));
      return new Host(
          name,
          match.group(3) == null ? null : Integer.valueOf(match.group(3)),
          text.startsWith("https://") || !(text.startsWith("http://") || Urls.isLoopback(name)));
    }

    boolean matches(URI target) {
      String host = Urls.getHost(target);
      return (name.startsWith("*.") ? host.endsWith(name.substring(1)) : host.equals(name))
          && (port == null || port == Urls.getPort(target))
          && (!secureOnly || Urls.isSecure(target));
    }
  }

  public String value() {
    return value;
  }

  boolean isAllowedFor(URI target) {
    return hosts.stream().anyMatch(host -> host.matches(target));
  }
}
