package dev.belfry.jdbc.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.KeyQuery;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.quartz.SchedulerException;

/** Give {@code -Dbelfry.test.timers=1000000} for the full size. The heap stays the same. */
class LargeMigrationTest {
  private static final int TIMER_COUNT = Integer.getInteger("belfry.test.timers", 100_000);

  /** Migrates the database, and deletes the job that its timers share. */
  static final class Client {
    public static void main(String[] arguments) throws SchedulerException {
      try (var pool = ConnectionPool.open(System.getenv("URL"), null, null, 2);
          Belfry belfry = BelfrySchedulerFactory.builder(pool).cluster(Specimens.CLUSTER).build()) {
        System.out.println(
            "Found " + belfry.checkExists(triggerKey("order-1-" + arguments[0], Timer.GROUP)));
        System.out.println("Deleted " + belfry.deleteJob(Timer.jobKey(Specimens.HANDLER)));
        System.out.println(
            "Left " + belfry.catalog().triggers(KeyQuery.ALL.inGroup(Timer.GROUP)).size());
      }
    }
  }

  @Test
  void manyTimersAreMigratedAndDeletedWithASmallHeap() throws Exception {
    try (TestDatabase database = TestDatabase.create();
        InputStream dump = LargeMigrationTest.class.getResourceAsStream("/formats/v1/dump.sql");
        Connection connection = database.dataSource().getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(new String(dump.readAllBytes(), StandardCharsets.UTF_8));
      statement.execute(
          """
          INSERT INTO belfry.trigger (id, lane, due_at, nominal_at, start_at, fired, version, priority, paused, key, job_key, state, plan, data)
          SELECT gen_random_uuid(), lane, due_at, nominal_at, start_at, 0, 1, 5, false, key || '-' || i, job_key, state, plan, data
          FROM belfry.trigger, generate_series(1, %d) i WHERE key LIKE '%%order-1'
          """
              .formatted(TIMER_COUNT));

      try (JavaProcess client =
          JavaProcess.of(Client.class)
              .jvmOptions("-Xmx48m")
              .env("URL", database.url())
              .start(Integer.toString(TIMER_COUNT))) {
        client.awaitLine("Left", Duration.ofMinutes(10));

        assertThat(client.output()).contains("Found true", "Deleted true", "Left 0");
      }
    }
  }
}
