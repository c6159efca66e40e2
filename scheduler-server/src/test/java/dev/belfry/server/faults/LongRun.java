package dev.belfry.server.faults;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** What {@code .ci/faults} runs. */
@Command(
    name = ".ci/faults",
    mixinStandardHelpOptions = true,
    showDefaultValues = true,
    description = "Times failovers, then injects faults into a cluster and checks its promises.")
final class LongRun implements Callable<Integer> {
  @Option(names = "--seed", description = "Random unless given.")
  private long seed = new Random().nextInt(1_000_000);

  @Option(names = "--faults", description = "The least number of faults.")
  private int faults = 500;

  @Option(names = "--runs", description = "The least number of runs.")
  private int runs = 250_000;

  @Option(names = "--pace", description = "The mean milliseconds from one fault to the next.")
  private int pace = 1_800;

  @Option(names = "--outage", description = "The seconds of the one long stop of the database.")
  private int outage = 40;

  @Option(names = "--failovers", description = "How many kills are timed, and how many freezes.")
  private int failovers = 5;

  public static void main(String[] arguments) {
    NodeProcessMain.reduceLogging();
    System.exit(new CommandLine(new LongRun()).execute(arguments));
  }

  @Override
  public Integer call() throws Exception {
    Path directory = Files.createTempDirectory("belfry-faults-");
    System.out.println("Seed " + seed + ". The ledger and the logs are in " + directory);
    boolean passed =
        FailoverTimes.measure(directory.resolve("failover"), failovers, new Random(seed));
    if (faults > 0) {
      long start = System.nanoTime();
      FaultRun.Report report =
          FaultRun.perform(
              directory.resolve("faults"),
              seed,
              new FaultRun.Size(
                  faults, runs, 2, Duration.ofMillis(pace), Duration.ofSeconds(outage)));
      System.out.println("Seconds: " + Duration.ofNanos(System.nanoTime() - start).toSeconds());
      System.out.println("Faults: " + report.faultCount() + " " + report.faults());
      System.out.println("Runs: " + report.runs() + " " + report.outcomes());
      report.broken().forEach((rule, rows) -> System.out.println("BROKEN " + rule + "\n" + rows));
      passed &= report.broken().isEmpty() && report.faultCount() >= faults && report.runs() >= runs;
    }
    System.out.println(passed ? "PASSED" : "FAILED");
    return passed ? 0 : 1;
  }
}
