package dev.belfry.jdbc.internal.sql;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A transaction that Belfry began and will commit, as opposed to an application's. It times its
 * round trips, because the driver usually reports an expired idle timeout as a bare I/O error.
 */
final class ManagedTransaction {
  private static final ScopedValue<ManagedTransaction> CURRENT = ScopedValue.newInstance();

  private final Connection connection;
  private final Duration idleTimeout;
  private boolean begun;
  private long previousRequestNanos;
  private long previousReplyNanos;

  private ManagedTransaction(Connection connection, Duration idleTimeout) {
    this.connection = connection;
    this.idleTimeout = idleTimeout;
  }

  static <T> T run(Connection connection, Duration idleTimeout, Supplier<T> work) {
    return ScopedValue.where(CURRENT, new ManagedTransaction(connection, idleTimeout))
        .call(work::get);
  }

  /** The calling thread's managed transaction on {@code connection}, or null. */
  @SuppressWarnings("ReferenceEquality") // A pool's proxy need not implement equals.
  static @Nullable ManagedTransaction find(Connection connection) {
    return CURRENT.isBound() && CURRENT.get().connection == connection ? CURRENT.get() : null;
  }

  void recordRoundTrip(long requestNanos) {
    begun = true;
    previousRequestNanos = requestNanos;
    previousReplyNanos = System.nanoTime();
  }

  /**
   * Wraps the failure of a request that was sent at {@code requestNanos}. The result has the
   * SQLSTATE of an idle timeout only if that timeout has certainly rolled the transaction back.
   */
  BelfryException translate(SQLException failure, long requestNanos) {
    boolean reported = SqlErrors.IDLE_TIMEOUT.equals(failure.getSQLState());
    boolean disconnected = begun && SqlErrors.isConnectionFailure(failure);
    // The server's idle time began between the previous request and the receipt of its reply.
    boolean certain =
        reported || (disconnected && requestNanos - previousReplyNanos >= idleTimeout.toNanos());
    boolean possible = disconnected && requestNanos - previousRequestNanos >= idleTimeout.toNanos();
    if (!certain && !possible) {
      return SqlErrors.unavailable(failure);
    }
    String message =
        ("The database %s the transaction because this process sent nothing for %d ms"
                + " (idle_in_transaction_session_timeout, which Belfry sets to half the lease)."
                + " Give the process more CPU, write less in one call, or raise the lease")
            .formatted(certain ? "rolled back" : "probably ended", idleTimeout.toMillis());
    return new BelfryException(
        BelfryException.Reason.UNAVAILABLE,
        message,
        certain ? new SQLException(message, SqlErrors.IDLE_TIMEOUT, failure) : failure);
  }
}
