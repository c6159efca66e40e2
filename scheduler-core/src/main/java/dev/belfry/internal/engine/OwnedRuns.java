package dev.belfry.internal.engine;

import dev.belfry.internal.lifecycle.RetryPolicy;
import dev.belfry.internal.logging.Redactor;
import dev.belfry.model.Stop;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;

/**
 * The runs that this node believes it owns, and the means to check that belief against the store.
 *
 * <p>The two can differ both ways. A claim can commit while its reply is lost, which leaves runs
 * that nobody will start: they are released. And a peer can take runs away: they are stopped.
 */
final class OwnedRuns {
  private static final int PERIODIC_RECONCILIATION_LEASES = 3;

  /** A crash suspect that has run this long stops keeping the others off its node. */
  private static final long ISOLATION_NANOS = TimeUnit.SECONDS.toNanos(30);

  private final Dispatch dispatch;
  private final Redactor redactor;
  private final long leaseNanos;
  private final StartGuard startGuard;
  private final Map<Long, ActiveRun> runs = new ConcurrentHashMap<>();

  /**
   * Shared by claims, so that a reconciliation can wait for one that is committed but not yet
   * known.
   */
  private final ReentrantReadWriteLock claimLock = new ReentrantReadWriteLock();

  private volatile boolean reconciliationEverRequested;
  private volatile long reconciliationRequestedAt;
  private volatile long reconciledAt = System.nanoTime();

  OwnedRuns(Dispatch dispatch, Duration lease, Redactor redactor) {
    this.redactor = redactor;
    this.dispatch = dispatch;
    leaseNanos = lease.toNanos();
    startGuard = new StartGuard(dispatch, runs::values);
  }

  /** Claims, and hands the result to {@code consumer} with the runs that are now owned. */
  void claim(ClaimRequest request, BiConsumer<Claims, List<ActiveRun>> consumer) {
    Claims claims;
    List<ActiveRun> claimed = new ArrayList<>();
    claimLock.readLock().lock();
    try {
      long askedNanos = System.nanoTime();
      claims = dispatch.claim(request);
      StartGuard.Permit permit = new StartGuard.Permit(true, askedNanos, System.nanoTime());
      for (Claims.Claim claim : claims.runs()) {
        ActiveRun run = new ActiveRun(request.node(), claim, claims, startGuard, permit, redactor);
        runs.put(claim.id(), run);
        claimed.add(run);
      }
    } catch (RuntimeException | Error e) {
      requestReconciliation();
      throw e;
    } finally {
      claimLock.readLock().unlock();
    }
    consumer.accept(claims, claimed);
  }

  boolean hasRecentCrashSuspect() {
    return runs.values().stream()
        .anyMatch(run ->
            RetryPolicy.isCrashSuspect(run.claim().attempt())
                && run.getAgeNanos() < ISOLATION_NANOS);
  }

  void remove(long id) {
    runs.remove(id);
  }

  Collection<ActiveRun> all() {
    return runs.values();
  }

  void stop(long id, Stop reason) {
    ActiveRun run = runs.get(id);
    if (run != null) {
      run.stop(reason);
    }
  }

  /** Reconciliation then goes on for a while, because a claim that timed out can still commit. */
  void requestReconciliation() {
    reconciliationRequestedAt = System.nanoTime();
    reconciliationEverRequested = true;
  }

  /**
   * Whether to reconcile: continuously for one lease after a request, and periodically ever after,
   * since a claim can wait in a frozen server for any length of time before it commits.
   */
  boolean needsReconciling() {
    return reconciliationEverRequested
        && (reconciledAt - reconciliationRequestedAt < leaseNanos
            || System.nanoTime() - reconciledAt > PERIODIC_RECONCILIATION_LEASES * leaseNanos);
  }

  /** Stops the runs that were taken away, and returns those to release. */
  List<Completion> reconcile(long node) throws InterruptedException {
    long start = System.nanoTime();
    List<ActiveRun> known = List.copyOf(runs.values());
    Set<Long> stored = new HashSet<>(dispatch.listOwnedRuns(node));
    for (ActiveRun run : known) {
      if (run.node() == node && !stored.remove(run.claim().id()) && !run.isCompletedByJob()) {
        run.stop(Stop.LOST);
      }
    }
    if (!stored.isEmpty()) {
      if (!claimLock.writeLock().tryLock(1, TimeUnit.SECONDS)) {
        return List.of();
      }
      claimLock.writeLock().unlock();
      stored.removeIf(runs::containsKey);
    }
    reconciledAt = start;
    // Some may have been completed since the store was asked, and releasing those does nothing.
    return stored.stream().map(id -> Completion.unstarted(node, id)).toList();
  }
}
