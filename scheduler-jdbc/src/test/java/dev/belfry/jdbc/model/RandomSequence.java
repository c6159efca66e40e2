package dev.belfry.jdbc.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Timer;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.model.Subject.RunKey;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Suspension;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import dev.belfry.spi.Completion;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A seeded sequence of claims, completions, failures, losses, snoozes, edits, pauses, deletions and
 * clock moves. It checks the promises from its own records, and that a second subject behaves the
 * same.
 */
final class RandomSequence {
  static final Duration MISFIRE_THRESHOLD = Duration.ofMinutes(45);
  private static final Instant START = Instant.parse("2026-05-01T00:00:00Z");

  /** What the sequence knows of one job and its one repeating trigger. */
  private static final class JobRecord {
    final Key key;
    final JobSpec spec;
    Key triggerKey;
    Plan declaredPlan;
    String expectedData;
    boolean jobPaused;
    boolean triggerPaused;

    JobRecord(String name, boolean recover, Overlap overlap) {
      key = Key.of(name);
      triggerKey = Key.of(name + "-a");
      spec =
          JobSpec.of(
              name,
              recover,
              JobOptions.NONE
                  .withOverlap(overlap)
                  .withRetry(Retry.of(2, Duration.ofMinutes(17)).withJitter(0)));
    }
  }

  private record Occurrence(Key job, Instant scheduled) {}

  private final long seed;
  private final Random random;
  private final InMemorySubject model = new InMemorySubject();
  private final List<Subject> subjects = new ArrayList<>(List.of(model));
  private final List<JobRecord> jobs =
      List.of(
          new JobRecord("parallel", true, Overlap.ALLOW),
          new JobRecord("serial", true, Overlap.WAIT),
          new JobRecord("payout", false, Overlap.ALLOW));
  private final JobRecord timerJob = new JobRecord("timers", true, Overlap.ALLOW);
  private final List<String> log = new ArrayList<>();

  /** Each claimed run, with the version that its job had. */
  private final Map<RunKey, Long> claimed = new LinkedHashMap<>();

  private final Set<RunKey> started = new HashSet<>();
  private final Set<RunKey> everStarted = new HashSet<>();
  private final Set<RunKey> everSuspended = new HashSet<>();
  private final Set<Occurrence> fallenDue = new HashSet<>();
  private Instant now = START.plus(Duration.ofMinutes(10));

  RandomSequence(long seed, List<Subject> others) {
    random = new Random(seed);
    subjects.addAll(others);
    this.seed = seed;
  }

  /** Returns how many runs started. */
  int run(int stepCount) {
    try {
      advance(Duration.ZERO);
      jobs.forEach(this::declare);
      call(
          "add timer job",
          subject ->
              subject.apply(
                  Change.of(Change.Mode.ADD, List.of(define(timerJob, "{}")), List.of())));
      for (int i = 0; i < stepCount; i++) {
        advance(Duration.ofSeconds(1));
        int callCount = log.size();
        step(jobs.get(random.nextInt(jobs.size())));
        if (log.size() > callCount) {
          compareViews();
        }
        check();
      }
      drain();
      return everStarted.size();
    } catch (AssertionError | RuntimeException e) {
      throw new AssertionError(
          e + "\nafter " + "the steps of seed " + seed + ":\n" + String.join("\n", log), e);
    }
  }

  private void step(JobRecord job) {
    boolean hasJob = model.getJobVersion(job.key) != 0;
    boolean hasTrigger =
        model.getTriggers().stream()
            .anyMatch(trigger -> trigger.definition().key().equals(job.triggerKey));
    int choice = random.nextInt(100);
    if (choice < 20) {
      claim();
    } else if (choice < 55) {
      advanceARun();
    } else if (choice < 65) {
      advance(Duration.ofMinutes(random.nextInt(150)));
    } else if (choice < 68) {
      TriggerDefinition timer =
          new TriggerDefinition(
              new Key(Timer.GROUP, "t" + log.size()),
              timerJob.key,
              new Timing(Plan.TIMER, now, null),
              5,
              null,
              "{}");
      call(
          "add timer",
          subject -> subject.apply(Change.of(Change.Mode.ADD, List.of(), List.of(timer))));
    } else if (choice < 76 || !hasTrigger) {
      if (hasTrigger && random.nextInt(3) == 0) {
        job.triggerKey = Key.of(job.key + (job.triggerKey.name().endsWith("a") ? "-b" : "-a"));
        job.triggerPaused &= job.jobPaused;
      }
      job.triggerPaused = hasTrigger ? job.triggerPaused : job.jobPaused;
      declare(job);
    } else if (choice < 80) {
      TriggerDefinition edited = define(job, drawPlan(), random.nextBoolean() ? START : now);
      call(
          "edit " + edited,
          subject -> subject.apply(Change.of(Change.Mode.DECLARE, List.of(), List.of(edited))));
    } else if (choice < 82) {
      TriggerDefinition replacement =
          define(job, drawPlan(), now.plusSeconds(60)).withDefaultStart(false);
      call(
          "replace " + replacement,
          subject ->
              subject.apply(Change.of(Change.Mode.REPLACE, List.of(), List.of(replacement))));
      job.triggerPaused = false;
    } else if (choice < 86) {
      job.expectedData = "{\"edit\":" + log.size() + "}";
      call(
          "edit data of " + job.key,
          subject ->
              subject.apply(
                  Change.of(
                      Change.Mode.REPLACE, List.of(define(job, job.expectedData)), List.of())));
    } else if (choice < 96) {
      setPaused(job, random.nextBoolean() ? Kind.JOB : Kind.TRIGGER, random.nextInt(5) < 2);
    } else if (choice < 98 && hasJob) {
      call("delete " + job.key, subject -> subject.remove(Kind.JOB, job.key));
      job.jobPaused = false;
      job.triggerPaused = false;
      job.expectedData = null;
    } else {
      call("unschedule " + job.triggerKey, subject -> subject.remove(Kind.TRIGGER, job.triggerKey));
      job.triggerPaused = job.jobPaused;
    }
  }

  private void call(String description, Consumer<Subject> call) {
    log.add(now + " " + description);
    subjects.forEach(call);
  }

  private <T> T ask(String description, Function<Subject, T> question) {
    T answer = question.apply(model);
    log.add(now + " " + description + ": " + answer);
    subjects.stream().skip(1).forEach(other -> assertThat(question.apply(other)).isEqualTo(answer));
    return answer;
  }

  private void advance(Duration by) {
    now = now.plus(by);
    subjects.forEach(subject -> subject.setTime(now));
  }

  private Plan drawPlan() {
    Schedule schedule =
        switch (random.nextInt(4)) {
          case 0 -> Schedule.Cron.of("0 * * * *");
          case 1 -> Schedule.Cron.of("0,30 */2 * * *");
          case 2 -> new Schedule.Simple(Duration.ofMinutes(40), Schedule.FOREVER);
          default -> new Schedule.FixedDelay(Duration.ofMinutes(25L + 30L * random.nextInt(2)));
        };
    return Plan.of(schedule, ZoneOffset.UTC)
        .withMisfire(
            List.of(Misfire.FIRE_ALL, Misfire.FIRE_ONCE, Misfire.SKIP).get(random.nextInt(3)));
  }

  private static JobDefinition define(JobRecord job, String data) {
    return new JobDefinition(job.key, job.spec, true, null, data);
  }

  private static TriggerDefinition define(JobRecord job, Plan plan, Instant start) {
    return new TriggerDefinition(
            job.triggerKey, job.key, new Timing(plan, start, null), 5, null, "{}")
        .withDefaultStart(!start.equals(START));
  }

  private void declare(JobRecord job) {
    job.declaredPlan =
        job.declaredPlan == null || random.nextBoolean() ? drawPlan() : job.declaredPlan;
    boolean enforce = random.nextInt(4) == 0;
    Change change =
        Change.of(
                Change.Mode.DECLARE,
                List.of(define(job, "{}")),
                List.of(define(job, job.declaredPlan, START)))
            .from("app", false)
            .withEnforce(enforce);
    long versionBefore = model.getJobVersion(job.key);
    call(
        "declare " + change.triggers() + (enforce ? ", enforced" : ""),
        subject -> subject.apply(change));
    if (job.expectedData == null || (enforce && model.getJobVersion(job.key) != versionBefore)) {
      job.expectedData = "{}";
    }
  }

  private void setPaused(JobRecord job, Kind kind, boolean paused) {
    Key key = kind == Kind.JOB ? job.key : job.triggerKey;
    call((paused ? "pause " : "resume ") + key, subject -> subject.setPaused(kind, key, paused));
    job.triggerPaused = paused;
    job.jobPaused = kind == Kind.JOB ? paused : job.jobPaused;
  }

  private JobRecord getJob(RunKey run) {
    return jobs.stream().filter(job -> job.key.equals(run.job())).findAny().orElse(timerJob);
  }

  private void claim() {
    for (RunKey run :
        ask(
            "claim",
            subject ->
                subject.claim().stream().sorted(Comparator.comparing(RunKey::toString)).toList())) {
      assertNotPaused(run);
      claimed.put(run, model.getJobVersion(run.job()));
    }
  }

  private void assertNotPaused(RunKey run) {
    JobRecord job = getJob(run);
    boolean paused =
        switch (everSuspended.contains(run) ? Cause.RETRY : run.cause()) {
          case SCHEDULE -> job.triggerPaused;
          case RETRY -> job.jobPaused;
          default -> job.jobPaused && job.triggerPaused;
        };
    assertThat(paused).as("%s is paused", run).isFalse();
  }

  private void advanceARun() {
    if (claimed.isEmpty()) {
      return;
    }
    RunKey run = List.copyOf(claimed.keySet()).get(random.nextInt(claimed.size()));
    if (!started.contains(run) && (random.nextInt(4) == 0 || !start(run))) {
      complete(run, null);
    } else if (random.nextInt(4) > 0) {
      complete(
          run,
          switch (random.nextInt(7)) {
            case 0 -> AttemptResult.of(Outcome.FAILED, "planned");
            case 1 -> Completion.lost(0, 0, "planned").result();
            case 2 ->
                new AttemptResult(
                    Outcome.SUCCEEDED,
                    null,
                    null,
                    AttemptResult.Instruction.NONE,
                    "{\"saved\":" + log.size() + "}");
            case 3 -> createSnooze(now.plus(Duration.ofMinutes(23)));
            default -> AttemptResult.of(Outcome.SUCCEEDED, null);
          });
    }
  }

  static AttemptResult createSnooze(Instant until) {
    return new AttemptResult(
        Outcome.SUSPENDED,
        null,
        null,
        AttemptResult.Instruction.NONE,
        null,
        null,
        new Suspension(null, until));
  }

  private boolean start(RunKey run) {
    boolean mayStart = ask("confirm " + run, subject -> subject.confirm(run));
    if (mayStart) {
      assertNotPaused(run);
      assertThat(everStarted.add(run)).as("%s starts only once", run).isTrue();
      assertThat(getJob(run).spec.recover() || run.cause() != Cause.RECOVERY)
          .as("%s is at most once", run)
          .isTrue();
      started.add(run);
    }
    return mayStart;
  }

  private void complete(RunKey run, AttemptResult result) {
    boolean jobIsUnchanged = claimed.remove(run) == model.getJobVersion(run.job());
    started.remove(run);
    call("complete " + run + " with " + result, subject -> subject.complete(run, result));
    if (result != null && result.outcome() == Outcome.SUSPENDED) {
      everStarted.remove(run); // It starts again with the same attempt number.
      everSuspended.add(run);
    }
    if (result != null && result.savedData() != null && jobIsUnchanged) {
      getJob(run).expectedData = result.savedData();
    }
  }

  private void compareViews() {
    subjects.stream()
        .skip(1)
        .forEach(other ->
            assertThat(other.getView().toLines())
                .containsExactlyElementsOf(model.getView().toLines()));
  }

  private void check() {
    for (JobRecord job : jobs) {
      assertThat(model.getJobData(job.key)).as("data of %s", job.key).isEqualTo(job.expectedData);
    }
    for (TriggerSnapshot trigger : model.getTriggers()) {
      Timing timing = trigger.definition().timing();
      Instant time = trigger.cursor().nominal();
      while (time != null && !time.isAfter(now)) {
        fallenDue.add(new Occurrence(trigger.definition().job(), time));
        time =
            timing.plan().schedule() instanceof Schedule.FixedDelay
                ? null
                : timing.nominalAfter(time);
      }
    }
  }

  /** Lets all that has fallen due end, and checks that history accounts for each occurrence. */
  private void drain() {
    subjects.subList(1, subjects.size()).clear();
    jobs.stream()
        .filter(job -> model.getJobVersion(job.key) != 0)
        .forEach(job -> setPaused(job, Kind.JOB, false));
    advance(Duration.ofHours(1));
    for (int idleRounds = 0; idleRounds < 3; idleRounds = claimed.isEmpty() ? idleRounds + 1 : 0) {
      for (RunKey run : List.copyOf(claimed.keySet())) {
        complete(
            run,
            started.contains(run) || start(run) ? AttemptResult.of(Outcome.SUCCEEDED, null) : null);
      }
      jobs.forEach(job -> model.resetErrors(job.key));
      jobs.forEach(job -> model.unblock(job.key, Integer.MAX_VALUE));
      claim();
    }
    Subject.View view = model.getView();
    assertThat(view.pending()).isEmpty();
    assertThat(
            fallenDue.stream()
                .filter(due ->
                    view.history().stream()
                        .noneMatch(row ->
                            row.job().equals(due.job())
                                && row.outcome() != Outcome.LOST
                                && row.outcome() != Outcome.SUSPENDED
                                && !row.scheduled().isAfter(due.scheduled())
                                && !row.through().isBefore(due.scheduled()))))
        .as("occurrences that history lacks")
        .isEmpty();
  }
}
