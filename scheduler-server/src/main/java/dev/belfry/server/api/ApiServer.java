package dev.belfry.server.api;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.Belfry;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.access.Permission;
import dev.belfry.server.api.route.BulkRoutes;
import dev.belfry.server.api.route.BulkRunRoutes;
import dev.belfry.server.api.route.ClusterRoutes;
import dev.belfry.server.api.route.DefinitionRoutes;
import dev.belfry.server.api.route.InstanceRoutes;
import dev.belfry.server.api.route.OpenApi;
import dev.belfry.server.api.route.Route;
import dev.belfry.server.api.route.Routes;
import dev.belfry.server.api.route.RunRoutes;
import dev.belfry.server.api.route.StepRoutes;
import dev.belfry.server.api.route.TimerRoutes;
import dev.belfry.server.api.route.WorkerAuthorizer;
import dev.belfry.server.api.route.WorkerRoutes;
import dev.belfry.server.metrics.Metrics;
import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** Serves the REST API, health checks and metrics. Closing it leaves the store and node open. */
public final class ApiServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ApiServer.class);
  private static final Pattern API_PATHS = Pattern.compile("/(api|health|metrics)(/.*)?");

  /**
   * Where to listen.
   *
   * @param port 0 for an ephemeral port
   * @param adminToken the secret of the token named "admin"; visible ASCII characters
   * @param tls null for plain HTTP
   * @param identityProvider null if only Belfry's own tokens are accepted
   */
  public record Options(
      String host,
      int port,
      String adminToken,
      @Nullable Tls tls,
      @Nullable IdentityProvider identityProvider) {
    public static final String LOOPBACK = "127.0.0.1";

    public Options {
      Limits.checkName("host", host);
      if (port < 0 || port > 65_535) {
        throw new IllegalArgumentException("port must be between 0 and 65535, but was " + port);
      }
      adminToken = adminToken.strip();
      if (!adminToken.matches("[!-~]+")) {
        throw new IllegalArgumentException(
            "The admin token is empty, or holds more than visible ASCII characters");
      }
    }

    /** Plain HTTP on loopback. */
    public Options(int port, String adminToken) {
      this(LOOPBACK, port, adminToken, null, null);
    }

    @Override
    public String toString() {
      return (tls == null ? "http://" : "https://") + host + ":" + port;
    }
  }

  /**
   * More routes on the same server. They must check their callers themselves, and each call counts
   * against the API's limit of concurrent reads.
   */
  @FunctionalInterface
  public interface Extension {
    void mount(JavalinConfig config, Access access);
  }

  private volatile BooleanSupplier livenessCheck = () -> true;
  private final Javalin javalin;
  private final Metrics metrics;
  private final RequestPipeline pipeline;
  private final WorkerAuthorizer workerAuthorizer;
  private final BackgroundLoop retentionLoop;

  private ApiServer(Options options, ServerStore store, Belfry node, List<Extension> extensions) {
    metrics = new Metrics(store);
    retentionLoop =
        new BackgroundLoop("belfry-housekeeping", true, new AdminRetentionTask(store)::runOnce);
    Access access = new Access(store, options.adminToken(), options.identityProvider());
    BatchedWriteHandler batchedWriteHandler = new BatchedWriteHandler(access);
    workerAuthorizer = new WorkerAuthorizer(store.workers());
    pipeline = new RequestPipeline(access, workerAuthorizer, batchedWriteHandler);
    javalin =
        Javalin.create(config -> {
          config.startup.showJavalinBanner = false;
          config.startup.showOldJavalinVersionWarning = false;
          config.startup.startupWatcherEnabled = false;
          config.http.compressionStrategy = CompressionStrategy.NONE;
          JettyConfigurer.configure(config, options.host(), options.port(), options.tls());
          config.router.handlerWrapper(endpoint ->
              API_PATHS.matcher(endpoint.path).matches()
                  ? endpoint.handler
                  : pipeline.limitConcurrency(
                      endpoint.path, endpoint.handler, config.http.maxRequestSize));
          mountApi(config, access, batchedWriteHandler);
          mountHealth(config, node);
          extensions.forEach(extension -> extension.mount(config, access));
        });
  }

  /**
   * Starts to listen.
   *
   * @param node this server's own node, which health checks and metrics report on
   * @throws BelfryException UNAVAILABLE if the address cannot be bound
   */
  public static ApiServer start(
      Options options, ServerStore store, Belfry node, Extension... extensions) {
    ApiServer server = new ApiServer(options, store, node, List.of(extensions));
    try {
      server.javalin.start();
    } catch (JavalinException e) {
      server.close();
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new BelfryException(
          BelfryException.Reason.UNAVAILABLE,
          "Cannot listen on "
              + options
              + ": "
              + requireNonNullElse(cause.getMessage(), "the host is unknown"),
          e);
    }
    server.metrics.observeNode(node);
    server.retentionLoop.start();
    return server;
  }

  private void mountApi(
      JavalinConfig config, Access access, BatchedWriteHandler batchedWriteHandler) {
    Routes routes = new Routes();
    DefinitionRoutes.addTo(routes);
    BulkRoutes.addTo(routes);
    TimerRoutes.addTo(routes);
    RunRoutes.addTo(routes);
    StepRoutes.addTo(routes);
    BulkRunRoutes.addTo(routes);
    ClusterRoutes.addTo(routes);
    InstanceRoutes.addTo(routes);
    batchedWriteHandler.addTo(routes);
    new WorkerRoutes(access.store(), workerAuthorizer, metrics).addTo(routes);
    routes
        .get("/openapi.json", Permission.LOOK_UP, "Read this document")
        .returns(JsonNode.class, call -> OpenApi.describe(routes.all()));

    for (Route route : routes.all()) {
      config.routes.addHttpHandler(
          HandlerType.findOrCreate(route.method),
          Wire.BASE + route.path,
          pipeline.createHandler(route));
    }
    for (String method : List.of("GET", "HEAD", "POST", "PUT", "PATCH", "DELETE")) {
      config.routes.addHttpHandler(
          HandlerType.findOrCreate(method),
          "/api/*",
          ProblemResponses.wrap(http -> {
            pipeline.authenticate(http);
            throw new HttpResponseException(
                404,
                "There is no route "
                    + method
                    + " "
                    + http.path()
                    + "; "
                    + Wire.BASE
                    + "/openapi.json lists them");
          }));
    }
    config.routes.get(
        "/metrics",
        ProblemResponses.wrap(http -> {
          // Without the database a token cannot be checked. /health also tells anyone of an outage.
          Optional<Caller> caller = pipeline.authenticateScrape(http);
          caller.ifPresent(known -> known.require(Permission.READ));
          String text =
              caller.isPresent()
                  ? ScopedScrape.filter(metrics.scrape(), caller.get().getScope(Permission.READ))
                  : Metrics.STORE_DOWN;
          http.contentType(Metrics.CONTENT_TYPE).result(text.getBytes(StandardCharsets.UTF_8));
        }));
  }

  private void mountHealth(JavalinConfig config, Belfry node) {
    Map<String, Callable<Boolean>> checks =
        Map.of(
            "/health", node::isHealthy,
            "/health/live", () -> livenessCheck.getAsBoolean(),
            "/health/ready", () -> node.isStarted() && !node.isInStandbyMode() && node.isHealthy());
    checks.forEach((path, check) -> {
      for (HandlerType method : List.of(HandlerType.GET, HandlerType.HEAD)) {
        config.routes.addHttpHandler(
            method,
            path,
            http -> {
              boolean up = check.call();
              http.status(up ? 200 : 503)
                  .contentType("application/json")
                  .result(Wire.write(Map.of("status", up ? "UP" : "DOWN")));
            });
      }
    });
  }

  /** Makes {@code /health/live} answer 503 while {@code check} returns false. */
  public void setLivenessCheck(BooleanSupplier check) {
    livenessCheck = check;
  }

  public int port() {
    return javalin.port();
  }

  /** Stops listening, and waits up to three seconds for requests in progress. */
  @Override
  public void close() {
    retentionLoop.stop();
    pipeline.close();
    try {
      javalin.stop();
    } catch (JavalinException e) {
      LOG.warn("Some requests were aborted at shutdown: {}", e.getMessage());
    }
    metrics.close();
  }
}
