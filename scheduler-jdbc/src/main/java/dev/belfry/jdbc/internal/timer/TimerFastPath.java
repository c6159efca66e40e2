package dev.belfry.jdbc.internal.timer;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.internal.lifecycle.Lifecycle;
import dev.belfry.internal.lifecycle.RemovalPolicy;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.GroupCommit;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.JsonColumnCodec;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.UuidGenerator;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerState;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.Plan;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two frequent writes of a timer, each in one round trip: the add in an application's
 * transaction, and the cancel of a timer that has not fired. Thread-safe.
 *
 * <p>Each is one call of a function, which carries its own planner settings and either makes its
 * whole change or none. So it needs no savepoint. It never refuses: whatever is unusual is left to
 * the general path, which gives the exact result or error.
 */
public final class TimerFastPath {
  private static final int MAX_CACHED_SPECS = 1_000;
  private static final String TIMER_PLAN = JsonColumnCodec.PLAN.write(Plan.TIMER);

  private static final Sql ADD =
      new Sql(
          """
          SELECT * FROM belfry.add_timer(:cluster, :lock_class, :stripes::bigint[], :job_key, :spec, :lane, :sub_lane, :unique_key,
              :key, :id, :plan, :due_at, :priority, :data, :description, :metadata)
          """);

  private static final Sql CANCEL =
      new Sql(
          "SELECT * FROM belfry.cancel_timers(:cluster, :keys::text[], :plan, :reason, :commits)");

  private record AddResult(boolean added, @Nullable String storedSpec) {}

  private final Tables tables;
  private final GroupCommit<String, Optional<StoredTimer>> cancels;

  /** The stored specs that an add did not expect, such as after an operator's edit. */
  private final Map<Key, JobSpec> storedSpecs = new ConcurrentHashMap<>();

  /** {@code database} must never use a caller's connection. */
  public TimerFastPath(Database database, Tables tables) {
    this.tables = tables;
    cancels =
        new GroupCommit<>(keys -> {
          Map<String, StoredTimer> cancelled =
              TimerReader.indexByKey(
                  tables.keys(),
                  database.writeSingleStatement(
                      createCancel(keys, true), TimerFastPath::readCancelled));
          // Of two callers who cancel the same key, only the first has cancelled it.
          return keys.stream().map(key -> Optional.ofNullable(cancelled.remove(key))).toList();
        });
  }

  /** Returns empty if it has stored nothing. */
  public Optional<Applied> tryAdd(Database database, Change change) {
    return isSingleTimer(change)
        ? database.writeWithoutSavepoint(tx -> add(tx, change)).flatMap(Function.identity())
        : Optional.empty();
  }

  private static boolean isSingleTimer(Change change) {
    return change.jobs().isEmpty()
        && change.triggers().size() == 1
        && change.triggers().getFirst().isTimer()
        && change.triggers().getFirst().timing().end() == null;
  }

  private Optional<Applied> add(Tx tx, Change change) {
    TriggerDefinition timer = change.triggers().getFirst();
    JobSpec spec = getExpectedSpec(change, timer.job());
    // With a limit key, the sub-lane depends on the job's data too.
    if (spec.options().limitKey() != null) {
      return Optional.empty();
    }
    JobSnapshot job =
        JobSnapshot.create(
            new JobDefinition(timer.job(), spec, true, null, JobDefinition.NO_DATA), null);
    TriggerSnapshot state;
    try {
      state =
          requireNonNull(
              Lifecycle.apply(
                      Snapshot.of(Instant.EPOCH, _ -> null, job, null),
                      new Event.TriggerEdited(timer, UuidGenerator.generate(1).getFirst(), change))
                  .getTrigger());
    } catch (IllegalArgumentException invalid) {
      return Optional.empty();
    }
    StoredKeys keys = tables.keys();
    String jobKey = keys.encode(timer.job());
    long lane = tables.lanes().getId(spec, false);
    TriggerRow row =
        TriggerRow.create(
            keys.encode(timer.key()),
            tables.lanes().selectSubLane(lane, jobKey, false, null),
            jobKey,
            state);
    Tx.Deferred<AddResult> deferred =
        tx.defer(
            ADD.with("lock_class", AdvisoryLocks.GROUPS)
                .withLongs(
                    "stripes",
                    AdvisoryLocks.stripes(
                        keys, Stream.of(timer.key().group(), timer.job().group())))
                .with("job_key", jobKey)
                .with("spec", JsonColumnCodec.SPEC.write(spec))
                .with("lane", lane)
                .with("sub_lane", row.lane())
                .with("unique_key", UniqueTimerKeys.isRequired(change, timer, spec))
                .with("key", row.key())
                .with("id", state.id())
                .with("plan", TIMER_PLAN)
                .with("due_at", row.dueAt())
                .with("priority", timer.priority())
                .with("data", timer.data())
                .with("description", timer.description())
                .with("metadata", JsonColumnCodec.writeMetadata(timer.metadata())),
            result -> new AddResult(result.getBoolean(), result.getNullableString()));
    tables.triggers().notifyDue(tx, List.of(row));
    AddResult result = deferred.get().getFirst();
    if (result.storedSpec() != null) {
      if (storedSpecs.size() >= MAX_CACHED_SPECS) {
        storedSpecs.clear();
      }
      storedSpecs.put(timer.job(), JsonColumnCodec.readSpec(result.storedSpec()).value());
    }
    return result.added()
        ? Optional.of(new Applied(List.of(state.cursor()), List.of()))
        : Optional.empty();
  }

  /** A guess, which the function verifies under the job's lock. */
  private JobSpec getExpectedSpec(Change change, Key job) {
    JobSpec stored = storedSpecs.get(job);
    if (stored != null) {
      return stored;
    }
    return change.fallbackJobs().isEmpty()
        ? JobSpec.of(job.name(), true, JobOptions.NONE)
        : change.fallbackJobs().getFirst().spec();
  }

  /**
   * Returns empty if it has changed nothing. Concurrent callers without a transaction share a
   * commit.
   */
  public Optional<StoredTimer> tryCancel(Database database, List<Key> triggers) {
    if (triggers.size() != 1 || !TimerKey.isTimerGroup(triggers.getFirst().group())) {
      return Optional.empty();
    }
    String key = tables.keys().encode(triggers.getFirst());
    return database.usesCallerConnection()
        ? database
            .writeWithoutSavepoint(tx -> cancelUnfired(tx, List.of(key)))
            .flatMap(cancelled -> cancelled.stream().findFirst())
        : cancels.submit(key).flatMap(Function.identity());
  }

  /** Cancels those of the timers that have not fired and are not locked. */
  static List<StoredTimer> cancelUnfired(Tx tx, List<String> keys) {
    List<StoredTimer> timers = tx.query(createCancel(keys, false), TimerFastPath::readCancelled);
    timers.forEach(ScopeContext::requireInScope);
    return timers;
  }

  private static Call createCancel(Collection<String> keys, boolean commits) {
    return CANCEL
        .with("plan", TIMER_PLAN)
        .withStrings("keys", keys)
        .with("reason", RemovalPolicy.CANCELLED)
        .with("commits", commits);
  }

  private static StoredTimer readCancelled(Row row) throws SQLException {
    TimerKey key = TimerKey.of(StoredKeys.decode(row.getString()));
    return new StoredTimer(
        key.type(),
        key.key(),
        StoredKeys.decode(row.getString()),
        TimerState.CANCELLED,
        row.getInstant(),
        null,
        row.getUuid(),
        1,
        Outcome.CANCELLED,
        row.getLong(),
        false,
        false,
        null,
        row.getNullableString());
  }
}
