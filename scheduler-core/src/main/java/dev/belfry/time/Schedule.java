package dev.belfry.time;

import static dev.belfry.time.Preconditions.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.belfry.internal.cron.CronPattern;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The recurrence of a trigger. Constructors throw {@link IllegalArgumentException} for invalid
 * values.
 */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Schedule.Once.class, name = "once"),
  @JsonSubTypes.Type(value = Schedule.Simple.class, name = "simple"),
  @JsonSubTypes.Type(value = Schedule.FixedDelay.class, name = "delay"),
  @JsonSubTypes.Type(value = Schedule.Cron.class, name = "cron"),
  @JsonSubTypes.Type(value = Schedule.CalendarInterval.class, name = "calendar"),
  @JsonSubTypes.Type(value = Schedule.DailyInterval.class, name = "daily")
})
public sealed interface Schedule extends Serializable {
  /** The repeat count of a schedule that has no last firing. */
  long FOREVER = -1;

  /** Fires at the start, and never again. */
  record Once() implements Schedule {}

  /**
   * Fires at the start, then {@code repeatCount} more times at a fixed rate.
   *
   * @param declaredCount the repeat count before a misfire policy shortened it, or null if none
   *     has; it lets a repeated declaration be recognised
   */
  record Simple(
      Duration interval,
      @JsonProperty(required = true) long repeatCount,
      @Nullable Long declaredCount)
      implements Schedule {
    public Simple {
      Preconditions.checkRepeatCount(repeatCount);
      Preconditions.checkDuration("interval", interval, repeatCount == 0);
    }

    public Simple(Duration interval, long repeatCount) {
      this(interval, repeatCount, null);
    }

    Simple withRemainingCount(long repeats) {
      return repeats == repeatCount
          ? this
          : new Simple(interval, repeats, declaredCount == null ? repeatCount : declaredCount);
    }
  }

  /** Fires at the start, then {@code delay} after the end of each run. */
  record FixedDelay(Duration delay) implements Schedule {
    public FixedDelay {
      Preconditions.checkDuration("delay", delay, false);
    }
  }

  /**
   * Fires at the times that a cron expression matches.
   *
   * @param expression in strict syntax. It may start with {@code CRON_TZ=Europe/Paris}, which
   *     {@link Plan} removes and uses as its zone
   * @param declaredExpression the text that was given to Quartz's or Spring's API, if {@code
   *     expression} is its rewritten form; otherwise null. It does not affect the fire times
   */
  record Cron(String expression, Dialect dialect, @Nullable String declaredExpression)
      implements Schedule {
    public Cron {
      Preconditions.requirePresent("cron expression", expression);
      Preconditions.requirePresent("cron dialect", dialect);
      CronPattern.of(CronZonePrefix.remove(expression), dialect.grammar);
      CronZonePrefix.findZone(expression);
      if (declaredExpression != null) {
        CronPattern.checkLength(declaredExpression);
      }
    }

    public Cron(String expression, Dialect dialect) {
      this(expression, dialect, null);
    }

    /** Detects the dialect with {@link Dialect#detect}. */
    public static Cron of(String expression) {
      return new Cron(expression, Dialect.detect(expression));
    }

    /** Returns the zone that a {@code CRON_TZ=} prefix names, or null if there is no prefix. */
    public @Nullable ZoneId findPrefixZone() {
      return CronZonePrefix.findZone(expression);
    }

    /** The expression in English, such as "at 09:00 on Monday to Friday". */
    public String describe() {
      return pattern().describe();
    }

    Cron withoutPrefix() {
      return new Cron(CronZonePrefix.remove(expression), dialect, declaredExpression);
    }

    CronPattern pattern() {
      return CronPattern.of(CronZonePrefix.remove(expression), dialect.grammar);
    }
  }

  /**
   * Fires at the start and at each multiple of the interval after it. Days and longer units follow
   * the wall clock.
   *
   * @param preserveHour Quartz's flag, kept to be read back; the hour is preserved either way
   * @param skipMissingHour skip a day on which a clock change removes the time of day
   */
  @JsonInclude(JsonInclude.Include.NON_DEFAULT)
  record CalendarInterval(
      int interval, ChronoUnit unit, boolean preserveHour, boolean skipMissingHour)
      implements Schedule {
    public CalendarInterval {
      require(interval >= 1, "The interval must be at least 1, but was %s", interval);
      Preconditions.requirePresent("interval unit", unit);
      require(
          unit.compareTo(ChronoUnit.SECONDS) >= 0
              && unit.compareTo(ChronoUnit.YEARS) <= 0
              && unit != ChronoUnit.HALF_DAYS,
          "The interval unit must be seconds, minutes, hours, days, weeks, months or years, but was %s",
          unit);
    }
  }

  /**
   * Fires on the given days at {@code from}, then at each interval up to and including {@code
   * until}. It ends after {@code repeatCount + 1} firings in all.
   */
  record DailyInterval(
      int interval,
      ChronoUnit unit,
      Set<DayOfWeek> days,
      LocalTime from,
      LocalTime until,
      @JsonProperty(required = true) long repeatCount)
      implements Schedule {
    public DailyInterval {
      require(
          unit == ChronoUnit.SECONDS || unit == ChronoUnit.MINUTES || unit == ChronoUnit.HOURS,
          "The unit of a daily interval must be seconds, minutes or hours, but was %s",
          unit);
      require(
          interval >= 1 && interval * unit.getDuration().toSeconds() <= 86_400,
          "A daily interval must be from 1 second to 24 hours, but was %s %s",
          interval,
          unit);
      days = Preconditions.toSortedSet("days of the week", days);
      require(!days.isEmpty(), "A daily interval needs at least one day of the week");
      Preconditions.requirePresent("start of the daily window", from);
      Preconditions.requirePresent("end of the daily window", until);
      require(
          from.equals(from.withNano(0)) && until.equals(until.withNano(0)),
          "The daily window %s-%s must be in whole seconds",
          from,
          until);
      require(
          !until.isBefore(from), "The daily window ends at %s, before its start %s", until, from);
      Preconditions.checkRepeatCount(repeatCount);
    }
  }
}
