package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.server.access.Secrets;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.dashboard.Dashboard;
import java.net.http.HttpClient;
import java.util.concurrent.atomic.AtomicBoolean;

/** A server in this JVM, with the API and the dashboard. Its own node runs no jobs. */
final class InProcessServer implements AutoCloseable {
  private static final String CLUSTER = "benchmark";
  static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  private final String token = Secrets.generate();
  private final AtomicBoolean open = new AtomicBoolean(true);
  private final HikariDataSource pool;
  private final PostgresStore store;
  private final Belfry node;
  private final ApiServer server;

  InProcessServer(Database database) {
    pool = database.openPool(10);
    store = PostgresStore.open(pool, CLUSTER);
    node = new BelfryScheduler(store, new NodeSettings(), false);
    server =
        ApiServer.start(
            new ApiServer.Options(0, token),
            new PostgresServerStore(store),
            node,
            new Dashboard(null));
  }

  String url() {
    return "http://" + ApiServer.Options.LOOPBACK + ":" + server.port();
  }

  String token() {
    return token;
  }

  PostgresStore store() {
    return store;
  }

  Belfry node() {
    return node;
  }

  /** Idempotent. */
  @Override
  public void close() {
    if (open.getAndSet(false)) {
      server.close();
      node.close();
      store.close();
      pool.close();
    }
  }
}
