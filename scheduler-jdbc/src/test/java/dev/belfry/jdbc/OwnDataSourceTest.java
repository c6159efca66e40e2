package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.Timer;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.contract.Gate;
import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.spi.HeartbeatRequest;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.postgresql.ds.PGSimpleDataSource;

/** Pools, roles and database settings that are not Belfry's own. */
class OwnDataSourceTest {
  private final TestDatabase database = TestDatabase.create();

  @AfterEach
  void drop() {
    database.close();
  }

  private DataSource with(String setting) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(database.url());
    source.setOptions("-c " + setting);
    return source;
  }

  @Test
  void connectionsGoBackAsTheyCame() throws Exception {
    Set<String> returned = ConcurrentHashMap.newKeySet();
    ConnectionSupplier pool =
        () -> {
          Connection real = database.dataSource().getConnection();
          real.setAutoCommit(false);
          return (Connection)
              Proxy.newProxyInstance(
                  getClass().getClassLoader(),
                  new Class<?>[] {Connection.class},
                  (proxy, method, arguments) -> {
                    if (method.getName().equals("close") && !real.isClosed()) {
                      returned.add(real.getAutoCommit() + " " + real.getNetworkTimeout());
                    }
                    try {
                      return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                      throw e.getCause();
                    }
                  });
        };

    try (Belfry node = BelfrySchedulerFactory.builder(pool.asDataSource()).build()) {
      node.handle("h", context -> {});
      node.start();
      node.addTimer(Timer.of("t", "h", Instant.EPOCH));
      waitUntilAsserted(() -> assertThat(outcomes(node)).containsExactly(Outcome.SUCCEEDED));
    }

    assertThat(returned).containsExactly("false 0");
  }

  private static List<Outcome> outcomes(Belfry scheduler) {
    return scheduler.runs().list(RunQuery.ALL).stream().map(Run::outcome).toList();
  }

  @Test
  void heartbeatsDoNotAbortEachOtherOnASerializableDatabase() {
    DataSource source = with("default_transaction_isolation=serializable");
    try (PostgresStore store = PostgresStore.open(source, BelfryBuilder.DEFAULT_CLUSTER)) {
      NodeInfo worker = new NodeInfo("w", Map.of(), Duration.ofMinutes(5), true);
      List<CompletableFuture<Void>> beats =
          IntStream.range(0, 4).mapToObj(i -> store.dispatch().join(worker)).toList().stream()
              .map(node ->
                  CompletableFuture.runAsync(
                      () -> {
                        for (int i = 0; i < 25; i++) {
                          store.dispatch().heartbeat(node, new HeartbeatRequest(false, List.of()));
                        }
                      },
                      work -> new Thread(work).start()))
              .toList();

      assertThat(beats).allSatisfy(beat -> assertThat(beat).succeedsWithin(1, TimeUnit.MINUTES));
    }
  }

  @Test
  void aShutdownWaitsLongerThanALeaseToStoreASuccess() throws Exception {
    Duration lease = Duration.ofSeconds(2);
    Gate gate = new Gate();
    Belfry node =
        BelfrySchedulerFactory.builder(database.dataSource())
            .settings(new NodeSettings().lease(lease))
            .build();
    node.handle("h", gate);
    node.start();
    node.addTimer(Timer.of("t", "h", Instant.EPOCH));
    gate.awaitRunning(1);

    try (Belfry client = BelfrySchedulerFactory.builder(database.dataSource()).build()) {
      CompletableFuture<Void> closed;
      try (Connection holder = holdingTheTimer()) {
        gate.open();
        closed = CompletableFuture.runAsync(node::close, work -> new Thread(work).start());
        Instant until = client.cluster().now().plus(lease.multipliedBy(2));
        waitUntilAsserted(() -> assertThat(client.cluster().now()).isAfter(until));
        holder.rollback();
      }
      closed.get(1, TimeUnit.MINUTES);
      assertThat(outcomes(client)).containsExactly(Outcome.SUCCEEDED);
    }
  }

  private Connection holdingTheTimer() throws SQLException {
    Connection connection = database.dataSource().getConnection();
    connection.setAutoCommit(false);
    try (Statement statement = connection.createStatement()) {
      statement.execute("SELECT FROM belfry.trigger FOR UPDATE");
    }
    return connection;
  }
}
