package dev.belfry.jdbc.internal.maintenance;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.jdbc.internal.cluster.PostgresCluster;
import dev.belfry.jdbc.internal.dates.CoverageCheck;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.RunStartTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.model.Alert;
import dev.belfry.model.JobSpec;
import dev.belfry.model.NodeStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Looks for what has not happened: missed deadlines, work that no node can run, lost wake-ups. */
public final class Watchdog {
  public static final Duration INTERVAL = Duration.ofSeconds(5);

  /** The repairs of rare races scan all pending work, so they run once a minute. */
  private static final int CHECKS_PER_REPAIR = 12;

  /**
   * A job that runs after others has no row until they have run, so it is late as well when one of
   * them, or of theirs, is. Each source gives its first hundred, which also bounds a flood. The
   * second is for times that were moved back.
   */
  private static final String LATE =
      """
      WITH RECURSIVE watched(job_key, cut, source) AS (
          SELECT key, (SELECT belfry.now_us(:cluster) / 1000) - deadline, key FROM belfry.job
          WHERE deadline IS NOT NULL AND key >= :low AND key < :high
          UNION
          SELECT w.job_key, w.cut, d.upstream FROM watched w JOIN belfry.dependency d ON d.downstream = w.source),
      late AS (
          SELECT w.job_key, t.nominal_at AS scheduled_at FROM watched w,
          LATERAL (SELECT nominal_at FROM belfry.trigger
                   WHERE job_key = w.source AND nominal_at < w.cut AND parent IS NULL
                     AND CASE WHEN kind = 'TRIGGER' THEN due_at WHEN fired IS NOT NULL AND cause <> 'MANUAL' THEN first_due_at END < w.cut
                   ORDER BY nominal_at LIMIT 100) t
          UNION
          SELECT w.job_key, t.nominal_at FROM watched w,
          LATERAL (SELECT nominal_at, CASE WHEN kind = 'TRIGGER' THEN due_at WHEN fired IS NOT NULL AND cause <> 'MANUAL' THEN first_due_at END AS due_at
                   FROM belfry.trigger WHERE job_key = w.source AND nominal_at >= w.cut AND parent IS NULL
                   ORDER BY nominal_at LIMIT 100) t
          WHERE t.due_at < w.cut
          UNION
          SELECT w.job_key, a.scheduled_at FROM watched w,
          LATERAL (SELECT scheduled_at FROM belfry.arrival
                   WHERE job_key = w.source AND NOT released AND due_at < w.cut
                   ORDER BY scheduled_at DESC LIMIT 100) a
          UNION
          SELECT w.job_key, r.scheduled_at FROM watched w JOIN belfry.run r ON r.job_key = w.source
          WHERE r.first_due_at < w.cut AND r.fired IS NOT NULL AND r.cause <> 'MANUAL')
      SELECT job_key, scheduled_at FROM late
      WHERE NOT EXISTS (SELECT FROM belfry.alert
                        WHERE subject = 'DEADLINE_MISSED ' || late.job_key || ' ' || late.scheduled_at
                          AND cluster = :cluster OFFSET 0)
      """;

  /**
   * Jobs with blocked or held rows and no run to wake them, because the rows that were woken were
   * removed.
   */
  private static final String STRANDED =
      """
      SELECT job_key FROM ((%s) UNION (%s)) blocked
      WHERE NOT EXISTS (SELECT FROM belfry.run r WHERE r.exclusive AND r.job_key = blocked.job_key OFFSET 0)
      """
          .formatted(
              TriggerTable.selectJobsInPhase(Phase.BLOCKED),
              TriggerTable.selectJobsInPhase(Phase.HELD));

  /** One statement, to keep an idle node quiet. A stranded job has no time. */
  private static final Sql LATE_OR_STRANDED =
      new Sql("(%s) UNION ALL SELECT job_key, NULL FROM (%s) stranded".formatted(LATE, STRANDED));

  /**
   * The jobs of overdue waiting attempts, with the lanes that those are in. The fence keeps the
   * planner on the key range, and off the index of due times, which holds every timer too.
   */
  private static final Sql WAITING_IN =
      new Sql(
          """
          SELECT DISTINCT job_key, lane
          FROM (SELECT job_key, lane, state, paused, due_at FROM belfry.trigger
                WHERE key >= :low AND key < :high AND shard_node IS NULL OFFSET 0) waiting
          WHERE state = 'READY' AND NOT paused AND due_at < (SELECT belfry.now_us(:cluster) / 1000)
          """);

  private record Finding(String jobKey, @Nullable Instant scheduled) {}

  private final Database database;
  private final Tables tables;
  private final DueTimeCache dueTimes;
  private final PostgresCluster cluster;
  private long checkCount;

  /** The lanes that were unserved at the last look. A second look rides out a rolling deploy. */
  private Set<PostgresCluster.Backlog> unserved = Set.of();

  public Watchdog(Database database, Tables tables, DueTimeCache dueTimes) {
    this.database = database;
    this.tables = tables;
    this.dueTimes = dueTimes;
    cluster = new PostgresCluster(database, tables);
  }

  public void check() {
    if (checkCount++ % CHECKS_PER_REPAIR == 0) {
      database.write(
          Database.TimeoutProfile.FAIL_FAST,
          tx -> {
            tables.attempts().resumeUnheld(tx);
            tables.dependencies().releaseComplete(tx);
            RunStartTable.deleteEnded(tx);
            CoverageCheck.raiseAlerts(tx, tables.keys());
            return true;
          });
    }
    List<AlertTable.NewAlert> alerts = new ArrayList<>(findUnserved());
    List<String> stranded = new ArrayList<>();
    Call scope = StoredKeys.bindRange(LATE_OR_STRANDED.call(), tables.keys().rangeOfCluster());
    for (Finding found :
        database.query(scope, row -> new Finding(row.getString(), row.getNullableInstant()))) {
      if (found.scheduled() == null) {
        stranded.add(found.jobKey());
      } else {
        alerts.add(
            AlertTable.NewAlert.of(
                tables.keys(),
                Effect.RaiseAlert.deadlineMissed(
                    StoredKeys.decode(found.jobKey()),
                    found.scheduled(),
                    "was not finished by its deadline")));
      }
    }
    if (!alerts.isEmpty() || !stranded.isEmpty()) {
      database.execute(tx -> {
        AlertTable.raise(tx, alerts);
        // Many, since a redeploy may have let the job overlap, and then no run wakes the next.
        tables.triggers().unblock(tx, stranded, 4 * Tx.CHUNK_SIZE);
        OrderQueries.checkHeldJobs(tx, tables);
      });
    }
  }

  /** An attempt that was stored while its job was being edited can be in the job's former lane. */
  private int followEditedJobs(Tx tx) {
    List<Map.Entry<String, Long>> waiting =
        tx.query(
            StoredKeys.bindRange(WAITING_IN.call(), tables.keys().rangeOfAttempts()),
            row -> Map.entry(row.getString(), row.getLong()));
    Map<String, JobRow> jobs =
        tables
            .jobs()
            .read(
                tx,
                waiting.stream().map(Map.Entry::getKey).toList(),
                JobTable.LockMode.NO_KEY_UPDATE_SKIP_LOCKED);
    Map<String, Long> lanes = new TreeMap<>();
    for (Map.Entry<String, Long> attempt : waiting) {
      JobRow job = jobs.get(attempt.getKey());
      if (job != null && job.error() == null) {
        JobSpec spec = job.state().definition().spec();
        if (Stream.of(false, true)
            .noneMatch(isolated ->
                SubLanes.belongsTo(attempt.getValue(), tables.lanes().getId(spec, isolated)))) {
          lanes.put(job.key(), tables.lanes().register(tx, spec, false));
        }
      }
    }
    tables.triggers().followJobs(tx, lanes);
    return lanes.size();
  }

  private List<AlertTable.NewAlert> findUnserved() {
    Set<PostgresCluster.Backlog> before = unserved;
    unserved = Set.of();
    if (dueTimes.hasOverdue(Duration.ofSeconds(1))) {
      List<NodeStatus> nodes = cluster.nodes();
      unserved =
          cluster.backlog(1).stream()
              .filter(lane -> lane.isUnserved(nodes))
              .collect(Collectors.toSet());
    }
    if (!unserved.isEmpty()) {
      database.write(Database.TimeoutProfile.FAIL_FAST, this::followEditedJobs);
    }
    return unserved.stream()
        .filter(before::contains)
        .map(lane ->
            new AlertTable.NewAlert(
                Alert.Type.NO_NODE_CAN_RUN,
                lane.queue().hashCode() + " " + lane.handler().hashCode() + " " + lane.oldest(),
                "No node of queue "
                    + lane.queue()
                    + " can run "
                    + lane.handler()
                    + ", which has been due since "
                    + lane.oldest(),
                null,
                null))
        .toList();
  }
}
