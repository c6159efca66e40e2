package dev.belfry.spring.internal.instance;

import static java.util.Comparator.comparing;

import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.store.Catalog;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Deletes the jobs and triggers that only expired instances declare. A paused one is kept, or it
 * would run again if its code came back.
 *
 * @param isRetirable tests a stored definition's origin, which changes if other code declares it
 */
record DefinitionRetirer(
    BelfryScheduler scheduler, InstanceRegistry registry, Predicate<@Nullable String> isRetirable) {
  private static final Logger LOG = LoggerFactory.getLogger(DefinitionRetirer.class);

  /** Expires these peers, and removes the record of each that has no definition left to retire. */
  void retire(InstanceSnapshot snapshot, List<InstanceStatus> absentPeers) {
    List<Instance> remaining =
        Stream.concat(
                Stream.of(registry.getSelf()),
                snapshot
                    .streamPeers()
                    .filter(peer -> !absentPeers.contains(peer))
                    .map(InstanceStatus::instance))
            .toList();
    absentPeers.forEach(registry::expire);
    Set<Key> removedJobs = new HashSet<>();
    Set<Key> removedTriggers = new HashSet<>();
    for (InstanceStatus peer : absentPeers) {
      boolean finished = true;
      for (Key trigger : peer.instance().triggers()) {
        if (remaining.stream().noneMatch(instance -> instance.triggers().contains(trigger))) {
          finished &= retireTrigger(trigger, peer.instance(), remaining, removedTriggers);
        }
      }
      for (Key job : peer.instance().jobs()) {
        if (remaining.stream().noneMatch(instance -> instance.jobs().contains(job))) {
          finished &= retireJob(job, removedJobs);
        }
      }
      if (finished) {
        registry.remove(peer);
      }
    }
    if (!removedJobs.isEmpty() || !removedTriggers.isEmpty()) {
      // An instance that registered after the snapshot then declares the removed keys again.
      registry.loadSnapshot().all().stream()
          .filter(status ->
              !Collections.disjoint(status.instance().jobs(), removedJobs)
                  || !Collections.disjoint(status.instance().triggers(), removedTriggers))
          .forEach(registry::expire);
    }
  }

  /** Returns false if a later pass must check the trigger again. */
  private boolean retireTrigger(
      Key key, Instance declarer, List<Instance> remaining, Set<Key> removed) {
    StoredTrigger trigger = scheduler.catalog().trigger(key).orElse(null);
    if (trigger == null || !isRetirable.test(trigger.origin())) {
      return true;
    }
    if (trigger.state() == TriggerState.PAUSED || awaitsReplacement(trigger, declarer, remaining)) {
      return false;
    }
    remove(Kind.TRIGGER, key, removed);
    return true;
  }

  /**
   * Whether an older instance will declare the trigger's job again. That replaces the trigger in
   * one change, so that the store lets its successor continue above its watermark.
   */
  private boolean awaitsReplacement(
      StoredTrigger trigger, Instance declarer, List<Instance> remaining) {
    Key job = trigger.definition().job();
    return declarer.jobs().contains(job)
        && remaining.stream()
            .filter(instance -> instance.jobs().contains(job))
            .max(comparing(Instance::startedAt))
            .filter(latest -> latest.startedAt().isBefore(declarer.startedAt()))
            .flatMap(_ -> scheduler.catalog().job(job))
            .filter(stored -> Objects.equals(stored.origin(), trigger.origin()))
            .isPresent();
  }

  /** Returns false if a later pass must check the job again. */
  private boolean retireJob(Key key, Set<Key> removed) {
    Catalog catalog = scheduler.catalog();
    StoredJob job = catalog.job(key).orElse(null);
    if (job == null || !isRetirable.test(job.origin())) {
      return true;
    }
    if (job.paused()
        || !catalog.triggers(KeyQuery.ALL.ofJob(key).page(null, 1)).isEmpty()
        || !catalog.dependents(key).isEmpty()) {
      return false;
    }
    remove(Kind.JOB, key, removed);
    return true;
  }

  private void remove(Kind kind, Key key, Set<Key> removed) {
    scheduler.definitions().remove(kind, List.of(key));
    removed.add(key);
    LOG.info("{} is retired: no instance has declared it for belfry.retire-after", kind.named(key));
  }
}
