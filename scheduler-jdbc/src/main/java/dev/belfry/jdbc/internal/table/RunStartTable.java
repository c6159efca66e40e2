package dev.belfry.jdbc.internal.table;

import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;

/**
 * The starts of reserved runs. One row records a whole batch, which costs a tenth of updating each
 * run's row.
 */
public final class RunStartTable {
  /** Whether the row of {@code belfry.run} is reserved and has no recorded start. */
  static final String IS_UNSTARTED =
      """
      CASE WHEN reserved THEN NOT EXISTS (SELECT FROM belfry.run_start s
          WHERE s.node = run.node AND s.last_run >= run.id AND run.id = ANY (s.runs) OFFSET 0) END\
      """;

  private static final Sql INSERT =
      new Sql(
          """
          WITH owner AS (SELECT id FROM belfry.node WHERE id = :node AND cluster = :cluster AND state <> 'LOST'),
          inserted AS (
              INSERT INTO belfry.run_start (node, last_run, runs) SELECT id, :last_run, :runs::bigint[] FROM owner
              ON CONFLICT (node, last_run) DO UPDATE SET runs = run_start.runs || excluded.runs)
          SELECT id FROM owner
          """);

  private static final Sql DELETE_ENDED =
      new Sql(
          """
          DELETE FROM belfry.run_start WHERE ctid = ANY (ARRAY(
              SELECT ctid FROM belfry.run_start s
              WHERE NOT EXISTS (SELECT FROM belfry.run r WHERE r.id = ANY (s.runs) OFFSET 0)
              LIMIT 100000 FOR UPDATE SKIP LOCKED))
          """);

  private RunStartTable() {}

  /**
   * Records the starts, unless the node was declared lost, which is the only way to lose a reserved
   * run. That declaration waits for the advisory lock, so it sees every recorded start.
   */
  public static BooleanSupplier insert(Tx tx, long node, List<Long> runs) {
    AdvisoryLocks.lockShared(tx, AdvisoryLocks.CLAIMS, List.of(node));
    Tx.Deferred<Long> owner =
        tx.defer(
            INSERT
                .with("node", node)
                .with("last_run", Collections.max(runs))
                .withLongs("runs", runs),
            Row::getLong);
    return () -> !owner.get().isEmpty();
  }

  /** Deletes the rows all of whose runs have ended. */
  public static void deleteEnded(Tx tx) {
    tx.run(DELETE_ENDED.call());
  }
}
