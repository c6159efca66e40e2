package dev.belfry.server.cli.cluster;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.jdbc.BelfryBuilder;
import dev.belfry.model.Limits;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.Tls;
import dev.belfry.server.cli.support.LocalCommand;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.serve.Environment;
import dev.belfry.server.serve.HomeDirectory;
import dev.belfry.server.serve.NodeConfig;
import dev.belfry.server.serve.Server;
import dev.belfry.server.tracing.TraceExporter;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Run one node, with the REST API and the dashboard.", sortOptions = false)
public final class ServeCommand extends LocalCommand {

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description = "Default: BELFRY_DB_URL, or an embedded PostgreSQL under BELFRY_HOME.")
  private @Nullable String db;

  @Option(names = "--port", paramLabel = "PORT", description = "0 takes a free one. Default: 7700.")
  private int port = RemoteCommand.DEFAULT_PORT;

  @Option(names = "--host", paramLabel = "ADDRESS", description = "Listen here. Default: loopback.")
  private String host = ApiServer.Options.LOOPBACK;

  @Option(names = "--cluster", paramLabel = "NAME", description = "Default: belfry.")
  private String cluster = BelfryBuilder.DEFAULT_CLUSTER;

  @Option(names = "--jobs", paramLabel = "FILE", description = "Apply a jobs file at the start.")
  private @Nullable Path jobs;

  @Option(names = "--prune", description = "Also remove what the jobs file no longer holds.")
  private boolean prune;

  @Option(names = "--lib", paramLabel = "DIR", description = "Job classes and jars. Repeatable.")
  private List<Path> lib = new ArrayList<>();

  @Option(names = "--config", paramLabel = "FILE", description = "The node's configuration.")
  private @Nullable Path config;

  @Option(names = "--name", paramLabel = "NAME", description = "The node's name in history.")
  private @Nullable String name;

  @Option(
      names = "--workers",
      paramLabel = "N",
      description = "For the default queue. Default: 20.")
  private @Nullable Integer workers;

  @Option(
      names = "--queue",
      paramLabel = "NAME=N",
      description = "Serve a queue with N workers. Repeatable.")
  private Map<String, Integer> queues = new LinkedHashMap<>();

  @Option(
      names = "--allow-program",
      paramLabel = "PATH",
      description = "Let command jobs run it. Repeatable.")
  private List<String> programs = new ArrayList<>();

  @Option(
      names = "--drain",
      paramLabel = "TIME",
      description = "How long jobs may run on after SIGTERM. Default: 5m.")
  private @Nullable String drain;

  @Option(
      names = "--otlp-endpoint",
      paramLabel = "URL",
      description = "Trace runs, and send the spans to this OTLP/HTTP collector.")
  private @Nullable String otlpEndpoint;

  @Option(
      names = "--start-paused",
      description = "Pause every queue of the cluster first, as after a restore.")
  private boolean paused;

  @Option(
      names = "--tls-cert",
      paramLabel = "FILE",
      description = "Serve TLS with this PEM certificate chain.")
  private @Nullable Path certificate;

  @Option(names = "--tls-key", paramLabel = "FILE", description = "Its private key, as PEM.")
  private @Nullable Path key;

  @Option(
      names = "--tls-keystore",
      paramLabel = "FILE",
      description = "Serve TLS from a key store, whose password is BELFRY_TLS_PASSWORD.")
  private @Nullable Path keyStore;

  @Option(
      names = "--plain-http",
      description = "Listen beyond loopback without TLS, behind a proxy that serves it.")
  private boolean plainHttp;

  @Override
  public Integer call() throws SchedulerException, InterruptedException {
    if (port < 0 || port > 65_535) {
      throw usageError("--port must be from 0 to 65535, not " + port);
    }
    if (prune && jobs == null) {
      throw usageError("--prune needs --jobs");
    }
    parseOption("--cluster", cluster, text -> Limits.checkName("cluster's name", text));
    Environment environment = getContext().getEnvironment();
    String logFormat = environment.get("BELFRY_LOG_FORMAT").orElse("text");
    if (!logFormat.equals("text") && !logFormat.equals("json")) {
      throw usageError(
          "BELFRY_LOG_FORMAT must be text or json, not " + TextNormalizer.quote(logFormat));
    }
    String database = db != null ? db : environment.get("BELFRY_DB_URL").orElse(null);
    Server.Options options =
        new Server.Options(
            database,
            cluster,
            host,
            port,
            loadTls(environment),
            plainHttp,
            jobs,
            prune,
            lib,
            paused);
    try (Server server = new Server(options, config(environment), environment)) {
      Runtime.getRuntime().addShutdownHook(new Thread(server::close, "belfry-drain"));
      String url = server.start();
      if (logFormat.equals("json")) {
        // A log collector reads both output streams, and would fail to parse the banner.
        LoggerFactory.getLogger(ServeCommand.class).info("Belfry is running at {}", url);
      } else {
        printBanner(url, environment);
      }
      server.awaitClose();
    }
    return OK;
  }

  private NodeConfig config(Environment environment) {
    NodeConfig node = config == null ? new NodeConfig() : NodeConfig.read(config, environment);
    if (name != null) {
      node.settings().name(name);
    }
    if (workers != null) {
      node.settings().workers(workers);
    }
    if (drain != null) {
      node.drain(parseOption("--drain", drain, Durations::parse));
    }
    if (otlpEndpoint != null) {
      node.setOtlpEndpoint(
          parseOption("--otlp-endpoint", otlpEndpoint, TraceExporter::parseEndpoint));
    }
    queues.forEach(node.settings()::queue);
    programs.forEach(node::allowProgram);
    return node;
  }

  private @Nullable Tls loadTls(Environment environment) {
    if ((certificate == null) != (key == null) || (key != null && keyStore != null)) {
      throw usageError("TLS needs either both --tls-cert and --tls-key, or --tls-keystore");
    }
    if (plainHttp && (key != null || keyStore != null)) {
      throw usageError("Give either --plain-http or the options for TLS");
    }
    if (keyStore != null) {
      return Tls.keyStore(keyStore, environment.get("BELFRY_TLS_PASSWORD").orElse(""));
    }
    return certificate != null && key != null ? Tls.pem(certificate, key) : null;
  }

  private void printBanner(String url, Environment environment) {
    int bound = URI.create(url).getPort();
    StringBuilder secondNodeCommand = new StringBuilder();
    environment
        .get("BELFRY_HOME")
        .ifPresent(home -> secondNodeCommand.append("BELFRY_HOME=" + quoteForShell(home) + " "));
    secondNodeCommand.append(quoteForShell(System.getProperty("belfry.command", "belfry")));
    secondNodeCommand.append(" serve --port ").append(bound == 65_535 ? 0 : bound + 1);
    if (!cluster.equals(BelfryBuilder.DEFAULT_CLUSTER)) {
      secondNodeCommand.append(" --cluster ").append(quoteForShell(cluster));
    }
    lib.forEach(
        entry -> secondNodeCommand.append(" --lib ").append(quoteForShell(entry.toString())));
    queues.forEach((queue, count) ->
        secondNodeCommand.append(" --queue ").append(quoteForShell(queue) + "=" + count));
    programs.forEach(
        program -> secondNodeCommand.append(" --allow-program ").append(quoteForShell(program)));
    if (config != null) {
      secondNodeCommand.append(" --config ").append(quoteForShell(config.toString()));
    }
    if (db != null) {
      secondNodeCommand.append(" --db THE_SAME_URL");
    }
    printLine("Belfry is running at " + url);
    printLine(
        "  Admin token:  "
            + (environment.get("BELFRY_TOKEN").isPresent()
                ? "the value of BELFRY_TOKEN"
                : "in " + HomeDirectory.of(environment).getTokenFile()));
    printLine("  Second node:  " + secondNodeCommand);
    if (!url.equals(RemoteCommand.DEFAULT_URL)) {
      printLine("  Command line: export BELFRY_URL=" + url);
    }
  }

  private static String quoteForShell(String word) {
    return word.matches("[\\w./-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
  }
}
