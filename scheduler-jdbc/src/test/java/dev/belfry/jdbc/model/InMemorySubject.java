package dev.belfry.jdbc.model;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.internal.dates.OrderState;
import dev.belfry.internal.lifecycle.Admission;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.RenamePolicy;
import dev.belfry.internal.lifecycle.RunSnapshot;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.Transition;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Overlap;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.Waiting;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import dev.belfry.time.Cursor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The state machine with maps in place of tables. It makes no decision of its own. */
final class InMemorySubject implements Subject {
  private record Claimed(RunSnapshot run, Instant at, boolean exclusive) {}

  private final Map<Key, JobSnapshot> jobs = new HashMap<>();
  private final Map<Key, TriggerSnapshot> triggers = new HashMap<>();
  private final Map<UUID, PendingAttempt> attempts = new HashMap<>();
  private final Map<RunKey, Claimed> runs = new HashMap<>();
  private final List<TriggerSnapshot> deleted = new ArrayList<>();
  private final List<HistoryRow> history = new ArrayList<>();
  private final Map<UUID, Key> latestKeys = new HashMap<>();
  private Instant now;
  private long sequence;

  Collection<TriggerSnapshot> getTriggers() {
    return triggers.values();
  }

  String getJobData(Key key) {
    return jobs.containsKey(key) ? jobs.get(key).getEffectiveDefinition().data() : null;
  }

  long getJobVersion(Key key) {
    return jobs.containsKey(key) ? jobs.get(key).version() : 0;
  }

  @Override
  public void setTime(Instant time) {
    now = time;
  }

  private Snapshot getSnapshot(JobSnapshot job, TriggerSnapshot trigger) {
    return Snapshot.of(now, _ -> null, job, trigger);
  }

  private Snapshot getSnapshot(Attempt attempt) {
    return new Snapshot(
        now,
        _ -> null,
        jobs.get(attempt.job().key()),
        false,
        triggers.values().stream()
            .filter(trigger -> trigger.hasFired(attempt))
            .findAny()
            .orElse(null),
        deleted.stream().anyMatch(trigger -> trigger.hasFired(attempt)),
        attempts.get(attempt.occurrence()));
  }

  private Transition apply(Snapshot before, Event event) {
    Transition next = Lifecycle.apply(before, event);
    if (next.getJob() != null) {
      putJob(next.getJob());
    }
    if (before.trigger() != null && before.trigger().phase() != Phase.DELETED) {
      triggers.remove(before.trigger().definition().key());
    }
    TriggerSnapshot trigger = next.getTrigger();
    if (trigger != null) {
      latestKeys.put(trigger.id(), trigger.definition().key());
      triggers.put(
          trigger.definition().key(),
          trigger.version() == Snapshot.NEXT_VERSION ? trigger.withVersion(++sequence) : trigger);
    }
    if (before.pending() != null) {
      attempts.remove(before.pending().attempt().occurrence());
    }
    if (next.getPending() != null) {
      attempts.put(next.getPending().attempt().occurrence(), next.getPending());
    }
    for (Effect effect : next.getEffects()) {
      if (effect instanceof Effect.RecordOccurrence row) {
        history.add(
            new HistoryRow(
                row.job(),
                row.scheduled(),
                row.skipped() == null ? row.scheduled() : row.skipped().to(),
                row.attemptNumber(),
                row.outcome(),
                row.awaiting() != null));
      } else if (effect instanceof Effect.RecordDeletion(TriggerSnapshot removed)) {
        deleted.add(removed);
      }
    }
    TriggerSnapshot old = before.trigger();
    if (old != null
        && old.paused()
        && (trigger == null ? deleted.contains(old) : !trigger.paused() || deleted.contains(old))) {
      resumeAttempts(old.definition().key());
    }
    return next;
  }

  private void putJob(JobSnapshot job) {
    jobs.put(
        job.definition().key(),
        new JobSnapshot(
            job.definition(),
            assign(job.id()),
            assign(job.version()),
            job.savedData(),
            assign(job.dataVersion()),
            job.paused(),
            job.failing(),
            job.origin(),
            job.declared(),
            null));
  }

  private long assign(long version) {
    return version == Snapshot.NEXT_VERSION ? ++sequence : version;
  }

  private void resumeAttempts(Key trigger) {
    attempts.replaceAll((_, pending) ->
        trigger.equals(latestKeys.get(pending.attempt().triggerId()))
            ? pending.withPaused(false)
            : pending);
  }

  private List<TriggerSnapshot> getTriggersOf(Key job) {
    return triggers.values().stream()
        .filter(trigger -> trigger.definition().job().equals(job))
        .toList();
  }

  private List<PendingAttempt> getAttemptsOf(Key job) {
    return attempts.values().stream()
        .filter(pending -> pending.attempt().job().key().equals(job))
        .toList();
  }

  @Override
  public void apply(Change change) {
    for (JobDefinition job : change.jobs()) {
      long versionBefore = getJobVersion(job.key());
      if (versionBefore == 0) {
        putJob(JobSnapshot.create(job, change.origin()));
      } else if (apply(getSnapshot(jobs.get(job.key()), null), new Event.JobEdited(job, change))
              .getJob()
              .version()
          != versionBefore) {
        unblock(job.key(), Integer.MAX_VALUE);
        resetErrors(job.key());
      }
    }
    for (TriggerDefinition trigger : change.triggers()) {
      JobSnapshot job = jobs.get(trigger.job());
      TriggerSnapshot predecessor = triggers.get(trigger.key());
      if (predecessor == null && change.origin() != null) {
        predecessor = findPredecessor(job, trigger);
      }
      apply(
          getSnapshot(job, predecessor),
          new Event.TriggerEdited(trigger, new UUID(++sequence << 16, 0), change));
      if (change.origin() != null) {
        getTriggersOf(trigger.job()).stream()
            .map(other -> other.definition().key())
            .filter(key -> !key.equals(trigger.key()))
            .forEach(key -> remove(Kind.TRIGGER, key));
      }
    }
  }

  private TriggerSnapshot findPredecessor(JobSnapshot job, TriggerDefinition trigger) {
    TriggerSnapshot renamed =
        RenamePolicy.findPredecessors(job, List.of(trigger), getTriggersOf(trigger.job()), now)
            .get(trigger.key());
    return deleted.stream()
        .filter(old -> old.outlivesDeletion() && old.definition().key().equals(trigger.key()))
        .max(Comparator.comparing(TriggerSnapshot::watermark))
        .map(old ->
            TriggerSnapshot.ofDeleted(
                trigger,
                old.id(),
                old.definition().timing().start(),
                new Cursor(null, null, old.cursor().previous(), old.cursor().count()),
                old.watermark()))
        .map(old -> renamed == null ? old : RenamePolicy.chooseLatest(old, renamed))
        .orElse(renamed);
  }

  void resetErrors(Key job) {
    getTriggersOf(job)
        .forEach(trigger -> apply(getSnapshot(null, trigger), new Event.ErrorReset()));
  }

  @Override
  public void setPaused(Kind kind, Key key, boolean paused) {
    Event event = new Event.PauseChanged(paused);
    if (kind == Kind.TRIGGER) {
      apply(getSnapshot(null, triggers.get(key)), event);
      if (!paused) {
        resumeAttempts(key);
      }
      return;
    }
    apply(getSnapshot(jobs.get(key), null), event);
    getTriggersOf(key).forEach(trigger -> apply(getSnapshot(null, trigger), event));
    getAttemptsOf(key)
        .forEach(pending ->
            apply(new Snapshot(now, _ -> null, null, false, null, false, pending), event));
  }

  @Override
  public void remove(Kind kind, Key key) {
    Event event = new Event.Deleted("removed");
    if (kind == Kind.TRIGGER) {
      apply(getSnapshot(null, triggers.get(key)), event);
      return;
    }
    getAttemptsOf(key).forEach(pending -> apply(getSnapshot(pending.attempt()), event));
    getTriggersOf(key).forEach(trigger -> apply(getSnapshot(null, trigger), event));
    jobs.remove(key);
    runs.replaceAll((run, claimed) ->
        !run.job().equals(key)
            ? claimed
            : new Claimed(
                new RunSnapshot(
                    0, claimed.run().attempt(), claimed.run().fence(), null, true, false),
                claimed.at(),
                claimed.exclusive()));
  }

  /** The rows in a phase, by due time. */
  private List<Map.Entry<Instant, Supplier<Snapshot>>> findRows(Phase phase, Predicate<Key> ofJob) {
    List<Map.Entry<Instant, Supplier<Snapshot>>> rows = new ArrayList<>();
    triggers.forEach((key, trigger) -> {
      Key job = trigger.definition().job();
      if (trigger.phase() == phase && !trigger.paused() && ofJob.test(job)) {
        rows.add(
            Map.entry(trigger.cursor().due(), () -> getSnapshot(jobs.get(job), triggers.get(key))));
      }
    });
    for (PendingAttempt pending : attempts.values()) {
      if (pending.phase() == phase
          && !pending.paused()
          && ofJob.test(pending.attempt().job().key())) {
        rows.add(Map.entry(pending.dueAt(), () -> getSnapshot(pending.attempt())));
      }
    }
    rows.sort(Map.Entry.comparingByKey());
    return rows;
  }

  /** A pause and a resume of a blocked row make it ready. */
  void unblock(Key job, int count) {
    findRows(Phase.BLOCKED, job::equals).stream()
        .limit(count)
        .map(row -> row.getValue().get())
        .forEach(row -> {
          if (row.pending() != null) {
            attempts.put(
                row.pending().attempt().occurrence(),
                PendingAttempt.of(row.pending().attempt(), row.pending().dueAt()));
          } else {
            TriggerSnapshot paused =
                Lifecycle.apply(getSnapshot(null, row.trigger()), new Event.PauseChanged(true))
                    .getTrigger();
            triggers.put(
                paused.definition().key(),
                Lifecycle.apply(getSnapshot(null, paused), new Event.PauseChanged(false))
                    .getTrigger());
          }
        });
  }

  private boolean isRunning(Key job) {
    return runs.entrySet().stream()
        .anyMatch(run -> run.getKey().job().equals(job) && run.getValue().exclusive());
  }

  @Override
  public List<RunKey> claim() {
    List<RunKey> claimed = new ArrayList<>();
    Set<Key> exclusiveJobs = new HashSet<>();
    for (var row : findRows(Phase.READY, _ -> true)) {
      if (row.getKey().isAfter(now)) {
        break;
      }
      Snapshot before = row.getValue().get();
      JobDefinition job = before.job().definition();
      Overlap overlap = job.spec().options().overlap();
      if (overlap != Overlap.ALLOW) {
        exclusiveJobs.add(job.key());
      }
      for (Effect effect :
          apply(
                  before,
                  new Event.Due(
                      overlap,
                      isRunning(job.key()),
                      OrderState.NONE,
                      RandomSequence.MISFIRE_THRESHOLD,
                      List.of()))
              .getEffects()) {
        if (effect instanceof Effect.StartRun start) {
          claimed.add(RunKey.of(start.attempt()));
          assertThat(
                  runs.put(
                      claimed.getLast(),
                      new Claimed(
                          new RunSnapshot(0, start.attempt(), start.fence(), null, false, false),
                          now,
                          overlap != Overlap.ALLOW)))
              .isNull();
        }
      }
    }
    exclusiveJobs.stream().filter(job -> !isRunning(job)).forEach(job -> unblock(job, 2));
    return claimed;
  }

  @Override
  public boolean confirm(RunKey key) {
    RunSnapshot run = runs.get(key).run();
    return Admission.mayStart(getSnapshot(run.attempt()), run);
  }

  @Override
  public void complete(RunKey key, AttemptResult result) {
    Claimed claimed = runs.remove(key);
    Event event =
        result == null
            ? new Event.RunReleased(claimed.run(), claimed.at())
            : new Event.RunEnded(claimed.run(), result, now, now);
    for (Effect effect : apply(getSnapshot(claimed.run().attempt()), event).getEffects()) {
      if (effect instanceof Effect.EndRun end && end.outcome() != null) {
        history.add(
            new HistoryRow(
                key.job(),
                key.scheduled(),
                key.scheduled(),
                key.number(),
                end.outcome(),
                end.awaitsOperator()));
      }
    }
    if (claimed.exclusive()) {
      unblock(key.job(), 2);
    }
  }

  @Override
  public View getView() {
    return View.of(
        jobs.values().stream().map(JobSnapshot::toStored),
        triggers.values().stream()
            .map(trigger -> trigger.toStored(isRunning(trigger.definition().job()))),
        attempts.values().stream()
            .map(pending -> {
              Attempt attempt = pending.attempt();
              return new Waiting(
                  attempt.occurrence(),
                  attempt.job().key(),
                  attempt.cause(),
                  attempt.number(),
                  attempt.scheduled(),
                  pending.dueAt(),
                  pending.paused(),
                  List.of(),
                  null,
                  null,
                  null);
            }),
        history.stream());
  }
}
