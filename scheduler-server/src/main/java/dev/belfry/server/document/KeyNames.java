package dev.belfry.server.document;

import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import java.util.ArrayList;
import java.util.List;

/** Reads a key as it is printed: "name" or "group/name". Either part may contain a slash. */
public final class KeyNames {
  private KeyNames() {}

  /** The keys that the text can denote, the default group's first. */
  public static List<Key> parseCandidates(String text) {
    List<Key> keys = new ArrayList<>();
    if (text.length() <= Limits.MAX_NAME_LENGTH) {
      keys.add(Key.of(text));
    }
    for (int at = text.indexOf('/', 1);
        at > 0 && at < text.length() - 1;
        at = text.indexOf('/', at + 1)) {
      keys.add(new Key(text.substring(0, at), text.substring(at + 1)));
    }
    return keys;
  }
}
