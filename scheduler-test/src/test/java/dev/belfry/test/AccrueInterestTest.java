package dev.belfry.test;

import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.RunContext;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** The example in docs/testing.md. */
class AccrueInterestTest {
  @RegisterExtension
  final BelfryExtension belfry =
      new BelfryExtension().startingAt(Instant.parse("2026-03-01T12:00:00Z"));

  public static final class AccrueInterest implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult("accrued for " + RunContext.of(context).businessDate());
    }
  }

  @Test
  void accruesEveryNightOfTheMonth() throws SchedulerException {
    JobDetail job = newJob(AccrueInterest.class).withIdentity("accrue").build();
    Trigger nightly =
        newTrigger()
            .startAt(Date.from(belfry.now()))
            .withSchedule(BelfrySchedule.cron("0 0 0 * * ?").inZone("Europe/Berlin"))
            .build();
    belfry.scheduler().scheduleJob(job, nightly);

    belfry.advance(Duration.ofDays(31));

    List<Run> runs = belfry.runs(job.getKey());
    assertThat(runs).hasSize(31).allMatch(run -> run.outcome() == Outcome.SUCCEEDED);
    assertThat(runs.get(30).result()).isEqualTo("accrued for 2026-04-01");
  }
}
