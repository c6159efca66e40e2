package dev.belfry.server.faults;

import dev.belfry.Belfry;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.quartz.CronScheduleBuilder;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/**
 * Edits, pauses, backfills, cancels and redeclares jobs while they run, and writes each
 * acknowledged call into the ledger. A call that was cut off may have taken effect, so the checker
 * assumes nothing of it.
 */
final class OperatorLoad implements AutoCloseable {
  /** Keeps its batch and trigger numbers apart from those of the main load. */
  private static final int FIRST_NUMBER = 1_000_000_000;

  @FunctionalInterface
  private interface Call {
    void run() throws SchedulerException;
  }

  private final Belfry client;
  private final Ledger ledger;
  private final Ledger.Appender operations;
  private final Workload load;
  private int editCount;
  private int declaredJobCount;
  private final Set<JobKey> jobsWithFailedPause = new HashSet<>();
  private volatile boolean stopped;
  private CompletableFuture<Void> thread;

  OperatorLoad(Belfry client, Ledger ledger) throws IOException {
    this.client = client;
    this.ledger = ledger;
    operations = ledger.open(Ledger.OPERATIONS);
    load = new Workload(client, ledger, FIRST_NUMBER);
    editData();
  }

  void start(long seed) {
    Random random = new Random(seed);
    thread =
        Threads.fork(
            "operator",
            () -> {
              while (!stopped) {
                editDuringRuns(random);
                cancelAroundDueTime(random);
                redeclareDuringRuns(random);
                if (!stopped) {
                  pauseDuringRuns(random);
                }
              }
            });
  }

  void stop() throws InterruptedException {
    stopped = true;
    thread.join();
    resume(jobsWithFailedPause); // A pause that timed out can have committed since.
  }

  Workload.Batch newBatch() {
    return load.batch();
  }

  void editData() {
    int edit = ++editCount;
    JobDetail job =
        Kind.STATEFUL.job("a").getJobBuilder().usingJobData(LedgerJob.EDIT, edit).build();
    if (tryCall(() -> client.addJob(job, true))) {
      operations.write("edit", edit, ledger.micros(), 0);
    }
  }

  private void editDuringRuns(Random random) throws InterruptedException {
    load.batch().repeat(Kind.STATEFUL, 0, 1, 4).tryAdd();
    Thread.sleep(random.nextInt(300));
    editData();
  }

  /** Pauses a plain job, an ordered one in mid-backfill, and a sharded one after an edit. */
  private void pauseDuringRuns(Random random) throws InterruptedException {
    JobKey ordered = backfillOrderedJob(random.nextBoolean() ? Kind.ORDERED : Kind.ORDERED_SHARDED);
    load.batch()
        .repeat(Kind.PAUSED, 0, 10, 40)
        .repeat(Kind.PAUSED, 0, 5, 80)
        .repeat(Kind.SHARDED_WORKFLOW, 0, 200, 2)
        .tryAdd();
    Thread.sleep(random.nextInt(400));
    JobDetail edited =
        Kind.SHARDED_WORKFLOW.job("a", Kind.SHARDED_WORKFLOW.options().withShards(3));
    tryCall(() -> client.addJob(edited, true));
    List<JobKey> jobs = List.of(Kind.PAUSED.key("a"), edited.getKey(), ordered);
    Map<JobKey, Long> pausedMicros = new HashMap<>();
    for (JobKey job : jobs) {
      if (tryCall(() -> client.pauseJob(job))) {
        pausedMicros.put(job, ledger.micros());
      } else {
        jobsWithFailedPause.add(job);
      }
    }
    Thread.sleep(random.nextInt(2_500));
    pausedMicros.forEach((job, micros) -> operations.write("pause", job, micros, ledger.micros()));
    resume(jobs);
  }

  private void resume(Collection<JobKey> jobs) throws InterruptedException {
    for (JobKey job : jobs) {
      callUntilReturned(() -> client.resumeJob(job));
    }
  }

  /**
   * Declares a job whose trigger has two overdue times, and backfills those and the two before
   * them.
   */
  JobKey backfillOrderedJob(Kind kind) throws InterruptedException {
    JobDetail job = kind.job("o" + ++declaredJobCount);
    String name = job.getKey().getName();
    Instant last = Instant.ofEpochSecond(ledger.micros() / 1_000_000).minus(Duration.ofHours(1));
    Instant start = last.minusSeconds(1);
    Instant first = last.minusSeconds(3);
    Trigger trigger =
        TriggerBuilder.newTrigger()
            .withIdentity(name)
            .startAt(Date.from(start))
            .endAt(Date.from(last.plusMillis(500)))
            .withSchedule(
                CronScheduleBuilder.cronSchedule("* * * * * ?")
                    .withMisfireHandlingInstructionIgnoreMisfires())
            .build();
    callUntilReturned(() -> client.declare("operator", Map.of(job, Set.of(trigger))));
    callUntilReturned(() -> client.runs().backfill(Key.of(name), first, last, true));
    operations.write("backfill", name, ledger.micros(), start.toEpochMilli() * 1_000);
    load.recordPlan(
        true,
        LongStream.rangeClosed(first.getEpochSecond(), last.getEpochSecond())
            .mapToObj(second -> new Workload.Occurrence(job.getKey(), name, second * 1_000))
            .toList());
    return job.getKey();
  }

  private void cancelAroundDueTime(Random random) throws InterruptedException {
    Workload.Batch batch = load.batch();
    for (int i = 0; i < 20; i++) {
      batch.once(Kind.CANCELLED, "a", 20L * i);
    }
    batch.tryAdd();
    Thread.sleep(random.nextInt(400));
    List<String> keys = batch.getTriggerNames();
    tryCall(() -> {
      List<Cancellation> answers = client.cancelTimers(keys);
      for (int i = 0; i < keys.size(); i++) {
        operations.write(answers.get(i), keys.get(i), ledger.micros(), 0);
      }
    });
  }

  /**
   * Renames a trigger, and then renames it back with an end. Its times stay the same throughout.
   */
  private void redeclareDuringRuns(Random random) throws InterruptedException {
    JobDetail job = Kind.REDECLARED.job("r" + ++declaredJobCount);
    long start = ledger.micros() / 1_000 + 50;
    int count = 30;
    int intervalMillis = 20;
    TriggerBuilder<?> trigger =
        TriggerBuilder.newTrigger()
            .startAt(new Date(start))
            .withSchedule(
                SimpleScheduleBuilder.simpleSchedule()
                    .withIntervalInMilliseconds(intervalMillis)
                    .withRepeatCount(count - 1)
                    .withMisfireHandlingInstructionIgnoreMisfires());
    Predicate<String> declare =
        name ->
            tryCall(() ->
                client.declare(
                    "operator",
                    Map.of(
                        job, Set.of(trigger.withIdentity(name, job.getKey().getName()).build()))));
    boolean returned = declare.test("first");
    load.recordPlan(
        returned,
        LongStream.range(0, count)
            .mapToObj(i -> new Workload.Occurrence(job.getKey(), "", start + i * intervalMillis))
            .toList());
    if (returned) {
      Thread.sleep(random.nextInt(300));
      var _ = declare.test("second");
      Thread.sleep(random.nextInt(300));
      trigger.endAt(new Date(start + 3_600_000));
      var _ = declare.test("first");
    }
  }

  private static void callUntilReturned(Call call) throws InterruptedException {
    while (!tryCall(call)) {
      Thread.sleep(100);
    }
  }

  /** Returns false if the database was not available. */
  private static boolean tryCall(Call call) {
    try {
      call.run();
      return true;
    } catch (SchedulerException | BelfryException e) {
      if ((e instanceof BelfryException ? e : e.getCause()) instanceof BelfryException cause
          && cause.reason() == BelfryException.Reason.UNAVAILABLE) {
        return false;
      }
      throw new AssertionError("An operator's call was refused", e);
    }
  }

  @Override
  public void close() throws IOException {
    stopped = true;
    operations.close();
    load.close();
  }
}
