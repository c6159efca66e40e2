package dev.belfry.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * A borrowed connection in auto-commit mode. Closing restores its original settings, because not
 * every pool resets them and the application may borrow it next.
 */
public record BorrowedConnection(
    Connection connection, boolean originalAutoCommit, int originalNetworkTimeout)
    implements AutoCloseable {

  static BorrowedConnection from(DataSource source, int networkTimeoutMillis) throws SQLException {
    Connection connection = source.getConnection();
    try {
      BorrowedConnection borrowed =
          new BorrowedConnection(
              connection, connection.getAutoCommit(), connection.getNetworkTimeout());
      connection.setAutoCommit(true);
      connection.setNetworkTimeout(Runnable::run, networkTimeoutMillis);
      return borrowed;
    } catch (SQLException e) {
      connection.close();
      throw e;
    }
  }

  @Override
  public void close() throws SQLException {
    try {
      connection.setNetworkTimeout(Runnable::run, originalNetworkTimeout);
      connection.setAutoCommit(originalAutoCommit);
    } catch (SQLException e) {
      Database.discard(connection); // The work has succeeded, so a broken connection is no error.
      return;
    }
    connection.close();
  }
}
