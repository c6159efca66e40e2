package dev.belfry.internal.step;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A transaction on a connection of the job's own data source. Closing it rolls back what is
 * uncommitted.
 */
final class StepTransaction implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(StepTransaction.class);

  private final Connection connection;
  private boolean restoresAutoCommit;

  private StepTransaction(Connection connection) {
    this.connection = connection;
  }

  static StepTransaction begin(DataSource source) {
    StepTransaction transaction = null;
    try {
      transaction = new StepTransaction(source.getConnection());
      transaction.restoresAutoCommit = transaction.connection.getAutoCommit();
      transaction.connection.setAutoCommit(false);
      return transaction;
    } catch (SQLException e) {
      if (transaction != null) {
        transaction.close();
      }
      throw createUnavailableError("begin", e);
    }
  }

  Connection getConnection() {
    return connection;
  }

  void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw createUnavailableError("commit", e);
    }
  }

  @Override
  public void close() {
    try (connection) {
      connection.rollback();
      connection.setAutoCommit(restoresAutoCommit);
    } catch (SQLException e) {
      LOG.debug("The connection of a step failed after its transaction had ended", e);
    }
  }

  private static BelfryException createUnavailableError(String action, SQLException cause) {
    return new BelfryException(
        BelfryException.Reason.UNAVAILABLE,
        "The step's transaction failed to " + action + ", with SQLSTATE " + cause.getSQLState(),
        cause);
  }
}
