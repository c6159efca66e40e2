package dev.belfry.jdbc.internal.definition;

import dev.belfry.internal.batch.Merging;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.GroupCommit;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.timer.TimerFastPath;
import dev.belfry.model.Applied;
import dev.belfry.spi.Change;
import java.util.function.Function;

/** The group commits of one store's concurrent adds, and of its concurrent cancels. */
public final class DefinitionBatcher {
  final GroupCommit<Change, Applied> adds;
  public final TimerFastPath timers;

  /** {@code database} must never use a caller's connection. */
  public DefinitionBatcher(Database database, Tables tables) {
    adds =
        new GroupCommit<>(changes ->
            Merging.applyMerged(
                changes,
                change ->
                    writeShared(
                        database,
                        tx -> new ChangeWriter(tx, tables, change).apply(OnConflict.FAIL))));
    timers = new TimerFastPath(database, tables);
  }

  private static <T> T writeShared(Database database, Function<Tx, T> work) {
    return database.inPipeline(connection -> database.on(connection).write(work));
  }
}
