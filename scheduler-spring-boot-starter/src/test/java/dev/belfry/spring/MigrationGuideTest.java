package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Overlap;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** The code of docs/migration.md and docs/spring.md. */
class MigrationGuideTest {
  @RegisterExtension final TestApplications apps = new TestApplications();

  private final String cluster = UUID.randomUUID().toString();

  private static void expire(String order) {
    EVENTS.add("expired " + order);
  }

  private static void poll() {
    EVENTS.add("poll");
  }

  @Test
  void fromQuartz() throws SchedulerException {
    Properties properties = new Properties();
    properties.setProperty("org.quartz.scheduler.instanceName", cluster);
    properties.setProperty("org.quartz.jobStore.dataSource", "main");
    properties.setProperty("org.quartz.dataSource.main.URL", apps.getDatabase().url());

    // Was: new StdSchedulerFactory(properties).getScheduler()
    Scheduler scheduler = new BelfrySchedulerFactory(properties).getScheduler();
    scheduler.start();

    scheduler.scheduleJob(RecordingJob.createDetail("unchanged"), newTrigger().build());
    awaitEvent("unchanged", 1);
    scheduler.shutdown(true);
  }

  @Component("chores")
  static class Chores {
    @Scheduled(cron = "0 0 2 * * MON-FRI", zone = "Europe/Berlin")
    void accrueInterest() {
      // Runs on one instance.
    }

    @LocalScheduled
    @Scheduled(fixedDelay = 60_000)
    void refreshCache() {
      // Runs on every instance.
    }
  }

  @Test
  void fromScheduled() {
    Belfry belfry = apps.startScheduler(Chores.class, "belfry.scheduled.enabled=true");
    assertThat(belfry.catalog().keys(Kind.JOB, List.of("scheduled:bank")))
        .extracting(Key::name)
        .containsExactly("chores.accrueInterest");
  }

  @Test
  void fromTimer() throws SchedulerException {
    DataSource dataSource = apps.getDatabase().dataSource();
    Instant due = Instant.now();

    Belfry belfry = BelfrySchedulerFactory.builder(dataSource).cluster(cluster).build();
    belfry.handle("expire", run -> expire(run.getMergedJobDataMap().getString("order")));
    belfry.start();

    // Was: timer.schedule(new TimerTask() { public void run() { expire("A-17"); } }, date)
    belfry.addTimer(Timer.of("expire-A-17", "expire", due).with("order", "A-17"));

    awaitEvent("expired A-17", 1);
    belfry.addTimer(Timer.of("expire-A-18", "expire", due.plus(Duration.ofDays(1))));

    // Was: task.cancel()
    belfry.cancelTimer("expire-A-18");

    assertThat(belfry.checkExists(new TriggerKey("expire-A-18", Timer.GROUP))).isFalse();
    belfry.close();
  }

  @Test
  void fromScheduledExecutorService() throws SchedulerException {
    try (Belfry belfry =
        BelfrySchedulerFactory.builder(apps.getDatabase().dataSource()).cluster(cluster).build()) {
      // Was: executor.scheduleWithFixedDelay(() -> poll(), 0, 30, TimeUnit.SECONDS)
      belfry.handle("poll", run -> poll());
      JobOptions options = JobOptions.NONE.withOverlap(Overlap.WAIT);
      JobDetail job = BelfryJob.of("poll", options).withIdentity("poll").build();
      BelfrySchedule<SimpleTrigger> schedule = BelfrySchedule.fixedDelay(Duration.ofSeconds(30));
      Trigger trigger = newTrigger().withIdentity("poll").withSchedule(schedule).build();
      belfry.declare("shop", Map.of(job, Set.of(trigger)));

      belfry.start();
      awaitEvent("poll", 1);
    }
  }
}
