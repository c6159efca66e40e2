package dev.belfry.jdbc.database;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.Timer;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.Alert;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RunQuery;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import org.quartz.JobKey;
import org.quartz.impl.matchers.GroupMatcher;

/** A copy of a database must not run what the original has run since. */
class RestoreTest {
  @AutoClose private final TestDatabase original = TestDatabase.create();

  @BeforeEach
  void addDueTimer() {
    try (Belfry client = BelfrySchedulerFactory.builder(original.dataSource()).build()) {
      client.addTimer(Timer.of("payout", "h", Instant.EPOCH));
      client.cluster().setQueuePaused("reports", true);
    }
  }

  @Test
  void aCloneStartsPausedAndItsOriginalDoesNot() throws Exception {
    try (TestDatabase clone = original.createClone()) {
      assertPausedUntilResumed(clone);
    }
    original.execute("VACUUM FULL belfry.cluster");
    try (Belfry client = BelfrySchedulerFactory.builder(original.dataSource()).build()) {
      assertThat(client.cluster().isPausedAfterRestore()).isFalse();
    }
  }

  @Test
  @EnabledIfSystemProperty(
      named = "belfry.test.bin",
      matches = ".+",
      disabledReason = "Needs the server's own pg_dump; .ci/store-tests runs it")
  void aDumpThatIsRestoredOverItsOriginalStartsPaused(@TempDir Path directory) throws Exception {
    String file = directory.resolve("belfry.dump").toString();
    PostgresClient.run(
            "pg_dump", original.url(), "--format=custom", "--schema=belfry", "--file=" + file)
        .assertSuccess();
    original.execute("DROP SCHEMA belfry CASCADE");
    PostgresClient.run("pg_restore", original.url(), "--single-transaction", file).assertSuccess();

    assertPausedUntilResumed(original);
  }

  private static void assertPausedUntilResumed(TestDatabase copy) throws Exception {
    AtomicInteger startCount = new AtomicInteger();
    List<Alert> delivered = new CopyOnWriteArrayList<>();
    try (HikariDataSource pool = ConnectionPool.open(copy.url(), null, null, 5);
        Belfry node =
            BelfrySchedulerFactory.builder(pool)
                .settings(new NodeSettings().queue("added", 1))
                .build();
        Belfry second = BelfrySchedulerFactory.builder(pool).build()) {
      node.handle("h", _ -> startCount.incrementAndGet());
      node.addAlertListener("pager", delivered::add);
      node.start();
      second.start();
      JobKey job = node.getJobKeys(GroupMatcher.anyJobGroup()).iterator().next();
      node.triggerJob(job);

      // Delivery takes a heartbeat, which gives the due timer and the manual run time to start.
      waitUntilAsserted(() -> assertThat(delivered).isNotEmpty());
      assertThat(node.cluster().alerts(null, 10))
          .singleElement()
          .satisfies(alert -> {
            assertThat(alert.type()).isEqualTo(Alert.Type.DATABASE_RESTORED);
            assertThat(alert.message()).contains("belfry resume --after-restore");
          });
      assertThat(node.cluster().queues()).hasSize(3).allMatch(QueueStatus::paused);
      assertThatThrownBy(() -> node.cluster().setQueuePaused("default", false))
          .hasMessageContaining("resumeAfterRestore()");
      assertThat(node.runs().list(RunQuery.ALL)).isEmpty();

      second.cluster().resumeAfterRestore();

      waitUntilAsserted(() -> assertThat(startCount).hasValue(2));
      assertThat(node.cluster().queues())
          .filteredOn(QueueStatus::paused)
          .extracting(QueueStatus::name)
          .containsExactly("reports");
    }
  }
}
