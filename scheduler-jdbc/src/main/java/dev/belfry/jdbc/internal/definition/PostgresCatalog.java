package dev.belfry.jdbc.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.DependencyTable;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.store.Catalog;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads definitions. Each statement is planned with its values, so unused filters cost nothing. */
public final class PostgresCatalog implements Catalog {
  private static final Sql JOBS =
      new Sql(
          """
          SELECT %s FROM belfry.job j
          WHERE j.key >= :low AND j.key < :high
            AND (:search::text IS NULL
                 OR strpos(lower(substr(j.key, :prefix_length) COLLATE "default"), lower(:search::text)) > 0)
          ORDER BY j.key LIMIT :limit
          """
              .formatted(JobRow.COLUMNS));

  private static final String TRIGGERS_FROM =
      """
      SELECT %s, EXISTS (SELECT FROM belfry.run r WHERE r.exclusive AND r.job_key = t.job_key OFFSET 0)
      FROM %s t
      WHERE t.key >= :low AND t.key < :high
        AND (:job_key::text IS NULL OR t.job_key = :job_key::text)
        AND (:search::text IS NULL
             OR strpos(lower(substr(t.key, :prefix_length) COLLATE "default"), lower(:search::text)) > 0)
      ORDER BY t.key LIMIT :limit
      """;

  private static final Sql TRIGGERS =
      new Sql(TRIGGERS_FROM.formatted(DueRow.COLUMNS, "belfry.trigger"));

  /**
   * Without fresh statistics the planner takes the cluster's range of keys for narrow, and walks it
   * to find one job's triggers. So it gets no choice, unless the job has too many to sort.
   */
  private static final Sql TRIGGERS_OF_SMALL_JOB =
      new Sql(
          TRIGGERS_FROM.formatted(
              DueRow.COLUMNS,
              "(SELECT %s FROM belfry.trigger t WHERE job_key = :job_key::text OFFSET 0)"
                  .formatted(DueRow.COLUMNS)));

  private static final List<String> TRIGGER_TEXT_COLUMNS =
      List.of("key", "job_key", "plan", "description", "data", "metadata", "declared");

  private static final Sql TRIGGER_AT_OFFSET =
      new Sql("SELECT 1 FROM belfry.trigger WHERE job_key = :job_key OFFSET :skipped LIMIT 1");

  /** It jumps from group to group, so its cost does not depend on their sizes. */
  private static final Map<Kind, Sql> GROUPS =
      perTable(
          """
          WITH RECURSIVE first(key) AS (
              (SELECT key FROM %1$s WHERE key >= :low AND key < :high ORDER BY key LIMIT 1)
              UNION ALL
              SELECT (SELECT key FROM %1$s
                      WHERE key >= :prefix || split_part(first.key, E'\\1', 2) || E'\\2' AND key < :high
                      ORDER BY key LIMIT 1)
              FROM first WHERE first.key IS NOT NULL)
          SELECT split_part(key, E'\\1', 2) FROM first WHERE key IS NOT NULL
          """);

  private static final Map<Kind, Sql> KEYS =
      perTable(
          """
          SELECT k.key FROM unnest(:lows::text[], :highs::text[]) r(low, high),
          LATERAL (SELECT key FROM %s WHERE key >= r.low AND key < r.high ORDER BY key LIMIT :limit::int) k
          LIMIT :limit::int
          """);

  private static final Sql PAUSED_GROUPS =
      new Sql(
          "SELECT name FROM belfry.paused_group WHERE cluster = :cluster AND kind = :kind ORDER BY name");

  private final Database database;
  private final StoredKeys keys;

  public PostgresCatalog(Database database, StoredKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  private static Map<Kind, Sql> perTable(String statement) {
    return Map.of(
        Kind.JOB, new Sql(statement.formatted("belfry.job")),
        Kind.TRIGGER, new Sql(statement.formatted("belfry.trigger")),
        Kind.CALENDAR, new Sql(statement.formatted("belfry.calendar")));
  }

  static Call groupsOf(StoredKeys keys, Kind kind) {
    return StoredKeys.bindRange(
        requireNonNull(GROUPS.get(kind)).with("prefix", keys.prefix()), keys.rangeOfUserKeys());
  }

  @Override
  public Optional<StoredJob> job(Key key) {
    return database
        .queryFirst(
            JobTable.select(List.of(keys.encode(key)), JobTable.LockMode.NONE), JobRow::read)
        .map(JobRow::stored);
  }

  @Override
  public List<StoredJob> jobs(KeyQuery query) {
    return database.query(page(JOBS, query, range(query)), row -> JobRow.read(row).stored());
  }

  @Override
  public Optional<StoredTrigger> trigger(Key key) {
    return triggers(KeyQuery.ALL, keys.rangeOfKey(key)).stream().findFirst();
  }

  @Override
  public List<StoredTrigger> triggers(KeyQuery query) {
    return triggers(query, range(query));
  }

  private List<StoredTrigger> triggers(KeyQuery query, StoredKeys.Range range) {
    return database.query(selectTriggers(query, range), PostgresCatalog::readTrigger);
  }

  /** As {@link #jobs}, bounded by bytes. */
  public Slice<StoredJob> sliceJobs(KeyQuery query) {
    return Slice.query(
        database,
        page(JOBS, query, range(query)),
        JobRow.TEXT_COLUMNS,
        row -> JobRow.read(row).stored());
  }

  /** As {@link #triggers}, bounded by bytes. */
  public Slice<StoredTrigger> sliceTriggers(KeyQuery query) {
    return Slice.query(
        database,
        selectTriggers(query, range(query)),
        TRIGGER_TEXT_COLUMNS,
        PostgresCatalog::readTrigger);
  }

  private Call selectTriggers(KeyQuery query, StoredKeys.Range range) {
    String job = keys.encodeNullable(query.job());
    boolean small = query.job() != null && !hasMoreTriggersThan(query.job(), 10_000);
    return page(small ? TRIGGERS_OF_SMALL_JOB : TRIGGERS, query, range).with("job_key", job);
  }

  private static StoredTrigger readTrigger(Row row) throws SQLException {
    return TriggerRow.read(row).stored(row.getBoolean());
  }

  private StoredKeys.Range range(KeyQuery query) {
    StoredKeys.Range range =
        query.group() == null ? keys.rangeOfUserKeys() : keys.rangeOfGroup(query.group());
    Key after = query.after();
    boolean narrows =
        after != null && (query.group() == null || after.group().compareTo(query.group()) >= 0);
    return after != null && narrows
        ? new StoredKeys.Range(keys.rangeOfKey(after).high(), range.high())
        : range;
  }

  private Call page(Sql sql, KeyQuery query, StoredKeys.Range range) {
    return StoredKeys.bindRange(sql.call(), range)
        .with("search", query.search())
        .with("prefix_length", keys.prefix().length() + 1)
        .with("limit", query.limit());
  }

  @Override
  public Optional<StoredCalendar> calendar(String name) {
    return database
        .queryFirst(
            CalendarTable.READ.call().withStrings("keys", List.of(keys.encodeCalendar(name))),
            CalendarTable.CalendarRow::read)
        .map(row -> new StoredCalendar(row.definition(), row.version(), row.state().origin()));
  }

  @Override
  public List<String> calendarNames() {
    return keys(Kind.CALENDAR, List.of(Key.DEFAULT_GROUP)).stream().map(Key::name).toList();
  }

  @Override
  public List<String> groups(Kind kind) {
    return database.query(groupsOf(keys, kind), Row::getString);
  }

  @Override
  public List<String> pausedGroups(Kind kind) {
    return database.query(PAUSED_GROUPS.with("kind", kind), Row::getString);
  }

  @Override
  public List<Key> keys(Kind kind, List<String> groups) {
    return database.query(selectKeys(kind, groups, null, null), PostgresCatalog::readKey);
  }

  /** As {@link #keys}, from the key that follows {@code after}, and bounded by bytes. */
  public Slice<Key> sliceKeys(Kind kind, List<String> groups, @Nullable Key after) {
    return Slice.query(
        database,
        selectKeys(kind, groups, after, Slice.MAX_ROWS),
        List.of("key"),
        PostgresCatalog::readKey);
  }

  private Call selectKeys(
      Kind kind, List<String> groups, @Nullable Key after, @Nullable Integer limit) {
    List<StoredKeys.Range> ranges =
        groups.stream()
            .distinct()
            .dropWhile(group -> after != null && !group.equals(after.group()))
            .map(group ->
                range(
                    KeyQuery.ALL
                        .inGroup(group)
                        .page(after != null && group.equals(after.group()) ? after : null, 1)))
            .toList();
    return StoredKeys.bindRange(requireNonNull(KEYS.get(kind)), ranges).with("limit", limit);
  }

  private static Key readKey(Row row) throws SQLException {
    return StoredKeys.decode(row.getString());
  }

  @Override
  public boolean hasMoreTriggersThan(Key job, int count) {
    Call probe = TRIGGER_AT_OFFSET.with("job_key", keys.encode(job)).with("skipped", count);
    return database.queryFirst(probe, Row::getLong).isPresent();
  }

  @Override
  public List<Key> dependents(Key job) {
    return database.query(
        DependencyTable.BELOW.call().withStrings("job_keys", List.of(keys.encode(job))),
        row -> DependencyTable.edge(row).getKey());
  }
}
