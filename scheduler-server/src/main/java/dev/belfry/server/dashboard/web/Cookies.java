package dev.belfry.server.dashboard.web;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.javalin.http.Cookie;
import io.javalin.http.SameSite;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;

/** The dashboard's cookies. Scripts cannot read them, and other sites' forms do not send them. */
record Cookies(Context http, String cluster) {
  /** Empty if there is none, or it is not one that {@link #set} wrote. */
  String get(String name) {
    try {
      return URLDecoder.decode(
          requireNonNullElse(http.cookie(qualifyName(name)), ""), StandardCharsets.UTF_8);
    } catch (IllegalArgumentException malformed) {
      return "";
    }
  }

  void set(String name, String value, Duration maxAge) {
    boolean secure = http.req().isSecure() || "https".equals(http.header("X-Forwarded-Proto"));
    http.cookie(
        new Cookie(
            qualifyName(name),
            Links.encode(value),
            "/",
            (int) maxAge.toSeconds(),
            secure,
            true,
            null,
            SameSite.LAX));
  }

  void remove(String name) {
    set(name, "", Duration.ZERO);
  }

  /** Browsers share cookies among the ports of a host, where several clusters may be served. */
  private String qualifyName(String name) {
    return "belfry-" + name + "-" + Integer.toHexString(cluster.hashCode());
  }
}
