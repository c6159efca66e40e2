package dev.belfry.jdbc.internal.step;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.step.StepCodec;
import dev.belfry.jdbc.internal.run.PostgresRuns;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.RunStep;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.store.Steps;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What applications and operators do to steps and signals. */
public record PostgresSteps(Database database, Tables tables) implements Steps {
  private static final Sql LOCK_AWAITING_RUN =
      new Sql(
          "SELECT a.occurrence FROM belfry.attention a WHERE a.cluster = :cluster AND a.id = :run FOR UPDATE");

  /** A step has precedence over a signal of the same name. */
  private static final Sql SETTLE =
      new Sql(
          """
          UPDATE belfry.step SET state = 'FINISHED', result = :result::text, settlement = :note, ended_at = :now
          WHERE occurrence = :occurrence::uuid AND cluster = :cluster AND name = :name AND is_signal = (
              SELECT s.is_signal FROM belfry.step s WHERE s.occurrence = :occurrence::uuid AND s.cluster = :cluster AND s.name = :name
                  AND (s.state = 'UNKNOWN' OR s.settlement IS NOT NULL OR (s.is_signal AND s.state = 'FINISHED'))
              ORDER BY s.is_signal LIMIT 1)
          RETURNING job_key
          """);

  @Override
  public List<RunStep> list(UUID occurrence) {
    return database.query(StepTable.list(occurrence), StepTable::read);
  }

  @Override
  public SignalReceipt sendSignal(UUID occurrence, String name, @Nullable String payloadJson) {
    SignalWriter writer = new SignalWriter(tables, name, payloadJson);
    return database.write(tx -> writer.sendToOccurrence(tx, occurrence));
  }

  @Override
  public SignalReceipt sendSignal(TimerKey timer, String name, @Nullable String payloadJson) {
    SignalWriter writer = new SignalWriter(tables, name, payloadJson);
    return database.write(tx -> writer.sendToTimer(tx, timer));
  }

  @Override
  public Key settle(long run, String step, @Nullable String resultJson, @Nullable String note) {
    Call settle =
        SETTLE
            .with("name", Limits.checkName("step's name", step))
            .with("result", StepCodec.check("step's result", resultJson))
            .with(
                "note",
                Limits.truncate(requireNonNullElse(note, ""), Limits.MAX_DESCRIPTION_LENGTH));
    return database.write(tx -> {
      tx.prefetchTime();
      UUID occurrence =
          tx.queryFirst(LOCK_AWAITING_RUN.with("run", run), Row::getUuid)
              .orElseThrow(
                  () -> BelfryException.conflict("Run " + run + " does not await an operator"));
      String jobKey =
          tx.queryFirst(
                  settle.with("occurrence", occurrence.toString()).with("now", tx.now()),
                  Row::getString)
              .orElseThrow(() ->
                  BelfryException.conflict(
                      "Run " + run + " has no step \"" + step + "\" with an unknown outcome"));
      // With a further unknown step, the run still awaits an operator: a retry would repeat that
      // step.
      if (tx.query(StepTable.list(occurrence), StepTable::read).stream()
          .noneMatch(stored -> stored.state() == RunStep.State.UNKNOWN)) {
        PostgresRuns.retry(tx, tables, run, null);
      }
      return StoredKeys.decode(jobKey);
    });
  }
}
