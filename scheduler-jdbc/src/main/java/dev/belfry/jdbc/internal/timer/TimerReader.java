package dev.belfry.jdbc.internal.timer;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * Reads the state of timers. A timer moves from the trigger table to the run table, back as a
 * pending attempt, and on to history, so each read is one statement, which sees it exactly once.
 */
public final class TimerReader {
  /** The columns of a result that can be long. */
  static final List<String> TEXT_COLUMNS = List.of("key", "job_key", "data", "attempt_json");

  /** The rows of a key in history and, because they can outlive those, in the attention table. */
  private static final String ENDED =
      """
      SELECT * FROM (
          (SELECT e.id, e.occurrence, e.job_key, e.scheduled_at, e.attempt, e.outcome, e.timer_data, e.attempt_json
           FROM belfry.history e WHERE e.trigger_key = k.key AND belfry.is_timer_key(e.trigger_key)
               AND e.parent IS NULL AND %1$s
           ORDER BY e.id DESC LIMIT 1)
          UNION ALL
          (SELECT e.id, e.occurrence, e.job_key, e.scheduled_at, e.attempt, e.outcome, e.timer_data, e.attempt_json
           FROM belfry.attention e WHERE e.trigger_key = k.key AND belfry.is_timer_key(e.trigger_key)
               AND e.parent IS NULL AND %1$s
           ORDER BY e.id DESC LIMIT 1)) ended
      ORDER BY id DESC LIMIT 1
      """;

  /**
   * A key names the occurrence of its trigger, else of its run, else of its latest history row. The
   * run table has no index by key, so it is scanned once, and only for a timer that has fired.
   */
  private static final String LOOK_UP =
      """
      WITH RECURSIVE running AS MATERIALIZED (
          SELECT r.id, r.trigger_key, r.occurrence, r.job_key, r.scheduled_at, r.attempt FROM belfry.run r
          WHERE r.cluster = :cluster AND belfry.is_timer_key(r.trigger_key) AND r.parent IS NULL),
      %%s
      SELECT k.key, coalesce(t.job_key, a.job_key, r.job_key, h.job_key) AS job_key,
          CASE WHEN t.due_at IS NOT NULL THEN 'PENDING'
              WHEN a.due_at IS NOT NULL THEN CASE WHEN a.suspension IS NOT NULL THEN 'SUSPENDED'
                  WHEN a.cause = 'SCHEDULE' THEN 'PENDING' ELSE 'RETRYING' END
              WHEN r.id IS NOT NULL THEN 'RUNNING'
              WHEN h.outcome = 'CANCELLED' THEN 'CANCELLED' ELSE 'FINISHED' END AS state,
          coalesce(t.nominal_at, a.nominal_at, r.scheduled_at, h.scheduled_at, t.start_at) AS scheduled_at,
          coalesce(t.due_at, a.due_at) AS due_at, o.id AS occurrence, coalesce(a.attempt, r.attempt, h.attempt, 1) AS attempt,
          h.outcome, coalesce(r.id, h.id) AS run,
          EXISTS (SELECT FROM belfry.attention w WHERE w.cluster = :cluster AND w.id = h.id OFFSET 0) AS awaits_operator,
          coalesce(t.paused OR a.paused, false) AS paused, coalesce(t.problem, a.problem) AS problem,
          coalesce(t.data, a.data, (SELECT x.data FROM belfry.run x WHERE x.id = r.id), p.timer_data) AS data, p.attempt_json
      FROM timer_keys k
      LEFT JOIN LATERAL (
          SELECT t.job_key, t.nominal_at, t.due_at, t.start_at, t.paused, t.problem, t.data,
              belfry.get_occurrence_id(t.id, coalesce(t.nominal_at, t.watermark, t.start_at)) AS occurrence
          FROM belfry.trigger t WHERE t.key = k.key OFFSET 0) t ON true
      LEFT JOIN LATERAL (
          SELECT * FROM running r WHERE t.due_at IS NULL AND r.trigger_key = k.key
              AND r.occurrence = coalesce(t.occurrence, r.occurrence)
          ORDER BY r.id DESC LIMIT 1) r ON true
      LEFT JOIN LATERAL (%s) h ON true
      CROSS JOIN LATERAL (SELECT coalesce(t.occurrence, r.occurrence, h.occurrence) AS id) o
      LEFT JOIN LATERAL (
          SELECT a.job_key, a.nominal_at, a.due_at, a.attempt, a.cause, a.suspension, a.paused, a.problem, a.data
          FROM belfry.trigger a WHERE a.key = :attempt_prefix || o.id::text OFFSET 0) a ON true
      LEFT JOIN LATERAL (%s) p ON true
      WHERE o.id IS NOT NULL ORDER BY k.key COLLATE "C"
      """
          .formatted(
              ENDED.formatted(
                  "t.due_at IS NULL AND e.occurrence::text = coalesce(t.occurrence, r.occurrence, e.occurrence)::text"),
              ENDED.formatted(
                  "t.data IS NULL AND e.occurrence::text = o.id::text AND coalesce(e.timer_data, e.attempt_json) IS NOT NULL"));

  private static final Sql FIND =
      new Sql(LOOK_UP.formatted("timer_keys(key) AS (SELECT unnest(:keys::text[]))"));

  /**
   * A skip scan over the indexes by key. Each step finds the first key from a position on. The next
   * position is behind that key, at the prefix within its group, or behind its group.
   */
  private static final Sql SEARCH =
      new Sql(
          LOOK_UP.formatted(
              """
              scan(position, key, match_count) AS (
                  SELECT :low::text COLLATE "C", NULL::text COLLATE "C", 0
                  UNION ALL
                  SELECT CASE WHEN matches THEN first.key || E'\\1'
                          WHEN is_timer AND first.key < first_match THEN first_match ELSE timer_group || E'\\2' END,
                      CASE WHEN matches THEN first.key END, scan.match_count + matches::int
                  FROM scan,
                  LATERAL (SELECT least(
                      (SELECT t.key FROM belfry.trigger t WHERE t.key >= scan.position ORDER BY t.key LIMIT 1),
                      (SELECT r.trigger_key FROM running r WHERE r.trigger_key >= scan.position ORDER BY 1 LIMIT 1),
                      (SELECT h.trigger_key FROM belfry.history h
                       WHERE h.trigger_key >= scan.position AND belfry.is_timer_key(h.trigger_key)
                           AND h.parent IS NULL ORDER BY 1 LIMIT 1),
                      (SELECT w.trigger_key FROM belfry.attention w
                       WHERE w.trigger_key >= scan.position AND belfry.is_timer_key(w.trigger_key)
                           AND w.parent IS NULL ORDER BY 1 LIMIT 1)) AS key
                      OFFSET 0) first,
                  LATERAL (SELECT :key_prefix || split_part(first.key, E'\\1', 2) AS timer_group,
                      belfry.is_timer_key(first.key) AS is_timer) parts,
                  LATERAL (SELECT timer_group || E'\\1' || :search AS first_match) bound,
                  LATERAL (SELECT is_timer AND starts_with(first.key, first_match) AS matches) test
                  WHERE scan.match_count < :limit AND first.key < :high),
              timer_keys AS (SELECT key FROM scan WHERE key IS NOT NULL)
              """));

  /** A scope with fewer triggers and ended runs than this is searched through its own rows. */
  private static final int MAX_SMALL_SCOPE_ROWS = 20_000;

  /** The triggers and ended runs of a scope. The order selects the indexes by job. */
  private static final String SCOPE_ROWS =
      """
      (SELECT key FROM belfry.trigger ORDER BY job_key LIMIT :max_rows)
      UNION ALL (SELECT CASE WHEN parent IS NULL THEN trigger_key END FROM belfry.history ORDER BY job_key LIMIT :max_rows)
      UNION ALL (SELECT CASE WHEN parent IS NULL THEN trigger_key END FROM belfry.attention ORDER BY job_key LIMIT :max_rows)
      """;

  private static final Sql IS_SMALL_SCOPE =
      new Sql(
          "SELECT count(*) < :max_rows FROM (SELECT FROM (%s) s LIMIT :max_rows) s"
              .formatted(SCOPE_ROWS));

  /**
   * The indexes by key have no job, so {@link #SEARCH} would pass over every other job's timers.
   */
  private static final Sql SEARCH_SMALL_SCOPE =
      new Sql(
          LOOK_UP.formatted(
              """
              timer_keys AS (
                  SELECT DISTINCT key FROM (%s UNION ALL SELECT trigger_key FROM running) s
                  WHERE key >= :low AND key < :high AND belfry.is_timer_key(key)
                    AND starts_with(key, :key_prefix || split_part(key, E'\\1', 2) || E'\\1' || :search)
                  ORDER BY key LIMIT :limit)
              """
                  .formatted(SCOPE_ROWS)));

  private TimerReader() {}

  /** Selects the timers with these stored trigger keys, for {@link #read}. */
  public static Call select(StoredKeys keys, Collection<String> triggerKeys) {
    return bindAttemptPrefix(FIND.call(), keys).withStrings("keys", triggerKeys);
  }

  /** The timers that exist, by stored trigger key. */
  public static Map<String, StoredTimer> find(Tx tx, StoredKeys keys, List<String> triggerKeys) {
    Map<String, StoredTimer> timers = new HashMap<>();
    for (List<String> chunk : Tx.splitIntoChunks(triggerKeys)) {
      timers.putAll(indexByKey(keys, tx.query(select(keys, chunk), TimerReader::read)));
    }
    // A timer that has fired may have no trigger, whose lock would check the scope.
    timers.values().forEach(ScopeContext::requireInScope);
    return timers;
  }

  static Map<String, StoredTimer> indexByKey(StoredKeys keys, List<StoredTimer> timers) {
    Map<String, StoredTimer> byKey = new HashMap<>();
    timers.forEach(timer -> byKey.put(keys.encode(timer.timerKey().toTriggerKey()), timer));
    return byKey;
  }

  static Call search(Database database, StoredKeys keys, TimerQuery query) {
    StoredKeys.Range range =
        query.type() == null
            ? keys.rangeOfTimers()
            : keys.rangeOfGroup(TimerKey.getGroup(query.type()));
    TimerKey after = query.after();
    if (after != null) {
      if (query.type() != null && !query.type().equals(after.type())) {
        throw new IllegalArgumentException(
            "The page after timer " + after + " is not of the type " + query.type());
      }
      range = new StoredKeys.Range(keys.rangeOfKey(after.toTriggerKey()).high(), range.high());
    }
    boolean isSmallScope =
        ScopeContext.isFiltered()
            && ScopeContext.getScope().queues().isEmpty()
            && database
                .query(IS_SMALL_SCOPE.with("max_rows", MAX_SMALL_SCOPE_ROWS), Row::getBoolean)
                .getFirst();
    // No limit applies here, as rows may have been added since the count.
    Call search =
        isSmallScope ? SEARCH_SMALL_SCOPE.with("max_rows", Integer.MAX_VALUE) : SEARCH.call();
    return StoredKeys.bindRange(bindAttemptPrefix(search, keys), range)
        .with("key_prefix", keys.prefix())
        .with("search", query.prefix())
        .with("limit", query.limit());
  }

  private static Call bindAttemptPrefix(Call call, StoredKeys keys) {
    return call.with("attempt_prefix", keys.rangeOfAttempts().low());
  }

  public static StoredTimer read(Row row) throws SQLException {
    TimerKey key = TimerKey.of(StoredKeys.decode(row.getString()));
    Key job = StoredKeys.decode(row.getString());
    TimerState state = TimerState.valueOf(row.getString());
    Instant due = row.getInstant();
    Instant nextAttempt = row.getNullableInstant();
    UUID occurrence = row.getUuid();
    int attempt = row.getInt();
    String outcome = row.getNullableString();
    Long run = row.getNullableLong();
    boolean awaitsOperator = row.getBoolean();
    boolean paused = row.getBoolean();
    String problem = row.getNullableString();
    String data = row.getNullableString();
    return new StoredTimer(
        key.type(),
        key.key(),
        job,
        state,
        due,
        nextAttempt,
        occurrence,
        attempt,
        outcome == null || state.isInProgress() ? null : Outcome.valueOf(outcome),
        run,
        awaitsOperator,
        paused,
        problem,
        data != null ? data : readData(row.getNullableString()));
  }

  /** Reads one field, so that an attempt which a newer release wrote is no error. */
  private static @Nullable String readData(@Nullable String attemptJson) {
    try {
      return attemptJson == null
          ? null
          : Json.MAPPER.readTree(attemptJson).path("data").stringValue(null);
    } catch (JacksonException damaged) {
      return null;
    }
  }
}
