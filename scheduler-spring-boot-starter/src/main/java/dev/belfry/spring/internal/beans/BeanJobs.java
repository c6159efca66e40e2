package dev.belfry.spring.internal.beans;

import static dev.belfry.internal.mapping.QuartzMapper.toKey;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.model.TriggerState;
import dev.belfry.spi.Change;
import dev.belfry.spring.internal.instance.DeclarationSource;
import dev.belfry.spring.internal.instance.InstanceRegistry;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Trigger;

/**
 * Declares an accessor's beans on its scheduler. The store decides where each trigger continues,
 * and keeps an operator's edit of a definition whose bean is unchanged.
 */
public final class BeanJobs implements DeclarationSource {
  private final BelfryScheduler scheduler;
  private final String origin;
  private final Collection<JobDetail> jobs;
  private final Collection<Trigger> triggers;
  private final Set<Key> defaultStartKeys;

  BeanJobs(
      BelfryScheduler scheduler,
      String origin,
      Collection<JobDetail> jobs,
      Collection<Trigger> triggers,
      Predicate<Trigger> hasDefaultStart) {
    this.scheduler = scheduler;
    this.origin = origin;
    this.jobs = jobs;
    this.triggers = triggers;
    defaultStartKeys =
        triggers.stream()
            .filter(hasDefaultStart)
            .map(trigger -> toKey(trigger.getKey()))
            .collect(Collectors.toSet());
  }

  void registerKeys(InstanceRegistry registry) {
    registry.add(
        jobs.stream().map(job -> toKey(job.getKey())).toList(),
        triggers.stream().map(trigger -> toKey(trigger.getKey())).toList());
  }

  /** As under Quartz, a start also revives a trigger that its job has unscheduled. */
  void declareAtStart(List<CalendarDefinition> calendars) {
    List<Key> unscheduled =
        triggers.stream()
            .filter(this::isUnscheduledByJob)
            .map(trigger -> toKey(trigger.getKey()))
            .toList();
    if (!unscheduled.isEmpty()) {
      scheduler.definitions().remove(Kind.TRIGGER, unscheduled);
    }
    declare(jobs, triggers, calendars);
  }

  private boolean isUnscheduledByJob(Trigger trigger) {
    return scheduler
            .catalog()
            .trigger(toKey(trigger.getKey()))
            .filter(stored -> stored.state() == TriggerState.COMPLETE)
            .filter(stored -> !hasEnded(stored.definition().timing()))
            .isPresent()
        && scheduler.catalog().job(toKey(trigger.getJobKey())).filter(StoredJob::paused).isEmpty();
  }

  private boolean hasEnded(Timing timing) {
    Instant finalTime = timing.finalNominal();
    return finalTime != null && !finalTime.isAfter(scheduler.cluster().now());
  }

  @Override
  public void redeclare(Predicate<Key> jobFilter, Predicate<Key> restorableTriggers) {
    List<Trigger> selectedTriggers =
        triggers.stream()
            .filter(trigger -> jobFilter.test(toKey(trigger.getJobKey())))
            .filter(trigger ->
                scheduler.catalog().trigger(toKey(trigger.getKey())).isPresent()
                    || (restorableTriggers.test(toKey(trigger.getKey()))
                        && !hasEnded(TriggerMapping.toTiming(trigger))))
            .toList();
    Set<JobKey> referencedJobs =
        selectedTriggers.stream().map(Trigger::getJobKey).collect(Collectors.toSet());
    declare(
        jobs.stream()
            .filter(job -> job.isDurable() || referencedJobs.contains(job.getKey()))
            .filter(job -> jobFilter.test(toKey(job.getKey())))
            .toList(),
        selectedTriggers,
        List.of());
  }

  private void declare(
      Collection<JobDetail> selectedJobs,
      Collection<Trigger> selectedTriggers,
      List<CalendarDefinition> calendars) {
    if (selectedJobs.isEmpty() && selectedTriggers.isEmpty() && calendars.isEmpty()) {
      return; // A remote worker's token may not permit a declaration.
    }
    Map<JobKey, Set<Trigger>> triggersByKey = new HashMap<>();
    for (Trigger trigger : selectedTriggers) {
      triggersByKey.computeIfAbsent(trigger.getJobKey(), _ -> new LinkedHashSet<>()).add(trigger);
    }
    Map<JobDetail, Set<? extends Trigger>> triggersByJob = new LinkedHashMap<>();
    for (JobDetail job : selectedJobs) {
      triggersByJob.put(job, requireNonNullElse(triggersByKey.remove(job.getKey()), Set.of()));
    }
    // The null key holds the triggers of jobs that are already stored.
    triggersByJob.put(
        null, triggersByKey.values().stream().flatMap(Set::stream).collect(Collectors.toSet()));
    scheduler.declare(
        origin, triggersByJob, change -> markDefaultStarts(change).withCalendars(calendars));
  }

  private Change markDefaultStarts(Change change) {
    return change.withTriggers(
        change.triggers().stream()
            .map(trigger ->
                defaultStartKeys.contains(trigger.key()) ? trigger.withDefaultStart(true) : trigger)
            .toList());
  }
}
