package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.Timer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Exhausted connection pools and disks. */
class ResourceFaultsTest extends FaultTestBase {
  @Test
  void aNodeWhosePoolHasLeakedStillClaimsAndCompletes() throws Exception {
    // An application's pool, which waits for a connection for ever.
    HikariDataSource pool = fixture.register(new HikariDataSource());
    pool.setJdbcUrl(fixture.url(fixture.link()));
    pool.setMaximumPoolSize(3);
    pool.setConnectionTimeout(0);
    Belfry node = fixture.node("leaking", LONG, pool);
    hold(Kind.EXCLUSIVE);
    fixture.register(pool.getConnection());
    fixture.register(pool.getConnection());

    fixture
        .load
        .batch()
        .once(Kind.EXCLUSIVE, "a", 0)
        .once(Kind.AT_MOST_ONCE, "a", 0)
        .once(Kind.RETRIED, "a", 0)
        .repeat(Kind.RECURRING, 0, 20, 20)
        .add();
    fixture.ledger.openGate();

    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.EXCLUSIVE)).containsExactly("SUCCEEDED", "SUCCEEDED");
    assertThat(node.isHealthy()).isTrue();
  }

  /** Only the tables are on the full disk. A full WAL disk is a crash, which is tested as one. */
  @Test
  void runsThatEndWhileTheDiskIsFullAreStoredOnceItHasSpace(@TempDir Path directory)
      throws Exception {
    try (SmallFileSystem disk = SmallFileSystem.mount(directory.resolve("disk"))) {
      Path location = Files.createDirectory(disk.mountPoint().resolve("tablespace"));
      fixture.execute("CREATE TABLESPACE small LOCATION '" + location + "'");
      try {
        moveRelations("pg_default", "small");
        assertRecoversFromFull(disk);
      } finally {
        disk.free();
        moveRelations("small", "pg_default");
        fixture.execute("DROP TABLESPACE small");
      }
    }
  }

  private void moveRelations(String from, String to) throws Exception {
    for (String kind : List.of("TABLE", "INDEX")) {
      fixture.execute("ALTER %s ALL IN TABLESPACE %s SET TABLESPACE %s".formatted(kind, from, to));
    }
  }

  private void assertRecoversFromFull(SmallFileSystem disk) throws Exception {
    Belfry node = fixture.node("node", LONG, fixture.pool());
    List<Ledger.Start> starts =
        List.of(hold(Kind.AT_MOST_ONCE), hold(Kind.EXCLUSIVE), hold(Kind.PAYMENT));
    disk.fill();
    fixture.ledger.openGate();
    for (Ledger.Start start : starts) {
      awaitEnd(start);
    }
    List<Timer> timers =
        IntStream.range(0, 500)
            .mapToObj(index -> Timer.of("t" + index, "h", Instant.EPOCH))
            .toList();
    assertThatThrownBy(() -> fixture.client.addTimers(timers))
        .hasMessageContaining("No space left on device");
    waitUntilAsserted(() -> assertThat(node.isHealthy()).isFalse());
    assertThat(fixture.queryLong("SELECT count(*) FROM belfry.history")).isZero();

    disk.free();

    assertNoViolations();
    waitUntilAsserted(() -> assertThat(node.isHealthy()).isTrue());
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).containsExactly("SUCCEEDED");
    assertThat(fixture.getOutcomes(Kind.PAYMENT)).containsOnlyOnce("SUCCEEDED");
  }
}
