package dev.belfry.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import javax.sql.DataSource;

/** A factory of connections. */
@FunctionalInterface
public interface ConnectionSupplier {
  Connection get() throws SQLException;

  /** Adapts this supplier to a {@code DataSource}. */
  default DataSource asDataSource() {
    return new org.postgresql.ds.PGSimpleDataSource() {
      private static final long serialVersionUID = 1L;

      @Override
      public Connection getConnection() throws SQLException {
        return get();
      }
    };
  }
}
