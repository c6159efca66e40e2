package dev.belfry.benchmarks;

import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** Loads another scenario's jobs in this JVM, and measures each trial in a new JVM. */
final class FreshJvmScenario extends Scenario {
  private final TwoPhaseScenario delegate;

  FreshJvmScenario(TwoPhaseScenario delegate) {
    super(delegate.name(), delegate.workload().asFresh(), delegate.rows());
    this.delegate = delegate;
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return delegate.supports(adapter);
  }

  @Override
  boolean needsWarmUp() {
    return false;
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    Path metricsFile = Files.createTempFile("belfry-benchmark", ".properties");
    try (Run run = delegate.openRun(trial)) {
      delegate.loadJobs(run);
      run.deployment().close();
      WorkloadParameters workload = run.workload();
      List<String> arguments =
          Stream.<Object>of(
                  metricsFile,
                  name(),
                  trial.adapter().name(),
                  workload.nodeCount(),
                  workload.workerCount(),
                  workload.jobCount(),
                  workload.dataBytes(),
                  workload.jobDuration())
              .map(String::valueOf)
              .toList();
      int exitCode = ChildJvm.runMain(FreshJvmScenario.class, List.of(), arguments, run.database());
      if (exitCode != 0) {
        throw new IllegalStateException("The child JVM exited with code " + exitCode);
      }
      Properties metrics = new Properties();
      try (Reader reader = Files.newBufferedReader(metricsFile)) {
        metrics.load(reader);
      }
      return metrics.stringPropertyNames().stream()
          .collect(Collectors.toMap(key -> key, key -> Double.valueOf(metrics.getProperty(key))));
    } finally {
      Files.delete(metricsFile);
    }
  }

  /** The child JVM's entry point. It exits explicitly, as a failed scheduler may leave threads. */
  public static void main(String[] arguments) {
    try {
      measureInChild(arguments);
      System.exit(0);
    } catch (Throwable e) {
      LoggerFactory.getLogger(FreshJvmScenario.class).error("The measurement failed", e);
      System.exit(1);
    }
  }

  private static void measureInChild(String[] arguments) throws Exception {
    Options options = new Options();
    options.scenarios.add(arguments[1]);
    options.adapters.add(arguments[2]);
    FreshJvmScenario scenario = (FreshJvmScenario) options.getSelectedScenarios().getFirst();
    WorkloadParameters workload =
        scenario
            .workload()
            .withNodeCount(Integer.parseInt(arguments[3]))
            .withWorkerCount(Integer.parseInt(arguments[4]))
            .withJobCount(Integer.parseInt(arguments[5]))
            .withDataBytes(Integer.parseInt(arguments[6]))
            .withJobDuration(Duration.parse(arguments[7]));
    Database database = new Database(Objects.requireNonNull(options.db));
    Trial trial = new Trial(database, options.getSelectedAdapters().getFirst(), workload, 1);
    Properties metrics = new Properties();
    try (Run run = Run.on(database, trial)) {
      scenario
          .delegate
          .measureLoaded(run)
          .forEach((key, value) -> metrics.setProperty(key, value.toString()));
    }
    try (Writer writer = Files.newBufferedWriter(Path.of(arguments[0]))) {
      metrics.store(writer, null);
    }
  }
}
