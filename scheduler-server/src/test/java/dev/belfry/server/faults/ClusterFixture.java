package dev.belfry.server.faults;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.embedded.EmbeddedDatabase;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.BelfryBuilder;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.spi.Store;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.UnaryOperator;
import javax.sql.DataSource;
import org.quartz.SchedulerException;

/**
 * A cluster to do harm to: an empty database, a ledger, a client that adds the load, and the nodes
 * that are asked for. Its PostgreSQL is not the one that other tests share, since it gets crashed.
 */
final class ClusterFixture implements AutoCloseable {
  private static final EmbeddedDatabase SERVER = EmbeddedDatabase.temporary();
  private static final AtomicInteger DATABASES = new AtomicInteger();

  final Ledger ledger;
  final FaultProxy clientLink;
  final Belfry client;
  final Workload load;

  private final String database = "faults_" + DATABASES.incrementAndGet();
  private final Deque<AutoCloseable> parts = new ConcurrentLinkedDeque<>();

  private final List<EmbeddedDatabase> servers;

  ClusterFixture(Path directory) throws IOException, SQLException {
    this(directory, SERVER);
  }

  /** On a primary and its standbys. A proxy leads only to the first of {@code servers}. */
  ClusterFixture(Path directory, EmbeddedDatabase... servers) throws IOException, SQLException {
    this.servers = List.of(servers);
    executeAsAdmin("CREATE DATABASE " + database);
    execute("CREATE TABLE payment (occurrence uuid NOT NULL, run bigint NOT NULL)");
    execute("CREATE TABLE step_payment (LIKE payment)");
    ledger = Ledger.in(Files.createDirectories(directory));
    clientLink = link();
    client =
        register(
            BelfrySchedulerFactory.builder(servers.length == 1 ? pool(clientLink) : pool())
                .build());
    load = register(new Workload(client, ledger));
  }

  /** Has a part closed with the rig, ahead of those that were there before it. */
  <T extends AutoCloseable> T register(T part) {
    parts.push(part);
    return part;
  }

  FaultProxy link() {
    return register(FaultProxy.toDatabase(getPort(servers.getFirst())));
  }

  String url(FaultProxy through) {
    return buildUrl(through.address(), database);
  }

  private static int getPort(EmbeddedDatabase server) {
    return URI.create(server.jdbcUrl().substring("jdbc:".length())).getPort();
  }

  private String buildDirectUrl(String databaseName) {
    List<String> hosts = servers.stream().map(server -> "127.0.0.1:" + getPort(server)).toList();
    return buildUrl(String.join(",", hosts), databaseName)
        + (hosts.size() > 1 ? "&targetServerType=primary" : "");
  }

  private String buildUrl(String hosts, String databaseName) {
    return "jdbc:postgresql://%s/%s?sslmode=disable&user=%s&password=%s"
        .formatted(hosts, databaseName, servers.getFirst().user(), servers.getFirst().password());
  }

  HikariDataSource pool() {
    return register(
        ConnectionPool.open(buildDirectUrl(database), null, null, ConnectionPool.DEFAULT_SIZE));
  }

  HikariDataSource pool(FaultProxy through) {
    return register(ConnectionPool.open(url(through), null, null, ConnectionPool.DEFAULT_SIZE));
  }

  /** Starts a node in this process. */
  Belfry node(String name, Duration lease, DataSource source)
      throws IOException, SchedulerException {
    return node(name, lease, source, source, store -> store);
  }

  /** The same, with a source of its own for its jobs' payments, and a store that is wrapped. */
  Belfry node(
      String name,
      Duration lease,
      DataSource source,
      DataSource payments,
      UnaryOperator<Store> wrap)
      throws IOException, SchedulerException {
    NodeSettings settings = JobEnvironment.settings(name, lease);
    Store store = PostgresStore.open(source, BelfryBuilder.DEFAULT_CLUSTER, settings);
    Belfry node = new BelfryScheduler(wrap.apply(store), settings, false);
    register(JobEnvironment.install(node, ledger, payments));
    register(() -> node.drain(Duration.ZERO));
    node.start();
    return node;
  }

  /** A connection that no proxy stands in the way of. */
  Connection connect() throws SQLException {
    return DriverManager.getConnection(buildDirectUrl(database));
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  List<String> queryColumn(String query) throws SQLException {
    try (Connection connection = connect()) {
      return Checker.column(connection, query);
    }
  }

  long queryLong(String query) throws SQLException {
    return Long.parseLong(queryColumn(query).get(0));
  }

  /** The outcomes in history of one kind of job, oldest first. */
  List<String> getOutcomes(Kind kind) throws SQLException {
    return queryColumn(
        "SELECT outcome FROM belfry.history WHERE split_part(job_key, chr(1), 2) = '%s' ORDER BY id"
            .formatted(kind));
  }

  /** Ends PostgreSQL with no checkpoint, as {@code pg_ctl stop -m immediate} does. */
  void crashDatabase() {
    servers.getFirst().crash();
  }

  void restartDatabase() {
    servers.getFirst().restart();
  }

  void setReadOnly(boolean readOnly) throws SQLException {
    executeAsAdmin("ALTER SYSTEM SET default_transaction_read_only = " + readOnly);
    executeAsAdmin("SELECT pg_reload_conf()");
  }

  /** Waits until nothing is left to run, or until a minute has brought the end no nearer. */
  void awaitIdle() throws SQLException, InterruptedException {
    try (Connection connection = connect()) {
      long least = Long.MAX_VALUE;
      long since = System.nanoTime();
      while (least > 0 && System.nanoTime() - since < Duration.ofMinutes(1).toNanos()) {
        String query =
            "SELECT (SELECT count(*) FROM belfry.trigger WHERE state <> 'EXHAUSTED') + (SELECT count(*) FROM belfry.run)";
        long left = Long.parseLong(Checker.column(connection, query).get(0));
        if (left < least) {
          least = left;
          since = System.nanoTime();
        }
        Thread.sleep(Math.min(1_000, 20 * left));
      }
    }
  }

  /** Lets the cluster finish its work, and returns the rules that it broke. */
  Map<Checker.Rule, String> check() throws SQLException, IOException, InterruptedException {
    awaitIdle();
    try (Connection connection = connect()) {
      return Checker.check(connection, ledger);
    }
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable part : parts) {
      part.close();
    }
    executeAsAdmin("DROP DATABASE " + database + " WITH (FORCE)");
  }

  private void executeAsAdmin(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(buildDirectUrl("postgres"));
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }
}
