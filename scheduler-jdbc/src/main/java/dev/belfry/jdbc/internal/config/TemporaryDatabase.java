package dev.belfry.jdbc.internal.config;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.embedded.EmbeddedDatabase;

/**
 * A private PostgreSQL server for one scheduler, which is deleted on close or when the JVM ends.
 */
public final class TemporaryDatabase {
  public static final String REMEDY =
      "For a temporary database that is deleted at exit, as in tests, add dev.belfry:db-embedded to the class path and set org.quartz.jobStore.class=org.quartz.simpl.RAMJobStore.";

  private static final String EMBEDDED_DATABASE = "dev/belfry/embedded/EmbeddedDatabase.class";

  private TemporaryDatabase() {}

  /**
   * Starts the server.
   *
   * @param setting the setting that requested it, for the error message
   * @throws IllegalArgumentException if db-embedded, which is optional, is absent
   */
  public static OpenedDataSource open(String setting) {
    if (TemporaryDatabase.class.getClassLoader().getResource(EMBEDDED_DATABASE) == null) {
      throw new IllegalArgumentException(
          setting
              + " needs dev.belfry:db-embedded on the class path, which gives a temporary database that is deleted at exit. To keep jobs, configure a PostgreSQL data source instead.");
    }
    EmbeddedDatabase server = EmbeddedDatabase.temporary();
    HikariDataSource pool = new HikariDataSource();
    pool.setDataSource(server.dataSource());
    pool.setMinimumIdle(1);
    return new OpenedDataSource(
        pool,
        () -> {
          try (server) {
            pool.close();
          }
        });
  }
}
