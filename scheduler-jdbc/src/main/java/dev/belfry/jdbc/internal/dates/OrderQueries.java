package dev.belfry.jdbc.internal.dates;

import dev.belfry.internal.dates.OrderState;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import dev.belfry.model.WaitReason;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * Finds what holds the occurrences of ordered jobs, and releases the held ones.
 *
 * <p>A claim holds an attempt, and a completion releases one, under the job's row lock. Operators'
 * actions release without it, so the watchdog repeats the release for every job with held attempts.
 */
public final class OrderQueries {
  /**
   * The earliest unresolved occurrence of the job {@code j.key} and of the jobs that it runs after,
   * at any depth. A paused trigger has no occurrence until it is resumed.
   */
  private static final String EARLIEST =
      """
      WITH RECURSIVE source(key) AS (
          SELECT j.key COLLATE "C"
          UNION SELECT d.upstream FROM source s,
              LATERAL (SELECT upstream FROM belfry.dependency WHERE downstream = s.key OFFSET 0) d)
      SELECT s.key AS job_key, u.* FROM source s, LATERAL (
          (SELECT scheduled_at, 'AWAITS_OPERATOR' AS state, id AS run FROM belfry.attention
           WHERE job_key = s.key ORDER BY scheduled_at LIMIT 1)
          UNION ALL (SELECT nominal_at, 'PENDING', NULL FROM belfry.trigger
           WHERE job_key = s.key AND nominal_at IS NOT NULL AND (kind = 'ATTEMPT' OR NOT paused) ORDER BY nominal_at LIMIT 1)
          UNION ALL SELECT scheduled_at, 'RUNNING', id FROM belfry.run WHERE s.key = j.key AND exclusive AND job_key = s.key
          UNION ALL SELECT scheduled_at, 'RUNNING', id FROM belfry.run WHERE s.key <> j.key AND job_key = s.key
          UNION ALL (SELECT scheduled_at, 'UPSTREAM_FAILED', NULL FROM belfry.arrival
           WHERE job_key = s.key AND upstream_failed AND NOT released ORDER BY scheduled_at LIMIT 1)) u
      ORDER BY u.scheduled_at, u.state LIMIT 1\
      """;

  private static final Sql STATES =
      new Sql(
          """
          SELECT j.key, h.scheduled_at, h.ended_at, e.* FROM unnest(:job_keys::text[]) j(key)
          LEFT JOIN LATERAL (SELECT scheduled_at, ended_at FROM belfry.history
              WHERE job_key >= j.key AND job_key <= j.key ORDER BY job_key DESC, id DESC LIMIT 1) h ON true
          LEFT JOIN LATERAL (%s) e ON true
          """
              .formatted(EARLIEST));

  /** It releases only an attempt that can start, or the claim that holds it again would loop. */
  private static final Sql RELEASE =
      new Sql(
          """
          WITH released AS (
              UPDATE belfry.trigger SET state = 'READY' WHERE ctid = ANY (ARRAY(
                  SELECT first.ctid FROM unnest(:job_keys::text[]) j(key), LATERAL (%s) e,
                  LATERAL (SELECT t.ctid FROM belfry.trigger t
                           WHERE t.job_key = j.key AND t.state = 'HELD' AND t.nominal_at <= e.scheduled_at
                           ORDER BY t.nominal_at LIMIT 1 FOR NO KEY UPDATE SKIP LOCKED) first
                  WHERE NOT EXISTS (SELECT FROM belfry.run r WHERE r.exclusive AND r.job_key = j.key OFFSET 0)))
              RETURNING lane, due_at)
          SELECT lane, min(due_at) FROM released GROUP BY lane
          """
              .formatted(EARLIEST));

  private static final Sql HELD_JOBS = new Sql(TriggerTable.selectJobsInPhase(Phase.HELD));

  private OrderQueries() {}

  /** Selects rows for {@link #readState}. */
  public static Call selectStates(Collection<String> jobKeys) {
    return STATES.call().withStrings("job_keys", jobKeys);
  }

  /** Reads a job's key and its state. */
  public static Map.Entry<String, OrderState> readState(Row row) throws SQLException {
    String key = row.getString();
    Instant scheduled = row.getNullableInstant();
    Instant ended = row.getInstant();
    Key holder = StoredKeys.decodeNullable(row.getNullableString());
    return Map.entry(
        key,
        new OrderState(
            holder == null
                ? null
                : new WaitReason.EarlierOccurrence(
                    holder,
                    row.getInstant(),
                    WaitReason.EarlierOccurrence.Status.valueOf(row.getString()),
                    row.getNullableLong()),
            scheduled == null ? null : new OrderState.End(scheduled, ended)));
  }

  /** Makes each job's first held attempt READY, if nothing holds it any more. */
  public static void releaseHeldAttempts(Tx tx, Tables tables, Collection<String> jobKeys) {
    if (!jobKeys.isEmpty()) {
      tables.lanes().notifyDue(tx, RELEASE.call().withStrings("job_keys", jobKeys));
    }
  }

  /**
   * As {@link #releaseHeldAttempts}, for all jobs with held attempts, since a change can concern a
   * job's dependents too. It raises an alert for each job that only an operator can release.
   */
  public static void checkHeldJobs(Tx tx, Tables tables) {
    List<String> jobKeys =
        tx.query(
            StoredKeys.bindRange(HELD_JOBS.call(), tables.keys().rangeOfCluster()), Row::getString);
    if (jobKeys.isEmpty()) {
      return;
    }
    releaseHeldAttempts(tx, tables, jobKeys);
    List<AlertTable.NewAlert> alerts = new ArrayList<>();
    for (Map.Entry<String, OrderState> job :
        tx.query(selectStates(jobKeys), OrderQueries::readState)) {
      job.getValue()
          .findAlertMessage(StoredKeys.decode(job.getKey()))
          .ifPresent(message ->
              alerts.add(
                  new AlertTable.NewAlert(
                      Alert.Type.OCCURRENCE_HELD,
                      job.getKey()
                          + " "
                          + Objects.requireNonNull(job.getValue().earliest()).scheduled(),
                      message,
                      job.getKey(),
                      null)));
    }
    AlertTable.raise(tx, alerts);
  }
}
