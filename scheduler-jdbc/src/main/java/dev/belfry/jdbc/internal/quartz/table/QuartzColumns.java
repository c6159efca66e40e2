package dev.belfry.jdbc.internal.quartz.table;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the columns that several of Quartz's tables share. */
public final class QuartzColumns {
  /** What {@link #readJob} needs besides the job's key, from the job table as {@code j}. */
  public static final String JOB =
      "j.job_class_name, j.requests_recovery, j.is_nonconcurrent, j.is_update_data, j.is_durable,"
          + " j.description, "
          + QuartzTables.selectBinary("j", "job_data");

  private QuartzColumns() {}

  /** {@code kind} is "job" or "trigger". */
  public static Key readKey(ResultSet row, String kind) throws SQLException {
    return new Key(row.getString(kind + "_group"), row.getString(kind + "_name"));
  }

  /** For messages, even if the key is invalid. */
  public static String readLabel(ResultSet row, String kind) throws SQLException {
    return kind + " " + row.getString(kind + "_group") + "/" + row.getString(kind + "_name");
  }

  public static @Nullable Instant readInstant(ResultSet row, String column) throws SQLException {
    long millis = row.getLong(column);
    return millis <= 0 ? null : Instant.ofEpochMilli(millis);
  }

  static JobSpec readSpec(ResultSet row) throws SQLException {
    String type = row.getString("job_class_name");
    if (type == null) {
      throw new IllegalArgumentException("Its job does not exist");
    }
    return new JobSpec(
        type,
        row.getBoolean("requests_recovery"),
        row.getBoolean("is_nonconcurrent"),
        row.getBoolean("is_update_data"),
        JobOptions.NONE);
  }

  public static JobDefinition readJob(
      QuartzTables tables, SerializedValueReader values, ResultSet row) throws SQLException {
    return new JobDefinition(
        readKey(row, "job"),
        readSpec(row),
        row.getBoolean("is_durable"),
        row.getString("description"),
        values.toJson(values.readJobData(tables.readBinary(row, "j", "job_details", "job_data"))));
  }

  /** From the trigger table as {@code t}. */
  static Map<String, Object> readTriggerData(
      QuartzTables tables, SerializedValueReader values, ResultSet row) throws SQLException {
    return values.readJobData(tables.readBinary(row, "t", "triggers", "job_data"));
  }
}
