package dev.belfry.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.model.Key;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.store.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.calendar.HolidayCalendar;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.scheduling.quartz.SimpleTriggerFactoryBean;
import org.springframework.stereotype.Component;
import org.springframework.transaction.PlatformTransactionManager;

/** A restart keeps an operator's edit, until the application's own definition changes. */
class OperatorEditsTest {
  private static final String SCHEDULED = "belfry.scheduled.enabled=true";
  private static final Instant NEW_YEAR = Instant.parse("2090-01-01T00:00:00Z");
  private static final List<TriggerKey> TRIGGERS =
      List.of(
          new TriggerKey("built"),
          new TriggerKey("delayed"),
          new TriggerKey("ledger.close", "scheduled:bank"));

  @RegisterExtension final TestApplications apps = new TestApplications();

  @Component("ledger")
  static class Beans {
    @Bean
    JobDetail job() {
      return RecordingJob.createDetail("accrue");
    }

    @Bean
    Calendar holidays(@Value("${holiday:0}") int dayIndex) {
      HolidayCalendar calendar = new HolidayCalendar();
      calendar.addExcludedDate(Date.from(NEW_YEAR.plus(Duration.ofDays(dayIndex))));
      return calendar;
    }

    @Bean
    Trigger built(@Value("${hours:1}") int hours) {
      return newTrigger()
          .withIdentity("built")
          .forJob("accrue")
          .modifiedByCalendar("holidays")
          .withSchedule(repeatHourlyForever(hours))
          .build();
    }

    @Bean
    SimpleTriggerFactoryBean delayed(JobDetail job, @Value("${hours:1}") int hours) {
      SimpleTriggerFactoryBean factory = new SimpleTriggerFactoryBean();
      factory.setJobDetail(job);
      factory.setStartDelay(Duration.ofMinutes(30).toMillis());
      factory.setRepeatInterval(Duration.ofHours(hours).toMillis());
      return factory;
    }

    @Scheduled(fixedRateString = "${hours:1}h")
    void close() {}
  }

  @Test
  void aRestartKeepsAnEditedQueueLimitUntilItsPropertyChanges() {
    String property = "belfry.queue-limits.bank.rate-limit=";
    Cluster cluster = apps.startScheduler(property + "5/s").cluster();
    assertThat(cluster.queues())
        .extracting(QueueStatus::rateLimit)
        .containsOnlyOnce(RateLimit.perSecond(5));

    cluster.setQueueRateLimit("bank", RateLimit.perSecond(1));
    apps.start(property + "5/s");
    assertThat(cluster.queues())
        .extracting(QueueStatus::rateLimit)
        .containsOnlyOnce(RateLimit.perSecond(1));

    apps.start(property + "9/s");
    assertThat(cluster.queues())
        .extracting(QueueStatus::rateLimit)
        .containsOnlyOnce(RateLimit.perSecond(9));
  }

  private static void edit(Belfry scheduler) throws SchedulerException {
    HolidayCalendar calendar = new HolidayCalendar();
    calendar.addExcludedDate(Date.from(NEW_YEAR.plus(Duration.ofDays(5))));
    scheduler.updateCalendar(
        "holidays", calendar, scheduler.catalog().calendar("holidays").orElseThrow().version());
    for (TriggerKey key : TRIGGERS) {
      scheduler.updateTrigger(
          ((SimpleTrigger) scheduler.getTrigger(key))
              .getTriggerBuilder()
              .withSchedule(repeatHourlyForever(5))
              .build(),
          scheduler
              .catalog()
              .trigger(new Key(key.getGroup(), key.getName()))
              .orElseThrow()
              .version());
    }
  }

  private static void assertHoliday(Belfry scheduler, int dayIndex) throws SchedulerException {
    long time = NEW_YEAR.plus(Duration.ofDays(dayIndex)).toEpochMilli();
    assertThat(scheduler.getCalendar("holidays").isTimeIncluded(time)).isFalse();
  }

  private static void assertInterval(Belfry scheduler, TriggerKey key, int expectedHours)
      throws SchedulerException {
    assertThat(Duration.ofMillis(((SimpleTrigger) scheduler.getTrigger(key)).getRepeatInterval()))
        .as(key.toString())
        .hasHours(expectedHours);
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "jdbc"})
  void anEditSurvivesARestartButNotAChangedBean(String storeType) throws SchedulerException {
    String store = "spring.quartz.job-store-type=" + storeType;
    try (ConfigurableApplicationContext first = apps.start(Beans.class, SCHEDULED, store)) {
      edit(first.getBean(Belfry.class));
    }

    Belfry restarted = apps.startScheduler(Beans.class, SCHEDULED, store);
    assertHoliday(restarted, 5);
    for (TriggerKey key : TRIGGERS) {
      assertInterval(restarted, key, 5);
    }

    Belfry changed = apps.startScheduler(Beans.class, SCHEDULED, store, "holiday=2", "hours=2");
    assertHoliday(changed, 2);
    for (TriggerKey key : TRIGGERS) {
      // Without overwrite-existing-jobs, the JDBC store keeps a stored trigger bean.
      boolean kept = storeType.equals("jdbc") && key.getGroup().equals(Key.DEFAULT_GROUP);
      assertInterval(changed, key, kept ? 5 : 2);
    }
  }

  static class InvalidTrigger {
    @Bean
    SchedulerFactoryBean scheduler(
        DataSource source,
        PlatformTransactionManager transactions,
        @Value("${spring.quartz.scheduler-name}") String name) {
      SchedulerFactoryBean factory = new SchedulerFactoryBean();
      factory.setSchedulerName(name);
      factory.setDataSource(source);
      factory.setTransactionManager(transactions);
      factory.setCalendars(Map.of("holidays", new HolidayCalendar()));
      factory.setTriggers(newTrigger().forJob("absent").build());
      return factory;
    }
  }

  @Test
  void aFailedRegistrationRollsBackInTheTransactionManager() throws SchedulerException {
    assertThatThrownBy(() -> apps.start(InvalidTrigger.class)).hasStackTraceContaining("absent");

    assertThat(apps.startScheduler().getCalendarNames()).isEmpty();
  }
}
