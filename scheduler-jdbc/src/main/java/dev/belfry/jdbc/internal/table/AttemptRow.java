package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A pending attempt. */
public record AttemptRow(
    String ctid,
    String key,
    long lane,
    String jobKey,
    PendingAttempt state,
    @Nullable IllegalArgumentException error)
    implements DueRow {
  static final int OWN_COLUMN_COUNT = 21;

  /** Reads {@link DueRow#COLUMNS} of a row that is known to be an attempt. */
  public static AttemptRow read(Row row) throws SQLException {
    return (AttemptRow) DueRow.read(row);
  }

  static AttemptRow readColumns(Row row) throws SQLException {
    String ctid = row.getString();
    String key = row.getString();
    long lane = row.getLong();
    String jobKey = row.getString();
    Phase phase = Phase.valueOf(row.getString());
    boolean paused = row.getBoolean();
    String problem = row.getNullableString();
    Instant dueAt = row.getInstant();
    JsonColumnCodec.Parsed<Attempt> attempt =
        AttemptColumns.read(row, jobKey, TriggerRow.OWN_COLUMN_COUNT);
    return new AttemptRow(
        ctid,
        key,
        lane,
        jobKey,
        new PendingAttempt(attempt.value(), dueAt, phase, paused, problem),
        attempt.error());
  }

  public AttemptRow withState(PendingAttempt other) {
    return new AttemptRow(ctid, key, lane, jobKey, other, error);
  }

  @Override
  public Key job() {
    return state.attempt().job().key();
  }

  @Override
  public String data() {
    return state.attempt().data();
  }

  @Override
  public boolean isManual() {
    return state.attempt().cause() == Cause.MANUAL;
  }

  @Override
  public int priority() {
    return state.attempt().priority();
  }

  @Override
  public Instant dueAt() {
    return state.dueAt();
  }
}
