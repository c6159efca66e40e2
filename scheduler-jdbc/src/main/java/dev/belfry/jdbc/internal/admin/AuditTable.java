package dev.belfry.jdbc.internal.admin;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Limits;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table {@code audit}. */
public final class AuditTable implements AuditLog {
  private static final Sql ADD =
      new Sql(
          """
          INSERT INTO belfry.audit (cluster, made_at, actor, action, subject, job_key, before, after)
          SELECT :cluster, belfry.real_ms(), :actor, n.action, n.subject, n.job_key, n.before, n.after
          FROM unnest(:action::text[], :subject::text[], :job_key::text[], :before::text[], :after::text[])
               n(action, subject, job_key, before, after)
          """);
  private static final Sql LIST =
      new Sql(
          """
          SELECT id, made_at, actor, action, subject, before, after FROM belfry.audit
          WHERE cluster = :cluster AND id < :before ORDER BY id DESC LIMIT :limit
          """);
  private static final Sql PURGE =
      new Sql(
          """
          DELETE FROM belfry.audit
          WHERE cluster = :cluster AND made_at < belfry.real_ms() - :age
            AND id = ANY (ARRAY(SELECT id FROM belfry.audit WHERE cluster = :cluster ORDER BY id LIMIT :limit))
          RETURNING id
          """);

  private final Database database;
  private final StoredKeys keys;

  public AuditTable(PostgresStore store) {
    database = store.database();
    keys = store.tables().keys();
  }

  @Override
  public void lock(List<String> subjects) {
    List<Long> ids = subjects.stream().map(subject -> (long) subject.hashCode()).sorted().toList();
    database.execute(tx -> AdvisoryLocks.lockExclusive(tx, AdvisoryLocks.AUDITED, ids));
  }

  @Override
  public void add(String actor, List<Entry> entries) {
    Call add =
        ADD.over(entries)
            .stringColumn("action", Entry::action)
            .stringColumn("subject", Entry::subject)
            .stringColumn("job_key", entry -> keys.encodeNullable(entry.job()))
            .stringColumn("before", Entry::before)
            .stringColumn("after", Entry::after)
            .with("actor", actor);
    database.execute(tx -> tx.run(add));
  }

  @Override
  public List<AuditEntry> list(@Nullable Long before, int limit) {
    return database.query(select(before, limit), AuditTable::read);
  }

  /** As {@link #list}, bounded by bytes. */
  Slice<AuditEntry> slice(@Nullable Long before, int limit) {
    return Slice.query(
        database, select(before, limit), List.of("subject", "before", "after"), AuditTable::read);
  }

  private static Call select(@Nullable Long before, int limit) {
    Limits.checkPageSize(limit);
    return LIST.with("before", requireNonNullElse(before, Long.MAX_VALUE)).with("limit", limit);
  }

  private static AuditEntry read(Row row) throws SQLException {
    return new AuditEntry(
        row.getLong(),
        row.getInstant(),
        row.getString(),
        row.getString(),
        row.getString(),
        row.getNullableString(),
        row.getNullableString());
  }

  @Override
  public boolean purge(Duration age) {
    Call purge = PURGE.with("age", age.toMillis()).with("limit", Tx.CHUNK_SIZE);
    return database.write(tx -> tx.query(purge, Row::getLong)).size() == Tx.CHUNK_SIZE;
  }
}
