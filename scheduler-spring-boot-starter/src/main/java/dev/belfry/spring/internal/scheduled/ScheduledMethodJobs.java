package dev.belfry.spring.internal.scheduled;

import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spring.internal.instance.DeclarationSource;
import dev.belfry.spring.internal.instance.InstanceRegistry;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;

/** Declares a job for each of this instance's {@code @Scheduled} methods, and runs it. */
final class ScheduledMethodJobs implements DeclarationSource {
  private final BelfryScheduler scheduler;
  private final InstanceRegistry registry;

  /** The jobs' group, which is also their origin. */
  private final String group;

  private final Map<Key, ScheduledMethod> methods = new ConcurrentHashMap<>();

  ScheduledMethodJobs(BelfryScheduler scheduler, InstanceRegistry registry, String group) {
    this.scheduler = scheduler;
    this.registry = registry;
    this.group = group;
  }

  /** Adds a method or, when its bean has been refreshed, replaces or disables it. */
  synchronized void update(ScheduledMethod method) {
    Key job = new Key(group, method.name());
    Set<Key> triggers = getTriggerKeys(method);
    if (triggers.isEmpty()) {
      ScheduledMethod disabled = methods.remove(job);
      if (disabled != null) {
        registry.withdraw(Set.of(job), getTriggerKeys(disabled));
      }
      return;
    }
    boolean isNew = methods.put(job, method) == null;
    registry.add(Set.of(job), triggers);
    scheduler.handle(getHandlerName(method), _ -> invoke(job, method));
    declare(job, method, isNew);
  }

  private void invoke(Key job, ScheduledMethod method) {
    // This can create a refreshed bean, and so disable the method.
    Runnable body = method.bodyResolver().get();
    if (!methods.containsKey(job)) {
      throw new IllegalStateException(
          "The @Scheduled method %s did not run: a refresh of its bean disabled it on this instance"
              .formatted(method.name()));
    }
    body.run();
  }

  @Override
  public synchronized void redeclare(Predicate<Key> jobFilter, Predicate<Key> restorableTriggers) {
    methods.forEach((job, method) -> {
      if (jobFilter.test(job)) {
        declare(job, method, false);
      }
    });
  }

  @Override
  public void restoreDeleted() {
    Set<Key> storedJobs = Set.copyOf(scheduler.catalog().keys(Kind.JOB, List.of(group)));
    redeclare(job -> !storedJobs.contains(job), _ -> true);
  }

  private void declare(Key job, ScheduledMethod method, boolean atStart) {
    JobSpec jobSpec =
        JobSpec.of(getHandlerName(method), false, JobOptions.NONE.withOverlap(method.getOverlap()));
    List<TriggerDefinition> triggers =
        method.specs().entrySet().stream()
            .flatMap(entry ->
                createTrigger(new Key(group, entry.getKey()), job, entry.getValue(), atStart)
                    .stream())
            .toList();
    JobDefinition definition = new JobDefinition(job, jobSpec, true, null, JobDefinition.NO_DATA);
    scheduler
        .definitions()
        .apply(Change.of(Change.Mode.DECLARE, List.of(definition), triggers).from(group, false));
  }

  private Optional<TriggerDefinition> createTrigger(
      Key key, Key job, ScheduledAnnotationSpec spec, boolean atStart) {
    Optional<StoredTrigger> stored = scheduler.catalog().trigger(key);
    Instant start =
        scheduler.cluster().now().truncatedTo(ChronoUnit.MILLIS).plus(spec.initialDelay());
    boolean runsOnce = spec.plan().schedule() instanceof Schedule.Once;
    if (runsOnce) {
      // It runs after each start, and instances that start while it is pending share that run.
      Optional<Timing> pending =
          stored
              .filter(trigger -> trigger.cursor().due() != null)
              .map(trigger -> trigger.definition().timing())
              .filter(timing -> timing.plan().schedule() instanceof Schedule.Once);
      if (pending.isEmpty() && !atStart) {
        return Optional.empty();
      }
      start = pending.map(Timing::start).orElse(start);
    }
    Timing timing =
        new Timing(
            stored
                .map(trigger -> spec.resolvePlan(trigger.definition().timing().plan()))
                .orElse(spec.plan()),
            start,
            null);
    return Optional.of(
        new TriggerDefinition(
                key, job, timing, TriggerDefinition.DEFAULT_PRIORITY, null, JobDefinition.NO_DATA)
            .withDefaultStart(!runsOnce));
  }

  private Set<Key> getTriggerKeys(ScheduledMethod method) {
    return method.specs().keySet().stream()
        .map(name -> new Key(group, name))
        .collect(Collectors.toSet());
  }

  private String getHandlerName(ScheduledMethod method) {
    return group + "/" + method.name();
  }
}
