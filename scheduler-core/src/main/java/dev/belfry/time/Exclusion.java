package dev.belfry.time;

import static dev.belfry.time.Preconditions.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.MonthDay;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The local times that one layer of a calendar excludes. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Exclusion.Nothing.class, name = "nothing"),
  @JsonSubTypes.Type(value = Exclusion.Annual.class, name = "annual"),
  @JsonSubTypes.Type(value = Exclusion.Monthly.class, name = "monthly"),
  @JsonSubTypes.Type(value = Exclusion.Weekly.class, name = "weekly"),
  @JsonSubTypes.Type(value = Exclusion.Holidays.class, name = "holidays"),
  @JsonSubTypes.Type(value = Exclusion.Business.class, name = "business"),
  @JsonSubTypes.Type(value = Exclusion.Daily.class, name = "daily"),
  @JsonSubTypes.Type(value = Exclusion.Cron.class, name = "cron")
})
public sealed interface Exclusion extends Serializable {
  /** An exclusion of whole days. */
  sealed interface Days extends Exclusion {
    boolean excludes(LocalDate date);
  }

  /** No time at all, like Quartz's {@code BaseCalendar}. */
  record Nothing() implements Days {
    @Override
    public boolean excludes(LocalDate date) {
      return false;
    }
  }

  /** The same days of every year. */
  record Annual(Set<MonthDay> days) implements Days {
    public Annual {
      days = Preconditions.toSortedSet("days of the year", days);
    }

    @Override
    public boolean excludes(LocalDate date) {
      return days.contains(MonthDay.from(date));
    }
  }

  /** The same days of every month, from 1 to 31. */
  record Monthly(Set<Integer> days) implements Days {
    public Monthly {
      days = Preconditions.toSortedSet("days of the month", days);
      for (int day : days) {
        require(day >= 1 && day <= 31, "A day of the month must be from 1 to 31, but was %s", day);
      }
    }

    @Override
    public boolean excludes(LocalDate date) {
      return days.contains(date.getDayOfMonth());
    }
  }

  /** The same days of every week. */
  record Weekly(Set<DayOfWeek> days) implements Days {
    public Weekly {
      days = Preconditions.toSortedSet("days of the week", days);
    }

    @Override
    public boolean excludes(LocalDate date) {
      return days.contains(date.getDayOfWeek());
    }
  }

  /** Single dates. */
  record Holidays(Set<LocalDate> dates) implements Days {
    public Holidays {
      dates = Preconditions.toSortedSet("holidays", dates);
    }

    @Override
    public boolean excludes(LocalDate date) {
      return dates.contains(date);
    }
  }

  /**
   * Holidays, and weekend days other than those in {@code workdays}.
   *
   * @param lastCoveredDate the last date whose holidays are known; null if there is no such limit
   */
  @JsonInclude(JsonInclude.Include.NON_EMPTY)
  record Business(
      Set<DayOfWeek> weekend,
      Set<LocalDate> holidays,
      Set<LocalDate> workdays,
      @Nullable LocalDate lastCoveredDate)
      implements Days {
    public Business {
      weekend = Preconditions.toSortedSet("weekend days", weekend);
      holidays = Preconditions.toSortedSet("holidays", holidays);
      workdays = Preconditions.toSortedSet("working days", workdays);
      for (LocalDate day : workdays) {
        require(!holidays.contains(day), "%s is both a holiday and a working day", day);
      }
      require(
          lastCoveredDate == null
              || (lastCoveredDate.getYear() >= 1 && lastCoveredDate.getYear() <= 9999),
          "The last covered date must be in the years 1 to 9999, but was %s",
          lastCoveredDate);
    }

    /** With no last covered date. */
    public Business(Set<DayOfWeek> weekend, Set<LocalDate> holidays, Set<LocalDate> workdays) {
      this(weekend, holidays, workdays, null);
    }

    @Override
    public boolean excludes(LocalDate date) {
      return holidays.contains(date)
          || (weekend.contains(date.getDayOfWeek()) && !workdays.contains(date));
    }
  }

  /** Each day's time from {@code from} to {@code until} inclusive or, if inverted, all the rest. */
  record Daily(
      LocalTime from,
      LocalTime until,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean inverted)
      implements Exclusion {
    public Daily {
      Preconditions.requirePresent("start of the daily range", from);
      Preconditions.requirePresent("end of the daily range", until);
      require(from.isBefore(until), "The daily range %s-%s must end after it starts", from, until);
    }
  }

  /** Every second that an expression in Quartz's dialect matches. */
  record Cron(String expression) implements Exclusion {
    public Cron {
      Schedule.Cron cron = new Schedule.Cron(expression, Dialect.QUARTZ);
      require(
          cron.findPrefixZone() == null,
          "The excluded cron expression '%s' must not have a CRON_TZ prefix; set the calendar's zone",
          expression);
      expression = cron.pattern().normalizedText();
    }
  }
}
