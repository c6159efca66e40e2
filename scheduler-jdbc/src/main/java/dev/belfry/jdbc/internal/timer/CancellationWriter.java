package dev.belfry.jdbc.internal.timer;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.spi.Dispatch;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * Cancels timers and pending attempts. A timer that a node has just claimed may not have started,
 * and the node then releases it within moments. So the answer for such a timer waits until it has
 * been released, has ended, or has been claimed for so long that it must have started.
 */
public final class CancellationWriter {
  /** Well above {@link Dispatch#START_WINDOW}, to allow for storing the release. */
  private static final Duration SETTLE_TIME = Duration.ofSeconds(1);

  private static final long POLL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

  private final Tx tx;
  private final Tables tables;
  private final Map<String, Cancellation> answers = new HashMap<>();
  private final Map<String, StoredTimer> unfiredTimers = new HashMap<>();

  public CancellationWriter(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  /** As {@link #cancelTriggers}, with the state of each timer afterwards. */
  List<TimerChange> cancelTimers(List<Key> triggers) {
    List<Cancellation> results = cancelTriggers(triggers);
    List<String> keys = tables.keys().encode(triggers);
    Map<String, StoredTimer> timers =
        TimerReader.find(
            tx,
            tables.keys(),
            keys.stream().distinct().filter(key -> !unfiredTimers.containsKey(key)).toList());
    timers.putAll(unfiredTimers);
    return IntStream.range(0, keys.size())
        .mapToObj(
            i -> new TimerChange(results.get(i) == Cancellation.CANCELLED, timers.get(keys.get(i))))
        .toList();
  }

  /** Answers for each key in order. A repeated key is absent the second time. */
  public List<Cancellation> cancelTriggers(List<Key> triggers) {
    List<String> keys = tables.keys().encode(triggers);
    // This can lock a timer that is claimed meanwhile, so a transaction that waits locks first.
    if (tx.isShared()) {
      cancelUnfiredTimers(keys);
    }
    List<String> unsettled =
        keys.stream().filter(key -> !answers.containsKey(key)).distinct().sorted().toList();
    long deadline = System.nanoTime() + 2 * SETTLE_TIME.toNanos();
    while (true) {
      boolean isLastPass = System.nanoTime() - deadline > 0;
      unsettled =
          Tx.splitIntoChunks(unsettled).stream()
              .flatMap(chunk -> cancelChunk(chunk, isLastPass).stream())
              .toList();
      if (unsettled.isEmpty() || isLastPass) {
        break;
      }
      tx.requireUnshared("wait for a claimed timer");
      LockSupport.parkNanos(POLL_NANOS);
    }
    List<Cancellation> inOrder = new ArrayList<>(keys.size());
    for (String key : keys) {
      inOrder.add(
          answers.remove(key, Cancellation.CANCELLED)
              ? Cancellation.CANCELLED
              : answers.getOrDefault(key, Cancellation.ABSENT));
    }
    return inOrder;
  }

  /**
   * Returns the keys whose answer can still change. Only the last pass waits for locks: a wait for
   * a claim would keep the claimed row locked, and so block its release.
   */
  private List<String> cancelChunk(List<String> keys, boolean waitsForLocks) {
    tx.prefetchTime();
    tables.jobs().lockJobsOfTriggers(tx, keys);
    // A trigger whose run has begun is not locked: that run may hold what the caller needs next.
    Map<String, TriggerRow> scheduled = tables.triggers().lockScheduled(tx, keys, waitsForLocks);
    cancelUnfiredTimers(List.copyOf(scheduled.keySet()));
    TransitionBatch.applyToAll(
        tx,
        tables,
        scheduled.values().stream().filter(row -> !unfiredTimers.containsKey(row.key())).toList(),
        new Event.Cancelled());
    scheduled.keySet().forEach(key -> answers.put(key, Cancellation.CANCELLED));

    List<String> unsettled = new ArrayList<>();
    Map<UUID, TriggerRow> claimedByOccurrence = new HashMap<>();
    List<String> notLocked = keys.stream().filter(key -> !scheduled.containsKey(key)).toList();
    Map<String, TriggerRow> rows = tables.triggers().read(tx, notLocked);
    for (TriggerRow row : rows.values()) {
      Phase phase = row.state().phase();
      if (row.dueAt() != null) {
        unsettled.add(row.key()); // It is locked, or was released just now.
      } else if (phase == Phase.FINISHING || phase == Phase.RUNNING) {
        answers.put(row.key(), Cancellation.ALREADY_STARTED);
        claimedByOccurrence.put(
            Attempt.occurrence(
                row.state().id(), requireNonNullElse(row.state().watermark(), Instant.EPOCH)),
            row);
      }
    }
    for (UUID occurrence : cancelAttemptsWithoutEffects(claimedByOccurrence.keySet())) {
      answers.put(
          requireNonNull(claimedByOccurrence.remove(occurrence)).key(), Cancellation.CANCELLED);
    }
    Map<UUID, String> claimedById = new HashMap<>();
    claimedByOccurrence.values().forEach(row -> claimedById.put(row.state().id(), row.key()));
    tables
        .runs()
        .findTriggersWithOlderRun(tx, List.copyOf(claimedById.keySet()), SETTLE_TIME)
        .forEach(claimedById::remove);
    unsettled.addAll(claimedById.values());
    cancelTimersWithoutTrigger(notLocked.stream().filter(key -> !rows.containsKey(key)).toList());
    return unsettled;
  }

  private void cancelUnfiredTimers(List<String> keys) {
    for (List<String> chunk : Tx.splitIntoChunks(filterTimerKeys(keys))) {
      TimerReader.indexByKey(tables.keys(), TimerFastPath.cancelUnfired(tx, chunk))
          .forEach((key, timer) -> {
            unfiredTimers.put(key, timer);
            answers.put(key, Cancellation.CANCELLED);
          });
    }
  }

  /** A timer that an operator has retried is in progress again, though its trigger is gone. */
  private void cancelTimersWithoutTrigger(List<String> keys) {
    Map<UUID, String> keysByOccurrence = new HashMap<>();
    TimerReader.find(tx, tables.keys(), filterTimerKeys(keys))
        .forEach((key, timer) -> {
          if (timer.state().isInProgress()) {
            answers.put(key, Cancellation.ALREADY_STARTED);
            keysByOccurrence.put(timer.occurrence(), key);
          }
        });
    for (UUID occurrence : cancelAttemptsWithoutEffects(keysByOccurrence.keySet())) {
      answers.put(requireNonNull(keysByOccurrence.get(occurrence)), Cancellation.CANCELLED);
    }
  }

  private static List<String> filterTimerKeys(List<String> keys) {
    return keys.stream()
        .filter(key -> TimerKey.isTimerGroup(StoredKeys.decode(key).group()))
        .toList();
  }

  /**
   * As {@link #cancelAttempts}, but removes from {@code occurrences} those that have stored a step
   * or started shards. Such a timer has taken effect in part, so its caller must not be told that
   * it was cancelled.
   */
  private List<UUID> cancelAttemptsWithoutEffects(Set<UUID> occurrences) {
    List<AttemptRow> rows = tables.attempts().lock(tx, occurrences);
    StepTable.findWithSteps(
            tx, rows.stream().map(row -> row.state().attempt().occurrence()).toList())
        .forEach(occurrences::remove);
    rows.stream()
        .map(row -> row.state().attempt())
        .filter(attempt -> attempt.shardCount() != null)
        .forEach(attempt -> occurrences.remove(attempt.occurrence()));
    return cancelLocked(
        rows.stream()
            .filter(row -> occurrences.contains(row.state().attempt().occurrence()))
            .toList());
  }

  /**
   * Cancels the pending attempts of these occurrences, and returns the occurrences that had one.
   */
  public List<UUID> cancelAttempts(Collection<UUID> occurrences) {
    return cancelLocked(tables.attempts().lock(tx, occurrences));
  }

  private List<UUID> cancelLocked(List<AttemptRow> rows) {
    List<Attempt> attempts = rows.stream().map(row -> row.state().attempt()).toList();
    TransitionBatch batch = new TransitionBatch(tx, tables);
    rows.forEach(batch::add);
    batch.loadTriggers(
        attempts.stream()
            .filter(attempt -> attempt.completionAction() != TriggerCompletionAction.NONE)
            .toList(),
        true);
    batch.loadCalendars();
    rows.forEach(row -> batch.apply(batch.getSnapshot(row), new Event.Cancelled()));
    batch.write();
    return attempts.stream().map(Attempt::occurrence).toList();
  }
}
