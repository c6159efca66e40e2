package dev.belfry.internal.facade;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import dev.belfry.spi.Store;
import dev.belfry.time.Cursor;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.spi.OperableTrigger;

/** Adds and replaces definitions inside the interceptors, and notifies the listeners. */
record DefinitionWriter(Store store, SchedulerNode node) {
  /** The store replaces it with the job of the trigger that is rescheduled. */
  private static final Key PLACEHOLDER_JOB = Key.of("?");

  Date schedule(@Nullable JobDetail job, @Nullable Trigger trigger) {
    if (job != null && trigger != null) {
      if (trigger.getJobKey() == null) {
        setJobKey(trigger, job.getKey());
      } else if (!trigger.getJobKey().equals(job.getKey())) {
        throw new IllegalArgumentException("Trigger does not reference given job!");
      }
    }
    return schedule(Collections.singletonList(job), trigger);
  }

  Date schedule(List<JobDetail> jobs, @Nullable Trigger trigger) {
    Applied applied =
        write(jobs, Collections.singletonList(trigger), Change.Mode.ADD, UnaryOperator.identity());
    return Date.from(requireNonNull(applied.cursors().getFirst().due()));
  }

  void scheduleAll(Map<JobDetail, Set<? extends Trigger>> jobs, boolean replace) {
    writeAll(jobs, toMode(replace), UnaryOperator.identity());
  }

  Applied declare(
      String origin,
      Map<JobDetail, Set<? extends Trigger>> jobs,
      UnaryOperator<Change> customizer) {
    return writeAll(
        jobs, Change.Mode.DECLARE, change -> customizer.apply(change.from(origin, false)));
  }

  void addJob(@Nullable JobDetail job, boolean replace, boolean allowNonDurable) {
    JobSpec spec = job == null ? null : BelfryJob.specOf(job);
    boolean dependent = spec != null && !spec.options().after().isEmpty();
    if (job != null && !job.isDurable() && !dependent && !allowNonDurable) {
      throw new IllegalArgumentException("Jobs added with no trigger must be durable.");
    }
    write(Collections.singletonList(job), List.of(), toMode(replace), UnaryOperator.identity());
  }

  void updateJob(JobDetail job, long version) {
    Key key = QuartzMapper.toKey(job.getKey());
    write(
        List.of(job),
        List.of(),
        Change.Mode.DECLARE,
        change -> change.expecting(Kind.JOB, key, version));
  }

  void updateTrigger(Trigger trigger, long version) {
    Key key = QuartzMapper.toKey(trigger.getKey());
    write(
        List.of(),
        List.of(trigger),
        Change.Mode.DECLARE,
        change -> change.expecting(Kind.TRIGGER, key, version));
  }

  /** Returns the next fire time; empty if no trigger has {@code oldKey}. */
  Optional<Date> reschedule(TriggerKey oldKey, Trigger trigger) {
    Key key = QuartzMapper.toKey(oldKey);
    // Only interceptors read the job's key, so it is looked up only for them.
    Optional<Key> job =
        node.interceptors.interceptsAdds()
            ? store.catalog().trigger(key).map(old -> old.definition().job())
            : Optional.of(PLACEHOLDER_JOB);
    Optional<StoredTrigger> stored =
        job.flatMap(jobKey ->
            node.interceptors.interceptAdd(
                List.of(node.mapper.toDefinition(trigger, jobKey)),
                triggers -> getDefinitions().reschedule(key, triggers.getFirst())));
    stored.ifPresent(replacement -> {
      setJobKey(trigger, QuartzMapper.toJobKey(replacement.definition().job()));
      setNextFireTime(trigger, replacement.cursor());
      node.listeners.notifySchedulerListeners(listener -> listener.jobUnscheduled(oldKey));
      node.listeners.notifySchedulerListeners(listener -> listener.jobScheduled(trigger));
    });
    return stored.map(replacement -> QuartzMapper.toDate(replacement.cursor().due()));
  }

  void triggerJob(JobKey job, @Nullable JobDataMap data) {
    TriggerDefinition trigger =
        node.mapper.createOneShotTrigger(
            Key.of(TriggerDefinition.MANUAL_PREFIX + UUID.randomUUID()),
            QuartzMapper.toKey(job),
            store.cluster().now(),
            data);
    Cursor cursor =
        apply(Change.Mode.ADD, List.of(), List.of(trigger), UnaryOperator.identity())
            .cursors()
            .getFirst();
    node.listeners.notifySchedulerListeners(listener ->
        listener.jobScheduled(
            QuartzMapper.toTrigger(trigger, cursor, node.mapper.decode(trigger.data()))));
  }

  void addTimers(Collection<Timer> timers, boolean replace) {
    apply(
        toMode(replace),
        List.of(),
        timers.stream().map(node.mapper::toTimerTrigger).toList(),
        change -> change.withFallbackJobs(QuartzMapper.toSharedJobs(timers)));
  }

  void addCalendar(String name, Calendar calendar, boolean replace) {
    getDefinitions().apply(toChange(name, calendar, toMode(replace)));
  }

  void updateCalendar(String name, Calendar calendar, long version) {
    getDefinitions()
        .apply(
            toChange(name, calendar, Change.Mode.DECLARE)
                .expecting(Kind.CALENDAR, Key.of(name), version));
  }

  /** The store audits a calendar that is overwritten under the actor's name. */
  private Change toChange(String name, Calendar calendar, Change.Mode mode) {
    return Change.of(mode, List.of(), List.of())
        .withCalendars(List.of(CalendarMapping.toDefinition(name, calendar)))
        .withActor(node.settings.name());
  }

  private Applied writeAll(
      Map<JobDetail, Set<? extends Trigger>> triggersByJob,
      Change.Mode mode,
      UnaryOperator<Change> customizer) {
    List<JobDetail> jobs = new ArrayList<>();
    List<Trigger> triggers = new ArrayList<>();
    triggersByJob.forEach((job, jobTriggers) -> {
      // A null job holds triggers for jobs that exist already.
      if (job != null) {
        jobs.add(job);
      }
      for (Trigger trigger : requireNonNullElse(jobTriggers, Set.<Trigger>of())) {
        if (job != null) {
          setJobKey(trigger, job.getKey());
        }
        triggers.add(trigger);
      }
    });
    return write(jobs, triggers, mode, customizer);
  }

  /** Stores jobs and triggers, sets each trigger's next fire time, and notifies the listeners. */
  private Applied write(
      List<JobDetail> jobs,
      List<Trigger> triggers,
      Change.Mode mode,
      UnaryOperator<Change> customizer) {
    Applied applied =
        apply(
            mode,
            jobs.stream().map(job -> node.mapper.toDefinition(job, store.catalog())).toList(),
            triggers.stream().map(node.mapper::toDefinition).toList(),
            customizer);
    for (int i = 0; i < triggers.size(); i++) {
      setNextFireTime(triggers.get(i), applied.cursors().get(i));
    }
    if (node.listeners.hasSchedulerListeners()) {
      for (JobDetail job : jobs) {
        node.listeners.notifySchedulerListeners(listener -> listener.jobAdded(job));
      }
      for (Trigger trigger : triggers) {
        node.listeners.notifySchedulerListeners(listener -> listener.jobScheduled(trigger));
      }
    }
    return applied;
  }

  private Applied apply(
      Change.Mode mode,
      List<JobDefinition> jobs,
      List<TriggerDefinition> triggers,
      UnaryOperator<Change> customizer) {
    return node.interceptors.interceptAdd(
        triggers,
        withMetadata ->
            getDefinitions().apply(customizer.apply(Change.of(mode, jobs, withMetadata))));
  }

  private Definitions getDefinitions() {
    node.requireOpen();
    return store.definitions();
  }

  private static Change.Mode toMode(boolean replace) {
    return replace ? Change.Mode.REPLACE : Change.Mode.ADD;
  }

  private static void setJobKey(@Nullable Trigger trigger, @Nullable JobKey job) {
    if (job != null && trigger instanceof OperableTrigger operable) {
      operable.setJobKey(job);
    }
  }

  private static void setNextFireTime(Trigger trigger, Cursor cursor) {
    if (trigger instanceof OperableTrigger operable) {
      operable.setNextFireTime(QuartzMapper.toDate(cursor.due()));
    }
  }
}
