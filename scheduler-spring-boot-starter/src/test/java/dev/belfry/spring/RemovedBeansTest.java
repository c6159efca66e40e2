package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitCondition;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

/** Job and trigger beans of the memory store, once a release lacks them. */
class RemovedBeansTest {
  private static final String SHORT_GRACE_PERIOD = "belfry.retire-after=300ms";

  @RegisterExtension final TestApplications apps = new TestApplications();

  static class Fees {
    @Bean
    JobDetail job() {
      return RecordingJob.createDetail("fees");
    }

    @Bean
    Trigger trigger(@Value("${trigger:often}") String name) {
      return createFrequentTrigger(name, "fees");
    }
  }

  private static Trigger createFrequentTrigger(String name, String job) {
    return newTrigger()
        .withIdentity(name)
        .forJob(job)
        .withSchedule(simpleSchedule().withIntervalInMilliseconds(100).repeatForever())
        .build();
  }

  private static List<String> listJobNames(Belfry scheduler) {
    return scheduler.catalog().jobs(KeyQuery.ALL).stream()
        .map(job -> job.definition().key().name())
        .toList();
  }

  private static List<String> listTriggerNames(Belfry scheduler) {
    return scheduler.catalog().triggers(KeyQuery.ALL).stream()
        .map(trigger -> trigger.definition().key().name())
        .toList();
  }

  private static int countFeeRuns() {
    return Collections.frequency(EVENTS, "fees");
  }

  @Test
  void theyRunWhileAnOldInstanceLivesAndAreThenRetired() {
    ConfigurableApplicationContext old = apps.start(Fees.class);
    // In standby, it leaves every run to the instance that lacks the beans.
    old.stop();
    Belfry next = apps.startScheduler(SHORT_GRACE_PERIOD);
    Instant began = next.cluster().now();
    awaitCondition().until(() -> next.cluster().now().isAfter(began.plusSeconds(1)));
    awaitEvent("fees", countFeeRuns() + 2);
    assertThat(listJobNames(next)).containsExactly("fees");
    assertThat(next.runs().list(RunQuery.ALL.withOutcome(Outcome.VETOED))).isEmpty();

    old.close();

    awaitCondition().until(() -> listJobNames(next).isEmpty());
  }

  @Test
  void theyRunWhileTheOnlyInstanceThatHasThemIsStillStarting() {
    apps.start(Fees.class, "spring.quartz.auto-startup=false");

    Belfry old = apps.startScheduler();

    awaitEvent("fees", 2);
    assertThat(old.runs().list(RunQuery.ALL.withOutcome(Outcome.VETOED))).isEmpty();
  }

  @Test
  void afterARestartTheyNoLongerRunEvenIfTheNodeKeepsItsName() {
    String name = "spring.quartz.properties.org.quartz.scheduler.instanceId=same";
    apps.start(Fees.class, name, "spring.quartz.auto-startup=false").close();

    Belfry next = apps.startScheduler(name);

    awaitCondition()
        .until(() -> next.runs().list(RunQuery.ALL.withOutcome(Outcome.VETOED)).size() > 2);
    assertThat(EVENTS).isEmpty();
    assertThat(listJobNames(next)).containsExactly("fees");
  }

  @Test
  void anOldInstanceThatStartsLastDoesNotLeaveItsTriggerBehind() throws Exception {
    Belfry next =
        apps.startScheduler(
            Fees.class, SHORT_GRACE_PERIOD, "trigger=new", "spring.quartz.auto-startup=false");
    apps.start(Fees.class, "trigger=old").close();
    next.start();
    awaitCondition().untilAsserted(() -> assertThat(listTriggerNames(next)).containsExactly("new"));
    awaitEvent("fees", countFeeRuns() + 2);
  }

  @Test
  void anExpiredInstanceRestoresItsBeans() {
    ConfigurableApplicationContext late =
        apps.start(Fees.class, SHORT_GRACE_PERIOD, "spring.quartz.auto-startup=false");
    try (ConfigurableApplicationContext other = apps.start(SHORT_GRACE_PERIOD)) {
      awaitCondition().until(() -> listJobNames(other.getBean(Belfry.class)).isEmpty());
    }
    late.getBean(SchedulerFactoryBean.class).start();
    awaitEvent("fees", 2);
  }

  static class Instalments {
    @Bean
    JobDetail job() {
      return RecordingJob.createDetail("instalments");
    }

    @Bean
    Trigger trigger() {
      return newTrigger()
          .withIdentity("thrice")
          .forJob("instalments")
          .startAt(Date.from(Instant.parse("2090-01-01T00:00:00Z")))
          .withSchedule(SimpleScheduleBuilder.repeatHourlyForTotalCount(3))
          .build();
    }
  }

  @Test
  void aRestoredCountedTriggerKeepsItsFinalFireTime() {
    ConfigurableApplicationContext late =
        apps.start(Instalments.class, SHORT_GRACE_PERIOD, "spring.quartz.auto-startup=false");
    try (ConfigurableApplicationContext other = apps.start(SHORT_GRACE_PERIOD)) {
      awaitCondition().until(() -> listJobNames(other.getBean(Belfry.class)).isEmpty());
    }
    late.getBean(SchedulerFactoryBean.class).start();
    Belfry scheduler = late.getBean(Belfry.class);

    awaitCondition().until(() -> !listTriggerNames(scheduler).isEmpty());
    assertThat(
            scheduler
                .catalog()
                .trigger(Key.of("thrice"))
                .orElseThrow()
                .definition()
                .timing()
                .finalNominal())
        .isEqualTo("2090-01-01T02:00:00Z");
  }

  /** Unschedules its triggers at each run. */
  public static class UnschedulingJob implements Job {
    @Override
    public void execute(JobExecutionContext context) throws JobExecutionException {
      EVENTS.add("quit");
      JobExecutionException failure = new JobExecutionException("Badly configured");
      failure.setUnscheduleAllTriggers(true);
      throw failure;
    }
  }

  static class UnschedulingBeans {
    @Bean
    JobDetail job() {
      return JobBuilder.newJob(UnschedulingJob.class).withIdentity("quit").storeDurably().build();
    }

    @Bean
    Trigger trigger() {
      return newTrigger()
          .withIdentity("t")
          .forJob("quit")
          .withSchedule(SimpleScheduleBuilder.repeatSecondlyForever())
          .build();
    }
  }

  @Test
  void aTriggerThatItsJobUnscheduledComesBackAtTheNextStart() {
    ConfigurableApplicationContext first = apps.start(UnschedulingBeans.class);
    awaitEvent("quit", 1);
    first.close();

    apps.start(UnschedulingBeans.class);

    awaitEvent("quit", 2);
  }

  static class FourJobs {
    private static final List<String> NAMES = List.of("paused", "moved", "timed", "removed");

    @Bean
    SchedulerFactoryBean quartzScheduler(@Value("${spring.quartz.scheduler-name}") String name) {
      SchedulerFactoryBean factory = new SchedulerFactoryBean();
      factory.setSchedulerName(name);
      factory.setJobDetails(
          NAMES.stream().map(RecordingJob::createDetail).toArray(JobDetail[]::new));
      factory.setTriggers(
          NAMES.stream().map(job -> createFrequentTrigger(job, job)).toArray(Trigger[]::new));
      return factory;
    }
  }

  @Test
  void pausedReferencedAndJdbcStoreDefinitionsAreNotRetired() throws Exception {
    apps.start(
            Fees.class,
            "spring.quartz.job-store-type=jdbc",
            "spring.quartz.overwrite-existing-jobs=true")
        .close();
    try (ConfigurableApplicationContext old = apps.start(FourJobs.class)) {
      Belfry scheduler = old.getBean(Belfry.class);
      scheduler.pauseTrigger(new TriggerKey("paused"));
      scheduler.addTimer(
          Timer.forJob("timer", new JobKey("timed"), Instant.parse("2090-01-01T00:00:00Z")));
    }
    Belfry next = apps.startScheduler(SHORT_GRACE_PERIOD, "spring.quartz.auto-startup=false");
    next.scheduleJob(
        RecordingJob.createDetail("moved"), Set.of(createFrequentTrigger("moved", "moved")), true);
    next.start();

    awaitCondition().until(() -> next.catalog().job(Key.of("removed")).isEmpty());

    assertThat(listJobNames(next)).containsExactlyInAnyOrder("fees", "paused", "moved", "timed");
    assertThat(listTriggerNames(next))
        .containsExactlyInAnyOrder("often", "paused", "moved", "timer");
  }
}
