package dev.belfry.server.serve;

import dev.belfry.Belfry;
import dev.belfry.client.document.Durations;
import dev.belfry.embedded.EmbeddedDatabase;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Operations;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.Tls;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.builtin.CommandJob;
import dev.belfry.server.builtin.HttpJob;
import dev.belfry.server.builtin.HttpSender;
import dev.belfry.server.builtin.Urls;
import dev.belfry.server.dashboard.Dashboard;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.server.oidc.OidcProvider;
import dev.belfry.server.tracing.TraceExporter;
import dev.belfry.server.webhook.AlertWebhook;
import dev.belfry.spi.Store;
import dev.belfry.store.Cluster;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node with its database, its API and its built-in jobs. Closing it drains the node. */
public final class Server implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Server.class);
  private static final int MIN_EXPOSED_TOKEN_LENGTH = 16;

  /**
   * How to start.
   *
   * @param db null for the embedded database
   * @param plainHttp whether to listen beyond loopback without TLS, as behind a proxy
   * @param paused whether to pause every queue of the cluster before anything can run
   */
  public record Options(
      @Nullable String db,
      String cluster,
      String host,
      int port,
      @Nullable Tls tls,
      boolean plainHttp,
      @Nullable Path jobs,
      boolean prune,
      List<Path> lib,
      boolean paused) {}

  private final Options options;
  private final NodeConfig config;
  private final Environment environment;

  /** The open resources, the latest first. */
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  private final CountDownLatch closed = new CountDownLatch(1);
  private @Nullable Belfry node;
  private @Nullable EmbeddedDatabase embedded;

  public Server(Options options, NodeConfig config, Environment environment) {
    this.options = options;
    this.config = config;
    this.environment = environment;
  }

  /**
   * Starts, and returns the URL at which this machine reaches the server. What can be checked
   * without the database is checked first, and the jobs file is stored only once the port is held.
   */
  public synchronized String start() throws SchedulerException {
    if (closed.getCount() == 0) {
      throw BelfryException.conflict("The server was stopped before it started");
    }
    checkDatabaseSettings();
    ClassLoader loader = JobClassLoaders.create(options.lib());
    config.settings.classLoader(loader);
    JobsFile file =
        options.jobs() == null ? null : JobsFile.read(options.jobs()).withClasses(loader);
    if (file != null && options.prune()) {
      file.requireOwnOrigin();
    }
    HomeDirectory home = HomeDirectory.of(environment);
    String token = environment.get("BELFRY_TOKEN").orElseGet(home::ensureToken).strip();
    checkExposure(token);
    config.settings.secrets(
        Stream.of(
                config.listSecrets(),
                Stream.of(token),
                environment.get("BELFRY_DB_PASSWORD").stream())
            .flatMap(values -> values)
            .toList());
    ApiServer.Options listening =
        new ApiServer.Options(
            options.host(),
            options.port(),
            token,
            options.tls(),
            config.oidc == null ? null : new OidcProvider(config.oidc));

    ServerStore store =
        new PostgresServerStore(
            PostgresStore.open(connect(home), options.cluster(), config.settings));
    Operations operations = new Access(store, token).operations(Caller.SERVE);
    Belfry belfry = new BelfryScheduler(store, config.settings, false);
    node = belfry;
    if (config.otlpEndpoint != null) {
      belfry.addInterceptor(
          register(new TraceExporter(config.otlpEndpoint, config.settings.name()))
              .createInterceptor());
    }
    if (options.paused()) {
      pauseQueues(store.cluster(), operations, file);
    }
    ApiServer api =
        register(ApiServer.start(listening, store, belfry, new Dashboard(config.traceUrl)));
    api.setLivenessCheck(() -> embedded == null || embedded.isRunning());
    String url = buildUrl(api.port());
    addBuiltIns(belfry, url);
    if (config.retention != null) {
      operations.setRetention(config.retention);
    }
    if (file != null) {
      applyJobsFile(file, store, operations);
    }
    belfry.addRunObserver(new RunLogger());
    belfry.start();
    return url;
  }

  /** A container whose URL was lost in templating must not start a database of its own. */
  private void checkDatabaseSettings() {
    for (String name : List.of("BELFRY_DB_USER", "BELFRY_DB_PASSWORD")) {
      if (options.db() == null && environment.get(name).isPresent()) {
        throw BelfryException.invalid(
            name
                + " is set, but BELFRY_DB_URL is blank or unset. Set the URL, or unset "
                + name
                + " to use the embedded database");
      }
    }
  }

  private void checkExposure(String token) {
    if (Urls.isLoopback(options.host())) {
      return;
    }
    if (options.tls() == null && !options.plainHttp()) {
      throw BelfryException.invalid(
          "Beyond loopback, tokens would cross the network unencrypted. Give --tls-cert and"
              + " --tls-key, or --tls-keystore; behind a proxy that serves TLS, give --plain-http");
    }
    if (token.length() < MIN_EXPOSED_TOKEN_LENGTH) {
      throw BelfryException.invalid(
          "Beyond loopback, the admin token needs at least %d characters. Set BELFRY_TOKEN to a longer one"
              .formatted(MIN_EXPOSED_TOKEN_LENGTH));
    }
  }

  private DataSource connect(HomeDirectory home) {
    String url = options.db();
    String user = environment.get("BELFRY_DB_USER").orElse(null);
    String password = environment.get("BELFRY_DB_PASSWORD").orElse(null);
    if (url == null) {
      LOG.info("Opening the embedded database in {}", home.path());
      embedded = register(EmbeddedDatabase.openSupervised(home.path()));
      url = embedded.jdbcUrl();
      user = embedded.user();
      password = embedded.password();
    }
    return register(ConnectionPool.open(url, user, password, config.connections));
  }

  private void pauseQueues(Cluster cluster, Operations operations, @Nullable JobsFile file) {
    Set<String> queues = new TreeSet<>(config.settings.workers().keySet());
    cluster.queues().forEach(queue -> queues.add(queue.name()));
    if (file != null) {
      file.jobs().forEach(job -> queues.add(job.spec().options().queue()));
    }
    queues.forEach(queue -> operations.setQueuePaused(queue, true));
    LOG.warn("Paused the queues {}. Nothing runs until: belfry resume --all-queues", queues);
  }

  private void addBuiltIns(Belfry belfry, String url) {
    HttpSender sender = register(new HttpSender(config.allowLinkLocal));
    belfry.handle(
        BuiltIns.HTTP, BuiltIns.withoutStackTraces(new HttpJob(sender, config.secrets, url)));
    // A node claims only what it has a handler for, so this leaves commands to nodes that can.
    if (!config.programs.isEmpty()) {
      belfry.handle(
          BuiltIns.COMMAND,
          BuiltIns.withoutStackTraces(new CommandJob(config.programs, config.commandEnvironment)));
    }
    if (config.alertWebhook != null) {
      belfry.addAlertListener(
          AlertWebhook.NAME, new AlertWebhook(sender, config.alertWebhook, options.cluster()));
    }
  }

  private void applyJobsFile(JobsFile file, Store store, Operations operations) {
    Applied applied = operations.definitions().apply(file.change(store, options.prune()));
    LOG.info(
        "Loaded {}: jobs {}, changes {}",
        options.jobs(),
        file.jobs().size(),
        applied.diffs().size());
    for (JobDefinition job : file.jobs()) {
      String queue = job.spec().options().queue();
      if (job.spec().handler().equals(BuiltIns.COMMAND) && config.programs.isEmpty()) {
        LOG.warn("Job {} waits for a node that allows its program (--allow-program)", job.key());
      } else if (!config.settings.workers().containsKey(queue)) {
        LOG.warn("Job {} waits for a node that serves the queue {} (--queue)", job.key(), queue);
      }
    }
  }

  private String buildUrl(int port) {
    String host =
        switch (options.host()) {
          case "0.0.0.0", "::", "[::]" -> ApiServer.Options.LOOPBACK;
          default ->
              options.host().matches("[^\\[]*:.*") ? "[" + options.host() + "]" : options.host();
        };
    return (options.tls() == null ? "http://" : "https://") + host + ":" + port;
  }

  private <T extends AutoCloseable> T register(T resource) {
    resources.push(resource);
    return resource;
  }

  public void awaitClose() throws InterruptedException {
    closed.await();
  }

  /** Running jobs end first, as they may need all the rest. Safe to repeat, and at any time. */
  @Override
  public synchronized void close() {
    try {
      if (node != null && !node.isShutdown()) {
        if (node.isStarted()) {
          LOG.info("Stopping. Running jobs have {} to end", Durations.format(config.drain));
        }
        node.drain(config.drain);
      }
    } catch (SchedulerException | RuntimeException e) {
      LOG.warn("The node did not drain: {}", e.toString());
    }
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        LOG.warn("While stopping: {}", e.toString());
      }
    }
    closed.countDown();
  }
}
