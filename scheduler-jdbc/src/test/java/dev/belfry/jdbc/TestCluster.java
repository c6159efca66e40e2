package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.internal.schema.Migrator;
import dev.belfry.jdbc.internal.schema.RuntimeRole;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.quartz.Job;
import org.quartz.SchedulerException;

/**
 * A cluster of its own for each test, in the JVM's shared database. Its nodes end with the test.
 */
public class TestCluster implements AfterEachCallback {
  private static HikariDataSource pool;

  private final String name = "test-" + UUID.randomUUID();
  private final List<Belfry> schedulers = new CopyOnWriteArrayList<>();
  private PostgresStore store;

  public static synchronized DataSource dataSource() {
    if (pool == null) {
      pool = ConnectionPool.open(selectUrl(TestDatabase.shared()), null, null, 50);
    }
    return pool;
  }

  /** With {@code -Dbelfry.test.runtimeRole=true}, the URL of a role that may run no DDL. */
  private static String selectUrl(TestDatabase database) {
    if (!Boolean.getBoolean("belfry.test.runtimeRole")) {
      return database.url();
    }
    TestDatabase.Role role = database.createRole();
    new Migrator(database.dataSource()).migrate(new RuntimeRole(role.name()));
    return role.url();
  }

  /** Waits until an assertion holds. */
  public static void waitUntilAsserted(ThrowingRunnable assertion) {
    Awaitility.await()
        .dontCatchUncaughtExceptions()
        .pollInSameThread()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(20))
        .atMost(Duration.ofSeconds(60))
        .untilAsserted(assertion);
  }

  public String name() {
    return name;
  }

  /** Makes a scheduler of this cluster. A subclass can reach it another way. */
  protected Belfry connect(NodeSettings settings) {
    return BelfrySchedulerFactory.builder(dataSource()).cluster(name).settings(settings).build();
  }

  /** A scheduler that is not started. */
  public Belfry scheduler(NodeSettings settings) {
    Belfry scheduler = connect(settings);
    schedulers.add(scheduler);
    return scheduler;
  }

  public Belfry scheduler() {
    return scheduler(new NodeSettings().workers(4));
  }

  /** A started node that has these handlers. */
  public Belfry node(Map<String, Job> handlers) throws SchedulerException {
    return node(new NodeSettings().workers(4), handlers);
  }

  public Belfry node(NodeSettings settings, Map<String, Job> handlers) throws SchedulerException {
    Belfry node = scheduler(settings);
    handlers.forEach(node::handle);
    node.start();
    return node;
  }

  /** The cluster's store, straight on the database: for its clock and its retention. */
  public synchronized PostgresStore store() {
    if (store == null) {
      store = PostgresStore.open(dataSource(), name);
    }
    return store;
  }

  /** A job's attempts so far, oldest first. */
  public List<Run> runs(String job) {
    List<Run> runs =
        new ArrayList<>(
            store()
                .runs()
                .list(RunQuery.ALL.withJob(Key.of(job)).page(null, Limits.MAX_PAGE_SIZE)));
    Collections.reverse(runs);
    return runs;
  }

  /** Waits until a job's attempts have exactly these outcomes, and returns them. */
  public List<Run> awaitOutcomes(String job, Outcome... outcomes) {
    waitUntilAsserted(() -> assertThat(runs(job)).extracting(Run::outcome).startsWith(outcomes));
    List<Run> runs = runs(job);
    assertThat(runs).extracting(Run::outcome).containsExactly(outcomes);
    return runs;
  }

  /** Runs a statement behind the store's back. */
  public static void sql(String statement, Object... values) throws SQLException {
    try (Connection connection = dataSource().getConnection();
        PreparedStatement prepared = connection.prepareStatement(statement)) {
      for (int i = 0; i < values.length; i++) {
        prepared.setObject(i + 1, values[i]);
      }
      prepared.execute();
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    schedulers.forEach(scheduler -> scheduler.drain(Duration.ofMillis(200)));
    if (store != null) {
      store.close();
    }
  }
}
