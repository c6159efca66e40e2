package dev.belfry.server.dashboard.web;

import dev.belfry.model.Key;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Builds the dashboard's URLs. Names go in the query, where any text is safe. */
public final class Links {
  private Links() {}

  /** {@code pairs} are names and values in turn. A null or empty value is left out. */
  public static String withQuery(String path, @Nullable Object... pairs) {
    StringJoiner url =
        new StringJoiner("&", path + (path.contains("?") ? "&" : "?"), "").setEmptyValue(path);
    for (int i = 0; i < pairs.length; i += 2) {
      String value = Objects.toString(pairs[i + 1], "");
      if (!value.isEmpty()) {
        url.add(pairs[i] + "=" + encode(value));
      }
    }
    return url.toString();
  }

  public static String withKey(String path, Key key) {
    return withQuery(
        path,
        "group",
        key.group().equals(Key.DEFAULT_GROUP) ? null : key.group(),
        "name",
        key.name());
  }

  static String encode(String text) {
    return URLEncoder.encode(text, StandardCharsets.UTF_8);
  }
}
