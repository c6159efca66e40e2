package dev.belfry.server.faults;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.BelfryException;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/**
 * Schedules the load, and writes each occurrence that it asked for into the plan. Every trigger
 * ends, so a cluster that has done its work is empty.
 */
final class Workload implements AutoCloseable {
  private static final int REPEATS = 20;

  private final Belfry client;
  private final Ledger ledger;
  private final Ledger.Appender plan;
  private int batches;
  private long triggers;
  private volatile long occurrences;

  Workload(Belfry client, Ledger ledger) throws IOException {
    this(client, ledger, 0);
  }

  /** Numbers its batches and triggers from {@code firstNumber}. */
  Workload(Belfry client, Ledger ledger, int firstNumber) throws IOException {
    batches = firstNumber;
    triggers = firstNumber;
    this.client = client;
    this.ledger = ledger;
    plan = ledger.open(Ledger.PLAN);
  }

  /** The occurrences of the calls that returned. */
  long occurrences() {
    return occurrences;
  }

  Batch batch() {
    return new Batch();
  }

  /**
   * Adds about {@code size} occurrences of all kinds, which fall due over the next second or two.
   */
  void addMixed(Random random, int size) {
    Batch batch = batch();
    for (int i = 0; i < size * 6 / 10 / REPEATS; i++) {
      batch.repeat(Kind.RECURRING, soon(random), 20 + random.nextInt(60), REPEATS);
    }
    batch.repeat(Kind.SKIPPING, 100, 100, 10);
    for (int i = 0; i < 3; i++) {
      batch.once(Kind.SLOW, "a", soon(random));
      batch.once(Kind.RETRIED, "a", soon(random));
      batch.once(Kind.EXCLUSIVE, i % 2 == 0 ? "a" : "b", 500);
      batch.once(Kind.BLUE, "a", soon(random));
      batch.once(Kind.GREEN, "a", soon(random));
    }
    for (int i = 0; i < 10; i++) {
      batch.once(Kind.AT_MOST_ONCE, "a", soon(random));
      batch.once(Kind.PAYMENT, "a", soon(random));
      batch.workflow(i % 2 == 0 ? Kind.WORKFLOW : Kind.WORKFLOW_PAYMENT, 600, 400 + 50 * i);
    }
    batch.once(Kind.EXCLUSIVE_AT_MOST_ONCE, "a", 300).once(Kind.EXCLUSIVE_AT_MOST_ONCE, "a", 300);
    for (Kind kind : List.of(Kind.SHARDED, Kind.SHARDED_AT_MOST_ONCE, Kind.BROADCAST)) {
      batch.once(kind, "a", soon(random));
    }
    for (int i = 0; i < 3; i++) {
      batch.once(Kind.RATE_LIMITED, "a", 400).withKey("x", 400).withKey("y", 400);
    }
    batch.once(Kind.UPSTREAM, "a", 500).once(Kind.UPSTREAM, "b", 500).expectDownstream(500);
    while (batch.planned.size() < size) {
      batch.once(Kind.ONE_SHOT, "a", soon(random));
    }
    batch.tryAdd();
  }

  private static int soon(Random random) {
    return 200 + random.nextInt(1_000);
  }

  @Override
  public void close() throws IOException {
    plan.close();
  }

  record Occurrence(JobKey job, String trigger, long scheduled) {}

  /** Writes the occurrences of one call into the plan. */
  void recordPlan(boolean returned, List<Occurrence> planned) {
    batches++;
    for (Occurrence each : planned) {
      plan.write(
          batches,
          returned,
          each.job().getGroup(),
          each.job().getName(),
          each.trigger(),
          each.scheduled());
    }
  }

  /** Triggers that are added by one call. Times are milliseconds from the batch's making. */
  final class Batch {
    private final long now = ledger.micros() / 1_000;
    private final Map<JobKey, Set<Trigger>> byJob = new HashMap<>();
    private final List<Occurrence> planned = new ArrayList<>();

    Batch once(Kind kind, String job, long in) {
      return add(kind.key(job), "t", in, 0, 1);
    }

    /** One occurrence of the job with a concurrency limit, for a one-letter value of its key. */
    Batch withKey(String value, long in) {
      return add(Kind.CONCURRENCY_LIMITED.key("a"), value, in, 0, 1);
    }

    /** One occurrence, due now, whose first attempt lasts until the ledger's gate opens. */
    Batch held(Kind kind) {
      return add(kind.key("a"), LedgerJob.HELD, 0, 0, 1);
    }

    Batch repeat(Kind kind, long in, long every, int times) {
      return add(kind.key("a"), "t", in, every, times);
    }

    /** A workflow, and the job that signals it before, during or after its suspension. */
    Batch workflow(Kind kind, long in, long signalIn) {
      once(kind, "a", in);
      triggers--; // The two triggers have the same name, in different groups.
      return once(Kind.SIGNAL_SENDER, "a", signalIn);
    }

    private void expectDownstream(long in) {
      byJob.put(Kind.DOWNSTREAM.key("a"), Set.of());
      planned.add(new Occurrence(Kind.DOWNSTREAM.key("a"), "", now + in));
    }

    private Batch add(JobKey job, String prefix, long in, long every, int times) {
      String name = prefix + ++triggers;
      SimpleScheduleBuilder simple =
          SimpleScheduleBuilder.simpleSchedule()
              .withIntervalInMilliseconds(every)
              .withRepeatCount(times - 1);
      BelfrySchedule<?> schedule =
          job.getGroup().equals(Kind.SKIPPING.name())
              ? BelfrySchedule.of(simple)
                  .misfire(Misfire.SKIP)
                  .misfireThreshold(Duration.ofSeconds(1))
              : BelfrySchedule.of(simple).misfire(Misfire.FIRE_ALL);
      byJob
          .computeIfAbsent(job, key -> new HashSet<>())
          .add(
              TriggerBuilder.newTrigger()
                  .withIdentity(
                      name, job.getGroup().matches("CANCELLED|WORKFLOW.*") ? Timer.GROUP : null)
                  .forJob(job)
                  .usingJobData(
                      new JobDataMap(
                          job.getGroup().equals(Kind.CONCURRENCY_LIMITED.name())
                              ? Map.of(Kind.LIMIT_KEY, prefix)
                              : Map.of()))
                  .startAt(new Date(now + in))
                  .withSchedule(schedule)
                  .build());
      for (int i = 0; i < times; i++) {
        planned.add(new Occurrence(job, name, now + in + i * every));
      }
      return this;
    }

    List<String> getTriggerNames() {
      return planned.stream().map(Occurrence::trigger).toList();
    }

    void add() {
      if (!tryAdd()) {
        throw new AssertionError("The database was not available for an add");
      }
    }

    /** Returns false if the call was cut off. Then all of it may have been added, or none. */
    boolean tryAdd() {
      Map<JobDetail, Set<? extends Trigger>> jobs = new HashMap<>();
      // Storing a stateful job again would be an edit of its data.
      byJob.forEach((key, its) ->
          jobs.put(
              key.getGroup().equals(Kind.STATEFUL.name())
                  ? null
                  : Kind.valueOf(key.getGroup()).job(key.getName()),
              its));
      boolean returned = true;
      try {
        client.scheduleJobs(jobs, true);
        occurrences = occurrences() + planned.size();
      } catch (SchedulerException e) {
        if (!(e.getCause() instanceof BelfryException cause)
            || cause.reason() != BelfryException.Reason.UNAVAILABLE) {
          throw new AssertionError("An add was refused", e);
        }
        returned = false;
      }
      recordPlan(returned, planned);
      return returned;
    }
  }
}
