package dev.belfry.time;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * The date that an occurrence stands for, and the business date before it.
 *
 * @param previous null if it is not known, because a calendar does not cover it
 */
public record BusinessDates(LocalDate date, @Nullable LocalDate previous) {
  public BusinessDates {
    Preconditions.requirePresent("business date", date);
  }

  /** Returns {@code dates} or, if that is null, the UTC date of {@code time} and the day before. */
  public static BusinessDates applyDefault(@Nullable BusinessDates dates, Instant time) {
    if (dates != null) {
      return dates;
    }
    LocalDate date = LocalDate.ofInstant(time, ZoneOffset.UTC);
    return new BusinessDates(date, date.minusDays(1));
  }

  /** The inverse of {@link #applyDefault}: null if {@code time} implies these dates. */
  public static @Nullable BusinessDates omitDefault(@Nullable BusinessDates dates, Instant time) {
    return dates == null || dates.equals(applyDefault(null, time)) ? null : dates;
  }
}
