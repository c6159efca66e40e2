package dev.belfry.server.faults;

import dev.belfry.NodeSettings;
import dev.belfry.jdbc.ConnectionPool;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.ToLongFunction;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code .ci/soak} runs. The snapshot is held from a sixth of the time to half of it. */
@Command(
    name = ".ci/soak",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Runs a steady load, for a third of the time under an old snapshot.")
final class Soak implements Callable<Integer> {
  private static final int SAMPLES = 30;

  /** Those of the node, the server and the client. Each grows and shrinks with the load. */
  private static final long POOLS = 3;

  private static final long MEDIAN_LIMIT_MILLIS = 250;
  private static final long P99_LIMIT_MILLIS = 3_000;

  private static final String CONNECTIONS =
      "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'belfry'";
  private static final String HOT_KILOBYTES =
      """
      SELECT sum(pg_total_relation_size('belfry.' || name))::bigint / 1024
      FROM unnest(ARRAY['trigger', 'run', 'job', 'node']) name
      """;

  /** Heap and threads are those of all processes together. */
  private record Sample(
      long from, long to, long added, long heap, long threads, long connections, long hot) {}

  @Option(names = "--minutes", description = "How long it runs.")
  private int minutes = 30;

  @Option(names = "--rate", description = "Occurrences a second.")
  private int rate = 200;

  @Option(names = "--seed", description = "The seed of the load.")
  private long seed = 1;

  private final List<Sample> samples = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  public static void main(String[] arguments) {
    NodeProcessMain.reduceLogging();
    System.exit(new CommandLine(new Soak()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path directory = Files.createTempDirectory("belfry-soak-");
    System.out.println("The ledger and the logs are in " + directory);
    try (ClusterFixture fixture = new ClusterFixture(directory)) {
      Duration lease = new NodeSettings().lease();
      NodeProcess server = NodeProcess.server(fixture, "server", lease);
      List<NodeProcess> members =
          List.of(
              NodeProcess.node(fixture, "node", lease),
              server,
              NodeProcess.worker(fixture, "worker", lease, List.of(server)));
      NodeProcess.startAll(members);
      run(fixture, members);
      fixture.awaitIdle();
      try (Connection connection = fixture.connect()) {
        Map<Checker.Rule, String> broken = Checker.check(connection, fixture.ledger);
        broken.forEach((rule, rows) -> failures.add(rule + "\n" + rows));
        judgeLateness(connection);
        Checker.column(connection, "SELECT type || ': ' || message FROM belfry.alert LIMIT 20")
            .forEach(alert -> failures.add("An alert was raised: " + alert));
        System.out.println("Runs: " + Checker.column(connection, "SELECT count(*) FROM starts"));
      }

      require(fixture.load.occurrences() >= 0.98 * rate * minutes * 60, "The load was held back");
    }
    // Tables grow while the snapshot is held, and are then reused, so they are judged after that.
    levelsOff("Hot tables", Sample::hot, SAMPLES * 2 / 3, 1.05);
    levelsOff("Heap", Sample::heap, SAMPLES / 3, 1.15);
    levelsOff("Threads", Sample::threads, SAMPLES / 3, 1.15);
    require(
        samples.stream()
            .allMatch(each -> each.connections() <= POOLS * ConnectionPool.DEFAULT_SIZE),
        "There were more connections than the pools allow");
    failures.forEach(System.out::println);
    System.out.println(failures.isEmpty() ? "PASSED" : "FAILED");
    return failures.isEmpty() ? 0 : 1;
  }

  private void run(ClusterFixture fixture, List<NodeProcess> members) throws Exception {
    Duration length = Duration.ofMinutes(minutes);
    long step = length.toMillis() / SAMPLES;
    long start = fixture.ledger.micros() / 1_000;
    SteadyLoad load = new SteadyLoad(fixture, seed, rate, length);
    try (Connection snapshot = fixture.connect()) {
      snapshot.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      snapshot.setAutoCommit(false);
      for (int i = 0; i < SAMPLES; i++) {
        if (i == SAMPLES / 6) {
          Checker.column(snapshot, "SELECT count(*) FROM belfry.job");
        } else if (i == SAMPLES / 2) {
          snapshot.rollback();
        }
        long to = start + (i + 1) * step;
        Thread.sleep(Math.max(0, to - fixture.ledger.micros() / 1_000));
        List<NodeProcess.Statistics> vitals =
            members.stream().map(NodeProcess::getStatistics).toList();
        samples.add(
            new Sample(
                to - step,
                to,
                fixture.load.occurrences(),
                vitals.stream().mapToLong(NodeProcess.Statistics::heapBytes).sum() / 1024,
                vitals.stream().mapToLong(NodeProcess.Statistics::threads).sum(),
                fixture.queryLong(CONNECTIONS),
                fixture.queryLong(HOT_KILOBYTES)));
        System.out.println((i + 1) + "/" + SAMPLES + " " + samples.get(i));
      }
    }
    load.stop();
  }

  private void judgeLateness(Connection connection) throws SQLException {
    System.out.println("step\tadded\tmedian ms\tp99 ms\tmax ms\theap KB\tthreads\tconns\thot KB");
    for (int i = 0; i < SAMPLES; i++) {
      Sample sample = samples.get(i);
      // Other kinds are late by design, such as a job that waits for its turn.
      String[] late =
          Checker.column(
                  connection,
                  """
                  SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY late) || ' '
                      || percentile_disc(0.99) WITHIN GROUP (ORDER BY late) || ' ' || max(late)
                  FROM (SELECT micros / 1000 - scheduled AS late FROM starts
                        WHERE kind IN ('ONE_SHOT', 'RECURRING') AND attempt = 1 AND scheduled >= %d AND scheduled < %d) s
                  """
                      .formatted(sample.from(), sample.to()))
              .get(0)
              .split(" ", -1);
      System.out.printf(
          "%d\t%d\t%s\t%d\t%d\t%d\t%d%n",
          i + 1,
          sample.added(),
          String.join("\t", late),
          sample.heap(),
          sample.threads(),
          sample.connections(),
          sample.hot());
      require(
          Long.parseLong(late[0]) <= MEDIAN_LIMIT_MILLIS
              && Long.parseLong(late[1]) <= P99_LIMIT_MILLIS,
          "The cluster fell behind in step " + (i + 1));
    }
  }

  /** Compares the peak of the last sixth with the peak of the first {@code settled} samples. */
  private void levelsOff(String what, ToLongFunction<Sample> figure, int settled, double slack) {
    long early = samples.stream().limit(settled).mapToLong(figure).max().orElseThrow();
    long late = samples.stream().skip(SAMPLES * 5 / 6).mapToLong(figure).max().orElseThrow();
    require(late <= early * slack, what + " went on growing, from " + early + " to " + late);
  }

  private void require(boolean holds, String otherwise) {
    if (!holds) {
      failures.add(otherwise);
    }
  }
}
