package dev.belfry.sample;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.TestDatabase;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.quartz.CronTrigger;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.TriggerKey;
import org.quartz.impl.StdScheduler;
import org.quartz.impl.matchers.GroupMatcher;
import org.springframework.boot.SpringBootVersion;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs unchanged on both starters and both Boots. */
class BankTest {
  private static final Instant TOMORROW = Instant.now().plus(Duration.ofDays(1));

  private static ConfigurableApplicationContext bank;
  private static Scheduler scheduler;
  private static Payouts payouts;
  private static Ledger ledger;

  @BeforeAll
  static void start() {
    bank = Bank.start(TestDatabase.create());
    scheduler = bank.getBean(Scheduler.class);
    payouts = bank.getBean(Payouts.class);
    ledger = bank.getBean(Ledger.class);
  }

  @AfterAll
  static void close() {
    bank.close();
  }

  @Test
  void runsOnTheBootAndEngineThatItsModuleNames() {
    String engine = scheduler instanceof StdScheduler ? "quartz" : "belfry";
    assertThat(System.getProperty("sample.variant"))
        .isEqualTo("spring-sample-boot" + SpringBootVersion.getVersion().charAt(0) + "-" + engine);
    assertThat(bank.containsBean("flyway")).isFalse();
  }

  @Test
  void beansAndSettingsReachTheScheduler() throws SchedulerException {
    assertThat(scheduler.getSchedulerName()).isEqualTo("quartzScheduler");
    assertThat(scheduler.getMetaData().getThreadPoolSize()).isEqualTo(4);
    assertThat(scheduler.getJobKeys(GroupMatcher.anyGroup()))
        .containsExactlyInAnyOrder(new JobKey("accrual"), new JobKey("payout"));
    CronTrigger monthly = (CronTrigger) scheduler.getTrigger(new TriggerKey("monthly"));
    assertThat(monthly.getCronExpression()).isEqualTo("0 0 12 1 * ?");
    Instant newYear =
        LocalDate.of(2040, 1, 1).atTime(12, 0).atZone(ZoneId.systemDefault()).toInstant();
    assertThat(
            scheduler.getCalendar(monthly.getCalendarName()).isTimeIncluded(newYear.toEpochMilli()))
        .isFalse();
  }

  @Test
  void aJobBeanGetsItsBeansAndKeepsItsData() throws SchedulerException {
    scheduler.triggerJob(new JobKey("accrual"));
    Bank.awaitEntries(bank, "accrual 1 on savings", 1);
    scheduler.triggerJob(new JobKey("accrual"));
    Bank.awaitEntries(bank, "accrual 2 on savings", 1);
  }

  @Test
  void aCommittedPayoutIsPaid() {
    assertThat(payouts.book("ACME", Instant.now())).isTrue();
    Bank.awaitEntries(bank, "paid ACME", 1);
  }

  @Test
  void aRollbackTakesTheTriggerWithIt() throws SchedulerException {
    bank.getBean(TransactionTemplate.class)
        .executeWithoutResult(status -> {
          assertThat(payouts.book("Globex", TOMORROW)).isTrue();
          status.setRollbackOnly();
        });
    assertThat(scheduler.checkExists(new TriggerKey("Globex", "payouts"))).isFalse();
    assertThat(ledger.count("booked Globex")).isZero();
  }

  @Test
  void aTransactionGoesOnAfterACaughtDuplicate() throws SchedulerException {
    payouts.book("Initech", TOMORROW);
    bank.getBean(TransactionTemplate.class)
        .executeWithoutResult(status -> {
          assertThat(payouts.book("Initech", TOMORROW)).isFalse();
          assertThat(payouts.book("Hooli", TOMORROW)).isTrue();
        });
    assertThat(scheduler.checkExists(new TriggerKey("Hooli", "payouts"))).isTrue();
    assertThat(ledger.count("booked Hooli")).isOne();
  }

  @Test
  void aMethodInvokingJobRuns() {
    try (ConfigurableApplicationContext sweeping =
        Bank.start(
            TestDatabase.create(),
            "spring.profiles.active=sweeps",
            "spring.config.name=none",
            "spring.jpa.hibernate.ddl-auto=update",
            "spring.quartz.scheduler-name=sweeps")) {
      Bank.awaitEntries(sweeping, "sweep", 2);
    }
  }
}
