package dev.belfry.jdbc.internal.quartz.table;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.importer.Imported;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.quartz.Scheduler;

/**
 * Reads the runs that Quartz did not finish: those that were executing, and those for which it had
 * made a recovery trigger. A row that was only acquired has not started, and its trigger still
 * points at it.
 */
public final class LostRunReader {
  public static final String SELECT =
      """
      WITH executing AS (
          SELECT sched_name, trigger_name, trigger_group, job_name, job_group, sched_time, fired_time, priority,
                 instance_name, requests_recovery::boolean AS recovers, false AS paused
          FROM {q}fired_triggers WHERE state <> 'ACQUIRED'),
      lost AS (
          SELECT * FROM executing
          UNION ALL
          SELECT sched_name, trigger_name, trigger_group, r.job_name, r.job_group, r.start_time, r.start_time,
                 r.priority, 'quartz', true, r.trigger_state LIKE 'PAUSED%%'
          FROM {q}triggers r LEFT JOIN executing e USING (sched_name, trigger_name, trigger_group)
          WHERE trigger_group = 'RECOVERING_JOBS' AND r.trigger_state <> 'COMPLETE' AND e.sched_time IS NULL)
      SELECT l.*, %s, %s
      FROM lost l
      LEFT JOIN {q}job_details j USING (sched_name, job_name, job_group)
      LEFT JOIN {q}triggers t USING (sched_name, trigger_name, trigger_group)
      WHERE l.sched_name = ? ORDER BY l.sched_time
      """
          .formatted(QuartzColumns.JOB, QuartzTables.selectBinary("t", "job_data"));

  private static final JobSpec DELETED_JOB_SPEC =
      JobSpec.of("(deleted before the import)", false, JobOptions.NONE);

  private LostRunReader() {}

  public static Imported.LostRun readRun(
      QuartzTables tables, SerializedValueReader values, ResultSet row) throws SQLException {
    Key trigger = QuartzColumns.readKey(row, "trigger");
    long scheduled = row.getLong("sched_time");
    long started = row.getLong("fired_time");
    Map<String, Object> data = QuartzColumns.readTriggerData(tables, values, row);
    if (trigger.group().equals(Scheduler.DEFAULT_RECOVERY_GROUP)) {
      // Belfry puts these back from the run itself when it recovers it.
      trigger =
          new Key(
              removeEntry(data, Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP, trigger.group()),
              removeEntry(data, Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, trigger.name()));
      started =
          Long.parseLong(
              removeEntry(
                  data, Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS, started));
      scheduled =
          Long.parseLong(
              removeEntry(
                  data,
                  Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
                  scheduled));
    }
    return new Imported.LostRun(
        readJob(tables, values, row),
        trigger,
        values.toJson(data),
        row.getInt("priority"),
        Instant.ofEpochMilli(scheduled),
        Instant.ofEpochMilli(started),
        row.getString("instance_name"),
        row.getBoolean("paused"));
  }

  private static String removeEntry(Map<String, Object> data, String key, Object defaultValue) {
    return requireNonNullElse(data.remove(key), defaultValue).toString();
  }

  /** As in Quartz, the flag that counts is the one that the job had when it was fired. */
  private static JobDefinition readJob(
      QuartzTables tables, SerializedValueReader values, ResultSet row) throws SQLException {
    if (row.getString("job_class_name") == null) {
      return new JobDefinition(
          QuartzColumns.readKey(row, "job"), DELETED_JOB_SPEC, false, null, JobDefinition.NO_DATA);
    }
    JobDefinition job = QuartzColumns.readJob(tables, values, row);
    JobSpec spec = job.spec();
    JobSpec fired =
        new JobSpec(
            spec.handler(),
            row.getBoolean("recovers"),
            spec.nonConcurrent(),
            spec.persistData(),
            spec.options());
    return new JobDefinition(job.key(), fired, job.durable(), job.description(), job.data());
  }
}
