package dev.belfry.jdbc.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.JobDetail;
import org.quartz.Trigger;
import org.quartz.TriggerKey;

/** The cluster-wide state behind each job's metrics. */
public abstract class JobMetricsContract extends Contract {
  private static JobMetrics getOnlyMetrics(Belfry belfry) {
    List<JobMetrics> metrics = belfry.cluster().listJobMetrics();
    assertThat(metrics).hasSize(1);
    return metrics.getFirst();
  }

  @Test
  void theLastSuccessOutlivesFailuresAndHistoryAndGoesWithItsJob() throws Exception {
    Belfry node = node();
    node.addJob(job("accrue"), false);
    assertThat(getOnlyMetrics(node)).isEqualTo(new JobMetrics(Key.of("accrue"), null, null, 0));
    node.triggerJob(jobKey("accrue"));
    Instant success = cluster.awaitOutcomes("accrue", Outcome.SUCCEEDED).getFirst().ended();
    scripts.put("accrue", Scripted.FAILING);
    node.triggerJob(jobKey("accrue"));
    Run failed = cluster.awaitOutcomes("accrue", Outcome.SUCCEEDED, Outcome.FAILED).getLast();
    assertThat(getOnlyMetrics(node)).isEqualTo(new JobMetrics(Key.of("accrue"), success, null, 1));

    node.close();
    cluster.store().advanceClock(Duration.ofDays(40));
    cluster.store().applyRetention();

    Belfry restarted = scheduler();
    assertThat(cluster.runs("accrue")).extracting(Run::outcome).containsExactly(Outcome.FAILED);
    assertThat(getOnlyMetrics(restarted).lastSuccess()).isEqualTo(success);

    restarted.runs().settle(failed.id(), Outcome.SUCCEEDED, "paid by hand");
    assertThat(getOnlyMetrics(restarted).lastSuccess()).isAfter(success.plus(Duration.ofDays(39)));
    assertThat(getOnlyMetrics(restarted).awaitingCount()).isZero();

    restarted.deleteJob(jobKey("accrue"));
    cluster.store().advanceClock(Duration.ofDays(40));
    cluster.store().applyRetention();
    restarted.addJob(job("accrue"), false);
    assertThat(getOnlyMetrics(restarted).lastSuccess()).isNull();
  }

  @Test
  void aRunThatSpansACheckpointCounts() throws Exception {
    CompletableFuture<Void> checkpointed = new CompletableFuture<>();
    scripts.put("slow", _ -> checkpointed.join());
    Belfry node = node();
    node.addJob(job("slow"), false);
    node.triggerJob(jobKey("slow"));
    awaitStarts("slow", 1);

    cluster.store().advanceClock(Duration.ofHours(1));
    cluster.store().applyRetention();
    checkpointed.complete(null);

    Instant success = cluster.awaitOutcomes("slow", Outcome.SUCCEEDED).getFirst().ended();
    assertThat(getOnlyMetrics(node).lastSuccess()).isEqualTo(success);
  }

  @Test
  void theNextFireTimeIsThatOfTheFirstUnpausedTrigger() throws Exception {
    Belfry client = scheduler();
    Date first =
        client.scheduleJob(
            nonDurable("sweep"),
            tomorrow("first", "sweep").withSchedule(repeatHourlyForever()).build());
    Date second =
        client.scheduleJob(
            trigger("second", "sweep").startAt(new Date(first.getTime() + 1000)).build());
    assertThat(getOnlyMetrics(client).nextFire()).isEqualTo(first.toInstant());

    client.pauseTrigger(new TriggerKey("first"));
    assertThat(getOnlyMetrics(client).nextFire()).isEqualTo(second.toInstant());

    client.pauseJob(jobKey("sweep"));
    assertThat(getOnlyMetrics(client).nextFire()).isNull();
  }

  @Test
  void oneShotJobsCannotDisplaceRecurringJobsOrTimers() throws Exception {
    Belfry client = scheduler();
    Map<JobDetail, Set<? extends Trigger>> jobs = new HashMap<>();
    IntStream.rangeClosed(0, JobMetrics.MAX_JOB_COUNT)
        .forEach(i -> jobs.put(job("durable-" + i), Set.of()));
    jobs.put(nonDurable("a-one-shot"), Set.of(tomorrow("once", "a-one-shot").build()));
    jobs.put(job("z-recurring"), Set.of());
    client.scheduleJobs(jobs, false);
    client.scheduleJob(
        tomorrow("hourly", "z-recurring").withSchedule(repeatHourlyForever()).build());
    client.addTimer(Timer.of("key", "z-timer", now().plusSeconds(3600)));

    assertThat(client.cluster().listJobMetrics())
        .extracting(metrics -> metrics.job().name())
        .hasSize(JobMetrics.MAX_JOB_COUNT)
        .contains("z-recurring", "z-timer", "durable-0")
        .doesNotContain("a-one-shot");
  }
}
