package dev.belfry.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.test.util.ReflectionTestUtils;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** What the sample gains on Belfry. */
class BankOnBelfryTest {
  private static final TestDatabase DATABASE = TestDatabase.create();

  private static ConfigurableApplicationContext bank;

  @BeforeAll
  static void start() {
    bank =
        Bank.start(
            DATABASE,
            "management.endpoint.health.show-details=always",
            "belfry.metrics-interval=200ms");
  }

  @AfterAll
  static void close() {
    bank.close();
  }

  @Test
  void twoInstancesRunAScheduledMethodOncePerOccurrence() {
    String[] arguments = Bank.arguments(DATABASE, "bank.heartbeat=* * * * * *");
    try (JavaProcess one = JavaProcess.start(BankApplication.class, arguments);
        JavaProcess two = JavaProcess.start(BankApplication.class, arguments)) {
      Belfry belfry = bank.getBean(Belfry.class);
      Ledger ledger = bank.getBean(Ledger.class);
      await().atMost(Duration.ofMinutes(2)).until(() -> belfry.cluster().nodes().size() == 3);
      Bank.awaitEntries(bank, "heartbeat", (int) ledger.count("heartbeat") + 3);
      one.terminate();
      one.awaitExit();
      String survivor = "heartbeat " + two.pid();
      Bank.awaitEntries(bank, survivor, (int) ledger.count(survivor) + 1);
      two.terminate();
      two.awaitExit();

      List<Run> runs =
          belfry
              .runs()
              .list(
                  RunQuery.ALL
                      .withJob(new Key("scheduled:bank", "ledger.heartbeat"))
                      .page(null, 1000));
      assertThat(runs).extracting(Run::scheduled).doesNotHaveDuplicates();
      assertThat(runs).extracting(Run::outcome).isSubsetOf(Outcome.SUCCEEDED, Outcome.SKIPPED);
      assertThat(runs)
          .filteredOn(run -> run.outcome() == Outcome.SUCCEEDED)
          .hasSize((int) ledger.count("heartbeat"));
    }
  }

  @Test
  void aCallAfterAJpaCommitTakesEffect() {
    Scheduler scheduler = bank.getBean(Scheduler.class);
    bank.getBean(TransactionTemplate.class)
        .executeWithoutResult(status ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    ((Belfry) scheduler)
                        .addTimer(
                            Timer.of("late", PayOut.class, Instant.now())
                                .with("payee", "Umbrella"));
                  }
                }));
    Bank.awaitEntries(bank, "paid Umbrella", 1);
  }

  @Test
  void runsAreMeasured() throws SchedulerException {
    bank.getBean(Scheduler.class).triggerJob(new JobKey("accrual"));
    MeterRegistry meters = bank.getBean(MeterRegistry.class);
    await()
        .atMost(Duration.ofSeconds(90))
        .ignoreExceptions()
        .until(() ->
            meters
                    .get("belfry.runs")
                    .tags(
                        "cluster",
                        "quartzScheduler",
                        "outcome",
                        "succeeded",
                        "handler",
                        AccrueInterest.class.getName())
                    .timer()
                    .count()
                == 1);
    assertThat(meters.find("belfry.runs.active").gauge()).isNotNull();
    await()
        .atMost(Duration.ofSeconds(90))
        .ignoreExceptions()
        .until(() ->
            meters
                    .get("belfry.job.last.success.timestamp.seconds")
                    .tag("name", "accrual")
                    .gauge()
                    .value()
                > 0);
    assertThat(meters.find("belfry.queue.backlog").gauge()).isNotNull();
    assertThat(meters.find("belfry.job.runs").functionCounters()).isNotEmpty();
  }

  /** By reflection, as the health classes are in another package on each Boot. */
  @Test
  void healthShowsTheNode() {
    Object health =
        ReflectionTestUtils.invokeMethod(bank.getBean("belfryHealthIndicator"), "health");
    assertThat(health).asString().startsWith("UP").contains("quartzScheduler", "state=active");
  }
}
