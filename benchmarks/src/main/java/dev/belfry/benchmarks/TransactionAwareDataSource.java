package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.sql.Connection;
import java.sql.SQLException;

/**
 * A pool that returns the caller's connection inside {@link #runInTransaction}, as Spring's does.
 */
final class TransactionAwareDataSource extends HikariDataSource {
  private static final ScopedValue<Connection> CURRENT = ScopedValue.newInstance();

  TransactionAwareDataSource(Database database, int size) {
    setJdbcUrl(database.url());
    setMaximumPoolSize(size);
  }

  static void runInTransaction(Connection connection, Runnable action) {
    ScopedValue.where(CURRENT, connection).run(action);
  }

  @Override
  public Connection getConnection() throws SQLException {
    return CURRENT.isBound() ? suppressClose(CURRENT.get()) : super.getConnection();
  }

  private static Connection suppressClose(Connection connection) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          try {
            return method.getName().equals("close") ? null : method.invoke(connection, arguments);
          } catch (InvocationTargetException e) {
            throw e.getTargetException();
          }
        };
    return (Connection)
        java.lang.reflect.Proxy.newProxyInstance(
            TransactionAwareDataSource.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            handler);
  }
}
