package dev.belfry.jdbc.contract;

import static dev.belfry.model.Outcome.CANCELLED;
import static dev.belfry.model.Outcome.FAILED;
import static dev.belfry.model.Outcome.SUCCEEDED;
import static dev.belfry.model.Outcome.UNKNOWN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.store.Runs;
import dev.belfry.trigger.BelfrySchedule;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.quartz.JobKey;
import org.quartz.SchedulerException;

/** Retrying and settling many runs at once. */
public abstract class BulkRunContract extends Contract {
  private static final JobOptions ONE_ATTEMPT =
      JobOptions.NONE.withRetry(Retry.of(1, Duration.ofSeconds(1)));

  private Run failOnce(Belfry node, String job) throws SchedulerException {
    scripts.put(job, Scripted.FAILING);
    node.scheduleJob(job(job, ONE_ATTEMPT), trigger(job, job).build());
    Run failed = cluster.awaitOutcomes(job, FAILED).getFirst();
    scripts.remove(job);
    return failed;
  }

  /** Copies a run that awaits an operator, under lower ids and with new occurrences. */
  private void copyRun(Run run, int count) throws SQLException {
    TestCluster.sql(
        """
        WITH copies AS (
            INSERT INTO belfry.history (id, cluster, occurrence, job_key, trigger_key, attempt, cause, outcome, scheduled_at, ended_at, attempt_json)
            SELECT id - n, cluster, md5(n || '-' || occurrence)::uuid, job_key, trigger_key, attempt, cause, outcome, scheduled_at, ended_at,
                   replace(attempt_json, occurrence::text, md5(n || '-' || occurrence)::uuid::text)
            FROM belfry.attention, generate_series(1, ?) n WHERE id = ?
            RETURNING *)
        INSERT INTO belfry.attention SELECT * FROM copies
        """,
        count,
        run.id());
  }

  private static List<Run> listAwaiting(Runs runs) {
    return runs.list(RunQuery.ALL.onlyAwaitingOperator());
  }

  @Test
  void aFilterRetriesTheLatestFailuresAndSkipsWhatNeedsADecision() throws Exception {
    Belfry first = node();
    Gate gate = gate("unknown");
    first.scheduleJob(job("unknown"), trigger("unknown", "unknown").build());
    gate.awaitRunning(1);
    first.drain(Duration.ofMillis(1));
    Run unknown = cluster.awaitOutcomes("unknown", UNKNOWN).getFirst();
    scripts.remove("unknown");

    Belfry node = node();
    Runs runs = node.runs();
    Run awaiting = failOnce(node, "awaiting");
    Run deleted = failOnce(node, "deleted");
    node.deleteJob(JobKey.jobKey("deleted"));
    runs.settle(failOnce(node, "settled").id(), FAILED, null);
    scripts.put("recurring", Scripted.FAILING);
    node.scheduleJob(
        job("recurring"),
        trigger("r", "recurring").withSchedule(BelfrySchedule.every(Duration.ofDays(1))).build());
    Run recurring = cluster.awaitOutcomes("recurring", FAILED).getFirst();
    scripts.remove("recurring");

    assertThat(runs.retryAll(RunSelection.AWAITING_OPERATOR, true, _ -> {})).isOne();
    assertThat(runs.retryAll(RunSelection.FAILED.withJob(Key.of("recurring")), true, _ -> {}))
        .isOne();
    assertThat(
            runs.retryAll(RunSelection.FAILED.between(now().plusSeconds(1), null), true, _ -> {}))
        .isZero();
    assertThat(
            runs.retryAll(
                RunSelection.FAILED.between(null, unknown.scheduled().minusSeconds(1)),
                true,
                _ -> {}))
        .isZero();
    RunBatch preview = runs.retryBatch(RunSelection.FAILED, null, true, null);

    RunBatch batch = runs.retryBatch(RunSelection.FAILED, null, false, null);

    assertThat(batch).isEqualTo(preview);
    assertThat(batch.changed())
        .extracting(RunBatch.Changed::id)
        .containsExactly(awaiting.id(), recurring.id());
    assertThat(batch.skipped())
        .extracting(RunBatch.Skipped::id)
        .containsExactly(unknown.id(), deleted.id());
    assertThat(cluster.awaitOutcomes("awaiting", FAILED, SUCCEEDED))
        .allMatch(run -> run.occurrence().equals(awaiting.occurrence()));
    cluster.awaitOutcomes("recurring", FAILED, SUCCEEDED);
    assertThat(runs.retryAll(RunSelection.FAILED, false, _ -> {})).isZero();
    assertThat(runs.retryAll(RunSelection.FAILED.withOutcome(UNKNOWN), "checked", false, _ -> {}))
        .isOne();
    assertThat(cluster.awaitOutcomes("unknown", UNKNOWN, SUCCEEDED).getFirst().error())
        .endsWith("Retried by an operator: checked");
  }

  @Test
  void listedRunsAreSettledAndReleaseTheirDependentsAndTheRestAreReported() throws Exception {
    Belfry node = node();
    Run other = failOnce(node, "other");
    Run upstream = failOnce(node, "upstream");
    node.addJob(job("dependent", JobOptions.NONE.withAfter(Key.of("upstream"))), false);
    RunSelection listed = RunSelection.of(List.of(upstream.id(), 7L, upstream.id()));

    RunBatch batch = node.runs().settleBatch(listed, SUCCEEDED, "paid manually", false, null);

    assertThat(batch.changed())
        .containsExactly(new RunBatch.Changed(upstream.id(), Key.of("upstream")));
    assertThat(batch.skipped())
        .containsExactly(new RunBatch.Skipped(7, "does not await an operator"));
    assertThat(cluster.awaitOutcomes("upstream", FAILED, SUCCEEDED).getLast().error())
        .contains("paid manually");
    awaitSuccesses("dependent", 1);
    assertThat(listAwaiting(node.runs())).containsExactly(other);
    assertThat(node.runs().retryBatch(listed, null, false, null).skipped()).hasSize(2);
    assertThatThrownBy(() -> node.runs().retryBatch(RunSelection.FAILED, null, false, "soon"))
        .hasMessageContaining("cursor");
  }

  @Test
  void anInterruptedRetryIsRepeatedByTwoCallersAndNoOccurrenceGetsTwoAttempts() throws Exception {
    Belfry node = node();
    Run failed = failOnce(node, "pay");
    node.close();
    int runCount = Integer.getInteger("belfry.bulkRuns", 1_100);
    copyRun(failed, runCount - 1);
    Runs runs = scheduler().runs();
    assertThat(runs.settleAll(RunSelection.FAILED, CANCELLED, null, true, _ -> {}))
        .isEqualTo(runCount);

    RunBatch first = runs.retryBatch(RunSelection.FAILED, null, false, null);
    assertThat(first.changed()).hasSize(250);
    Callable<Long> repeat = () -> runs.retryAll(RunSelection.FAILED, false, _ -> {});
    List<Long> counts = callConcurrently(List.of(repeat, repeat));

    assertThat(counts.get(0) + counts.get(1)).isEqualTo(runCount - 250);
    assertThat(listAwaiting(runs)).isEmpty();
    assertThat(cluster.store().cluster().queues().getFirst().due()).isEqualTo(runCount);
  }

  @Test
  void aRunThatFailsAfterTheFirstBatchIsLeftAlone() throws Exception {
    Belfry node = node();
    copyRun(failOnce(node, "pay"), 250);
    RunBatch first = node.runs().settleBatch(RunSelection.FAILED, CANCELLED, null, false, null);
    Run later = failOnce(node, "later");

    RunBatch last = node.runs().retryBatch(RunSelection.FAILED, null, true, first.next());

    assertThat(last.changed()).extracting(RunBatch.Changed::job).containsExactly(Key.of("pay"));
    assertThat(last.next()).isNull();
    assertThat(listAwaiting(node.runs())).hasSize(2).contains(later);
  }
}
