package dev.belfry.jdbc.internal.step;

import dev.belfry.internal.step.StepCodec;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.GroupCommit;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.model.BelfryException;
import dev.belfry.model.RunStep;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.StepWrite;
import java.sql.Connection;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;

/** Stores the steps of running jobs. The writes of concurrent runs share one commit. */
public final class PostgresStepJournal implements StepJournal {
  private final Database database;
  private final GroupCommit<StepTable.OwnedWrite, StepTable.WriteResult> groupCommit;

  /** {@code database} must never use a caller's connection. */
  public PostgresStepJournal(Database database) {
    this.database = database;
    groupCommit = new GroupCommit<>(writes -> commit(Database.TimeoutProfile.FAIL_FAST, writes));
  }

  @Override
  public List<RunStep> load(long node, long run) {
    return database.write(
        Database.TimeoutProfile.HEARTBEAT,
        tx -> tx.query(StepTable.list(requireOwned(tx, node, run)), StepTable::read));
  }

  @Override
  public RunStep write(long node, StepWrite step) {
    StepTable.OwnedWrite write = validate(node, step);
    return requireStored(
        step,
        groupCommit
            .submit(write)
            .orElseGet(() -> commit(Database.TimeoutProfile.HEARTBEAT, List.of(write)).getFirst()));
  }

  private List<StepTable.WriteResult> commit(
      Database.TimeoutProfile timeouts, List<StepTable.OwnedWrite> writes) {
    return database.write(timeouts, tx -> StepTable.write(tx, writes, true)).get();
  }

  @Override
  public void requireTransaction(Connection connection) {
    if (Database.isAutoCommit(connection)) {
      throw BelfryException.invalid(
          "The connection is in auto-commit mode, so there is no transaction for the step");
    }
  }

  @Override
  public RunStep writeIn(Connection connection, long node, StepWrite step) {
    requireTransaction(connection);
    List<StepTable.OwnedWrite> writes = List.of(validate(node, step));
    Database joined = database.on(connection);
    Supplier<List<StepTable.WriteResult>> results =
        joined.write(tx -> {
          // From here on the transaction holds the run's row, which a frozen node must not keep.
          tx.run(joined.limitIdleTime());
          return StepTable.write(tx, writes, false);
        });
    return requireStored(step, results.get().getFirst());
  }

  @Override
  public void discard(long node, StepWrite step) {
    database.write(
        Database.TimeoutProfile.HEARTBEAT,
        tx -> {
          StepTable.discard(tx, requireOwned(tx, node, step.run()), step);
          return true;
        });
  }

  private static StepTable.OwnedWrite validate(long node, StepWrite step) {
    StepCodec.check("step's result", step.result());
    return new StepTable.OwnedWrite(node, step);
  }

  private static RunStep requireStored(StepWrite step, StepTable.WriteResult result) {
    return switch (result) {
      case StepTable.WriteResult.Stored(RunStep stored) -> stored;
      case StepTable.WriteResult.Fenced _ -> throw createFencedError(step.run());
      case StepTable.WriteResult.Exists _ ->
          throw BelfryException.conflict(
              "Step \"" + step.name() + "\" has committed already; roll the transaction back");
    };
  }

  private static UUID requireOwned(Tx tx, long node, long run) {
    return StepTable.lockOwnedRun(tx, node, run).orElseThrow(() -> createFencedError(run));
  }

  private static BelfryException createFencedError(long run) {
    return new BelfryException(
        BelfryException.Reason.FENCED,
        "This node does not own run " + run + " any more, so its step is not stored");
  }
}
