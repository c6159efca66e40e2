package dev.belfry.jdbc.internal.run;

import dev.belfry.internal.lifecycle.Admission;
import dev.belfry.internal.lifecycle.RunSnapshot;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Attempt;
import java.util.List;

/** Checks whether claimed runs that have waited for a while may still start. It takes no lock. */
public final class StartVerifier {
  private static final Sql PAUSED_QUEUES =
      new Sql("SELECT name FROM belfry.queue WHERE cluster = :cluster AND paused");

  private StartVerifier() {}

  /** Returns those of the runs that the node owns and that nothing has paused or cancelled. */
  public static List<Long> findStartable(Tx tx, Tables tables, long node, List<Long> ids) {
    tx.prefetchTime();
    Tx.Deferred<String> pausedQueues = tx.defer(PAUSED_QUEUES.call(), Row::getString);
    List<RunTable.RunRow> runs = tables.runs().read(tx, ids, false);
    List<Attempt> attempts = runs.stream().map(run -> run.state().attempt()).toList();
    List<String> jobKeys =
        attempts.stream()
            .map(attempt -> tables.keys().encode(attempt.job().key()))
            .distinct()
            .toList();
    Tx.Deferred<JobRow> jobs =
        tx.defer(JobTable.select(jobKeys, JobTable.LockMode.NONE), JobRow::read);
    TransitionBatch batch = new TransitionBatch(tx, tables);
    batch.loadAdmissionState(attempts);
    jobs.get().forEach(batch::add);
    return runs.stream()
        .filter(run -> run.node() == node && !pausedQueues.get().contains(run.queue()))
        .map(RunTable.RunRow::state)
        .filter(run -> Admission.mayStart(batch.getSnapshot(run.attempt()), run))
        .map(RunSnapshot::id)
        .toList();
  }
}
