package dev.belfry.spring.internal.instance;

import static dev.belfry.internal.mapping.QuartzMapper.toKey;

import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.Key;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Trigger;
import org.quartz.listeners.SchedulerListenerSupport;
import org.quartz.listeners.TriggerListenerSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Vetoes a trigger that no running instance declares, until it is retired. A veto keeps the
 * trigger's state for an instance that is only restarting.
 */
final class RemovedTriggerVeto extends TriggerListenerSupport {
  private static final Logger LOG = LoggerFactory.getLogger(RemovedTriggerVeto.class);

  private final BelfryScheduler scheduler;
  private final InstanceRegistry registry;
  private final Predicate<@Nullable String> isRetirable;
  private final Duration startupTimeout;
  private boolean installed;

  // The keys that peers declare or declared, and this instance does not.
  private volatile Set<Key> foreignJobs = Set.of();
  private volatile Set<Key> foreignTriggers = Set.of();

  RemovedTriggerVeto(
      BelfryScheduler scheduler,
      InstanceRegistry registry,
      Predicate<@Nullable String> isRetirable,
      Duration startupTimeout) {
    this.scheduler = scheduler;
    this.registry = registry;
    this.isRetirable = isRetirable;
    this.startupTimeout = startupTimeout;
  }

  /** Installs the listeners only once they have work, since the application can list them. */
  synchronized void update(InstanceSnapshot snapshot) {
    foreignJobs = collectForeignKeys(snapshot, Instance::jobs);
    foreignTriggers = collectForeignKeys(snapshot, Instance::triggers);
    if (!installed && !(foreignJobs.isEmpty() && foreignTriggers.isEmpty())) {
      scheduler.getListenerManager().addTriggerListener(this);
      scheduler.getListenerManager().addSchedulerListener(new AdoptionListener());
      installed = true;
    }
  }

  private static Set<Key> collectForeignKeys(
      InstanceSnapshot snapshot, Function<Instance, Set<Key>> keysOf) {
    return snapshot
        .streamPeers()
        .flatMap(peer -> keysOf.apply(peer.instance()).stream())
        .filter(key -> !keysOf.apply(snapshot.self()).contains(key))
        .collect(Collectors.toUnmodifiableSet());
  }

  @Override
  public String getName() {
    return "belfry-removed-beans";
  }

  /** While an instance declares its job, a trigger fires instead of those that it replaced. */
  @Override
  public boolean vetoJobExecution(Trigger trigger, JobExecutionContext context) {
    Key key = toKey(trigger.getKey());
    if (!foreignTriggers.contains(key)) {
      return false;
    }
    Key job = toKey(trigger.getJobKey());
    Predicate<Instance> declaresIt =
        instance -> instance.triggers().contains(key) || instance.jobs().contains(job);
    if (declaresIt.test(registry.getSelf())
        || listLivePeers().stream().anyMatch(declaresIt)
        || scheduler
            .catalog()
            .trigger(key)
            .filter(stored -> isRetirable.test(stored.origin()))
            .isEmpty()) {
      return false;
    }
    LOG.warn("Trigger {} is vetoed: no running instance declares it", key);
    return true;
  }

  /** An instance declares its triggers before its node joins, and they may fall due in between. */
  private List<Instance> listLivePeers() {
    Instant startupCutoff = scheduler.cluster().now().minus(startupTimeout);
    return registry
        .loadSnapshot()
        .streamPeers()
        .filter(peer ->
            peer.running()
                || (peer.instance().phase() == Instance.Phase.STARTING
                    && peer.instance().startedAt().isAfter(startupCutoff)))
        .map(InstanceStatus::instance)
        .toList();
  }

  /** Registers a former bean that the application's own code now stores, so that it is kept. */
  private final class AdoptionListener extends SchedulerListenerSupport {
    @Override
    public void jobAdded(JobDetail job) {
      Key key = toKey(job.getKey());
      if (foreignJobs.contains(key)) {
        registry.add(Set.of(key), Set.of());
      }
    }

    @Override
    public void jobScheduled(Trigger trigger) {
      Key key = toKey(trigger.getKey());
      if (foreignTriggers.contains(key)) {
        registry.add(Set.of(), Set.of(key));
      }
    }
  }
}
