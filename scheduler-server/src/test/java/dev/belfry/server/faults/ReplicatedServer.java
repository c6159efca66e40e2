package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.EmbeddedDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.stream.Stream;

/** A PostgreSQL primary and a synchronous streaming standby, both on loopback. */
record ReplicatedServer(EmbeddedDatabase primary, EmbeddedDatabase standby)
    implements AutoCloseable {
  /** The standby starts from a copy of the stopped primary's data directory. */
  static ReplicatedServer start(Path directory) throws IOException {
    Path primaryHome = directory.resolve("primary");
    Path standbyHome = directory.resolve("standby");
    EmbeddedDatabase.open(primaryHome).close();
    try (Stream<Path> files = Files.walk(primaryHome)) {
      for (Path file : files.toList()) {
        Files.copy(
            file,
            standbyHome.resolve(primaryHome.relativize(file)),
            StandardCopyOption.COPY_ATTRIBUTES);
      }
    }
    configure(primaryHome, "synchronous_standby_names = '*'");
    EmbeddedDatabase primary = EmbeddedDatabase.open(primaryHome);
    try {
      Files.createFile(standbyHome.resolve("postgres/data/standby.signal"));
      configure(
          standbyHome,
          "primary_conninfo = '%s?user=%s&password=%s'"
              .formatted(
                  primary.jdbcUrl().substring("jdbc:".length()),
                  primary.user(),
                  primary.password()));
      return new ReplicatedServer(primary, EmbeddedDatabase.open(standbyHome));
    } catch (IOException | RuntimeException e) {
      primary.close();
      throw e;
    }
  }

  private static void configure(Path home, String setting) throws IOException {
    Files.writeString(home.resolve("postgres/data/postgresql.auto.conf"), setting + "\n");
  }

  void awaitSynchronousReplication() {
    waitUntilAsserted(() -> {
      try (Connection connection = primary.dataSource().getConnection()) {
        assertThat(Checker.column(connection, "SELECT sync_state FROM pg_stat_replication"))
            .containsExactly("sync");
      }
    });
  }

  /** Ends the primary without a checkpoint, and promotes the standby. */
  void failOver() throws SQLException {
    primary.crash();
    try (Connection connection = standby.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("SELECT pg_promote()");
    }
  }

  @Override
  public void close() {
    try (standby) {
      primary.close();
    }
  }
}
