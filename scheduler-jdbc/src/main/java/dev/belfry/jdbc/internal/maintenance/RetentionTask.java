package dev.belfry.jdbc.internal.maintenance;

import dev.belfry.jdbc.internal.cluster.PostgresCluster;
import dev.belfry.jdbc.internal.limit.LimiterTable;
import dev.belfry.jdbc.internal.metrics.JobMetricsTable;
import dev.belfry.jdbc.internal.retention.HistoryPurger;
import dev.belfry.jdbc.internal.retention.StepPurger;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.table.DependencyTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Outcome;
import java.time.Duration;
import java.time.Instant;

/**
 * Deletes what is older than the retention of its job or cluster. Runs that await an operator stay.
 */
public final class RetentionTask {
  public static final Duration INTERVAL = Duration.ofMinutes(10);

  /** An arrival stays for the longer retention: it keeps a dependent job from running twice. */
  private static final Sql PURGE =
      new Sql(
          """
          WITH alerts AS (DELETE FROM belfry.alert WHERE cluster = :cluster AND raised_at < :cutoff),
          deliveries AS (DELETE FROM belfry.delivery WHERE cluster = :cluster AND expires_at < belfry.real_ms()),
          nodes AS (DELETE FROM belfry.node WHERE cluster = :cluster AND cleared AND renewed_at < belfry.real_ms() - 86400000),
          lanes AS (DELETE FROM belfry.lane l WHERE cluster = :cluster AND node IS NOT NULL
              AND NOT EXISTS (SELECT FROM belfry.node n WHERE n.id = l.node AND n.state <> 'LOST')),
          arrivals AS (DELETE FROM belfry.arrival a WHERE ctid = ANY (ARRAY(
                  SELECT expired.ctid FROM (
                      SELECT job_key, least(:cutoff, :now - (SELECT retention FROM belfry.job_retention WHERE job_key = d.job_key)) AS cutoff
                      FROM (SELECT DISTINCT downstream AS job_key FROM belfry.dependency WHERE downstream >= :low AND downstream < :high) d) j,
                  LATERAL (SELECT ctid FROM belfry.arrival
                           WHERE job_key = j.job_key AND scheduled_at < j.cutoff AND changed_at < j.cutoff OFFSET 0) expired))
              AND (released OR NOT EXISTS (SELECT FROM belfry.attention w WHERE w.cluster = :cluster AND w.scheduled_at = a.scheduled_at))
              RETURNING *)
          SELECT job_key, scheduled_at, business_date, previous_business_date, due_at, occurrence, arrived FROM arrivals WHERE NOT released
          """);

  private final Database database;
  private final Tables tables;

  public RetentionTask(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
  }

  public void apply() {
    JobMetricsTable.checkpoint(database, tables.keys());
    PostgresCluster cluster = new PostgresCluster(database, tables);
    Instant now = cluster.now();
    Duration retention = cluster.retention();
    Instant cutoff = now.minus(retention);
    database.execute(tx -> {
      StepPurger.purgeOrphanedSignals(tx, tables.keys(), cutoff);
      Call purge =
          StoredKeys.bindRange(
              PURGE.with("cutoff", cutoff).with("now", now), tables.keys().rangeOfCluster());
      tables
          .history()
          .insert(
              tx,
              tx.query(
                  purge,
                  row ->
                      DependencyTable.Arrival.read(row)
                          .toHistory(
                              Outcome.SKIPPED, "The jobs that it runs after never all succeeded")));
    });
    try {
      LimiterTable.purge(database);
      new HistoryPurger(database, tables, now, retention).purgeHistory();
      while (database.write(
          Database.TimeoutProfile.FAIL_FAST, tx -> tables.deletedTriggers().purge(tx, cutoff))) {
        // Each chunk is a transaction of its own.
      }
    } catch (BelfryException e) {
      // A lock timeout means that another node is deleting the same rows.
      if (!SqlErrors.isLockTimeout(e)) {
        throw e;
      }
    }
  }
}
