package dev.belfry.time;

import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Argument validation for this package's records. */
final class Preconditions {
  private static final Duration MAX_DURATION = Duration.ofMillis(Long.MAX_VALUE);

  private Preconditions() {}

  @SuppressWarnings("AnnotateFormatMethod") // The annotation's library is not a dependency.
  static void require(boolean condition, String message, @Nullable Object... arguments) {
    if (!condition) {
      throw new IllegalArgumentException(message.formatted(arguments));
    }
  }

  static void requirePresent(String label, @Nullable Object value) {
    if (value == null) {
      throw new IllegalArgumentException("Missing " + label);
    }
  }

  static void checkRepeatCount(long count) {
    require(
        count >= -1, "The repeat count must be at least 0, or -1 for unlimited, but was %s", count);
  }

  static void checkDuration(String label, Duration value, boolean isZeroAllowed) {
    requirePresent(label, value);
    require(!value.isNegative(), "The %s must not be negative, but was %s", label, value);
    require(isZeroAllowed || !value.isZero(), "The %s must be at least 1 ms, but was zero", label);
    require(
        value.compareTo(MAX_DURATION) <= 0,
        "The %s %s exceeds the range of a long in milliseconds",
        label,
        value);
    require(
        value.toNanosPart() % 1_000_000 == 0,
        "The %s must be whole milliseconds, but was %s",
        label,
        value);
  }

  /** An unmodifiable copy in natural order, so that equal sets are stored as equal text. */
  static <T extends Comparable<? super T>> Set<T> toSortedSet(
      String label, @Nullable Collection<T> values) {
    Set<T> copy = new TreeSet<>();
    if (values != null) {
      for (T value : values) {
        requirePresent("value among the " + label, value);
        copy.add(value);
      }
    }
    return Collections.unmodifiableSet(copy);
  }
}
