package dev.belfry.jdbc.internal.run;

import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunSelection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Pages through the ids of the finished runs that a {@link RunSelection} names. */
final class RunSelector {
  /** Decoding a batch on a cold JVM must stay well within the idle-in-transaction timeout. */
  private static final int MAX_BATCH_RUNS = 250;

  /** Bounds the stored attempts, with their job data, that one batch reads into memory. */
  private static final long MAX_BATCH_BYTES = 4L << 20;

  /** Ids in ascending order, and the cursor of the next page. */
  record Page(List<Long> ids, @Nullable String next) {}

  /** An exclusive range of ids. The first page fixes {@code before}, so later runs stay outside. */
  private record Cursor(long after, long before) {
    static Cursor parse(String text) {
      if (!text.matches("\\p{XDigit}{1,16}-\\p{XDigit}{1,16}")) {
        throw BelfryException.invalid("cursor must be the \"next\" of an earlier batch");
      }
      String[] parts = text.split("-", 2);
      return new Cursor(Long.parseUnsignedLong(parts[0], 16), Long.parseUnsignedLong(parts[1], 16));
    }

    String format() {
      return Long.toHexString(after) + "-" + Long.toHexString(before);
    }
  }

  private record Candidate(long id, long bytes) {
    static Candidate read(Row row) throws SQLException {
      return new Candidate(row.getLong(), row.getLong());
    }
  }

  private static final Sql NEXT_ID =
      new Sql(
          """
          SELECT 1 + greatest(0, (SELECT max(id) FROM belfry.history WHERE cluster = :cluster),
                                 (SELECT max(id) FROM belfry.attention WHERE cluster = :cluster))
          """);

  /** The row comparisons and "cluster + 0" leave the planner no index but history_by_outcome. */
  private static final Sql BY_FILTER =
      new Sql(
          """
          (SELECT id, coalesce(octet_length(attempt_json), 0) FROM belfry.attention
           WHERE cluster = :cluster AND id > :after AND id < :before
             AND (:job_key::text IS NULL OR job_key = :job_key::text) AND (:outcome::text IS NULL OR outcome = :outcome::text)
           ORDER BY id LIMIT :limit)
          UNION
          SELECT h.* FROM unnest(:history_outcomes::text[]) o(name),
          LATERAL (SELECT id, octet_length(attempt_json) FROM belfry.history
                   WHERE (outcome, id) > (o.name, :after) AND (outcome, id) < (o.name, :before) AND outcome <> 'SUCCEEDED'
                     AND cluster + 0 = :cluster AND attempt_json IS NOT NULL
                     AND (:job_key::text IS NULL OR job_key = :job_key::text)
                   ORDER BY outcome, id LIMIT :limit) h
          ORDER BY id LIMIT :limit
          """);

  private static final Sql BY_ID =
      new Sql(
          """
          SELECT n.id, coalesce((SELECT octet_length(attempt_json) FROM belfry.attention WHERE cluster = :cluster AND id = n.id),
                                (SELECT octet_length(attempt_json) FROM belfry.history WHERE cluster = :cluster AND id = n.id), 0)
          FROM unnest(:ids::bigint[]) n(id) ORDER BY n.id
          """);

  private RunSelector() {}

  /** {@code includeHistory} adds the failed runs that do not await an operator. */
  static Page selectPage(
      Tx tx,
      StoredKeys keys,
      RunSelection selection,
      boolean includeHistory,
      @Nullable String cursor) {
    Cursor range = cursor == null ? createFirstCursor(tx, selection) : Cursor.parse(cursor);
    Call select =
        selection.ids() == null
            ? BY_FILTER
                .with("after", range.after())
                .with("before", range.before())
                .with("job_key", keys.encodeNullable(selection.job()))
                .with("outcome", selection.outcome())
                .with("limit", MAX_BATCH_RUNS + 1)
                .withStrings(
                    "history_outcomes", includeHistory ? listHistoryOutcomes(selection) : List.of())
            : BY_ID
                .call()
                .withLongs(
                    "ids",
                    selection.ids().stream()
                        .filter(id -> cursor == null || id > range.after())
                        .limit(MAX_BATCH_RUNS + 1)
                        .toList());
    List<Candidate> candidates =
        ScopeContext.callFiltered(ScopeContext.getScope(), () -> tx.query(select, Candidate::read));
    List<Long> ids = new ArrayList<>();
    long bytes = 0;
    for (Candidate candidate : candidates) {
      if (ids.size() == MAX_BATCH_RUNS || bytes >= MAX_BATCH_BYTES) {
        return new Page(ids, new Cursor(ids.getLast(), range.before()).format());
      }
      ids.add(candidate.id());
      bytes += candidate.bytes();
    }
    return new Page(ids, null);
  }

  private static Cursor createFirstCursor(Tx tx, RunSelection selection) {
    if (selection.ids() != null) {
      return new Cursor(0, Long.MAX_VALUE);
    }
    long nextId = tx.query(NEXT_ID.call(), Row::getLong).getFirst();
    return new Cursor(
        selection.from() == null ? 0 : RunTable.firstIdAt(selection.from()) - 1,
        selection.to() == null ? nextId : Math.min(nextId, RunTable.firstIdAt(selection.to())));
  }

  private static List<String> listHistoryOutcomes(RunSelection selection) {
    if (selection.awaitingOperator()) {
      return List.of();
    }
    return selection.outcome() == null
        ? List.of(Outcome.FAILED.name(), Outcome.TIMED_OUT.name())
        : List.of(selection.outcome().name());
  }
}
