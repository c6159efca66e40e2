package dev.belfry.benchmarks;

import static dev.belfry.benchmarks.LatencyScenario.EARLY;
import static dev.belfry.benchmarks.LatencyScenario.P50;
import static dev.belfry.benchmarks.LatencyScenario.P99;
import static dev.belfry.benchmarks.Target.timesBestPeer;

import dev.belfry.benchmarks.AddScenario.Call;
import dev.belfry.benchmarks.DrainScenario.Load;
import dev.belfry.benchmarks.LatencyScenario.Submission;
import java.time.Duration;
import java.util.List;

/** Every scheduler and scenario, in the table's order, with Belfry's targets. */
final class BenchmarkRegistry {
  private static final Duration TEN_MS = Duration.ofMillis(10);

  private BenchmarkRegistry() {}

  static List<SchedulerAdapter> createAdapters() {
    return List.of(
        new BelfryAdapter(),
        new DbSchedulerAdapter(),
        new JobRunrAdapter(),
        new DbosAdapter(),
        new QuartzAdapter(false),
        new QuartzAdapter(true));
  }

  /**
   * Creates the scenarios.
   *
   * @param length the duration of the latency and idle scenarios
   * @param stored how many timers fill the database in "stored-timers" and "orders"
   */
  static List<Scenario> createScenarios(Duration length, int stored) {
    WorkloadParameters defaults = WorkloadParameters.of(40_000);
    WorkloadParameters fixedRate = LatencyScenario.createWorkload(length);
    Scenario backlog =
        new DrainScenario(
            "backlog",
            Load.ONE_SHOT,
            WorkloadParameters.of(100_000),
            Row.rate("Backlog of one-shot jobs that request recovery, warm", timesDbScheduler(6)),
            Row.rate("The same, against Quartz", Target.times(80, "quartz")),
            Row.lower("WAL for each run", WriteCounters.WAL_BYTES, " bytes", Target.of(900)));
    Scenario bulk =
        new AddScenario(
            "bulk",
            Call.BULK,
            WorkloadParameters.of(30_000),
            Row.rate("Bulk adds through scheduleJobs", timesDbScheduler(1)));
    Scenario bulkTimers =
        new AddScenario(
            "bulk-timers",
            Call.TIMERS,
            WorkloadParameters.of(30_000),
            Row.rate("Bulk adds as timers", timesDbScheduler(1.5)));
    return List.of(
        backlog,
        createFreshDrain("backlog-fresh", Load.ONE_SHOT, backlog.workload(), "Backlog", 4),
        new DrainScenario(
            "simple",
            Load.SIMPLE,
            defaults,
            Row.rate("Recurring simple triggers, due together, warm", timesDbScheduler(6))),
        createFreshDrain("simple-fresh", Load.SIMPLE, defaults, "Recurring simple triggers", 4),
        new DrainScenario(
            "cron",
            Load.CRON,
            defaults,
            Row.rate("Recurring cron triggers, due together, warm", timesDbScheduler(6))),
        createFreshDrain("cron-fresh", Load.CRON, defaults, "Recurring cron triggers", 4),
        new DrainScenario(
            "at-most-once",
            Load.ONE_SHOT,
            defaults.atMostOnce(),
            Row.rate("At-most-once jobs, warm", timesDbScheduler(3))),
        createFreshDrain(
            "at-most-once-fresh", Load.ONE_SHOT, defaults.atMostOnce(), "At-most-once jobs", 3),
        new DrainScenario(
            "busy",
            Load.ONE_SHOT,
            WorkloadParameters.of(10_000).withJobDuration(TEN_MS),
            Row.higher("10 ms jobs: workers busy", DrainScenario.UTILIZATION, "%", Target.of(95))),
        new DrainScenario(
            "many-workers",
            Load.ONE_SHOT,
            WorkloadParameters.of(25_000).withJobDuration(TEN_MS).withWorkerCount(200),
            Row.rate("10 ms jobs, 200 workers a node, warm", timesDbScheduler(3))),
        createFreshDrain(
            "many-workers-fresh",
            Load.ONE_SHOT,
            defaults.withJobDuration(Duration.ofMillis(5)).withWorkerCount(200),
            "5 ms jobs, 200 workers a node",
            3),
        new LatencyScenario(
            "run-now",
            Submission.TRIGGER_JOB,
            fixedRate,
            Row.lower("From \"run now\" to the start, p50", P50, " ms", null),
            Row.lower("From \"run now\" to the start, p99", P99, " ms", timesBestPeer(0.1))),
        new FreshJvmScenario(
            new LatencyScenario(
                "schedule-now-fresh",
                Submission.SCHEDULE_JOB,
                fixedRate,
                Row.lower("From scheduleJob to the start, p50, fresh", P50, " ms", null),
                Row.lower(
                    "From scheduleJob to the start, p99, fresh",
                    P99,
                    " ms",
                    timesDbScheduler(0.1)))),
        new LatencyScenario(
            "lateness",
            Submission.IN_ADVANCE,
            fixedRate,
            Row.lower("Lateness of jobs known ahead, p50", P50, " ms", null),
            Row.lower("Lateness of jobs known ahead, p99", P99, " ms", timesBestPeer(0.75)),
            Row.lower("Jobs started early", EARLY, "", Target.of(0))),
        new FreshJvmScenario(
            new LatencyScenario(
                "lateness-fresh",
                Submission.IN_ADVANCE,
                fixedRate,
                Row.lower("Lateness of jobs known ahead, p50, fresh", P50, " ms", null),
                Row.lower(
                    "Lateness of jobs known ahead, p99, fresh",
                    P99,
                    " ms",
                    Target.times(0.5, "quartz-batched")))),
        new AddScenario(
            "adds-4",
            Call.SINGLE,
            WorkloadParameters.of(12_000).withCallerCount(4),
            Row.rate("Single adds from 4 callers", timesBestPeer(1))),
        new AddScenario(
            "adds-32",
            Call.SINGLE,
            WorkloadParameters.of(20_000).withCallerCount(32),
            Row.rate("Single adds from 32 callers", timesBestPeer(2))),
        bulk,
        bulkTimers,
        new OverHttpScenario("remote-workers", "Backlog on remote workers", backlog),
        new OverHttpScenario("http-bulk", "Bulk adds through scheduleJobs over HTTP", bulk),
        new OverHttpScenario("http-timers", "Bulk adds as timers over HTTP", bulkTimers),
        new SingleCallScenario("http-add-timer", SingleCallScenario.Call.ADD_TIMER),
        new SingleCallScenario("http-schedule-job", SingleCallScenario.Call.SCHEDULE_JOB),
        new SingleCallScenario("http-trigger-job", SingleCallScenario.Call.TRIGGER_JOB),
        new SingleCallScenario("http-cancel-timer", SingleCallScenario.Call.CANCEL_TIMER),
        new TypedTimersScenario(),
        new StepsScenario(),
        new StoredTimersScenario(stored),
        new OrderLifecycleScenario(stored, timesDbScheduler(1.5)),
        new HistoryPageScenario(),
        new UnrunnableScenario(fixedRate, stored / 10),
        new ManyNodesScenario(),
        new DrainScenario(
            "delay",
            Load.ONE_SHOT_BEHIND_DELAY,
            WorkloadParameters.of(30_000),
            Row.rate("1 ms of added delay to the database", timesBestPeer(2))),
        new IdleScenario(length),
        new FeaturesScenario(),
        new LimitKeysScenario(),
        new RateLimitScenario(),
        new FairnessScenario(),
        new TracingScenario(backlog.workload()),
        new ShardsScenario(),
        new CommandsScenario(),
        new DashboardScenario(Math.max(100, stored / 10)));
  }

  private static Scenario createFreshDrain(
      String name, Load load, WorkloadParameters workload, String label, double targetRatio) {
    return new FreshJvmScenario(
        new DrainScenario(
            name, load, workload, Row.rate(label + ", fresh", timesDbScheduler(targetRatio))));
  }

  private static Target timesDbScheduler(double factor) {
    return Target.times(factor, "db-scheduler");
  }
}
