package dev.belfry.benchmarks;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** How fast a client adds jobs. Nodes start afterwards, to verify that each job was stored once. */
final class AddScenario extends Scenario {
  /** Which call adds them. */
  enum Call {
    SINGLE,
    BULK,
    TIMERS
  }

  private final Call call;

  AddScenario(String name, Call call, WorkloadParameters workload, Row row) {
    super(name, workload, List.of(row));
    this.call = call;
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    try (Run run = trial.scaledIfSlow().openRun()) {
      WriteCounters before = WriteCounters.read(run.database());
      Instant now = Instant.now();
      double rate =
          switch (call) {
            case SINGLE ->
                measureRate(run.jobCount(), trial.workload().callerCount(), run.deployment()::add);
            case BULK -> run.forEachBatch(ids -> run.deployment().addAll(ids, id -> now));
            case TIMERS -> run.forEachBatch(ids -> run.deployment().addTimers(ids, id -> now));
          };
      Map<String, Double> metrics =
          new HashMap<>(before.getDeltaPerJob(run.database(), run.jobCount()));
      metrics.put(RATE, rate);
      run.drain();
      return metrics;
    }
  }

  /**
   * Calls {@code task} with each id below {@code callCount}, and returns the calls a second. The
   * first tenth is not timed, since pools open their connections during it.
   */
  static double measureRate(int callCount, int callerCount, Threads.Task task) {
    int untimedCount = callCount / 10;
    callConcurrently(callerCount, 0, untimedCount, task);
    long start = System.nanoTime();
    callConcurrently(callerCount, untimedCount, callCount, task);
    return Run.computeRateSince(start, callCount - untimedCount);
  }

  private static void callConcurrently(int callerCount, int firstId, int endId, Threads.Task task) {
    AtomicInteger nextId = new AtomicInteger(firstId);
    Threads.runConcurrently(
        callerCount,
        _ -> {
          for (int id = nextId.getAndIncrement(); id < endId; id = nextId.getAndIncrement()) {
            task.run(id);
          }
        });
  }
}
