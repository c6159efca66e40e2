package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.dates.DateRunPolicy;
import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule;
import dev.belfry.internal.dates.OccurrenceResolver;
import dev.belfry.internal.dates.ResolvedOccurrence;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.jdbc.internal.dates.AttemptRecordReader;
import dev.belfry.jdbc.internal.dates.ScheduleReader;
import dev.belfry.jdbc.internal.shard.ShardActions;
import dev.belfry.jdbc.internal.shard.ShardRetryWriter;
import dev.belfry.jdbc.internal.shard.ShardTable;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.HistoryTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Attempt;
import dev.belfry.model.BelfryException;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.ShardStatus;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * The transaction that runs a job's occurrences of one business date.
 *
 * @param timeFilter selects among them by scheduled time
 */
record DateRunWriter(
    Tx tx, Tables tables, Key job, LocalDate date, boolean force, Predicate<Instant> timeFilter) {
  /** Keeps the upstream jobs of a dependent job from starting its occurrence again. */
  private static final Sql RELEASE_ARRIVAL =
      new Sql(
          """
          UPDATE belfry.arrival SET released = true, arrived = '{}', occurrence = :occurrence::uuid
          WHERE job_key = :job_key AND scheduled_at = :scheduled_at
          """);

  /** Creates the arrival rows too, so that an upstream job's completion waits for this. */
  private static final Sql LOCK_ARRIVALS =
      new Sql(
          """
          INSERT INTO belfry.arrival AS a (job_key, scheduled_at, arrived, released, changed_at)
          SELECT :job_key, unnest(:scheduled_at::bigint[]), '{}', true, :now
          ON CONFLICT (job_key, scheduled_at) DO UPDATE SET changed_at = :now
          """);

  /** Returns the ids of the occurrences that will run. */
  List<UUID> addAttempts() {
    Limits.checkDate("date", date);
    tx.prefetchTime();
    JobDefinition definition = tables.jobs().lockDefinition(tx, job);
    lockOccurrences(selectOccurrences());
    List<ResolvedOccurrence> selected = selectOccurrences();

    List<UUID> occurrences = new ArrayList<>();
    for (ResolvedOccurrence one : selected) {
      Attempt attempt = DateRunPolicy.createAttempt(definition, one, UUID.randomUUID());
      // A millisecond apart keeps them in order.
      Instant dueAt = tx.now().minusMillis(selected.size() - 1L - occurrences.size());
      occurrences.add(attempt.occurrence());
      if (one.state() == DatedOccurrence.State.SUCCEEDED) {
        restartOccurrence(attempt, dueAt);
      } else {
        insertAttempt(attempt, dueAt);
      }
      if (one.trigger() == null) {
        tx.run(
            RELEASE_ARRIVAL
                .with("job_key", tables.keys().encode(job))
                .with("scheduled_at", one.scheduled())
                .with("occurrence", attempt.occurrence().toString()));
      }
    }
    HistoryTable.clearAwaiting(tx, listLatestRuns(selected));
    return occurrences;
  }

  private void insertAttempt(Attempt attempt, Instant dueAt) {
    tables.attempts().insert(tx, List.of(PendingAttempt.of(attempt, dueAt)), OnConflict.FAIL);
  }

  /** An occurrence that has succeeded would skip all its steps and shards, so those start again. */
  private void restartOccurrence(Attempt attempt, Instant dueAt) {
    List<ShardStatus> shards =
        ShardTable.readStatuses(tx, tables.keys().encode(job), attempt.occurrence());
    List<Attempt> attempts = new ArrayList<>();
    if (shards.isEmpty()) {
      attempts.add(attempt);
      insertAttempt(attempt, dueAt);
    } else {
      attempts.add(attempt.withShardCount(shards.getFirst().shard().count()));
      shards.forEach(status -> attempts.add(attempt.toShard(status.shard(), status.attempt() + 1)));
      new ShardRetryWriter(tx, tables).write(attempts);
    }
    StepTable.deleteAll(tx, attempts.stream().map(Attempt::occurrence).toList());
  }

  private List<ResolvedOccurrence> selectOccurrences() {
    JobSchedule schedule = ScheduleReader.lockSchedule(tx, tables, job);
    OccurrenceResolver resolver =
        new OccurrenceResolver(
            date,
            date,
            true,
            tx.now(),
            one ->
                AttemptRecordReader.readRecords(
                    tx, tables.keys(), one, date, date, Integer.MAX_VALUE));
    if (!resolver.canResolve(schedule)) {
      throw BelfryException.invalid(
          "To run for a date, job %s or a job that it runs after needs a recurring trigger, with at most %d times on %s"
              .formatted(job, OccurrenceResolver.MAX_OCCURRENCES, date));
    }
    List<ResolvedOccurrence> occurrences =
        resolver.resolveOccurrences(schedule).stream()
            .filter(occurrence -> timeFilter.test(occurrence.scheduled()))
            .toList();
    return DateRunPolicy.selectRunnable(job, date, occurrences, force);
  }

  /**
   * Takes the locks under which a backfill, a retry and an upstream job's completion add an attempt
   * to these occurrences. The selection that follows sees each attempt that they have added.
   */
  private void lockOccurrences(List<ResolvedOccurrence> occurrences) {
    tables
        .triggers()
        .lock(
            tx,
            occurrences.stream()
                .map(ResolvedOccurrence::trigger)
                .filter(Objects::nonNull)
                .map(trigger -> tables.keys().encode(trigger.definition().key()))
                .toList());
    FinishedRun.lockAll(
        tx, new ShardActions(tx, tables).lockParents(listLatestRuns(occurrences), false));
    List<ResolvedOccurrence> dependent =
        occurrences.stream().filter(one -> one.trigger() == null).toList();
    tx.runChunked(
        dependent,
        chunk ->
            LOCK_ARRIVALS
                .over(chunk)
                .instantColumn("scheduled_at", ResolvedOccurrence::scheduled)
                .with("job_key", tables.keys().encode(job))
                .with("now", tx.now()));
  }

  private static List<Long> listLatestRuns(List<ResolvedOccurrence> occurrences) {
    return occurrences.stream()
        .map(ResolvedOccurrence::findLatestRun)
        .filter(Objects::nonNull)
        .map(AttemptRecord::run)
        .sorted()
        .toList();
  }
}
