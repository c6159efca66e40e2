package dev.belfry.jdbc.internal.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.shadow.QuartzShadow;
import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;

class ShadowTest extends ImportTestBase implements QuartzShadow.Listener {
  /** As the poll interval, it makes triggers in 2090 due soon. */
  private static final Duration CENTURY = Duration.ofDays(36_500);

  private final AtomicBoolean isDatabaseDown = new AtomicBoolean();
  private final List<String> statuses = new ArrayList<>();
  private Scheduler quartz;
  private StockQuartz.ManualJobStore jobStore;

  @BeforeEach
  void createQuartz() throws SchedulerException {
    quartz = tables.scheduler(cluster.name());
    jobStore = StockQuartz.getJobStore(quartz);
  }

  private QuartzShadow createShadow(Duration pollInterval, int maxTrackedTriggers) {
    ConnectionSupplier source =
        () -> {
          if (isDatabaseDown.get()) {
            throw new SQLException("Connection refused", "08001");
          }
          return TestCluster.dataSource().getConnection();
        };
    return new QuartzShadow(
        source.asDataSource(),
        new QuartzShadow.Settings(
            tables.prefix(), null, pollInterval, Duration.ofMinutes(1), maxTrackedTriggers),
        this);
  }

  @Test
  void reportsOnlyTheFiringThatDiffersEvenDuringAnOutage() throws Exception {
    TimeZone berlin = TimeZone.getTimeZone(BERLIN);
    // Berlin has no 02:30 on 26 March 2090.
    for (String hour : List.of("2", "12")) {
      quartz.scheduleJob(
          newRecordedJob(hour).build(),
          newTriggerAt("hour" + hour, "2090-03-24T00:00:00Z")
              .withSchedule(cronSchedule("0 30 " + hour + " * * ?").inTimeZone(berlin))
              .build());
    }
    QuartzShadow shadow = createShadow(CENTURY, 100);
    shadow.poll();
    scheduleOnce(quartz, "payout", false);
    shadow.poll();
    jobStore.fireAndComplete(CENTURY);
    shadow.poll();
    assertThat(differences).isEmpty();

    isDatabaseDown.set(true);
    for (int day = 0; day < 3; day++) {
      jobStore.fireAndComplete(CENTURY);
      shadow.poll();
    }
    isDatabaseDown.set(false);
    shadow.poll();
    shadow.poll();

    assertThat(differences)
        .containsExactly(
            cluster.name()
                + ", trigger DEFAULT/hour2: after the firing at 2090-03-25T02:30:00+01:00, Quartz fires at 2090-03-27T02:30:00+02:00, Belfry fires at 2090-03-26T03:00:00+02:00");
    assertThat(statuses).hasSize(2).endsWith("The database answers again.");
    assertThat(shadow.getStatistics().formatSummary())
        .isEqualTo(
            "Firings compared 9, misfires compared 0, disagreements 1, unconvertible rows 0, gaps 0; polls 8, failed 3");
    assertThat(shadow.getTrackedCount()).isEqualTo(2);
    assertThat(getExecutions(cluster.name())).isEmpty();
  }

  @Test
  void misfiresAndEditsAreNoDisagreements() throws Exception {
    Date start = Date.from(Instant.now().minus(Duration.ofMinutes(150)));
    List<SimpleScheduleBuilder> schedules =
        List.of(
            simpleSchedule(),
            SimpleScheduleBuilder.repeatHourlyForever(),
            SimpleScheduleBuilder.repeatHourlyForTotalCount(9),
            SimpleScheduleBuilder.repeatHourlyForTotalCount(9)
                .withMisfireHandlingInstructionNextWithRemainingCount());
    for (int i = 0; i < schedules.size(); i++) {
      quartz.scheduleJob(
          newRecordedJob("late" + i).build(),
          newTrigger().startAt(start).withSchedule(schedules.get(i)).build());
    }
    scheduleOnce(quartz, "edited", false);
    QuartzShadow shadow = createShadow(Duration.ofSeconds(5), 100);
    shadow.poll();

    quartz.rescheduleJob(
        triggerKey("edited"), newTriggerAt("edited", "2090-01-01T00:00:00Z").build());
    jobStore.recover();
    shadow.poll();
    jobStore.fireAndComplete(Duration.ofSeconds(1));
    shadow.poll();

    assertThat(differences).isEmpty();
    assertThat(shadow.getStatistics().formatSummary())
        .startsWith("Firings compared 2, misfires compared 4,");
    assertThat(shadow.getTrackedCount()).isZero();
  }

  @Test
  void tracksABoundedNumberOfTriggersAndCountsTheRestAsGaps() throws Exception {
    for (int i = 0; i < 3; i++) {
      quartz.scheduleJob(
          newRecordedJob("job" + i).build(),
          newTriggerAt("hourly" + i, "2090-01-01T00:00:00Z")
              .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
              .build());
    }
    QuartzShadow shadow = createShadow(CENTURY, 2);
    shadow.poll();
    assertThat(shadow.getTrackedCount()).isEqualTo(2);

    jobStore.fireAndComplete(CENTURY);
    shadow.poll();

    assertThat(shadow.getTrackedCount()).isEqualTo(2);
    assertThat(shadow.getStatistics().formatSummary()).contains("Firings compared 2,", "gaps 1;");
  }

  @Test
  void reportsAnUnconvertibleRowOnceAndFailsOnlyTheFirstPoll() throws Exception {
    scheduleOnce(quartz, "payout", false);
    tables.sql("UPDATE {q}triggers SET calendar_name = 'absent'");
    QuartzShadow shadow = createShadow(Duration.ofSeconds(5), 100);
    isDatabaseDown.set(true);
    assertThatThrownBy(shadow::poll).hasMessageContaining("Connection refused");

    isDatabaseDown.set(false);
    shadow.poll();
    shadow.poll();

    assertThat(differences)
        .singleElement()
        .asString()
        .contains("DEFAULT/payout", "'absent' does not exist");
    assertThat(shadow.getStatistics().isInAgreement()).isFalse();
  }

  @Override
  public void onDisagreement(String message) {
    differences.add(message);
  }

  @Override
  public void onStatus(String message) {
    statuses.add(message);
  }
}
