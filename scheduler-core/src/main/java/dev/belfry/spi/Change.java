package dev.belfry.spi;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.CalendarDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Definitions to store together: all of them, or none.
 *
 * @param origin with DECLARE, what declares them, such as "file:jobs.yaml". Each job's triggers
 *     from that origin, or from the job's previous origin, that are omitted are removed. Null makes
 *     it an edit, which keeps origins.
 * @param prune with an origin, also remove its jobs and calendars that are omitted
 * @param dryRun compute the result, and store nothing
 * @param enforce with an origin, also revert edits of definitions that it declares unchanged
 * @param actor if set, the store audits an overwritten calendar under this name
 * @param fallbackJobs jobs to add only if a trigger here needs one and it does not exist
 * @param expected versions that must be current
 * @param queues with DECLARE, the limits of these queues; other queues keep theirs
 */
public record Change(
    Mode mode,
    List<CalendarDefinition> calendars,
    List<JobDefinition> jobs,
    List<TriggerDefinition> triggers,
    List<JobDefinition> fallbackJobs,
    List<Expected> expected,
    @Nullable String origin,
    boolean prune,
    boolean dryRun,
    boolean enforce,
    @Nullable String actor,
    List<QueueDefinition> queues) {

  /** The origin of the jobs that timer types declare. It declares no triggers. */
  public static final String TIMER_TYPE_ORIGIN = "timer-type";

  /** What happens to a key that already exists. */
  public enum Mode {
    /** The change is refused. */
    ADD,
    /**
     * It is replaced, as in Quartz. A cron trigger with an equal schedule keeps its next fire time.
     */
    REPLACE,
    /** Any trigger with an equal schedule keeps its next fire time, and pauses stay. */
    DECLARE
  }

  /** The version that the caller read; 0 means "does not exist". */
  public record Expected(Kind kind, Key key, long version) {}

  public Change {
    requireNonNull(mode, "A change needs a mode");
    calendars = List.copyOf(requireNonNullElse(calendars, List.of()));
    jobs = List.copyOf(requireNonNullElse(jobs, List.of()));
    triggers = List.copyOf(requireNonNullElse(triggers, List.of()));
    fallbackJobs = List.copyOf(requireNonNullElse(fallbackJobs, List.of()));
    expected = List.copyOf(requireNonNullElse(expected, List.of()));
    queues = List.copyOf(requireNonNullElse(queues, List.of()));
    if (!queues.isEmpty() && mode != Mode.DECLARE) {
      throw new IllegalArgumentException("Only a declaration has queues");
    }
    if (origin != null) {
      Limits.checkName("origin", origin);
      if (mode != Mode.DECLARE) {
        throw new IllegalArgumentException("Only a declaration has an origin");
      }
    } else if (prune) {
      throw new IllegalArgumentException("Pruning needs an origin");
    }
  }

  public static Change of(Mode mode, List<JobDefinition> jobs, List<TriggerDefinition> triggers) {
    return new Change(
        mode, List.of(), jobs, triggers, List.of(), List.of(), null, false, false, false, null,
        List.of());
  }

  /** Declares the job of a timer type. */
  public static Change ofTimerType(JobSpec spec) {
    return of(Mode.DECLARE, List.of(JobDefinition.forTimers(spec)), List.of())
        .from(TIMER_TYPE_ORIGIN, false);
  }

  public Change withJobs(List<JobDefinition> those) {
    return copy(fields -> fields.jobs = those);
  }

  public Change withTriggers(List<TriggerDefinition> all) {
    return copy(fields -> fields.triggers = all);
  }

  public Change withCalendars(List<CalendarDefinition> all) {
    return copy(fields -> fields.calendars = all);
  }

  public Change withQueues(List<QueueDefinition> all) {
    return copy(fields -> fields.queues = all);
  }

  public Change withFallbackJobs(List<JobDefinition> all) {
    return copy(fields -> fields.fallbackJobs = all);
  }

  public Change expecting(Kind kind, Key key, long version) {
    List<Expected> all = new ArrayList<>(expected);
    all.add(new Expected(kind, key, version));
    return copy(fields -> fields.expected = all);
  }

  public Change from(String source, boolean pruning) {
    return copy(fields -> {
      fields.origin = source;
      fields.prune = pruning;
    });
  }

  public Change asDryRun() {
    return copy(fields -> fields.dryRun = true);
  }

  public Change withEnforce(boolean revertsEdits) {
    return copy(fields -> fields.enforce = revertsEdits);
  }

  public Change withActor(@Nullable String name) {
    return copy(fields -> fields.actor = name);
  }

  /**
   * Whether a definition that this declares unchanged keeps the edits made since it was declared.
   */
  public boolean yieldsToEdits(@Nullable String storedOrigin) {
    return origin != null && !enforce && origin.equals(storedOrigin);
  }

  private Change copy(Consumer<Fields> edit) {
    Fields fields = new Fields();
    edit.accept(fields);
    return fields.toChange();
  }

  /** A mutable copy of the enclosing change. */
  private final class Fields {
    List<CalendarDefinition> calendars = calendars();
    List<JobDefinition> jobs = jobs();
    List<TriggerDefinition> triggers = triggers();
    List<JobDefinition> fallbackJobs = fallbackJobs();
    List<Expected> expected = expected();
    @Nullable String origin = origin();
    boolean prune = prune();
    boolean dryRun = dryRun();
    boolean enforce = enforce();
    @Nullable String actor = actor();
    List<QueueDefinition> queues = queues();

    Change toChange() {
      return new Change(
          mode,
          calendars,
          jobs,
          triggers,
          fallbackJobs,
          expected,
          origin,
          prune,
          dryRun,
          enforce,
          actor,
          queues);
    }
  }
}
