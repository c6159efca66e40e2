package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.policy.BackfillPolicy;
import dev.belfry.jdbc.internal.dates.AttemptRecordReader;
import dev.belfry.jdbc.internal.dates.ScheduleReader;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.TriggerTable;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.time.FireTimeCalculator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SequencedMap;
import java.util.stream.Stream;

/** The transaction that queues a trigger's past occurrences. */
public final class BackfillWriter {
  private static final Sql HISTORY_SINCE =
      new Sql("SELECT belfry.get_history_start(:cluster, :job_key)");

  /**
   * The job's attempts from this trigger or any that is no timer. It goes by time, because a
   * trigger that was replaced derives other occurrence ids. It is one statement, so that an attempt
   * that moves from one table to the next is seen.
   */
  private static final Sql ATTEMPTS =
      new Sql(
          """
          SELECT * FROM (
              SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, skipped_through, attempt, cause, outcome, false
              FROM belfry.history WHERE cluster = :cluster AND job_key = :job_key AND parent IS NULL
              UNION ALL SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, NULL, attempt, cause, outcome, true
              FROM belfry.attention WHERE job_key = :job_key AND parent IS NULL
              UNION ALL SELECT id, occurrence, trigger_key, scheduled_at, business_date, previous_business_date, NULL, attempt, cause, 'RUNNING', false
              FROM belfry.run WHERE job_key = :job_key AND parent IS NULL
              UNION ALL SELECT NULL, id, trigger_key, nominal_at, business_date, previous_business_date, NULL, attempt, cause, NULL, false
              FROM belfry.trigger WHERE job_key = :job_key AND kind = 'ATTEMPT' AND parent IS NULL) a
          WHERE scheduled_at BETWEEN :from AND :to AND (scheduled_at IN (SELECT unnest(:times::bigint[]))) IS TRUE
              AND (trigger_key = :trigger_key OR NOT belfry.is_timer_key(trigger_key))
          """);

  /**
   * The successes of this trigger, or of one that is gone and is no timer. A run never precedes its
   * time.
   */
  private static final Sql SUCCESSES =
      new Sql(
"""
SELECT h.scheduled_at FROM (SELECT scheduled_at, outcome, trigger_key, parent FROM belfry.history
    WHERE (job_key, id) >= (:job_key, :first_id) AND job_key <= :job_key ORDER BY job_key, id LIMIT :limit) h
WHERE h.outcome = 'SUCCEEDED' AND h.parent IS NULL AND h.scheduled_at BETWEEN :from AND :to
    AND (h.trigger_key = :trigger_key OR (NOT belfry.is_timer_key(h.trigger_key)
         AND NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.key = h.trigger_key OFFSET 0)))
""");

  /** The history rows that a preview searches for successes under a former schedule. */
  private static final int MAX_SEARCHED_ROWS = 20_000;

  private record Range(TriggerRow row, Snapshot snapshot, List<Instant> times) {}

  private final Tx tx;
  private final Tables tables;

  public BackfillWriter(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  /** Returns how many occurrences it queued. */
  int add(Key key, Instant from, Instant to, boolean force) {
    // The lock serialises backfills of one trigger.
    Range range = readRange(key, from, to, force, true);
    if (range.times().isEmpty()) {
      return 0;
    }
    JobDefinition job = tables.jobs().lockDefinition(tx, range.row().job());
    AdvisoryLocks.lockExclusive(
        tx, AdvisoryLocks.BACKFILLS, AdvisoryLocks.hashKeys(Stream.of(range.row().jobKey())));
    SequencedMap<Instant, List<AttemptRecord>> missing = findMissing(range);
    if (missing.isEmpty()) {
      return 0;
    }
    List<PendingAttempt> attempts = BackfillPolicy.createAttempts(job, range.snapshot(), missing);
    return attempts.size() - tables.attempts().insert(tx, attempts, OnConflict.REPORT);
  }

  /** Refuses what {@link #add} refuses, but locks and writes nothing. */
  public BackfillPreview preview(Key key, Instant from, Instant to, boolean force) {
    Range range = readRange(key, from, to, force, false);
    if (range.times().isEmpty()) {
      return new BackfillPreview(0, List.of(), List.of());
    }
    Instant dayBefore = from.minus(Duration.ofDays(1));
    Call successes =
        SUCCESSES
            .with("job_key", range.row().jobKey())
            .with("trigger_key", range.row().key())
            .with("first_id", RunTable.firstIdAt(dayBefore))
            .with("from", dayBefore)
            .with("to", to.plus(Duration.ofDays(1)))
            .with("limit", MAX_SEARCHED_ROWS);
    FireTimeCalculator calculator = BackfillPolicy.createCalculator(range.snapshot(), dayBefore);
    return new BackfillPreview(
        range.times().size(),
        List.copyOf(findMissing(range).keySet()),
        tx.query(successes, Row::getInstant).stream()
            .filter(time -> calculator.nominalsBetween(time, time).findAny().isEmpty())
            .toList());
  }

  private Range readRange(Key key, Instant from, Instant to, boolean force, boolean lock) {
    if (to.isBefore(from)) {
      throw BelfryException.invalid("The range ends at " + to + ", before its start at " + from);
    }
    TriggerRow row =
        tx.queryFirst(
                TriggerTable.select(List.of(tables.keys().encode(key)), lock), TriggerRow::read)
            .orElseThrow(() -> BelfryException.notFound(Kind.TRIGGER.named(key)));
    Instant since = tx.query(HISTORY_SINCE.with("job_key", row.jobKey()), Row::getInstant).get(0);
    if (from.isBefore(since) && !force) {
      throw BelfryException.conflict(
          "History only reaches back to "
              + since
              + ", so an earlier occurrence could run twice; force the backfill to accept that");
    }
    List<String> calendarNames = row.state().definition().timing().plan().calendars();
    Snapshot snapshot =
        Snapshot.of(tx.now(), tables.calendars().read(tx, calendarNames), null, row.state());
    return new Range(row, snapshot, BackfillPolicy.findTimes(snapshot, from, to));
  }

  private SequencedMap<Instant, List<AttemptRecord>> findMissing(Range range) {
    TriggerRow row = range.row();
    List<Instant> times = range.times();
    Call call =
        ATTEMPTS
            .over(times)
            .longColumn("times", Instant::toEpochMilli)
            .with("job_key", row.jobKey())
            .with("trigger_key", row.key())
            .with("from", times.getFirst())
            .with("to", times.getLast());
    return BackfillPolicy.findMissing(
        row.state().definition().key(),
        times,
        ScheduleReader.readSchedules(tx, tables, List.of(row.job())).stream()
            .flatMap(schedule -> schedule.triggers().stream())
            .toList(),
        tx.query(call, AttemptRecordReader::readAttempt));
  }
}
