package dev.belfry.model;

import java.time.Duration;
import java.time.LocalDate;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The limits on names and text, and their checks, which throw IllegalArgumentException. */
public final class Limits {
  /** Characters in a name, group, queue or origin. */
  public static final int MAX_NAME_LENGTH = 250;

  /** Characters in a description or a handler's name. */
  public static final int MAX_DESCRIPTION_LENGTH = 4_000;

  /** Characters kept of a run's error, and of its result. */
  public static final int MAX_REPORT_LENGTH = 16_000;

  /** Characters kept of a run's log: the newest lines. */
  public static final int MAX_LOG_LENGTH = 64_000;

  /** Items in one page of a list. */
  public static final int MAX_PAGE_SIZE = 1_000;

  /** Items in a list that has no pages, such as the result of {@code getTriggersOfJob}. */
  public static final int MAX_LIST_SIZE = 100_000;

  /** Occurrences in one backfill. */
  public static final int MAX_BACKFILL_COUNT = 100_000;

  /** Characters in all the names and values of one metadata map. */
  public static final int MAX_METADATA_LENGTH = 4_000;

  /** Shards of one occurrence. */
  public static final int MAX_SHARD_COUNT = 10_000;

  /** Characters of job and trigger data in all the shards of one occurrence. */
  public static final int MAX_SHARDED_DATA_LENGTH = 32_000_000;

  public static final int MAX_CONCURRENCY_LIMIT = 1_000_000;

  /** Steps, named snoozes and waits for signals in one occurrence. */
  public static final int MAX_STEP_COUNT = 1_000;

  /** Characters in the JSON of a step's result, or of a signal's payload. */
  public static final int MAX_STEP_RESULT_LENGTH = 64_000;

  /** Characters in all of an occurrence's step results, from which no further step starts. */
  public static final int MAX_TOTAL_STEP_RESULT_LENGTH = 4_000_000;

  /** Signals of one occurrence that its job has not asked for. */
  public static final int MAX_EARLY_SIGNAL_COUNT = 100;

  private static final Duration MAX_DURATION = Duration.ofDays(3_650);

  private Limits() {}

  public static String checkName(String what, @Nullable String value) {
    if (value == null || value.isBlank()) {
      throw new IllegalArgumentException("The " + what + " is empty");
    }
    return checkText(what, value, MAX_NAME_LENGTH);
  }

  public static String checkText(String what, String value, int most) {
    if (value.length() > most) {
      throw new IllegalArgumentException(
          "The " + what + " has " + value.length() + " characters; the limit is " + most);
    }
    for (int i = 0; i < value.length(); ) {
      int c = value.codePointAt(i);
      // PostgreSQL cannot store NUL or an unpaired surrogate, and U+0001 separates the parts of a
      // key.
      if (c <= 1 || (c >= Character.MIN_SURROGATE && c <= Character.MAX_SURROGATE)) {
        throw new IllegalArgumentException(
            String.format("The %s holds U+%04X, which cannot be stored", what, c));
      }
      i += Character.charCount(c);
    }
    return value;
  }

  /** Returns an immutable copy of the entries; null is treated as an empty map. */
  public static Map<String, String> checkMetadata(@Nullable Map<String, String> metadata) {
    if (metadata == null || metadata.isEmpty()) {
      return Map.of();
    }
    Map<String, String> copy = Map.copyOf(metadata);
    StringBuilder text = new StringBuilder();
    copy.forEach((name, value) -> text.append(name).append(value));
    checkText("metadata", text.toString(), MAX_METADATA_LENGTH);
    return copy;
  }

  public static void checkDuration(String what, @Nullable Duration value) {
    if (value != null && (value.compareTo(MAX_DURATION) > 0 || value.toMillis() < 1)) {
      throw new IllegalArgumentException(
          "The " + what + " must be from 1 ms to " + MAX_DURATION.toDays() + " days, not " + value);
    }
  }

  public static void checkCount(String what, @Nullable Integer value, int max) {
    if (value != null && (value < 1 || value > max)) {
      throw new IllegalArgumentException(
          "The " + what + " must be from 1 to " + max + ", not " + value);
    }
  }

  public static void checkPageSize(int limit) {
    if (limit < 1 || limit > MAX_PAGE_SIZE) {
      throw new IllegalArgumentException(
          "The limit must be from 1 to " + MAX_PAGE_SIZE + ", not " + limit);
    }
  }

  /**
   * Sanitizes text that a job reports. It is truncated, not rejected, as the run must be recorded.
   */
  public static @Nullable String truncate(@Nullable String value, int most) {
    if (value == null) {
      return null;
    }
    String kept = value.length() > most ? value.substring(0, most - 1) + "…" : value;
    return kept.replace('\0', '\uFFFD');
  }

  /** Refuses a date outside the years of the store's clock. */
  public static void checkDate(String name, @Nullable LocalDate date) {
    if (date == null || date.getYear() < 1970 || date.getYear() > 9998) {
      throw new IllegalArgumentException(
          name + " must be in the years 1970 to 9998, but was " + date);
    }
  }
}
