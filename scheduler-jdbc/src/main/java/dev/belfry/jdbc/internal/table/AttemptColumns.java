package dev.belfry.jdbc.internal.table;

import static dev.belfry.jdbc.internal.sql.Call.nullIfDefault;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Suspension;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.time.BusinessDates;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The columns that hold an attempt, in the run table and in the trigger table alike. */
final class AttemptColumns {
  /** The run table's columns, in the order in which {@link #read} takes them. */
  static final String OF_RUN =
      """
      scheduled_at, previous_at, fired, occurrence, priority, data, metadata, first_due_at, next_at, lost_start, business_date, previous_business_date, \
      trigger_key, trigger_id, cause, completion_action, attempt, failures, crashes, spec, durable, job_data, \
      suspension, parent, shard_index, shard_count, shard_node, node_name\
      """;

  /** The columns that {@link #VALUES} fills, after the occurrence and the scheduled time. */
  static final String NAMES =
      """
      job_key, trigger_key, trigger_id, first_due_at, priority, attempt, failures, crashes, cause, completion_action, \
      durable, spec, job_data, data, lost_start, business_date, previous_business_date, previous_at, next_at, fired, metadata, suspension, parent, shard_index, shard_count, shard_node\
      """;

  /** Puts back the defaults that {@link #bind} leaves out. */
  static final String VALUES =
      """
      occurrence, coalesce(scheduled_at, first_due_at), coalesce(job_key, :usual_job_key), trigger_key, trigger_id, first_due_at,
      coalesce(priority, 5), coalesce(attempt, 1), coalesce(failures, 0), crashes, coalesce(cause, 'SCHEDULE'),
      coalesce(completion_action, :usual_completion_action), durable, coalesce(spec, :usual_spec),
      coalesce(job_data, '{}'), coalesce(data, '{}'), lost_start, business_date, previous_business_date, previous_at, next_at, fired, metadata, suspension,
      parent, shard_index, shard_count, shard_node\
      """;

  static final String ARRAYS =
      """
      unnest(:occurrence::uuid[]) AS occurrence, unnest(:job_key::text[]) AS job_key,
      unnest(:trigger_key::text[]) AS trigger_key, unnest(:trigger_id::uuid[]) AS trigger_id,
      unnest(:scheduled_at::bigint[]) AS scheduled_at, unnest(:first_due_at::bigint[]) AS first_due_at,
      unnest(:priority::bigint[]) AS priority, unnest(:attempt::bigint[]) AS attempt,
      unnest(:failures::bigint[]) AS failures, unnest(:crashes::bigint[]) AS crashes, unnest(:cause::text[]) AS cause,
      unnest(:completion_action::text[]) AS completion_action, unnest(:durable::boolean[]) AS durable,
      unnest(:spec::text[]) AS spec, unnest(:job_data::text[]) AS job_data, unnest(:data::text[]) AS data,
      unnest(:business_date::bigint[]) AS business_date, unnest(:previous_business_date::bigint[]) AS previous_business_date,
      unnest(:lost_start::bigint[]) AS lost_start, unnest(:previous_at::bigint[]) AS previous_at,
      unnest(:next_at::bigint[]) AS next_at, unnest(:fired::bigint[]) AS fired, unnest(:metadata::text[]) AS metadata,
      unnest(:suspension::text[]) AS suspension,
      unnest(:parent::uuid[]) AS parent, unnest(:shard_index::bigint[]) AS shard_index,
      unnest(:shard_count::bigint[]) AS shard_count, unnest(:shard_node::bigint[]) AS shard_node\
      """;

  private AttemptColumns() {}

  /** {@code gap} is the number of other columns that follow the metadata. */
  static JsonColumnCodec.Parsed<Attempt> read(Row row, String jobKey, int gap) throws SQLException {
    Instant scheduled = row.getInstant();
    Instant previous = row.getNullableInstant();
    Long fired = row.getNullableLong();
    UUID occurrence = row.getUuid();
    int priority = row.getInt();
    String data = row.getString();
    Map<String, String> metadata = JsonColumnCodec.readMetadata(row.getNullableString());
    row.skip(gap);
    Instant due = row.getInstant();
    Instant next = row.getNullableInstant();
    Instant lostStart = row.getNullableInstant();
    BusinessDates dates = row.getNullableDates();
    Key trigger = StoredKeys.decodeNullable(row.getNullableString());
    UUID triggerId = row.getNullableUuid();
    Cause cause = Cause.valueOf(row.getString());
    TriggerCompletionAction action = TriggerCompletionAction.valueOf(row.getString());
    int number = row.getInt();
    int failures = row.getInt();
    int crashes = row.getInt();
    JsonColumnCodec.Parsed<JobSpec> spec = JsonColumnCodec.readSpec(row.getString());
    JobDefinition job =
        new JobDefinition(
            StoredKeys.decode(jobKey), spec.value(), row.getBoolean(), null, row.getString());
    String suspension = row.getNullableString();
    ShardColumns shardColumns = ShardColumns.read(row);
    Attempt attempt =
        new Attempt(
            occurrence,
            job,
            trigger,
            triggerId,
            data,
            priority,
            scheduled,
            due,
            cause,
            action,
            number,
            failures,
            crashes,
            lostStart,
            fired == null ? null : new Attempt.FiringPosition(previous, next, fired),
            dates,
            metadata,
            shardColumns.shard(),
            shardColumns.shardCount(),
            suspension == null ? null : Json.read(suspension, Suspension.class));
    return new JsonColumnCodec.Parsed<>(attempt, spec.error());
  }

  static <R> Call.Rows<R> bind(Call.Rows<R> rows, StoredKeys keys, Function<R, Attempt> of) {
    ShardColumns.bind(rows, row -> of.apply(row).shard(), row -> of.apply(row).shardCount());
    return rows.stringColumn("occurrence", row -> of.apply(row).occurrence())
        .mostlyConstantColumn("job_key", row -> keys.encode(of.apply(row).job().key()))
        .stringColumn("trigger_key", row -> keys.encodeNullable(of.apply(row).trigger()))
        .stringColumn("trigger_id", row -> of.apply(row).triggerId())
        .instantColumn(
            "scheduled_at", row -> nullIfDefault(of.apply(row).scheduled(), of.apply(row).due()))
        .longColumn("first_due_at", row -> of.apply(row).due().toEpochMilli())
        .nullableLongColumn("priority", row -> nullIfDefault((long) of.apply(row).priority(), 5L))
        .nullableLongColumn("attempt", row -> nullIfDefault((long) of.apply(row).number(), 1L))
        .nullableLongColumn("failures", row -> nullIfDefault((long) of.apply(row).failures(), 0L))
        .nullableLongColumn("crashes", row -> nullIfDefault((long) of.apply(row).crashes(), 0L))
        .stringColumn("cause", row -> nullIfDefault(of.apply(row).cause(), Cause.SCHEDULE))
        .mostlyConstantColumn("completion_action", row -> of.apply(row).completionAction().name())
        .booleanColumn("durable", row -> of.apply(row).job().durable())
        .mostlyConstantColumn("spec", row -> JsonColumnCodec.SPEC.write(of.apply(row).job().spec()))
        .stringColumn(
            "job_data", row -> nullIfDefault(of.apply(row).job().data(), JobDefinition.NO_DATA))
        .stringColumn("data", row -> nullIfDefault(of.apply(row).data(), JobDefinition.NO_DATA))
        .instantColumn("lost_start", row -> of.apply(row).lostStart())
        .dateColumns(row -> of.apply(row).dates())
        .instantColumn(
            "previous_at", row -> getPositionPart(of.apply(row), Attempt.FiringPosition::previous))
        .instantColumn(
            "next_at", row -> getPositionPart(of.apply(row), Attempt.FiringPosition::next))
        .nullableLongColumn(
            "fired", row -> getPositionPart(of.apply(row), Attempt.FiringPosition::count))
        .stringColumn("metadata", row -> JsonColumnCodec.writeMetadata(of.apply(row).metadata()))
        .stringColumn("suspension", row -> writeSuspension(of.apply(row).suspension()));
  }

  private static <T> @Nullable T getPositionPart(
      Attempt attempt, Function<Attempt.FiringPosition, @Nullable T> part) {
    Attempt.FiringPosition position = attempt.position();
    return position == null ? null : part.apply(position);
  }

  private static @Nullable String writeSuspension(@Nullable Suspension suspension) {
    return suspension == null ? null : Json.write(suspension);
  }
}
