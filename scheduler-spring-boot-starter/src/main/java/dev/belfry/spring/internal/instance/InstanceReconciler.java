package dev.belfry.spring.internal.instance;

import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.spi.Instance;
import dev.belfry.spi.Instance.Phase;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a cluster's definitions consistent with the code of an application's running instances.
 *
 * <p>In a rolling deploy two releases run together, and either may start last. So a start only
 * registers and declares. A background pass applies the other rules:
 *
 * <ol>
 *   <li>An instance that has been absent for the grace period is expired, and the definitions that
 *       no other instance declares are retired.
 *   <li>A job is defined by the last instance to start that declares it. When that one has expired,
 *       the next declares the job again.
 *   <li>An instance that finds itself expired, after a network partition or a late start, declares
 *       its definitions again.
 * </ol>
 */
public final class InstanceReconciler {
  private static final Logger LOG = LoggerFactory.getLogger(InstanceReconciler.class);
  private static final long MIN_INTERVAL_MILLIS = 50;
  private static final long MAX_INTERVAL_MILLIS = 30_000;

  private final BelfryScheduler scheduler;
  private final InstanceRegistry registry;
  private final GracePeriodTracker gracePeriod;
  private final DefinitionRetirer retirer;
  private final RemovedTriggerVeto veto;
  private final BackgroundLoop loop;
  private final List<DeclarationSource> sources = new CopyOnWriteArrayList<>();

  /** The last known records of the peers that started later and have not lapsed. */
  private final Map<UUID, Instance> successors = new HashMap<>();

  /** Lapsed successors whose jobs this instance has already declared again. */
  private final Set<UUID> supersededIds = new HashSet<>();

  /** This instance's triggers that a successor's declaration may have removed. */
  private final Set<Key> displacedTriggers = new HashSet<>();

  private boolean started;

  /**
   * Creates a reconciler, which stores nothing yet.
   *
   * @param retiresBeans whether Quartz would have kept the scheduler's jobs in memory, where they
   *     lasted only as long as an instance that had their beans
   */
  InstanceReconciler(
      BelfryScheduler scheduler,
      ApplicationIdentity application,
      Duration retireAfter,
      boolean retiresBeans) {
    this.scheduler = scheduler;
    registry =
        new InstanceRegistry(
            scheduler.instances(),
            application.name(),
            scheduler.getSchedulerInstanceId(),
            scheduler.cluster().now());
    Predicate<@Nullable String> isRetirable =
        origin ->
            application.getScheduledOrigin().equals(origin)
                || (retiresBeans && application.isBeanOrigin(origin));
    gracePeriod = new GracePeriodTracker(retireAfter);
    retirer = new DefinitionRetirer(scheduler, registry, isRetirable);
    veto = new RemovedTriggerVeto(scheduler, registry, isRetirable, retireAfter);
    long intervalMillis =
        Math.clamp(retireAfter.toMillis() / 4, MIN_INTERVAL_MILLIS, MAX_INTERVAL_MILLIS);
    loop =
        new BackgroundLoop(
            "belfry-instances",
            true,
            () -> {
              Thread.sleep(intervalMillis);
              reconcile();
            });
  }

  public InstanceRegistry getRegistry() {
    return registry;
  }

  public void addSource(DeclarationSource source) {
    sources.add(source);
  }

  /** Call it before the scheduler starts, since a removed trigger may be due. Idempotent. */
  public synchronized void start() {
    if (started) {
      return;
    }
    try {
      // Also with no definitions, since this instance may have the node name of a crashed one.
      registry.register(Phase.STARTING);
    } catch (BelfryException e) {
      if (e.reason() != BelfryException.Reason.DENIED) {
        throw e;
      }
      LOG.debug("This worker's token cannot register an instance, so it retires no definitions");
      return;
    }
    started = true;
    veto.update(registry.loadSnapshot());
    loop.start();
  }

  synchronized void stop() {
    if (!started) {
      return;
    }
    loop.stop();
    try {
      registry.deregister();
    } catch (RuntimeException e) {
      LOG.debug("The instance was not deregistered; peers will treat it as crashed", e);
    }
  }

  private void reconcile() {
    gracePeriod.beginPass();
    InstanceSnapshot snapshot = registry.loadSnapshot();
    veto.update(snapshot);
    snapshot
        .streamSuccessors()
        .map(InstanceStatus::instance)
        .filter(peer -> !supersededIds.contains(peer.id()))
        .forEach(peer -> successors.put(peer.id(), peer));
    if (scheduler.isInStandbyMode()) {
      return;
    }
    if (snapshot.isSelfExpired()) {
      sources.forEach(source -> source.redeclare(snapshot::hasPrecedence, _ -> true));
    }
    if (snapshot.isSelfExpired() || snapshot.self().phase() == Phase.STARTING) {
      registry.register(Phase.STARTED);
    }
    sources.forEach(DeclarationSource::restoreDeleted);
    supersedeLapsedSuccessors(snapshot);
    retirer.retire(
        snapshot,
        snapshot
            .streamPeers()
            .filter(peer -> !peer.running() && gracePeriod.recordAbsence(peer.instance().id()))
            .toList());
  }

  private void supersedeLapsedSuccessors(InstanceSnapshot snapshot) {
    Map<UUID, InstanceStatus> peers =
        snapshot
            .streamPeers()
            .collect(Collectors.toMap(peer -> peer.instance().id(), peer -> peer));
    supersededIds.removeIf(
        id -> !peers.containsKey(id) || !InstanceSnapshot.isLapsed(peers.get(id)));
    for (Instance successor : List.copyOf(successors.values())) {
      InstanceStatus status = peers.get(successor.id());
      if (status != null && !InstanceSnapshot.isLapsed(status)) {
        continue;
      }
      snapshot.self().triggers().stream()
          .filter(trigger -> !successor.triggers().contains(trigger))
          .forEach(displacedTriggers::add);
      Predicate<Key> jobFilter =
          job ->
              successor.jobs().contains(job)
                  && snapshot.hasPrecedence(job)
                  && scheduler.catalog().job(job).isPresent();
      sources.forEach(source -> source.redeclare(jobFilter, displacedTriggers::contains));
      successors.remove(successor.id());
      supersededIds.add(successor.id());
    }
  }
}
