package dev.belfry.server.faults;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.postgresql.PGConnection;

/** Compares the jobs' ledger with the plan and with Belfry's history, once the load has ended. */
final class Checker {
  /** Each is a query for the rows that break a promise. */
  enum Rule {
    /** The millisecond allows for rounding between the two clocks. */
    STARTED_EARLY("SELECT * FROM starts WHERE micros < (scheduled - 1) * 1000"),
    CLAIMED_EARLY(
        "SELECT * FROM past WHERE outcome NOT IN ('SKIPPED', 'CANCELLED') AND (id >> 20) < scheduled"),
    NEVER_ASKED_FOR(
        """
        SELECT * FROM (SELECT run, kind, job, split_part(trigger, '/', 1) AS trigger, scheduled FROM starts) s
        LEFT JOIN plan p USING (kind, job, trigger, scheduled) WHERE p.batch IS NULL
        """),
    /** An add that was cut off counts in full, if any of it ran. */
    LOST(
        """
        SELECT * FROM plan p LEFT JOIN ending e USING (kind, job, trigger, scheduled)
        WHERE e.outcome IS NULL AND (p.returned OR p.batch IN (
            SELECT batch FROM plan JOIN past USING (kind, job, trigger, scheduled) WHERE NOT returned))
        """),
    ENDED_TWICE(
        "SELECT kind, job, trigger, scheduled FROM ending GROUP BY 1, 2, 3, 4 HAVING count(*) > 1"),
    STUCK(
        """
        SELECT 'run', job_key, trigger_key, node_name FROM belfry.run
        UNION ALL SELECT 'trigger', job_key, key, state FROM belfry.trigger WHERE state <> 'EXHAUSTED'
        UNION ALL SELECT 'arrival', job_key, scheduled_at::text, '' FROM belfry.arrival WHERE NOT released
        """),
    ID_CHANGED(
        """
        SELECT kind, job, trigger, scheduled FROM (SELECT DISTINCT kind, job, trigger, scheduled, occurrence FROM starts) s
        GROUP BY 1, 2, 3, 4 HAVING count(*) > 1
        """),
    ID_SHARED(
        """
        SELECT occurrence FROM (SELECT DISTINCT kind, job, trigger, scheduled, occurrence FROM starts) s
        GROUP BY 1 HAVING count(*) > 1
        """),
    ATTEMPT_STARTED_TWICE(
        "SELECT occurrence, attempt FROM attempts WHERE outcome IS DISTINCT FROM 'SUSPENDED' GROUP BY 1, 2 HAVING count(*) > 1"),
    AT_MOST_ONCE_STARTED_TWICE(
        "SELECT occurrence FROM starts WHERE kind LIKE '%AT_MOST_ONCE' GROUP BY 1 HAVING count(*) > 1"),
    START_NOT_IN_HISTORY("SELECT * FROM attempts WHERE outcome IS NULL"),
    /** A payment's node can die between its commit and its ledger, so its row speaks for it. */
    SUCCESS_NOT_IN_LEDGER(
        """
        SELECT * FROM past p LEFT JOIN ends e ON e.run = p.id
        WHERE outcome = 'SUCCEEDED' AND kind <> 'PAYMENT' AND NOT is_parent AND how IS DISTINCT FROM 'done'
        """),
    NOT_PAID_EXACTLY_ONCE(
        """
        SELECT occurrence, count(*)::text FROM payment GROUP BY 1 HAVING count(*) > 1
        UNION ALL
        SELECT coalesce(m.occurrence, p.occurrence), 'payment and success differ'
        FROM payment m FULL JOIN (SELECT * FROM past WHERE kind = 'PAYMENT' AND outcome = 'SUCCEEDED') p ON p.id = m.run
        WHERE m.run IS NULL OR p.id IS NULL
        """),
    UNKNOWN_NOT_FLAGGED(
        "SELECT * FROM past WHERE outcome = 'UNKNOWN' AND id NOT IN (SELECT id FROM belfry.attention)"),
    TWO_OWNERS(
        overlaps(
            "occurrence",
            "occurrence IN (SELECT occurrence FROM starts WHERE attempt > 1 OR kind LIKE 'WORKFLOW%')")),
    NON_CONCURRENT_OVERLAP(overlaps("kind, job", "(kind LIKE 'EXCLUSIVE%' OR kind = 'ORDERED')")),
    /** The 10 ms allow for the difference between the ledger's clock and the database's. */
    PARENT_ENDED_BEFORE_ITS_SHARDS(
        """
        SELECT p.id, s.run FROM past p JOIN attempts s ON s.parent = p.occurrence
        WHERE s.outcome = 'SUCCEEDED' AND s.ended / 1000 > p.ended_at + 10
        """),
    PARENT_OUTCOME_DIFFERS_FROM_SHARDS(
        """
        SELECT p.id FROM past p LEFT JOIN past s ON s.parent = p.occurrence AND s.outcome = 'SUCCEEDED'
        WHERE p.is_parent GROUP BY p.id, p.kind, p.outcome, p.shard_count
        HAVING (p.outcome = 'SUCCEEDED') <> (count(s.id) >= CASE p.kind WHEN 'BROADCAST' THEN 1 ELSE p.shard_count END)
        """),
    /** Each shard ends once, with its parent's shard count, whatever edits its job has had. */
    SHARD_NOT_ENDED_ONCE(
        """
        SELECT p.id FROM past p LEFT JOIN past s ON s.parent = p.occurrence AND s.outcome IN ('SUCCEEDED', 'UNKNOWN')
        WHERE p.is_parent AND p.kind <> 'BROADCAST' GROUP BY p.id, p.shard_count
        HAVING count(s.id) <> p.shard_count
            OR count(DISTINCT s.shard_index) FILTER (WHERE s.shard_count = p.shard_count) <> p.shard_count
        """),
    /**
     * A run was claimed before an earlier occurrence had succeeded. A backfilled occurrence, which
     * precedes the trigger's start in {@code until_micros}, counts once the backfill has returned.
     */
    ORDER_VIOLATED(
        """
        SELECT later.id, earlier.id FROM operations b
        JOIN past later ON later.job = b.subject AND later.parent IS NULL
        JOIN past earlier ON earlier.job = b.subject AND earlier.parent IS NULL AND earlier.outcome = 'SUCCEEDED'
        WHERE b.type = 'backfill' AND earlier.scheduled < later.scheduled AND earlier.id > later.id
            AND (earlier.scheduled * 1000 >= b.until_micros OR (later.id >> 20) > b.from_micros / 1000 + 10)
        """),
    SHARDED_OCCURRENCES_OVERLAP(
        """
        SELECT * FROM (
            SELECT parent, min(micros) AS micros,
                   max(max(ended)) OVER (PARTITION BY kind, job ORDER BY min(micros) ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
            FROM attempts WHERE kind IN ('SHARDED', 'ORDERED_SHARDED') AND outcome NOT IN ('LOST', 'UNKNOWN')
            GROUP BY kind, job, parent) occurrences
        WHERE micros < before
        """),
    BROADCAST_SHARD_NOT_ENDED_ONCE(
        """
        SELECT p.id FROM past p LEFT JOIN past s ON s.parent = p.occurrence AND s.outcome IN ('SUCCEEDED', 'SKIPPED')
        WHERE p.is_parent AND p.kind = 'BROADCAST' GROUP BY p.id, p.shard_count
        HAVING count(s.id) <> p.shard_count OR count(DISTINCT s.shard_node) <> p.shard_count
        """),
    BROADCAST_ON_WRONG_NODE(
        """
        SELECT occurrence FROM attempts WHERE kind = 'BROADCAST' AND node <> node_name
        UNION ALL SELECT occurrence FROM past WHERE shard_node IS NOT NULL GROUP BY 1 HAVING count(DISTINCT node_name) > 1
        """),
    /** A node that claimed a run before a broadcast, and another after it, was active during it. */
    BROADCAST_OMITTED_A_NODE(
        """
        SELECT p.occurrence, n.shard_node FROM past p,
            (SELECT shard_node, min(run) AS first_run, max(run) AS last_run FROM attempts GROUP BY 1) n
        WHERE p.is_parent AND p.kind = 'BROADCAST' AND n.shard_node IS NOT NULL
          AND n.first_run >> 20 < p.id >> 20 AND n.last_run >> 20 >= p.ended_at
        EXCEPT SELECT parent, shard_node FROM past
        """),
    /**
     * Lost runs count, unless the job began after its loss was recorded: its process was frozen
     * after the last check of its lease.
     */
    RATE_LIMIT_EXCEEDED(
        """
        SELECT * FROM (
            SELECT a.run, a.micros, lag(a.micros, %d) OVER (ORDER BY a.micros) AS before
            FROM attempts a JOIN belfry.history h ON h.id = a.run
            WHERE a.kind = 'RATE_LIMITED' AND (a.outcome <> 'LOST' OR a.micros / 1000 <= h.ended_at)) s
        WHERE micros - before < 1000000
        """
            .formatted(Kind.RATE_LIMIT.count())),
    CONCURRENCY_LIMIT_EXCEEDED(
        """
        SELECT * FROM (
            SELECT run, at, sum(change) OVER (PARTITION BY kind, left(trigger, 1) ORDER BY at, change) AS running
            FROM attempts, LATERAL (VALUES (micros, 1), (ended, -1)) event(at, change)
            WHERE kind IN ('CONCURRENCY_LIMITED', 'SHARDED_WORKFLOW') AND outcome NOT IN ('LOST', 'UNKNOWN')) s
        WHERE running > %d
        """
            .formatted(Kind.CONCURRENCY_LIMIT)),
    PERMIT_LEAKED("SELECT id, permits FROM belfry.limiter WHERE idle_at IS NULL"),
    /** A run that was claimed after an edit saw older data. */
    EDIT_REVERTED(
        """
        SELECT r.run, r.edit FROM reads r JOIN operations seen ON seen.type = 'edit' AND seen.subject = r.edit::text
        JOIN (SELECT subject::int AS edit, from_micros FROM operations WHERE type = 'edit') later
            ON later.edit > r.edit AND later.from_micros / 1000 + 1 < (r.run >> 20)
        """),
    /**
     * A run that was claimed before the pause gets a second beyond its 250 ms, for delayed replies.
     */
    STARTED_WHILE_PAUSED(
        """
        SELECT a.* FROM attempts a JOIN operations p ON p.type = 'pause' AND p.subject = a.kind || '.' || a.job
        WHERE a.micros BETWEEN p.from_micros AND p.until_micros AND a.outcome NOT IN ('LOST', 'UNKNOWN')
            AND ((a.run >> 20) > p.from_micros / 1000 + 10 OR a.micros > p.from_micros + 1250000)
        """),
    CANCELLED_BUT_RAN(
        """
        SELECT p.* FROM past p JOIN operations c ON c.type = 'CANCELLED' AND c.subject = p.trigger
        WHERE p.kind = 'CANCELLED' AND p.outcome = 'SUCCEEDED'
        """),
    /** A run with a higher id was claimed after the earlier one had ended. */
    FINISHED_STEP_REPEATED(
        """
        SELECT b.* FROM steps b JOIN steps r USING (occurrence, name)
        WHERE b.event = 'began' AND r.event = 'returned' AND r.run < b.run
        """),
    STEP_RESULT_CHANGED(
        "SELECT occurrence, name FROM steps WHERE event = 'returned' GROUP BY 1, 2 HAVING count(DISTINCT value) > 1"),
    /** A step returned the result of another occurrence, such as another shard of its parent. */
    STEP_RESULT_SHARED(
        """
        SELECT occurrence, value FROM steps WHERE event = 'returned' AND name <> 'confirmed'
        EXCEPT SELECT occurrence, run FROM starts
        """),
    SUSPENSION_USED_AN_ATTEMPT(
        """
        SELECT * FROM (
            SELECT id, outcome, attempt, lead(attempt) OVER (PARTITION BY occurrence ORDER BY id) AS next_attempt
            FROM past WHERE occurrence IN (SELECT occurrence FROM past WHERE outcome = 'SUSPENDED')) runs
        WHERE outcome = 'SUSPENDED' AND next_attempt IS DISTINCT FROM attempt
        """),
    AT_MOST_ONCE_STEP_BEGAN_TWICE(
        "SELECT occurrence FROM steps WHERE name = 'transfer' AND event = 'began' GROUP BY 1 HAVING count(*) > 1"),
    /** The step's result is the run that wrote the row. */
    STEP_NOT_PAID_EXACTLY_ONCE(
        """
        SELECT occurrence FROM step_payment GROUP BY 1 HAVING count(*) > 1
        UNION ALL
        SELECT occurrence FROM (SELECT occurrence, value FROM steps WHERE name = 'pay' AND event = 'returned'
            EXCEPT SELECT occurrence, run FROM step_payment) unpaid
        """),
    /** An accepted signal reaches its job with its payload, unless that awaits an operator. */
    SIGNAL_LOST(
        """
        SELECT occurrence, value FROM steps WHERE event = 'ACCEPTED'
            AND occurrence NOT IN (SELECT occurrence FROM belfry.attention WHERE outcome = 'UNKNOWN')
        EXCEPT SELECT occurrence, value FROM steps WHERE name = 'confirmed' AND event = 'returned'
        """),
    DEPENDENT_RAN_TOO_SOON(
        """
        SELECT d.run FROM starts d
        LEFT JOIN attempts u ON u.kind = 'UPSTREAM' AND u.scheduled = d.scheduled AND u.outcome = 'SUCCEEDED'
                            AND u.ended <= d.micros
        WHERE d.kind = 'DOWNSTREAM' GROUP BY d.run HAVING count(u.run) < 2
        """);

    private final String query;

    Rule(String query) {
      this.query = query;
    }

    /** Runs that started before an earlier one of their set had ended, fenced runs aside. */
    private static String overlaps(String set, String among) {
      return """
      SELECT * FROM (
          SELECT *, max(ended) OVER (PARTITION BY %s ORDER BY micros
                                     ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS before
          FROM attempts WHERE %s AND outcome NOT IN ('LOST', 'UNKNOWN')) a
      WHERE micros < before
      """
          .formatted(set, among);
    }
  }

  private static final String TABLES =
      """
      SET work_mem = '128MB';
      SET enable_nestloop = off;
      SET jit = off;
      CREATE TEMP TABLE plan (batch int, returned boolean, kind text COLLATE "C", job text COLLATE "C",
                              trigger text COLLATE "C", scheduled bigint);
      CREATE TEMP TABLE starts (run bigint, occurrence uuid, kind text COLLATE "C", job text COLLATE "C",
                                trigger text COLLATE "C", scheduled bigint, attempt int, node text, micros bigint);
      CREATE TEMP TABLE operations (type text, subject text COLLATE "C", from_micros bigint, until_micros bigint);
      CREATE TEMP TABLE reads (run bigint, edit int);
      CREATE TEMP TABLE steps (run bigint, occurrence uuid, name text, event text, value bigint);
      CREATE TEMP TABLE ends (run bigint, micros bigint, how text)
      """;

  /** An ending is an outcome that the kind of job may end with. */
  private static final String VIEWS =
      """
      CREATE TEMP TABLE past AS
      SELECT id, occurrence, split_part(job_key, chr(1), 2) AS kind, split_part(job_key, chr(1), 3) AS job,
             CASE WHEN job_key LIKE '%REDECLARED%' THEN '' ELSE coalesce(split_part(trigger_key, chr(1), 3), '') END
                 || coalesce('/' || shard_index || '/' || shard_count, '') AS trigger,
             parent IS NULL AND shard_count IS NOT NULL AS is_parent, parent, shard_index, shard_count, shard_node, node_name, ended_at, scheduled_at AS scheduled,
             coalesce(skipped_through, scheduled_at) AS through, outcome, attempt
      FROM belfry.history;
      ANALYZE plan, starts, ends, past, operations, reads, steps;
      CREATE TEMP VIEW ending AS
      SELECT kind, job, trigger, scheduled, outcome FROM past
      WHERE outcome = 'SUCCEEDED' OR (outcome = 'UNKNOWN' AND (kind LIKE '%AT_MOST_ONCE' OR kind IN ('CRASHING', 'WORKFLOW', 'SHARDED_WORKFLOW')))
              OR (outcome = 'FAILED' AND kind = 'BROADCAST' AND is_parent)
         OR (outcome = 'CANCELLED' AND kind = 'CANCELLED'
                  AND trigger NOT IN (SELECT subject FROM operations WHERE type IN ('ALREADY_STARTED', 'ABSENT')))
          UNION ALL
      SELECT kind, job, trigger, p.scheduled, outcome FROM plan p JOIN past h USING (kind, job, trigger)
      WHERE kind = 'SKIPPING' AND outcome = 'SKIPPED' AND p.scheduled BETWEEN h.scheduled AND h.through;
      CREATE TEMP VIEW attempts AS
      SELECT s.*, e.micros AS ended, e.how, p.outcome, p.parent, p.shard_node, p.node_name
      FROM starts s LEFT JOIN ends e USING (run) LEFT JOIN past p ON p.id = s.run AND p.occurrence = s.occurrence
      """;

  private Checker() {}

  /** Returns the broken rules, each with a count and its first few rows. */
  static Map<Rule, String> check(Connection connection, Ledger ledger)
      throws SQLException, IOException {
    load(connection, ledger);
    Map<Rule, String> broken = new EnumMap<>(Rule.class);
    for (Rule rule : Rule.values()) {
      List<String> rows =
          column(
              connection,
              "SELECT count(*) OVER () || ' in all: ' || bad FROM (%s) bad LIMIT 5"
                  .formatted(rule.query));
      if (!rows.isEmpty()) {
        broken.put(rule, String.join("\n", rows));
      }
    }
    return broken;
  }

  /** The first column of a query's rows. After a check, the ledger is there to be queried too. */
  static List<String> column(Connection connection, String query) throws SQLException {
    List<String> values = new ArrayList<>();
    try (Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(query)) {
      while (rows.next()) {
        values.add(rows.getString(1));
      }
    }
    return values;
  }

  private static void load(Connection connection, Ledger ledger) throws SQLException, IOException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(TABLES);
      for (String table :
          List.of(
              Ledger.PLAN,
              Ledger.STARTS,
              Ledger.ENDS,
              Ledger.OPERATIONS,
              Ledger.READS,
              Ledger.STEPS)) {
        for (Path file : ledger.files(table)) {
          connection
              .unwrap(PGConnection.class)
              .getCopyAPI()
              .copyIn(
                  "COPY " + table + " FROM STDIN",
                  new StringReader(Ledger.readCompleteLines(file)));
        }
      }
      statement.execute(VIEWS);
    }
  }
}
