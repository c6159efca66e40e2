package dev.belfry.jdbc.internal.dates;

import dev.belfry.internal.dates.JobRecords;
import dev.belfry.internal.dates.JobSchedule;
import dev.belfry.internal.dates.OccurrenceResolver;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.BelfryException;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The state of jobs' occurrences by business date, for the dashboard. */
public record OccurrenceQueries(Database database, Tables tables) {
  public static final int MAX_DATE_COUNT = 366;

  /** The history rows that are read for one job. Older occurrences show as not retained. */
  private static final int MAX_ROWS_PER_JOB = 5_000;

  /** A page ends once it has read this many attempts, or resolved this many occurrences. */
  private static final int MAX_ROWS_PER_PAGE = 4_000;

  /**
   * The occurrences of the first of the requested jobs.
   *
   * @param next the job before which the page ended; null if it covers all. It has no upstream job,
   *     so a page never ends between a job and the dependents that follow it.
   */
  public record Page(Map<Key, List<DatedOccurrence>> occurrences, @Nullable Key next) {}

  private static final Logger LOG = LoggerFactory.getLogger(OccurrenceQueries.class);

  /**
   * Each job's occurrences from {@code from} to {@code to}, both included, oldest first. A job has
   * no entry if neither it nor an upstream job has a recurring trigger, or if such a trigger has
   * more than {@link OccurrenceResolver#MAX_OCCURRENCES} times in the range.
   */
  public Page list(List<Key> jobs, LocalDate from, LocalDate to) {
    Limits.checkDate("from", from);
    Limits.checkDate("to", to);
    if (to.isBefore(from) || ChronoUnit.DAYS.between(from, to) >= MAX_DATE_COUNT) {
      throw BelfryException.invalid(
          "The range from %s to %s must have 1 to %d dates".formatted(from, to, MAX_DATE_COUNT));
    }
    return database.write(tx -> {
      tx.prefetchTime();
      List<JobSchedule> schedules = ScheduleReader.readSchedules(tx, tables, jobs);
      AtomicInteger attemptCount = new AtomicInteger();
      OccurrenceResolver resolver =
          new OccurrenceResolver(
              from,
              to,
              false,
              tx.now(),
              schedule -> {
                JobRecords records =
                    AttemptRecordReader.readRecords(
                        tx, tables.keys(), schedule, from, to, MAX_ROWS_PER_JOB);
                attemptCount.addAndGet(records.attempts().size());
                return records;
              });
      Map<Key, List<DatedOccurrence>> byJob = new LinkedHashMap<>();
      int occurrenceCount = 0;
      for (JobSchedule schedule : schedules) {
        Key job = schedule.job().key();
        if (Math.max(attemptCount.get(), occurrenceCount) >= MAX_ROWS_PER_PAGE
            && schedule.upstreams().isEmpty()) {
          return new Page(byJob, job);
        }
        if (canResolve(resolver, schedule)) {
          List<DatedOccurrence> occurrences =
              resolver.resolveOccurrences(schedule).stream().map(one -> one.toDated(job)).toList();
          byJob.put(job, occurrences);
          occurrenceCount += occurrences.size();
        }
      }
      return new Page(byJob, null);
    });
  }

  private static boolean canResolve(OccurrenceResolver resolver, JobSchedule schedule) {
    try {
      return resolver.canResolve(schedule);
    } catch (IllegalArgumentException e) {
      LOG.debug(
          "A calendar of job {} cannot be read, which its trigger reports",
          schedule.job().key(),
          e);
      return false;
    }
  }
}
