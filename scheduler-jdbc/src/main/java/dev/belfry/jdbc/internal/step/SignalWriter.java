package dev.belfry.jdbc.internal.step;

import dev.belfry.internal.step.StepCodec;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.shard.EarlierWork;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.jdbc.internal.timer.TimerReader;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Limits;
import dev.belfry.model.RunStep;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerState;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The transaction that stores one signal, and wakes the attempt that waits for it. */
final class SignalWriter {
  /**
   * An occurrence's job, whether it can still run, and whether it runs as shards, which is null
   * until a claim has decided that. It is one statement, so that an attempt that moves from one
   * table to the next is seen. The tables that have no index for it come last.
   */
  private static final Sql FIND_OCCURRENCE =
      new Sql(
          """
          SELECT t.job_key, true, CASE WHEN t.shard_count IS NOT NULL THEN t.parent IS NULL
              WHEN t.cause IN ('RETRY', 'RECOVERY') OR t.suspension IS NOT NULL THEN false END
          FROM belfry.trigger t WHERE t.key = :attempt_key
          UNION ALL SELECT a.job_key, true, a.shard_count IS NOT NULL AND a.parent IS NULL FROM belfry.attention a WHERE a.occurrence = :occurrence::uuid AND a.cluster + 0 = :cluster
          UNION ALL SELECT r.job_key, true, r.shard_count IS NOT NULL AND r.parent IS NULL FROM belfry.run r WHERE r.occurrence = :occurrence::uuid AND r.cluster = :cluster
          UNION ALL SELECT d.job_key, true, NULL FROM belfry.arrival d
              WHERE d.job_key >= :low AND d.job_key < :high AND NOT d.released AND d.occurrence = :occurrence::uuid
          UNION ALL SELECT h.job_key, false, false FROM belfry.history h
              WHERE h.occurrence = :occurrence::uuid AND (h.attempt > 1 OR h.outcome <> 'SUCCEEDED') AND h.cluster + 0 = :cluster
          UNION ALL SELECT s.job_key, false, false FROM belfry.step s WHERE s.occurrence = :occurrence::uuid AND s.cluster = :cluster
          LIMIT 1
          """);

  private static final Sql STORE =
      new Sql(
          """
          INSERT INTO belfry.step AS s (occurrence, cluster, is_signal, name, job_key, kind, state, started_at, ended_at, result, timer_key)
          SELECT :occurrence::uuid, :cluster, true, :name, :job_key, 'SIGNAL', 'FINISHED', :now, :now, :payload::text, :timer_key::text
          WHERE :limit > (SELECT count(*) FROM belfry.step k WHERE k.occurrence = :occurrence::uuid AND k.cluster = :cluster AND k.run IS NULL)
              OR EXISTS (SELECT FROM belfry.step k WHERE k.occurrence = :occurrence::uuid AND k.cluster = :cluster AND k.is_signal AND k.name = :name)
          ON CONFLICT (occurrence, cluster, is_signal, name)
          DO UPDATE SET state = 'FINISHED', ended_at = excluded.ended_at, result = excluded.result WHERE s.state = 'WAITING'
          RETURNING s.run IS NOT NULL
          """);

  private static final Sql FIND_STATE =
      new Sql(
          "SELECT s.state FROM belfry.step s WHERE s.occurrence = :occurrence::uuid AND s.cluster = :cluster AND s.is_signal AND s.name = :name");

  private record Target(
      String jobKey,
      UUID occurrence,
      boolean canRun,
      @Nullable Boolean hasShards,
      @Nullable String unfiredTimerKey) {}

  private final Tables tables;
  private final String name;
  private final @Nullable String payload;

  SignalWriter(Tables tables, String name, @Nullable String payloadJson) {
    this.tables = tables;
    this.name = Limits.checkName("signal's name", name);
    payload = StepCodec.check("signal's payload", payloadJson);
  }

  private Optional<Target> findOccurrence(Tx tx, UUID occurrence) {
    Call find =
        FIND_OCCURRENCE
            .with("occurrence", occurrence.toString())
            .with("attempt_key", tables.keys().encodeAttempt(occurrence));
    return tx.queryFirst(
        StoredKeys.bindRange(find, tables.keys().rangeOfCluster()),
        row ->
            new Target(
                row.getString(), occurrence, row.getBoolean(), row.getNullableBoolean(), null));
  }

  SignalReceipt sendToOccurrence(Tx tx, UUID occurrence) {
    tx.prefetchTime();
    Target target =
        findOccurrence(tx, occurrence)
            .orElseThrow(() ->
                new BelfryException(
                    BelfryException.Reason.NOT_FOUND,
                    "Occurrence "
                        + occurrence
                        + " is not in progress. A timer that has not started is addressed by its key"));
    ScopeContext.requireInScope(
        StoredKeys.decode(target.jobKey()), () -> "Occurrence " + occurrence);
    return send(tx, target);
  }

  SignalReceipt sendToTimer(Tx tx, TimerKey timer) {
    tx.prefetchTime();
    String key = tables.keys().encode(timer.toTriggerKey());
    StoredTimer stored =
        Optional.ofNullable(TimerReader.find(tx, tables.keys(), List.of(key)).get(key))
            .orElseThrow(() -> BelfryException.notFound("Timer " + timer));
    boolean isPending = stored.state() == TimerState.PENDING;
    boolean canRun = stored.state().isInProgress() || stored.awaitsOperator();
    Boolean hasShards =
        (isPending || !canRun)
            ? null
            : findOccurrence(tx, stored.occurrence()).map(Target::hasShards).orElse(null);
    return send(
        tx,
        new Target(
            tables.keys().encode(stored.job()),
            stored.occurrence(),
            canRun,
            hasShards,
            isPending ? key : null));
  }

  private boolean runsAsShards(Tx tx, Target target) {
    if (target.hasShards() != null) {
      return target.hasShards();
    }
    String attemptKey = tables.keys().encodeAttempt(target.occurrence());
    Tx.Deferred<Attempt> pending =
        tx.defer(
            TriggerTable.select(List.of(attemptKey), false),
            row -> AttemptRow.read(row).state().attempt());
    Optional<JobDefinition> job =
        tx.queryFirst(
                JobTable.select(List.of(target.jobKey()), JobTable.LockMode.NONE), JobRow::read)
            .map(row -> row.state().definition());
    if (pending.get().isEmpty()) {
      return job.filter(definition -> definition.spec().options().isSharded()).isPresent();
    }
    Attempt stored = pending.get().getFirst();
    Attempt attempt = job.map(stored::withJob).orElse(stored);
    return EarlierWork.read(tx, List.of(attempt)).isParent(attempt);
  }

  private SignalReceipt send(Tx tx, Target target) {
    if (runsAsShards(tx, target)) {
      throw BelfryException.conflict(
          "Occurrence "
              + target.occurrence()
              + " runs as shards. Send the signal to the occurrence id of each shard");
    }
    SignalReceipt.Status status =
        target.canRun() && store(tx, target)
            ? SignalReceipt.Status.ACCEPTED
            : explainRefusal(tx, target);
    return new SignalReceipt(StoredKeys.decode(target.jobKey()), target.occurrence(), status);
  }

  private boolean store(Tx tx, Target target) {
    Optional<Boolean> wasAwaited =
        tx.queryFirst(
            STORE
                .with("occurrence", target.occurrence().toString())
                .with("name", name)
                .with("job_key", target.jobKey())
                .with("now", tx.now())
                .with("payload", payload)
                .with("timer_key", target.unfiredTimerKey())
                .with("limit", Limits.MAX_EARLY_SIGNAL_COUNT),
            Row::getBoolean);
    if (wasAwaited.orElse(false)) {
      tables.attempts().wake(tx, target.occurrence(), name);
    }
    return wasAwaited.isPresent();
  }

  private SignalReceipt.Status explainRefusal(Tx tx, Target target) {
    RunStep.State state =
        tx.queryFirst(
                FIND_STATE.with("occurrence", target.occurrence().toString()).with("name", name),
                row -> RunStep.State.valueOf(row.getString()))
            .orElse(null);
    if (state == null && target.canRun()) {
      throw BelfryException.invalid(
          "Occurrence %s has %d signals that its job has not asked for, which is the limit"
              .formatted(target.occurrence(), Limits.MAX_EARLY_SIGNAL_COUNT));
    }
    return state == RunStep.State.FINISHED
        ? SignalReceipt.Status.DUPLICATE
        : SignalReceipt.Status.TOO_LATE;
  }
}
