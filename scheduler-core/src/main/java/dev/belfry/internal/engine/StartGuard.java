package dev.belfry.internal.engine;

import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a run from starting after a pause or a cancel. Within {@link Dispatch#START_WINDOW} of its
 * claim a run starts unchecked. Later, the store must confirm it, and one call confirms all the
 * node's unstarted runs for another window.
 */
final class StartGuard {
  private static final Logger LOG = LoggerFactory.getLogger(StartGuard.class);
  private static final long WINDOW_NANOS = Dispatch.START_WINDOW.toNanos();

  /**
   * The store's latest decision on whether a run may start. Both times are monotonic.
   *
   * @param askedNanos when the request was sent; the store's view is no older than this
   */
  record Permit(boolean granted, long askedNanos, long answeredNanos) {}

  private final Dispatch dispatch;
  private final Supplier<Collection<ActiveRun>> ownedRuns;
  private final ReentrantLock confirmationLock = new ReentrantLock();

  StartGuard(Dispatch dispatch, Supplier<Collection<ActiveRun>> ownedRuns) {
    this.dispatch = dispatch;
    this.ownedRuns = ownedRuns;
  }

  boolean mayStart(ActiveRun run) {
    // A slow answer is checked once more, because this process may have been frozen while it
    // waited.
    for (int i = 0; i < 2; i++) {
      renewPermit(run);
    }
    return run.getPermit().granted();
  }

  private void renewPermit(ActiveRun run) {
    long nowNanos = System.nanoTime();
    if (needsConfirmation(run.getPermit(), nowNanos)) {
      confirmationLock.lock();
      try {
        if (needsConfirmation(run.getPermit(), nowNanos)) {
          confirm(run);
        }
      } finally {
        confirmationLock.unlock();
      }
    }
  }

  /** An answer that arrives while the worker waits is as recent as a slow connection allows. */
  private static boolean needsConfirmation(Permit permit, long nowNanos) {
    return permit.granted()
        && nowNanos - permit.askedNanos() > WINDOW_NANOS
        && permit.answeredNanos() - nowNanos < 0;
  }

  private void confirm(ActiveRun first) {
    List<ActiveRun> runs =
        Stream.concat(
                Stream.of(first),
                ownedRuns.get().stream()
                    .filter(run -> run.node() == first.node() && run.isAwaitingStart()))
            .distinct()
            .limit(ClaimRequest.MAX_RUNS)
            .toList();
    long askedNanos = System.nanoTime();
    Set<Long> confirmed = Set.of();
    try {
      confirmed =
          Set.copyOf(
              dispatch.confirm(first.node(), runs.stream().map(run -> run.claim().id()).toList()));
    } catch (RuntimeException e) {
      LOG.debug("{} claimed runs could not be confirmed, so they are released", runs.size(), e);
    }
    long answeredNanos = System.nanoTime();
    for (ActiveRun run : runs) {
      run.setPermit(new Permit(confirmed.contains(run.claim().id()), askedNanos, answeredNanos));
    }
  }
}
