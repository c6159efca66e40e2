package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.RunStartTable;
import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** At-most-once runs are claimed ahead, and only those whose start was recorded are in doubt. */
class ReservationTest extends Contract {
  @Test
  void aLostNodeLeavesOnlyItsStartedRunsUnknown() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.addJob(job("j").getJobBuilder().requestRecovery(false).build(), false);
    scheduler.addTimers(
        Stream.of("a", "b", "c", "d").map(key -> Timer.forJob(key, jobKey("j"), now())).toList());
    Dispatch dispatch = cluster.store().dispatch();
    long node =
        dispatch.join(new NodeInfo("victim", Map.of("default", 1), Duration.ofMinutes(1), true));
    Lane lane = dispatch.awaitDue("default", Set.of(), Duration.ofMinutes(1)).getFirst();
    List<Claims.Claim> runs =
        dispatch
            .claim(
                new ClaimRequest(
                    node, "default", List.of(lane.id()), Set.of(), 1, 3, Duration.ofDays(1)))
            .runs();
    assertThat(runs).extracting(Claims.Claim::reserved).containsExactly(false, true, true, true);

    dispatch.markStarted(node, List.of(runs.get(2).id()));
    dispatch.markStarted(node, List.of(runs.get(2).id()));
    cluster.store().database().execute(RunStartTable::deleteEnded);
    dispatch.leave(node);

    assertThatThrownBy(() -> dispatch.markStarted(node, List.of(runs.get(1).id())))
        .isInstanceOfSatisfying(
            BelfryException.class,
            e -> assertThat(e.reason()).isEqualTo(BelfryException.Reason.FENCED));
    scheduler.start();
    cluster.awaitOutcomes(
        "j", Outcome.UNKNOWN, Outcome.UNKNOWN, Outcome.SUCCEEDED, Outcome.SUCCEEDED);
    assertThat(
            runs.stream()
                .map(claim ->
                    cluster.runs("j").stream()
                        .filter(run -> run.occurrence().equals(claim.attempt().occurrence()))
                        .map(Run::outcome)
                        .toList()))
        .containsExactly(
            List.of(Outcome.UNKNOWN),
            List.of(Outcome.SUCCEEDED),
            List.of(Outcome.UNKNOWN),
            List.of(Outcome.SUCCEEDED));
  }

  @Test
  void oneCommitMarksNoMoreRunsThanThereAreWorkers() throws Exception {
    Belfry scheduler = scheduler(settings().workers(3));
    scheduler.addJob(job("j").getJobBuilder().requestRecovery(false).build(), false);
    scheduler.addTimers(
        IntStream.range(0, 300).mapToObj(i -> Timer.forJob("t" + i, jobKey("j"), now())).toList());
    scheduler.start();
    awaitSuccesses("j", 300);
    assertThat(getStarts("j")).hasSize(300);
    Sql batchSizes =
        new Sql(
            "SELECT cardinality(s.runs) FROM belfry.run_start s JOIN belfry.node n ON n.id = s.node WHERE n.cluster = :cluster");
    assertThat(cluster.store().database().query(batchSizes.call(), Row::getInt))
        .allSatisfy(size -> assertThat(size).isBetween(1, 3));
  }
}
