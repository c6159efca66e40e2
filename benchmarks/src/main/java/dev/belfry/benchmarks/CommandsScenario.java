package dev.belfry.benchmarks;

import dev.belfry.server.access.Secrets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Times the real launcher, each call a process of its own. The warm-up builds the jar if it is
 * stale.
 */
final class CommandsScenario extends Scenario {
  /** The run script sets this property to the launcher's path. */
  private static final String LAUNCHER = "belfry.launcher";

  private static final Duration TIMEOUT = Duration.ofMinutes(10);
  private static final String NEXT = "next";
  private static final String SERVE = "serve";
  private static final String JOBS = "jobs";
  private static final String SMALL = "apply small";
  private static final String LARGE = "apply large";
  private static final String UNCHANGED = "apply again";
  private static final String GROWTH = "apply growth";

  CommandsScenario() {
    super(
        "commands",
        WorkloadParameters.of(10_000),
        List.of(
            Row.lower("`belfry next`", NEXT, " ms", Target.of(500)),
            Row.lower("`belfry serve` on an empty database, until it is ready", SERVE, " ms", null),
            Row.lower("`belfry jobs`", JOBS, " ms", Target.of(400)),
            Row.lower("`belfry apply` of a tenth of the jobs", SMALL, " ms", null),
            Row.lower("`belfry apply` of all the jobs (10,000 unless set)", LARGE, " ms", null),
            Row.lower("The same again, unchanged", UNCHANGED, " ms", null),
            Row.lower("`belfry apply`: growth for each job", GROWTH, "x", Target.of(2))));
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer();
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Database database = trial.server().create();
    Path homeDirectory = Files.createTempDirectory("belfry-benchmark");
    try {
      return measure(database, homeDirectory, trial.workload().jobCount());
    } finally {
      try (Stream<Path> files = Files.walk(homeDirectory)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(file);
        }
      }
      trial.server().drop(database);
    }
  }

  private static Map<String, Double> measure(Database database, Path homeDirectory, int jobs)
      throws Exception {
    int port = findFreePort();
    String url = "http://127.0.0.1:" + port;
    ProcessBuilder belfry =
        new ProcessBuilder()
            .redirectErrorStream(true)
            .redirectOutput(
                ProcessBuilder.Redirect.appendTo(homeDirectory.resolve("output").toFile()));
    belfry
        .environment()
        .putAll(
            Map.of(
                "BELFRY_HOME",
                homeDirectory.toString(),
                "BELFRY_DB_URL",
                database.url(),
                // The warm-up creates the launcher's AOT cache, so no round competes with that.
                "BELFRY_AOT",
                "wait",
                "BELFRY_URL",
                url,
                "BELFRY_TOKEN",
                Secrets.generate()));
    Map<String, Double> metrics = new HashMap<>();
    metrics.put(NEXT, timeCommandMillis(belfry, "next", "0 0 9 ? * MON-FRI"));
    long startNanos = System.nanoTime();
    Process server = startCommand(belfry, "serve", "--port", "" + port);
    try {
      while (!isReady(url)) {
        if (server.waitFor(10, TimeUnit.MILLISECONDS)
            || System.nanoTime() - startNanos > TIMEOUT.toNanos()) {
          throw createFailure(belfry);
        }
      }
      metrics.put(SERVE, (System.nanoTime() - startNanos) / 1e6);
      // The first request also loads the server's classes, which is not the command's cost.
      timeCommandMillis(belfry, "jobs");
      metrics.put(JOBS, timeCommandMillis(belfry, "jobs"));
      int smallJobCount = Math.max(1, jobs / 10);
      double small =
          timeCommandMillis(belfry, "apply", writeJobsFile(homeDirectory, "small", smallJobCount));
      String all = writeJobsFile(homeDirectory, "large", jobs);
      double large = timeCommandMillis(belfry, "apply", all);
      metrics.putAll(
          Map.of(SMALL, small, LARGE, large, GROWTH, large / jobs / (small / smallJobCount)));
      metrics.put(UNCHANGED, timeCommandMillis(belfry, "apply", all));
    } finally {
      server.destroy();
      server.waitFor();
    }
    int stored = Integer.parseInt(database.queryString("SELECT count(*) FROM belfry.trigger"));
    if (stored != jobs + Math.max(1, jobs / 10)) {
      throw new IllegalStateException("The files left " + stored + " triggers");
    }
    return metrics;
  }

  private static String writeJobsFile(Path homeDirectory, String group, int jobs)
      throws IOException {
    String text =
        IntStream.range(0, jobs)
            .mapToObj(i ->
                "  - {name: job-%d, group: %s, handler: idle, triggers: [{cron: \"0 %d 3 29 2 ?\"}]}\n"
                    .formatted(i, group, i % 60))
            .collect(Collectors.joining("", "jobs:\n", ""));
    return Files.writeString(homeDirectory.resolve(group + ".yaml"), text).toString();
  }

  private static Process startCommand(ProcessBuilder belfry, String... arguments)
      throws IOException {
    return belfry
        .command(
            Stream.concat(Stream.of(System.getProperty(LAUNCHER, "./belfry")), Stream.of(arguments))
                .toList())
        .start();
  }

  private static double timeCommandMillis(ProcessBuilder belfry, String... arguments)
      throws IOException, InterruptedException {
    long startNanos = System.nanoTime();
    Process process = startCommand(belfry, arguments);
    if (!process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS) || process.exitValue() != 0) {
      process.destroy();
      throw createFailure(belfry);
    }
    return (System.nanoTime() - startNanos) / 1e6;
  }

  private static IllegalStateException createFailure(ProcessBuilder belfry) throws IOException {
    return new IllegalStateException(
        belfry.command()
            + " failed:\n"
            + Files.readString(belfry.redirectOutput().file().toPath()));
  }

  private static boolean isReady(String url) throws InterruptedException {
    try {
      HttpRequest request = HttpRequest.newBuilder(URI.create(url + "/health/ready")).build();
      return InProcessServer.HTTP.send(request, HttpResponse.BodyHandlers.discarding()).statusCode()
          == 200;
    } catch (IOException notListening) {
      return false;
    }
  }

  private static int findFreePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }
}
