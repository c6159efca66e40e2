package dev.belfry.jdbc.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.Shard;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.Waiting;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.store.Runs;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/**
 * A seeded sequence on the real store, of one daily job with a step, retries, snoozes, shards, a
 * concurrency limit and an overlap policy. An operator meanwhile edits, renames, pauses, backfills,
 * cancels and retries. The step of each date, or of each of its shards, must run exactly once.
 */
final class FeatureSequence {
  private static final Key JOB = Key.of("accrue");
  private static final Instant START = Instant.parse("2026-05-03T00:00:00Z");
  private static final Instant FIRST_BACKFILL = START.minus(Duration.ofDays(2));
  private static final Duration DELAY = Duration.ofMinutes(17);
  private static final int CONCURRENCY_LIMIT = 2;
  private static final int MAX_DRAIN_ROUNDS = 200;

  /** The work of one run. An unsharded occurrence has the index 0 and the count 1. */
  private record Partition(Instant scheduled, int index, int count) {
    static Partition of(Attempt attempt) {
      Shard shard = attempt.shard();
      return shard == null
          ? new Partition(attempt.scheduled(), 0, 1)
          : new Partition(attempt.scheduled(), shard.index(), shard.count());
    }
  }

  private final long seed;
  private final Random random;
  private final Overlap overlap;
  private final StoreSubject store;
  private final Runs runs;
  private final List<String> log = new ArrayList<>();
  private final List<Claims.Claim> claimed = new ArrayList<>();
  private final Set<Partition> withFinishedStep = new HashSet<>();
  private final Set<Partition> succeeded = new HashSet<>();
  private final Map<Partition, Attempt> suspended = new HashMap<>();
  private final Set<Long> checkedRuns = new HashSet<>();
  private Key trigger = Key.of("a");
  private boolean paused;
  private Instant now = START;

  FeatureSequence(long seed, Overlap overlap, StoreSubject store) {
    this.seed = seed;
    this.overlap = overlap;
    this.store = store;
    random = new Random(new SplittableRandom(seed).nextLong());
    runs = store.getRuns();
  }

  void run(int stepCount) {
    try {
      store.setTime(now);
      declare();
      for (int i = 0; i < stepCount; i++) {
        advance(Duration.ofSeconds(1));
        step();
      }
      drain();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          e
              + "\nafter the steps of seed %d, %s:\n".formatted(seed, overlap)
              + String.join("\n", log),
          e);
    }
  }

  private void step() {
    int choice = random.nextInt(100);
    if (choice < 25) {
      claim();
    } else if (choice < 60) {
      if (!claimed.isEmpty()) {
        complete(claimed.get(random.nextInt(claimed.size())), drawResult());
      }
    } else if (choice < 70) {
      advance(random.nextInt(5) == 0 ? Duration.ofDays(1) : DELAY);
    } else if (choice < 76) {
      trigger = Key.of(random.nextBoolean() ? "a" : "b");
      declare();
    } else if (choice < 82) {
      setPaused(random.nextInt(3) == 0);
    } else if (choice < 87) {
      backfill();
    } else if (choice < 90) {
      LocalDate date = LocalDate.ofInstant(drawFrom(listTimes()), ZoneOffset.UTC);
      tryCall("run for " + date, () -> runs.runForDate(JOB, date, false));
    } else if (choice < 98) {
      List<Run> all = listRuns();
      if (!all.isEmpty()) {
        Run run = drawFrom(all.subList(0, Math.min(all.size(), 6)));
        if (run.outcome() == Outcome.RUNNING) {
          tryCall("cancel " + run, () -> runs.cancel(run.id()));
        } else {
          tryCall("retry " + run, () -> runs.retry(run.id()));
        }
      }
    } else if (!runs.waiting(JOB).isEmpty()) {
      Waiting waiting = drawFrom(runs.waiting(JOB));
      tryCall("cancel " + waiting, () -> runs.cancelWaiting(waiting.occurrence()));
    }
  }

  private <T> T drawFrom(List<T> values) {
    return values.get(random.nextInt(values.size()));
  }

  /** Null releases the claim. */
  private AttemptResult drawResult() {
    return switch (random.nextInt(8)) {
      case 0 -> null;
      case 1 -> Completion.lost(0, 0, "planned").result();
      case 2, 3 -> AttemptResult.of(Outcome.FAILED, "planned");
      case 4 -> RandomSequence.createSnooze(now.plus(DELAY));
      default -> AttemptResult.of(Outcome.SUCCEEDED, null);
    };
  }

  /** An operator's call may be refused because of the occurrence's state. */
  private void tryCall(String description, Runnable call) {
    try {
      log.add(now + " " + description);
      call.run();
    } catch (BelfryException e) {
      assertThat(e.reason()).as(e.getMessage()).isEqualTo(BelfryException.Reason.CONFLICT);
      log.add("refused: " + e.getMessage());
    }
  }

  private void advance(Duration by) {
    now = now.plus(by);
    store.setTime(now);
  }

  private void declare() {
    int shardCount = 1 + random.nextInt(3);
    JobOptions options =
        JobOptions.NONE
            .withOverlap(overlap)
            .withRetry(Retry.of(2, DELAY).withJitter(0))
            .withConcurrencyLimit(CONCURRENCY_LIMIT);
    JobSpec spec =
        JobSpec.of("accrue", true, shardCount == 1 ? options : options.withShards(shardCount));
    Plan plan = Plan.of(Schedule.Cron.of("@daily"), ZoneOffset.UTC).withMisfire(Misfire.FIRE_ALL);
    log.add(now + " declare trigger " + trigger + " and shard count " + shardCount);
    store.apply(
        Change.of(
                Change.Mode.DECLARE,
                List.of(new JobDefinition(JOB, spec, true, null, "{}")),
                List.of(
                    new TriggerDefinition(
                        trigger, JOB, new Timing(plan, START, null), 5, null, "{}")))
            .from("app", false));
  }

  private void setPaused(boolean isPaused) {
    log.add(now + (isPaused ? " pause" : " resume"));
    store.setPaused(Kind.JOB, JOB, isPaused);
    paused = isPaused;
  }

  private void backfill() {
    log.add(now + " backfill: " + runs.backfill(trigger, FIRST_BACKFILL, now, true));
  }

  private List<Instant> listTimes() {
    return Stream.iterate(
            FIRST_BACKFILL, time -> !time.isAfter(now), time -> time.plus(Duration.ofDays(1)))
        .toList();
  }

  /** Newest first. */
  private List<Run> listRuns() {
    return runs.list(RunQuery.ALL.page(null, Limits.MAX_PAGE_SIZE));
  }

  private void claim() {
    for (Claims.Claim claim : store.claimAfterBackgroundTasks()) {
      Attempt attempt = claim.attempt();
      Partition partition = Partition.of(attempt);
      log.add(now + " claim " + partition + " " + attempt.cause() + " " + attempt.number());
      assertThat(succeeded).doesNotContain(partition);
      assertThat(claimed).noneMatch(other -> Partition.of(other.attempt()).equals(partition));
      assertThat(paused && attempt.cause() != Cause.MANUAL).as("claimed while paused").isFalse();
      if (attempt.isResumed()) {
        assertThat(attempt.number()).isEqualTo(suspended.get(partition).number());
        assertThat(attempt.suspension().until()).isBeforeOrEqualTo(now);
      }
      claimed.add(claim);
    }
    assertThat(claimed).hasSizeLessThanOrEqualTo(CONCURRENCY_LIMIT);
    if (overlap != Overlap.ALLOW) {
      checkOverlapAndOrder();
    }
  }

  private void checkOverlapAndOrder() {
    List<Run> all = listRuns();
    List<Run> running = all.stream().filter(run -> run.outcome() == Outcome.RUNNING).toList();
    assertThat(running.stream().map(Run::scheduled).distinct()).hasSizeLessThan(2);
    for (Run run : running) {
      if (overlap == Overlap.ORDERED && run.shard() == null && checkedRuns.add(run.id())) {
        assertThat(runs.waiting(JOB))
            .noneMatch(other -> other.scheduled().isBefore(run.scheduled()));
        assertThat(all)
            .noneMatch(
                other -> other.awaitsOperator() && other.scheduled().isBefore(run.scheduled()));
      }
    }
  }

  private void complete(Claims.Claim claim, AttemptResult result) {
    Partition partition = Partition.of(claim.attempt());
    log.add(now + " complete " + partition + " with " + (result == null ? null : result.outcome()));
    claimed.remove(claim);
    if (result != null) {
      boolean succeeds = result.outcome() == Outcome.SUCCEEDED;
      if ((succeeds || random.nextBoolean()) && store.writeStepIfAbsent(claim.id())) {
        assertThat(withFinishedStep)
            .as("the work that %s repeats", partition)
            .noneMatch(other ->
                other.equals(partition)
                    || (other.scheduled().equals(partition.scheduled())
                        && other.count() != partition.count()));
        withFinishedStep.add(partition);
      }
      if (succeeds) {
        succeeded.add(partition);
      } else if (result.outcome() == Outcome.SUSPENDED) {
        suspended.put(partition, claim.attempt());
      }
    }
    store.complete(claim.id(), result);
  }

  /** Retries and backfills until each date has succeeded. */
  private void drain() {
    setPaused(false);
    List<Instant> times = listTimes();
    List<Instant> succeededTimes = List.of();
    for (int round = 0; round < MAX_DRAIN_ROUNDS && !succeededTimes.containsAll(times); round++) {
      if (claimed.isEmpty()) {
        advance(DELAY);
        runs.retryAll(RunSelection.AWAITING_OPERATOR, false, _ -> {});
        backfill();
        succeededTimes =
            listRuns().stream()
                .filter(run -> run.shard() == null && run.outcome() == Outcome.SUCCEEDED)
                .map(Run::scheduled)
                .toList();
      }
      advance(Duration.ofSeconds(1));
      List.copyOf(claimed)
          .forEach(claim -> complete(claim, AttemptResult.of(Outcome.SUCCEEDED, null)));
      claim();
    }
    assertThat(succeededTimes).containsAll(times).doesNotHaveDuplicates();
    for (Instant time : times) {
      List<Partition> partitions =
          succeeded.stream().filter(one -> one.scheduled().equals(time)).toList();
      assertThat(partitions).isNotEmpty().hasSize(partitions.getFirst().count());
    }
  }
}
