package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.lifecycle.JobSnapshot;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.StoredJob;
import java.sql.SQLException;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A row of the job table.
 *
 * @param soleTrigger set while a non-durable job has only ever had this trigger
 * @param hasTimers a timer has been added to it, so it stays without triggers
 * @param error why its spec cannot be parsed
 */
public record JobRow(
    String key,
    JobSnapshot state,
    @Nullable UUID soleTrigger,
    boolean hasTimers,
    @Nullable IllegalArgumentException error) {

  public static final String COLUMNS =
      "j.key, j.spec, j.durable, j.description, j.data, j.id, j.version, j.saved_data, j.data_version,"
          + " j.paused, j.failing, j.origin, j.declared, j.sole_trigger, j.has_timers";

  /** Those of {@link #COLUMNS} that can be long. */
  public static final List<String> TEXT_COLUMNS =
      List.of("key", "spec", "description", "data", "saved_data", "declared");

  /** What a claim needs, with the data that runs see. All are null if the job does not exist. */
  public static final String CLAIM_COLUMNS =
      "spec, durable, description, coalesce(saved_data, data) AS data, id, version, paused, failing";

  public static JobRow read(Row row) throws SQLException {
    String key = row.getString();
    JsonColumnCodec.Parsed<JobSpec> spec = JsonColumnCodec.readSpec(row.getString());
    JobSnapshot state =
        new JobSnapshot(
            new JobDefinition(
                StoredKeys.decode(key),
                spec.value(),
                row.getBoolean(),
                row.getNullableString(),
                row.getString()),
            row.getLong(),
            row.getLong(),
            row.getNullableString(),
            row.getLong(),
            row.getBoolean(),
            row.getBoolean(),
            row.getNullableString(),
            JsonColumnCodec.readDeclared(row.getNullableString(), JobDefinition.class),
            spec.getProblem());
    return new JobRow(key, state, row.getNullableUuid(), row.getBoolean(), spec.error());
  }

  /** Reads {@link #CLAIM_COLUMNS}, which must be the last of the row. */
  public static @Nullable JobRow readForClaim(Row row, DueRow due) throws SQLException {
    String json = row.getNullableString();
    if (json == null) {
      return null;
    }
    JsonColumnCodec.Parsed<JobSpec> spec = JsonColumnCodec.readSpec(json);
    JobSnapshot state =
        new JobSnapshot(
            new JobDefinition(
                due.job(),
                spec.value(),
                row.getBoolean(),
                row.getNullableString(),
                row.getString()),
            row.getLong(),
            row.getLong(),
            null,
            0,
            row.getBoolean(),
            row.getBoolean(),
            null,
            null,
            spec.getProblem());
    return new JobRow(due.jobKey(), state, null, false, spec.error());
  }

  /** A row to be inserted. */
  public static JobRow create(
      String key, JobDefinition job, @Nullable UUID soleTrigger, @Nullable String origin) {
    return new JobRow(key, JobSnapshot.create(job, origin), soleTrigger, false, null);
  }

  /** The definition that runs see, for a caller that needs the job to be readable. */
  public JobDefinition requireDefinition() {
    if (error != null) {
      throw BelfryException.conflict(
          "Job " + state.definition().key() + " cannot be read: " + error.getMessage());
    }
    return state.getEffectiveDefinition();
  }

  public StoredJob stored() {
    return state.toStored();
  }
}
