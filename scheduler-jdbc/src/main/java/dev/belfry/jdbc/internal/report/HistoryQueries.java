package dev.belfry.jdbc.internal.report;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Aggregates history for charts. No call reads more than a fixed number of rows. */
public final class HistoryQueries {
  /** The attempts in one bucket that are counted one by one. The rest are estimated from them. */
  public static final int MAX_COUNTED_ROWS = 100_000;

  /** The attempts in one bucket whose times are read. */
  public static final int SAMPLE_SIZE = 200;

  /**
   * The ended attempts that were claimed in a time bucket.
   *
   * @param lateness of an even sample of the first attempts of scheduled runs
   */
  public record Bucket(Map<Outcome, Long> outcomes, List<Duration> lateness, boolean estimated) {}

  /** An ended attempt, in brief. {@code millis} is null if it never started. */
  public record AttemptSummary(long id, Outcome outcome, Instant ended, @Nullable Long millis) {}

  private record Sample(
      int counted,
      long first,
      long lastCounted,
      long last,
      Instant scheduled,
      @Nullable Instant started) {}

  private static final Sql SAMPLE =
      new Sql(
          """
          WITH counted AS MATERIALIZED (
              SELECT array_agg(id) AS ids, count(*)::integer AS n, min(id) AS first, max(id) AS cut
              FROM (SELECT id FROM belfry.history WHERE cluster = :cluster AND id >= :low AND id < :high
                    ORDER BY id LIMIT :counted) h)
          SELECT c.n, c.first, c.cut,
                 (SELECT max(id) FROM belfry.history WHERE cluster = :cluster AND id >= :low AND id < :high),
                 h.scheduled_at, CASE WHEN h.cause = 'SCHEDULE' AND h.resumed IS NULL THEN h.started_at END
          FROM counted c, generate_series(1, c.n, 1 + (c.n - 1) / :sampled) i,
          LATERAL (SELECT scheduled_at, started_at, cause, resumed FROM belfry.history
                   WHERE cluster = :cluster AND id >= :low AND id < :high AND id = c.ids[i] LIMIT 1) h
          """);
  private static final Sql COUNT_UNSUCCESSFUL =
      new Sql(
          """
          SELECT outcome, count(*) FROM belfry.history
          WHERE cluster = :cluster AND id >= :low AND id <= :cut
            AND outcome <> 'SUCCEEDED' AND outcome = ANY (:outcomes::text[])
          GROUP BY outcome
          """);
  private static final Sql ACTIVE_BUCKETS =
      new Sql(
          "SELECT DISTINCT (id >> 20) / :width * :width FROM belfry.run WHERE cluster = :cluster");

  /** The rows that a search for a job's latest attempts passes over, since they may be shards. */
  static final int MAX_SKIPPED_SHARD_ROWS = Limits.MAX_SHARD_COUNT + 1_000;

  /** A range in place of an equality leaves the planner no index but the job's. */
  private static final Sql RECENT =
      new Sql(
          """
          SELECT j.key, h.id, h.outcome, h.ended_at, h.ended_at - h.started_at
          FROM unnest(:job_keys::text[]) j(key),
          LATERAL (SELECT * FROM (SELECT id, outcome, started_at, ended_at, parent FROM belfry.history
                   WHERE cluster = :cluster AND job_key >= j.key AND job_key <= j.key
                   ORDER BY job_key DESC, id DESC LIMIT :scanned) h WHERE parent IS NULL LIMIT :limit) h
          ORDER BY h.id
          """);

  private static final Sql SCAN_LOWER_BOUND =
      new Sql(
          """
          SELECT id >> 20 FROM belfry.history WHERE cluster = :cluster AND id >= :low AND id < :high
          ORDER BY id DESC OFFSET :rows LIMIT 1
          """);
  private static final Sql AWAITING =
      new Sql(
          """
          SELECT count(*) FROM (SELECT FROM belfry.attention a WHERE cluster = :cluster AND %s LIMIT :cap) a
          """
              .formatted(AttentionQueries.IS_COUNTED));

  private final Database database;
  private final StoredKeys keys;

  public HistoryQueries(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /** Aggregates the attempts that were claimed from {@code from} up to, but not at, {@code to}. */
  public Bucket summarizeBucket(Instant from, Instant to) {
    long low = RunTable.firstIdAt(from);
    List<Sample> samples =
        database.query(
            SAMPLE
                .with("low", low)
                .with("high", RunTable.firstIdAt(to))
                .with("counted", MAX_COUNTED_ROWS)
                .with("sampled", SAMPLE_SIZE),
            row ->
                new Sample(
                    row.getInt(),
                    row.getLong(),
                    row.getLong(),
                    row.getLong(),
                    row.getInstant(),
                    row.getNullableInstant()));
    if (samples.isEmpty()) {
      return new Bucket(Map.of(), List.of(), false);
    }
    Sample all = samples.get(0);
    boolean estimated = all.counted() == MAX_COUNTED_ROWS && all.last() > all.lastCounted();
    double scale =
        estimated ? (all.last() - all.first()) / (double) (all.lastCounted() - all.first()) : 1;
    Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
    long succeeded = all.counted();
    for (Map.Entry<Outcome, Long> count :
        database.query(
            COUNT_UNSUCCESSFUL
                .with("low", low)
                .with("cut", all.lastCounted())
                .withStrings("outcomes", Stream.of(Outcome.values()).map(Outcome::name).toList()),
            row -> Map.entry(Outcome.valueOf(row.getString()), row.getLong()))) {
      outcomes.put(count.getKey(), Math.round(count.getValue() * scale));
      succeeded -= count.getValue();
    }
    outcomes.put(Outcome.SUCCEEDED, Math.round(Math.max(0, succeeded) * scale));
    List<Duration> lateness =
        samples.stream()
            .flatMap(sample ->
                Stream.ofNullable(sample.started())
                    .map(started -> Duration.between(sample.scheduled(), started)))
            .toList();
    return new Bucket(outcomes, lateness, estimated);
  }

  /**
   * The starts of the buckets of this width that will gain rows, as they hold a running attempt.
   */
  public Set<Instant> listActiveBuckets(Duration width) {
    return Set.copyOf(
        database.query(ACTIVE_BUCKETS.with("width", width.toMillis()), Row::getInstant));
  }

  /** The latest ended attempts of each of these jobs that has any, oldest first, without shards. */
  public Map<Key, List<AttemptSummary>> listRecent(List<Key> jobs, int limit) {
    return database
        .query(
            RECENT
                .with("limit", limit)
                .with("scanned", limit + MAX_SKIPPED_SHARD_ROWS)
                .withStrings("job_keys", keys.encode(jobs)),
            row ->
                Map.entry(
                    StoredKeys.decode(row.getString()),
                    new AttemptSummary(
                        row.getLong(),
                        Outcome.valueOf(row.getString()),
                        row.getInstant(),
                        row.getNullableLong())))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  /**
   * The claim time that a scan reaches after {@code rows} rows, from the newest that {@code query}
   * allows. It bounds a filter that has no index. Empty if history ends sooner.
   */
  public Optional<Instant> findScanLowerBound(RunQuery query, int rows) {
    long high = query.to() == null ? Long.MAX_VALUE : RunTable.firstIdAt(query.to());
    return database.queryFirst(
        SCAN_LOWER_BOUND
            .with("low", query.from() == null ? 0 : firstIdAt(query.from()))
            .with("high", Math.min(high, requireNonNullElse(query.before(), high)))
            .with("rows", rows),
        Row::getInstant);
  }

  /** The lowest id that a run claimed at this time can have. */
  public static long firstIdAt(Instant time) {
    return RunTable.firstIdAt(time);
  }

  /** How many runs await an operator, counted up to {@code cap}. */
  public long countAwaitingOperator(int cap) {
    return database.query(AWAITING.with("cap", cap), Row::getLong).get(0);
  }
}
