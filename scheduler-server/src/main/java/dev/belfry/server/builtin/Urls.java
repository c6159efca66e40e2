package dev.belfry.server.builtin;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.Locale;
import org.apache.hc.client5.http.utils.URIUtils;
import org.apache.hc.core5.net.URIAuthority;

/** Checks the addresses of requests. No message repeats a URL, which may hold a secret. */
public final class Urls {
  /** A regular expression for this machine's names, as a URL spells them. */
  public static final String LOOPBACK = "(?i:localhost|127(\\.\\d{1,3}){3}|\\[::1])";

  private Urls() {}

  /** Throws {@link IllegalArgumentException} unless it is an http or https URL with a host. */
  public static URI parse(String text) {
    try {
      URI uri = new URI(new URI(text).toASCIIString());
      if (!"http".equalsIgnoreCase(uri.getScheme()) && !isSecure(uri)) {
        throw new IllegalArgumentException("the URL must start with http:// or https://");
      }
      if (parseAuthority(uri).getUserInfo() != null) {
        throw new IllegalArgumentException(
            "the URL holds a user or password. Send them in an Authorization header");
      }
      return uri;
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException("the URL is not valid: " + e.getReason());
    }
  }

  /** Where a redirect leads. Throws {@link IllegalArgumentException} if it leaves TLS. */
  static URI resolveRedirect(URI from, String location) {
    URI next = parse(URIUtils.resolve(from, location).toString());
    if (isSecure(from) && !isSecure(next)) {
      throw new IllegalArgumentException("a redirect from https to http is not followed");
    }
    return next;
  }

  /** Checks only the text: a name that merely resolves to this machine does not count. */
  public static boolean isLoopback(String host) {
    return host.matches(LOOPBACK + "|::1");
  }

  static boolean isSecure(URI uri) {
    return "https".equalsIgnoreCase(uri.getScheme());
  }

  /** In lower case; an IPv6 address is without brackets. */
  static String getHost(URI uri) {
    return parseAuthority(uri).getHostName().toLowerCase(Locale.ROOT);
  }

  static int getPort(URI uri) {
    int port = parseAuthority(uri).getPort();
    return port >= 0 ? port : isSecure(uri) ? 443 : 80;
  }

  /** The part of a URL that is safe to show. */
  static String getOrigin(URI uri) {
    return uri.getScheme().toLowerCase(Locale.ROOT) + "://" + uri.getRawAuthority();
  }

  /** The client's own reading, as URI gives no host for a name with "_", common in containers. */
  private static URIAuthority parseAuthority(URI uri) {
    try {
      URIAuthority authority = URIAuthority.create(uri.getRawAuthority());
      if (authority != null && authority.getHostName().matches("[\\w.:%-]+")) {
        return authority;
      }
    } catch (URISyntaxException | IllegalArgumentException e) {
      throw new IllegalArgumentException("the URL's host or port is not valid");
    }
    throw new IllegalArgumentException("the URL has no valid host");
  }
}
