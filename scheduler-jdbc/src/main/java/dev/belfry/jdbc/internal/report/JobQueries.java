package dev.belfry.jdbc.internal.report;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Finds jobs and their triggers for the dashboard. No call reads more than a fixed number of rows.
 */
public final class JobQueries {
  /** The jobs that one search scans. */
  public static final int MAX_SCANNED_JOBS = 50_000;

  /** The states by which jobs can be filtered. */
  public enum State {
    ACTIVE,
    /** It, or one of its triggers, is paused. */
    PAUSED,
    RUNNING,
    /** It has a run that awaits an operator. */
    ATTENTION
  }

  /**
   * Which jobs to find. A part that is null matches all.
   *
   * @param search text that the group or name contains, in any letter case
   */
  public record Filter(
      @Nullable String search,
      @Nullable String group,
      @Nullable State state,
      @Nullable String queue) {}

  /**
   * Matches in order of key.
   *
   * @param next where the next page starts, if this one did not reach the last job
   */
  public record Page<T>(List<T> items, @Nullable Key next) {}

  private static final Sql SCAN_UPPER_BOUND =
      new Sql(
          "SELECT key FROM belfry.job WHERE key >= :low AND key < :high ORDER BY key OFFSET :searched LIMIT 1");

  /** The default queue is left out of a spec that has no other option. */
  private static final String MATCHES =
      """
      WITH RECURSIVE with_pause(job_key) AS (
          (SELECT job_key FROM belfry.trigger WHERE paused AND job_key >= :low AND job_key < :high ORDER BY job_key LIMIT 1)
          UNION ALL
          SELECT (SELECT t.job_key FROM belfry.trigger t
                  WHERE t.paused AND t.job_key > with_pause.job_key AND t.job_key < :high ORDER BY t.job_key LIMIT 1)
          FROM with_pause WHERE with_pause.job_key IS NOT NULL)
      SELECT %s FROM belfry.job j
      WHERE j.key >= :low AND j.key < :high
        AND (:search::text IS NULL
             OR strpos(lower(translate(substr(j.key, :prefix_length), E'\\1', '/') COLLATE "default"),
                       lower(:search::text)) > 0)
        AND (:queue::text IS NULL OR strpos(j.spec, :queue::text) > 0
             OR (:default_queue AND strpos(j.spec, '"queue":') = 0))
        AND CASE :state::text
            WHEN 'ACTIVE' THEN NOT (j.paused OR j.key IN (SELECT job_key FROM with_pause WHERE job_key IS NOT NULL))
            WHEN 'PAUSED' THEN j.paused OR j.key IN (SELECT job_key FROM with_pause)
            WHEN 'RUNNING' THEN j.key IN (SELECT job_key FROM belfry.run)
            WHEN 'ATTENTION' THEN j.key IN (SELECT job_key FROM belfry.attention WHERE cluster = :cluster)
            ELSE true END
      ORDER BY j.key LIMIT :limit
      """;

  private static final Sql JOBS = new Sql(MATCHES.formatted(JobRow.COLUMNS));
  private static final Sql KEYS = new Sql(MATCHES.formatted("j.key"));
  private static final String NEXT_TRIGGERS =
      """
      SELECT t.* FROM unnest(:job_keys::text[]) j(key),
      LATERAL (SELECT %s FROM belfry.trigger t
               WHERE t.job_key >= j.key AND t.job_key <= j.key AND t.kind = 'TRIGGER'
               ORDER BY t.job_key, t.nominal_at LIMIT :limit) t
      """;
  private static final Sql NEXT_WITH_DATA = new Sql(NEXT_TRIGGERS.formatted(DueRow.COLUMNS));
  private static final Sql NEXT_WITHOUT_DATA =
      new Sql(NEXT_TRIGGERS.formatted(DueRow.COLUMNS_WITHOUT_DATA));
  private static final Sql EXISTING =
      new Sql("SELECT key FROM belfry.job WHERE key = ANY (:job_keys::text[]) ORDER BY key");
  private static final Sql OTHER_DEPENDENTS =
      new Sql(
"""
SELECT DISTINCT downstream FROM belfry.dependency
WHERE upstream = ANY (:job_keys::text[]) AND downstream NOT IN (SELECT unnest(:job_keys::text[]))
ORDER BY downstream LIMIT :limit
""");

  private static final Sql RECURRING =
      new Sql(
"""
SELECT j.key FROM unnest(:job_keys::text[]) j(key)
WHERE EXISTS (SELECT FROM belfry.dependency d WHERE d.downstream = j.key OFFSET 0)
    OR EXISTS (SELECT FROM belfry.trigger t WHERE t.job_key = j.key AND belfry.is_recurring(t.plan) OFFSET 0)
""");

  private static final Sql RUNNING =
      new Sql(
          "SELECT job_key, count(*) FROM belfry.run WHERE job_key = ANY (:job_keys::text[]) GROUP BY job_key");
  private static final Sql ON_CALENDAR =
      new Sql(
          """
          SELECT %s FROM belfry.trigger t
          WHERE t.key >= :low AND t.key < :high AND t.calendars IS NOT NULL AND strpos(t.calendars, :name) > 0
          ORDER BY t.key LIMIT :limit
          """
              .formatted(DueRow.COLUMNS_WITHOUT_DATA));

  private final Database database;
  private final StoredKeys keys;

  public JobQueries(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /**
   * Up to {@code limit} matches among the {@link #MAX_SCANNED_JOBS} jobs that begin at {@code
   * from}.
   */
  public Page<StoredJob> findJobs(Filter filter, @Nullable Key from, int limit) {
    return find(
        JOBS,
        JobRow.TEXT_COLUMNS,
        filter,
        from,
        limit,
        row -> JobRow.read(row).stored(),
        job -> job.definition().key());
  }

  /** As {@link #findJobs}, but only their keys. */
  public Page<Key> keys(Filter filter, @Nullable Key from, int limit) {
    return find(
        KEYS,
        List.of("key"),
        filter,
        from,
        limit,
        row -> StoredKeys.decode(row.getString()),
        key -> key);
  }

  private <T> Page<T> find(
      Sql sql,
      List<String> textColumns,
      Filter filter,
      @Nullable Key from,
      int limit,
      Row.Reader<T> reader,
      Function<T, Key> keyOf) {
    StoredKeys.Range range =
        filter.group() == null ? keys.rangeOfUserKeys() : keys.rangeOfGroup(filter.group());
    if (from != null && (filter.group() == null || filter.group().equals(from.group()))) {
      range = new StoredKeys.Range(keys.encode(from), range.high());
    }
    Optional<String> edge =
        database.queryFirst(
            StoredKeys.bindRange(SCAN_UPPER_BOUND.with("searched", MAX_SCANNED_JOBS), range),
            Row::getString);
    Slice<T> slice =
        Slice.query(
            database,
            StoredKeys.bindRange(
                    sql.call(), new StoredKeys.Range(range.low(), edge.orElse(range.high())))
                .with(
                    "search",
                    filter.search() == null
                        ? null
                        : Limits.checkText("search", filter.search(), Limits.MAX_NAME_LENGTH))
                .with("prefix_length", keys.prefix().length() + 1)
                .with(
                    "queue",
                    filter.queue() == null ? null : "\"queue\":" + Json.write(filter.queue()))
                .with("default_queue", JobOptions.DEFAULT_QUEUE.equals(filter.queue()))
                .with("state", filter.state())
                .with("limit", limit + 1),
            textColumns,
            reader);
    List<T> items = slice.items();
    // The last row that was read, past the limit or past the bytes, begins the next page.
    return items.size() > limit || (slice.truncated() && items.size() > 1)
        ? new Page<>(items.subList(0, items.size() - 1), keyOf.apply(items.getLast()))
        : new Page<>(items, edge.map(StoredKeys::decode).orElse(null));
  }

  /**
   * Up to {@code limit} triggers of each of these jobs, the soonest first and without their data.
   * None is shown as BLOCKED.
   */
  public Map<Key, List<StoredTrigger>> listNextTriggers(List<Key> jobs, int limit) {
    return database
        .query(
            NEXT_WITHOUT_DATA.with("limit", limit).withStrings("job_keys", keys.encode(jobs)),
            JobQueries::readTrigger)
        .stream()
        .collect(Collectors.groupingBy(trigger -> trigger.definition().job()));
  }

  public List<StoredTrigger> listNextTriggers(Key job, int limit) {
    return database.query(
        NEXT_WITH_DATA.with("limit", limit).withStrings("job_keys", List.of(keys.encode(job))),
        JobQueries::readTrigger);
  }

  /** Those of these jobs that exist. */
  public List<Key> filterExisting(List<Key> jobs) {
    return database.query(
        EXISTING.call().withStrings("job_keys", keys.encode(jobs)),
        row -> StoredKeys.decode(row.getString()));
  }

  /** The jobs that run after any of {@code jobs}, and are not among them. */
  public List<Key> listOtherDependents(List<Key> jobs, int limit) {
    return database.query(
        OTHER_DEPENDENTS.with("limit", limit).withStrings("job_keys", keys.encode(jobs)),
        row -> StoredKeys.decode(row.getString()));
  }

  /** Those of these jobs that have a recurring trigger, or run after another job. */
  public List<Key> filterRecurring(List<Key> jobs) {
    return database.query(
        RECURRING.call().withStrings("job_keys", keys.encode(jobs)),
        row -> StoredKeys.decode(row.getString()));
  }

  /** The number of running attempts of each of these jobs that has any. */
  public Map<Key, Long> countRunning(List<Key> jobs) {
    return database
        .query(
            RUNNING.call().withStrings("job_keys", keys.encode(jobs)),
            row -> Map.entry(StoredKeys.decode(row.getString()), row.getLong()))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  /** The first triggers, in order of key, that follow a calendar, without their data. */
  public List<StoredTrigger> listTriggersUsingCalendar(String calendar, int limit) {
    return database.query(
        StoredKeys.bindRange(ON_CALENDAR.call(), keys.rangeOfUserKeys())
            .with("name", StoredKeys.SEPARATOR + calendar + StoredKeys.SEPARATOR)
            .with("limit", limit),
        JobQueries::readTrigger);
  }

  private static StoredTrigger readTrigger(Row row) throws SQLException {
    return TriggerRow.read(row).stored(false);
  }
}
