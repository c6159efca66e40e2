package dev.belfry.jdbc.internal.sql;

import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/**
 * Refuses writes while commits wait for a synchronous standby that is unavailable.
 *
 * <p>A backend in that wait ignores every timeout and does not notice that its client has gone, so
 * each write that timed out and was retried would use up another server connection. Cancelling or
 * terminating the backend is no remedy: it makes an unreplicated commit visible. So after a network
 * timeout, each write first checks for such a backend, until there is none.
 */
final class CommitCircuitBreaker {
  /** The interval is below the shortest network timeout, which is the heartbeat's. */
  private static final Sql HAS_STALLED_COMMIT =
      new Sql(
          """
          SELECT EXISTS (SELECT FROM pg_stat_activity
                         WHERE datname = current_database() AND wait_event = 'SyncRep'
                           AND query_start < clock_timestamp() - interval '2 seconds')
          """);

  /** Network timeouts since the last check that found no stalled commit. */
  private final AtomicInteger timeoutCount = new AtomicInteger();

  void recordFailure(SQLException failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SocketTimeoutException) {
        timeoutCount.incrementAndGet();
        return;
      }
    }
  }

  /** Throws if a write must not start. {@code autoCommit} is called only if a check is due. */
  void requireClosed(Supplier<Tx> autoCommit) {
    int observedCount = timeoutCount.get();
    if (observedCount == 0) {
      return;
    }
    if (autoCommit.get().query(HAS_STALLED_COMMIT.call(), Row::getBoolean).getFirst()) {
      throw SqlErrors.unavailable(
          new SQLException(
              "commits are waiting for a synchronous standby (synchronous_standby_names)",
              SqlErrors.INSUFFICIENT_RESOURCES));
    }
    timeoutCount.compareAndSet(observedCount, 0);
  }
}
