package dev.belfry.client.document;

import dev.belfry.time.Misfire;
import org.jspecify.annotations.Nullable;

/** The documented differences between the two syntaxes of a document. */
public enum Syntax {
  /** JSON for programs. It writes {@code repeatCount} and {@code schedule}. */
  REST,
  /** A jobs file. It writes {@code times}, {@code interval} and {@code daily}. */
  FILE;

  /** In REST, {@code at} has the policy of a timer. */
  Misfire getDefaultMisfire(boolean hasAt) {
    return this == REST && hasAt ? Misfire.FIRE_ALL : Misfire.FIRE_ONCE;
  }

  /** For fields that a REST response always has, and that a file omits at their default. */
  <T> @Nullable T omitDefaultInFile(T defaultValue, T value) {
    return this == FILE ? Defaults.omitDefault(defaultValue, value) : value;
  }
}
