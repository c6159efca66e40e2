package dev.belfry.benchmarks;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description =
        "Measures Belfry and its peers, and prints a Markdown table. Progress goes to standard error.",
    footer = "%nbenchmarks/run time [JMH options] measures schedule arithmetic instead.")
final class Options {
  /** The environment variable for --db, which keeps its password out of the process list. */
  static final String DB_VARIABLE = "BELFRY_BENCHMARK_DB";

  @Parameters(
      paramLabel = "SCENARIO",
      completionCandidates = ScenarioNames.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<String> scenarios = new ArrayList<>();

  @Option(
      names = "--contenders",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = AdapterNames.class,
      description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  List<String> adapters = new ArrayList<>();

  @Option(
      names = "--db",
      paramLabel = "JDBC_URL",
      description =
          "A server, with a user who can create databases; or set "
              + DB_VARIABLE
              + ". Default: an embedded one.")
  @Nullable String db = System.getenv(DB_VARIABLE);

  @Option(names = "--rounds", description = "Rounds to take the median of. Default: 3.")
  int rounds = 3;

  @Option(names = "--nodes", description = "Default: 2, unless the row says otherwise.")
  @Nullable Integer nodes;

  @Option(
      names = "--workers",
      description = "On each node. Default: 20, unless the row says otherwise.")
  @Nullable Integer workers;

  @Option(
      names = "--jobs",
      description =
          "Belfry's job count in each run; slower schedulers get a fraction of it. Default: by scenario.")
  @Nullable Integer jobs;

  @Option(
      names = "--scale",
      paramLabel = "FACTOR",
      description = "Multiplies each scenario's default job count. Default: 1.")
  double scale = 1;

  @Option(names = "--data-bytes", description = "The size of each job's data. Default: 0.")
  int dataBytes;

  @Option(
      names = "--job-ms",
      description = "How long each job takes. Default: 0, unless the row says otherwise.")
  @Nullable Integer jobMillis;

  @Option(
      names = "--seconds",
      description = "The duration of the latency and idle runs. Default: 5.")
  int seconds = 5;

  @Option(
      names = "--stored",
      description =
          "Timers in stored-timers and orders; unrunnable and dashboard use a tenth as many. Default: 10,000,000.")
  int storedCount = 10_000_000;

  /** Set in the child JVM that runs one scenario with a heap limit. */
  @Option(names = "--rows-of", hidden = true)
  @Nullable String rowsOf;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Shows this help.")
  boolean help;

  void validate() {
    requireAtLeast("--rounds", rounds, 1);
    requireAtLeast("--nodes", nodes, 1);
    requireAtLeast("--workers", workers, 1);
    requireAtLeast("--jobs", jobs, 1);
    requireAtLeast("--data-bytes", dataBytes, 0);
    requireAtLeast("--job-ms", jobMillis, 0);
    requireAtLeast("--seconds", seconds, 1);
    requireAtLeast("--stored", storedCount, 40);
    if (!(scale > 0 && scale <= 1000)) {
      throw new IllegalArgumentException(
          "--scale must be greater than 0 and at most 1000, but was " + scale);
    }
  }

  List<SchedulerAdapter> getSelectedAdapters() {
    return selectByName(BenchmarkRegistry.createAdapters(), SchedulerAdapter::name, adapters);
  }

  List<Scenario> getSelectedScenarios() {
    List<Scenario> all =
        BenchmarkRegistry.createScenarios(Duration.ofSeconds(seconds), storedCount);
    return selectByName(all, Scenario::name, rowsOf == null ? scenarios : List.of(rowsOf));
  }

  WorkloadParameters resolveWorkload(Scenario scenario) {
    WorkloadParameters defaults = scenario.workload();
    return defaults
        .withNodeCount(Objects.requireNonNullElse(nodes, defaults.nodeCount()))
        .withWorkerCount(Objects.requireNonNullElse(workers, defaults.workerCount()))
        .withJobCount(
            Objects.requireNonNullElse(jobs, (int) Math.ceil(defaults.jobCount() * scale)))
        .withDataBytes(dataBytes)
        .withJobDuration(jobMillis == null ? defaults.jobDuration() : Duration.ofMillis(jobMillis));
  }

  private static <T> List<T> selectByName(
      List<T> all, Function<T, String> name, List<String> selectedNames) {
    List<String> knownNames = all.stream().map(name).toList();
    for (String one : selectedNames) {
      if (!knownNames.contains(one)) {
        throw new IllegalArgumentException(
            "\"" + one + "\" is not one of " + String.join(", ", knownNames));
      }
    }
    return all.stream()
        .filter(one -> selectedNames.isEmpty() || selectedNames.contains(name.apply(one)))
        .toList();
  }

  private static void requireAtLeast(String option, @Nullable Integer value, int minimum) {
    if (value != null && value < minimum) {
      throw new IllegalArgumentException(
          option + " must be at least " + minimum + ", but was " + value);
    }
  }

  static final class ScenarioNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return new Options().getSelectedScenarios().stream().map(Scenario::name).iterator();
    }
  }

  static final class AdapterNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return BenchmarkRegistry.createAdapters().stream().map(SchedulerAdapter::name).iterator();
    }
  }
}
