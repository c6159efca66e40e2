package dev.belfry.test;

import dev.belfry.embedded.EmbeddedDatabase;
import dev.belfry.jdbc.ConnectionPool;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The one embedded server of this JVM, which ends with it. */
final class SharedDatabase {
  /** Each running test holds one connection for its heartbeats. */
  private static final int POOL_SIZE = 40;

  private static @Nullable DataSource pool;

  private SharedDatabase() {}

  static synchronized DataSource getDataSource() {
    if (pool == null) {
      EmbeddedDatabase server = EmbeddedDatabase.temporary();
      pool = ConnectionPool.open(server.jdbcUrl(), server.user(), server.password(), POOL_SIZE);
    }
    return pool;
  }
}
