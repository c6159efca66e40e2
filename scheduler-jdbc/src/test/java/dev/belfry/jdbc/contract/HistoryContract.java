package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.store.Runs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.JobExecutionException;

/** What is recorded of each attempt, and how it is found. */
public abstract class HistoryContract extends Contract {
  @Test
  void progressAndLogCanBeReadElsewhereWhileTheJobRunsAndAfterARestart() throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          RunContext.of(context).log("first");
          RunContext.of(context).progress(0.5);
          gate.execute(context);
          RunContext.of(context).log("second\0");
          context.setResult(42);
        });
    node.scheduleJob(job("j"), trigger("t", "j").build());
    long id = RunContext.of(awaitStarts("j", 1).get(0)).runId();

    Runs runs = scheduler().runs();
    waitUntilAsserted(() -> assertThat(runs.find(id).orElseThrow().progress()).isEqualTo(0.5));
    assertThat(runs.log(id, 0)).extracting(LogLine::text).containsExactly("first");
    gate.open();
    node.close();

    Run run = runs.find(id).orElseThrow();
    assertThat(run)
        .extracting(Run::outcome, Run::node, Run::trigger, Run::result, Run::attempt)
        .containsExactly(Outcome.SUCCEEDED, "node-1", Key.of("t"), "42", 1);
    assertThat(List.of(run.scheduled(), run.started(), run.ended())).isSorted();
    assertThat(runs.log(id, 1)).singleElement().matches(line -> line.text().startsWith("second"));
    assertThat(runs.find(id + 1)).isEmpty();
  }

  @Test
  void aHugeLogAndErrorAreCut() throws Exception {
    Belfry node = node();
    scripts.put(
        "j",
        context -> {
          IntStream.rangeClosed(1, 5_000)
              .forEach(i -> RunContext.of(context).log(i + " ".repeat(100)));
          throw new JobExecutionException("😀".repeat(50_000));
        });

    node.scheduleJob(job("j"), trigger("t", "j").build());

    Run run = cluster.awaitOutcomes("j", Outcome.FAILED).get(0);
    assertThat(run.error()).contains("😀").hasSizeLessThanOrEqualTo(Limits.MAX_REPORT_LENGTH);
    List<LogLine> log = node.runs().log(run.id(), 0);
    assertThat(log)
        .hasSizeBetween(100, Limits.MAX_LOG_LENGTH / 100)
        .last()
        .extracting(LogLine::number)
        .isEqualTo(5_000L);
  }

  @Test
  void runsAreFoundByJobOutcomeNodeAndTimeAndInPages() throws Exception {
    Belfry first = node();
    scripts.put("bad", Scripted.FAILING);
    first.scheduleJob(job("bad"), trigger("b", "bad").build());
    Run bad = cluster.awaitOutcomes("bad", Outcome.FAILED).get(0);
    first.close();
    cluster.store().advanceClock(Duration.ofDays(2));
    Instant split = now();
    Belfry second = node();
    second.addJob(job("good"), false);
    for (int i = 0; i < 5; i++) {
      second.triggerJob(jobKey("good"));
    }
    List<Run> good = awaitSuccesses("good", 5);
    Runs runs = second.runs();

    assertThat(bad.error()).contains("IllegalStateException", "\tat ");
    assertThat(runs.list(RunQuery.ALL.withOutcome(Outcome.FAILED))).containsExactly(bad);
    assertThat(runs.list(RunQuery.ALL.withNode("node-1"))).containsExactly(bad);
    assertThat(runs.list(RunQuery.ALL.withTrigger(Key.of("b")))).containsExactly(bad);
    assertThat(runs.list(RunQuery.ALL.between(null, split))).containsExactly(bad);
    assertThat(runs.list(RunQuery.ALL.between(split, null))).hasSameElementsAs(good);
    assertThat(runs.list(RunQuery.ALL.withOccurrence(good.get(2).occurrence())))
        .containsExactly(good.get(2));
    assertThat(runs.list(RunQuery.ALL.page(null, 2))).containsExactly(good.get(4), good.get(3));
    assertThat(runs.list(RunQuery.ALL.page(good.get(1).id(), 3))).containsExactly(good.get(0), bad);
  }
}
