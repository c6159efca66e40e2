package dev.belfry.client.wire;

import dev.belfry.model.Key;
import java.util.Base64;

/** Where the next page of jobs or triggers starts: the last key, in a form that suits a URL. */
public final class PageCursor {
  private PageCursor() {}

  public static String of(Key last) {
    return Base64.getUrlEncoder().withoutPadding().encodeToString(Wire.write(last));
  }

  public static Key read(String cursor) {
    try {
      return Wire.read(Base64.getUrlDecoder().decode(cursor), Key.class);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("it is not the \"next\" of a page of this list", e);
    }
  }
}
