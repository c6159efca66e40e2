package dev.belfry.jdbc.internal.report;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Searches the audit log, which has no index but its order. */
public final class AuditQueries {
  /** The entries that one search scans. */
  public static final int MAX_SCANNED_ENTRIES = 50_000;

  /** An entry, and the job that it concerns if it concerns only one. */
  public record Match(AuditEntry entry, @Nullable Key job) {}

  /**
   * Matches, newest first. {@code next} is the {@code before} of the next page, if there is one.
   */
  public record Page(List<Match> matches, @Nullable Long next) {}

  private static final Sql SCAN_LOWER_BOUND =
      new Sql(
          "SELECT id FROM belfry.audit WHERE cluster = :cluster AND id < :before ORDER BY id DESC OFFSET :rows LIMIT 1");

  private static final Sql SEARCH =
      new Sql(
          """
          SELECT id, made_at, actor, action, subject, before, after, job_key FROM belfry.audit
          WHERE cluster = :cluster AND id >= :low AND id < :before
              AND (:job_key::text IS NULL OR job_key = :job_key::text)
              AND (:search::text IS NULL OR strpos(lower(concat_ws(' ', actor, action, subject)), lower(:search::text)) > 0)
          ORDER BY id DESC LIMIT :limit
          """);

  private final Database database;
  private final StoredKeys keys;

  public AuditQueries(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  /** {@code search} is text that the actor, action or subject contains, in any letter case. */
  public Page search(@Nullable Key job, @Nullable String search, @Nullable Long before, int limit) {
    long high = requireNonNullElse(before, Long.MAX_VALUE);
    Optional<Long> low =
        job == null && search == null
            ? Optional.empty()
            : database.queryFirst(
                SCAN_LOWER_BOUND.with("before", high).with("rows", MAX_SCANNED_ENTRIES),
                Row::getLong);
    Slice<Match> slice =
        Slice.query(
            database,
            SEARCH
                .with("low", low.orElse(0L))
                .with("before", high)
                .with("job_key", keys.encodeNullable(job))
                .with("search", search)
                .with("limit", limit + 1),
            List.of("subject", "before", "after"),
            row ->
                new Match(
                    new AuditEntry(
                        row.getLong(),
                        row.getInstant(),
                        row.getString(),
                        row.getString(),
                        row.getString(),
                        row.getNullableString(),
                        row.getNullableString()),
                    StoredKeys.decodeNullable(row.getNullableString())));
    List<Match> matches = slice.items().stream().limit(limit).toList();
    return slice.truncated() || slice.items().size() > limit
        ? new Page(matches, matches.getLast().entry().id())
        : new Page(matches, low.orElse(null));
  }
}
