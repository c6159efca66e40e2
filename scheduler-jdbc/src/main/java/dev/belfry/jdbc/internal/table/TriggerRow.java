package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A trigger or a timer. */
public record TriggerRow(
    String ctid,
    String key,
    long lane,
    String jobKey,
    TriggerSnapshot state,
    @Nullable IllegalArgumentException error)
    implements DueRow {
  static final int OWN_COLUMN_COUNT = 8;

  /** Reads {@link DueRow#COLUMNS} of a row that is known to be a trigger. */
  public static TriggerRow read(Row row) throws SQLException {
    return (TriggerRow) DueRow.read(row);
  }

  static TriggerRow readColumns(Row row) throws SQLException {
    String ctid = row.getString();
    String key = row.getString();
    long lane = row.getLong();
    String jobKey = row.getString();
    Phase phase = Phase.valueOf(row.getString());
    boolean paused = row.getBoolean();
    String problem = row.getNullableString();
    Instant due = row.getNullableInstant();
    Instant nominal = row.getNullableInstant();
    Cursor cursor =
        new Cursor(
            due == null ? null : requireNonNullElse(nominal, due),
            due,
            row.getNullableInstant(),
            Math.max(row.getLong(), 0));
    UUID id = row.getUuid();
    int priority = row.getInt();
    String data = row.getString();
    Map<String, String> metadata = JsonColumnCodec.readMetadata(row.getNullableString());
    JsonColumnCodec.Parsed<Plan> plan = JsonColumnCodec.PLAN.readOr(row.getString(), Plan.TIMER);
    Timing timing = new Timing(plan.value(), row.getInstant(), row.getNullableInstant());
    TriggerDefinition definition =
        new TriggerDefinition(
            StoredKeys.decode(key),
            StoredKeys.decode(jobKey),
            timing,
            priority,
            row.getNullableString(),
            data,
            false,
            metadata);
    TriggerSnapshot state =
        new TriggerSnapshot(
            definition,
            id,
            row.getLong(),
            phase,
            paused,
            cursor,
            row.getNullableInstant(),
            row.getNullableString(),
            JsonColumnCodec.readDeclared(row.getNullableString(), TriggerDefinition.class),
            plan.error() == null ? problem : plan.getProblem(),
            plan.error() == null);
    row.skip(AttemptRow.OWN_COLUMN_COUNT);
    return new TriggerRow(ctid, key, lane, jobKey, state, plan.error());
  }

  /** A row to be inserted. */
  public static TriggerRow create(String key, long lane, String jobKey, TriggerSnapshot state) {
    return new TriggerRow("", key, lane, jobKey, state, null);
  }

  public TriggerRow withState(TriggerSnapshot other) {
    return new TriggerRow(ctid, key, lane, jobKey, other, error);
  }

  @Override
  public Key job() {
    return state.definition().job();
  }

  @Override
  public String data() {
    return state.definition().data();
  }

  @Override
  public boolean isManual() {
    return state.definition().isManual();
  }

  @Override
  public int priority() {
    return state.definition().priority();
  }

  @Override
  public @Nullable Instant dueAt() {
    return state.cursor().due();
  }

  public StoredTrigger stored(boolean jobIsRunning) {
    return state.toStored(jobIsRunning);
  }
}
