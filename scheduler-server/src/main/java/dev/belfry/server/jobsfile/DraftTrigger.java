package dev.belfry.server.jobsfile;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.document.Value;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A trigger as a file gives it. The store decides how it continues the trigger that it replaces.
 *
 * @param definition its start is a placeholder if {@code defaultStart} is set
 * @param fired whether it has already run from its start, as an export records
 * @param source its node in the file, for error messages
 */
record DraftTrigger(TriggerDefinition definition, boolean fired, Value source) {
  Key key() {
    return definition.key();
  }

  Plan plan() {
    return definition.timing().plan();
  }

  /**
   * Returns the definition to store. Where {@code stored} differs only in notation, that notation
   * is kept, so that applying an export changes nothing.
   */
  TriggerDefinition resolve(Instant defaultStart, @Nullable TriggerDefinition stored) {
    Instant end = definition.timing().end();
    // An unchanged file must apply after its end has passed, and a start cannot follow the end.
    Instant start =
        !definition.defaultStart()
            ? definition.timing().start()
            : end != null && end.isBefore(defaultStart) ? end : defaultStart;
    Plan plan =
        stored == null
            ? plan()
            : plan().withSchedule(keepNotation(stored.timing().plan().schedule()));
    return new TriggerDefinition(
        key(),
        definition.job(),
        new Timing(plan, start, end),
        definition.priority(),
        definition.description(),
        stored == null ? definition.data() : JobData.keeping(stored.data(), definition.data()),
        definition.defaultStart(),
        definition.metadata());
  }

  /** Checks a trigger whose key is not stored, so that a failure names its line. */
  void checkNew(Instant now, Function<String, @Nullable CalendarDefinition> calendars) {
    Timing timing = resolve(now, null).timing();
    if (fired && catchesUp(now)) {
      throw source.error(
          "it has fired where it was exported, and here it would run that past again. "
              + describeRemedy()
              + ". To run it all the same, remove 'fired'");
    }
    if (definition.defaultStart() && timing.start().isBefore(now)) {
      throw source.error("its end, " + timing.end() + ", has passed, so it can never fire");
    }
    source.checked(() -> FireTimeCalculator.of(timing, new UUID(0, 0), calendars).first());
  }

  /** Whether, as a new trigger, it would run for times that have passed. */
  boolean catchesUp(Instant now) {
    return !definition.defaultStart()
        && !definition.timing().start().isAfter(now)
        && plan().misfire() != Misfire.SKIP;
  }

  /** Says how to keep it from catching up. */
  String describeRemedy() {
    return plan().schedule() instanceof Schedule.Once
        ? "Remove this trigger"
        : "Move its 'start' to its next time, or set 'misfire: skip'";
  }

  /** Returns this schedule with the details of {@code stored} that have no effect and no key. */
  private Schedule keepNotation(Schedule stored) {
    if (plan().schedule() instanceof Schedule.CalendarInterval given
        && stored instanceof Schedule.CalendarInterval old) {
      return new Schedule.CalendarInterval(
          given.interval(), given.unit(), old.preserveHour(), given.skipMissingHour());
    }
    if (plan().schedule() instanceof Schedule.Cron given
        && stored instanceof Schedule.Cron old
        && given.dialect() == old.dialect()
        && given.expression().equalsIgnoreCase(TextNormalizer.normalize(old.expression()))) {
      return old;
    }
    return plan().schedule();
  }
}
