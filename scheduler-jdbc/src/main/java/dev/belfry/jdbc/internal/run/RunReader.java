package dev.belfry.jdbc.internal.run;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.dates.OrderState;
import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.definition.PostgresCatalog;
import dev.belfry.jdbc.internal.limit.LimitedWorkReader;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AttemptRow;
import dev.belfry.jdbc.internal.table.DependencyTable;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.ShardColumns;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.Shard;
import dev.belfry.model.Stop;
import dev.belfry.model.StoredJob;
import dev.belfry.model.WaitReason;
import dev.belfry.model.Waiting;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads runs: those under way, those in history, and those that wait. */
public final class RunReader {
  private static final String FILTER =
      """
      r.cluster = :cluster AND r.id >= :low AND r.id < :high
      AND (:job_key::text IS NULL OR r.job_key = :job_key::text)
      AND (:trigger_key::text IS NULL OR r.trigger_key = :trigger_key::text)
      AND (:node::text IS NULL OR r.node_name = :node::text)
      AND (:occurrence::uuid IS NULL OR r.occurrence = :occurrence::uuid)
      """;

  private static final String ENDED =
      """
      SELECT r.parent, r.shard_index, r.shard_count, r.shard_node, r.node_name AS shard_node_name,
             r.id, r.occurrence, r.job_key, r.trigger_key, r.attempt, r.cause, r.outcome, r.node_name,
             r.scheduled_at, coalesce(r.business_date, floor(r.scheduled_at / 86400000.0))::bigint,
              r.started_at, r.ended_at, r.error, r.result, r.progress, r.skipped_through,
             r.skipped_count, r.trace_id, r.delayed_by, NULL::text,
             EXISTS (SELECT FROM belfry.attention a WHERE a.cluster = r.cluster AND a.id = r.id OFFSET 0)
      FROM %s r
      WHERE %s AND (:outcome::text IS NULL OR r.outcome = :outcome::text)
        AND (NOT :unusual OR r.attempt > 1 OR r.outcome <> 'SUCCEEDED' OR r.resumed)
      """;

  /** One statement, so that a run that ends meanwhile is seen once. */
  private static final Sql LIST =
      new Sql(
          """
          SELECT DISTINCT ON (id) * FROM (
              (SELECT r.parent, r.shard_index, r.shard_count, r.shard_node, r.node_name AS shard_node_name,
                      r.id, r.occurrence, r.job_key, r.trigger_key, r.attempt, r.cause, 'RUNNING', r.node_name,
                      r.scheduled_at, coalesce(r.business_date, floor(r.scheduled_at / 86400000.0))::bigint,
              r.id >> 20, NULL::bigint, NULL::text AS error, NULL::text AS result,
                      CASE WHEN r.node = 0 THEN 1 - ((SELECT count(*) FROM belfry.run s WHERE s.parent = r.occurrence)
                          + (SELECT count(*) FROM belfry.trigger s WHERE s.parent = r.occurrence))::double precision / r.shard_count
                      ELSE r.progress END, NULL::bigint,
                      NULL::bigint, r.trace_id, r.delayed_by, r.stop, false
               FROM belfry.run r WHERE :running AND %s ORDER BY r.id DESC LIMIT :limit)
              UNION ALL (%s AND :history ORDER BY r.id DESC LIMIT :limit)
              UNION ALL (%s ORDER BY r.id DESC LIMIT :limit)) found
          ORDER BY id DESC LIMIT :limit
          """
              .formatted(
                  FILTER,
                  ENDED.formatted("belfry.history", FILTER),
                  ENDED.formatted("belfry.attention", FILTER)));

  private static final Sql LOG =
      new Sql(
          """
          SELECT log FROM belfry.run WHERE id = :id AND cluster = :cluster AND log IS NOT NULL
          UNION ALL SELECT log FROM belfry.attention WHERE cluster = :cluster AND id = :id AND log IS NOT NULL
          UNION ALL SELECT log FROM belfry.history WHERE cluster = :cluster AND id = :id AND log IS NOT NULL
          LIMIT 1
          """);

  private static final Sql WAITING =
      new Sql(
          """
          SELECT %s FROM belfry.trigger t
          WHERE t.job_key = :job_key AND t.key >= :low AND t.key < :high
          ORDER BY t.due_at LIMIT :limit
          """
              .formatted(DueRow.COLUMNS_WITHOUT_DATA));

  private static final Sql ARRIVALS =
      new Sql(
          """
          SELECT job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived FROM belfry.arrival
          WHERE job_key = :job_key AND NOT released ORDER BY scheduled_at DESC LIMIT :limit
          """);

  private final Database database;
  private final StoredKeys keys;

  public RunReader(Database database, StoredKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  List<Run> list(RunQuery query) {
    return find(query, call -> new Slice<>(database.query(call, RunReader::run), false)).items();
  }

  /** As {@link #list}, bounded by bytes. */
  public Slice<Run> slice(RunQuery query) {
    return find(
        query,
        call ->
            Slice.query(
                database,
                call,
                List.of("job_key", "trigger_key", "error", "result"),
                RunReader::run));
  }

  private Slice<Run> find(RunQuery query, Function<Call, Slice<Run>> fetch) {
    long low = query.from() == null ? 0 : RunTable.firstIdAt(query.from());
    long high = query.to() == null ? Long.MAX_VALUE : RunTable.firstIdAt(query.to());
    high = Math.min(high, requireNonNullElse(query.before(), Long.MAX_VALUE));
    if (query.occurrence() == null) {
      return fetch.apply(select(query, low, high, false));
    }
    // Only occurrences that took more than one plain attempt are indexed. Any other has one row.
    Slice<Run> found = fetch.apply(select(query, low, high, true));
    return found.items().isEmpty()
        ? fetch.apply(select(query.page(null, 1), low, high, false))
        : found;
  }

  private Call select(RunQuery query, long low, long high, boolean unusual) {
    Outcome outcome = query.outcome();
    return LIST.with("low", low)
        .with("high", high)
        .with("job_key", keys.encodeNullable(query.job()))
        .with("trigger_key", keys.encodeNullable(query.trigger()))
        .with("node", query.node())
        .with("occurrence", Objects.toString(query.occurrence(), null))
        .with("outcome", outcome)
        .with("unusual", unusual)
        .with(
            "running", !query.awaitingOperator() && (outcome == null || outcome == Outcome.RUNNING))
        .with("history", !query.awaitingOperator() && outcome != Outcome.RUNNING)
        .with("limit", query.limit());
  }

  Optional<Run> find(long id) {
    return database.queryFirst(select(RunQuery.ALL, id, id + 1, false), RunReader::run);
  }

  private static Run run(Row row) throws SQLException {
    ShardColumns shardColumns = ShardColumns.read(row);
    return new Run(
        row.getLong(),
        row.getUuid(),
        StoredKeys.decode(row.getString()),
        StoredKeys.decodeNullable(row.getNullableString()),
        row.getInt(),
        Cause.valueOf(row.getString()),
        Outcome.valueOf(row.getString()),
        row.getNullableString(),
        row.getInstant(),
        LocalDate.ofEpochDay(row.getLong()),
        row.getNullableInstant(),
        row.getNullableInstant(),
        row.getNullableString(),
        row.getNullableString(),
        row.getNullableDouble(),
        row.getNullableInstant(),
        row.getNullableLong(),
        row.getNullableString(),
        row.getNullableString(),
        stop(row.getNullableString()),
        row.getBoolean(),
        shardColumns.shard(),
        shardColumns.shardCount());
  }

  private static @Nullable Stop stop(@Nullable String name) {
    return name == null ? null : Stop.valueOf(name);
  }

  List<LogLine> log(long id, long after) {
    return database.query(LOG.with("id", id), Row::getString).stream()
        .flatMap(json -> Arrays.stream(Json.read(json, LogLine[].class)))
        .filter(line -> line.number() > after)
        .toList();
  }

  List<Waiting> waiting(Key job) {
    List<Waiting> all = new ArrayList<>(LimitedWorkReader.list(database, keys, job));
    Set<UUID> limited = all.stream().map(Waiting::occurrence).collect(Collectors.toSet());
    List<AttemptRow> rows =
        database.query(
            StoredKeys.bindRange(ofJob(WAITING, job), keys.rangeOfAttempts()), AttemptRow::read);
    OrderState order =
        rows.stream().anyMatch(row -> row.state().phase() == Phase.HELD)
            ? database
                .query(
                    OrderQueries.selectStates(List.of(keys.encode(job))), OrderQueries::readState)
                .getFirst()
                .getValue()
            : OrderState.NONE;
    for (AttemptRow row : rows) {
      PendingAttempt pending = row.state();
      Attempt attempt = pending.attempt();
      if (limited.contains(attempt.occurrence())) {
        continue;
      }
      all.add(
          pending.toWaiting(
              Optional.ofNullable(
                      pending.phase() == Phase.HELD
                          ? order.findHolder(attempt.scheduled())
                          : findShardReason(pending))
                  .orElse(pending.getSuspensionReason())));
    }
    List<DependencyTable.Arrival> arrivals =
        database.query(ofJob(ARRIVALS, job), DependencyTable.Arrival::read);
    if (!arrivals.isEmpty()) {
      for (StoredJob stored : new PostgresCatalog(database, keys).job(job).stream().toList()) {
        for (DependencyTable.Arrival arrival : arrivals) {
          List<Key> missing = arrival.missing(keys, stored.definition());
          all.add(
              new Waiting(
                  arrival.occurrence(),
                  job,
                  Cause.DEPENDENCY,
                  1,
                  arrival.scheduled(),
                  null,
                  stored.paused(),
                  missing,
                  null,
                  new WaitReason.Upstream(missing),
                  null));
        }
      }
    }
    return all.subList(0, Math.min(all.size(), Limits.MAX_PAGE_SIZE));
  }

  private static @Nullable WaitReason findShardReason(PendingAttempt pending) {
    Shard shard = pending.attempt().shard();
    if (shard == null || pending.getSuspensionReason() != null) {
      return null;
    }
    if (pending.phase() == Phase.AWAITS_PARENT) {
      return new WaitReason.Parent(shard.parent());
    }
    return shard.target() == null ? null : new WaitReason.TargetNode(shard.target().name());
  }

  private Call ofJob(Sql sql, Key job) {
    return sql.with("job_key", keys.encode(job)).with("limit", Limits.MAX_PAGE_SIZE);
  }
}
