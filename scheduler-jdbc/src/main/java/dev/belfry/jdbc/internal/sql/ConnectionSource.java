package dev.belfry.jdbc.internal.sql;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.function.Function;
import javax.sql.DataSource;

/** A data source, and the state that every {@link Database} on it shares. */
final class ConnectionSource {
  /** Acquires a connection. */
  @FunctionalInterface
  interface Acquisition {
    BorrowedConnection acquire() throws SQLException;
  }

  private static final int UNKNOWN_ISOLATION = -1;

  final CommitCircuitBreaker circuitBreaker = new CommitCircuitBreaker();
  private final DataSource dataSource;
  private volatile int isolation = UNKNOWN_ISOLATION;

  ConnectionSource(DataSource dataSource) {
    this.dataSource = dataSource;
  }

  BorrowedConnection open(int networkTimeoutMillis) throws SQLException {
    return BorrowedConnection.from(dataSource, networkTimeoutMillis);
  }

  /** Runs {@code work} on a connection, and then returns that connection to its pool. */
  static <T> T runAndRelease(Acquisition acquisition, Function<Connection, T> work) {
    try (BorrowedConnection borrowed = acquisition.acquire()) {
      try {
        return work.apply(borrowed.connection());
      } catch (BelfryException e) {
        if (SqlErrors.requiresNewConnection(e)) {
          Database.discard(borrowed.connection());
        }
        throw e;
      }
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }

  /** False until {@link #isReadCommitted} has been called. */
  boolean isKnownReadCommitted() {
    return isolation == Connection.TRANSACTION_READ_COMMITTED;
  }

  /** Cached, because the query costs a round trip and a pool's connections are alike. */
  boolean isReadCommitted(Connection autoCommitConnection) throws SQLException {
    if (isolation == UNKNOWN_ISOLATION) {
      isolation = autoCommitConnection.getTransactionIsolation();
    }
    return isKnownReadCommitted();
  }
}
