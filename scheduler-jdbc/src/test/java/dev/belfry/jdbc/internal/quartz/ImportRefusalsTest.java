package dev.belfry.jdbc.internal.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.sql.SQLException;
import java.util.Date;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.calendar.BaseCalendar;
import org.quartz.impl.triggers.SimpleTriggerImpl;

class ImportRefusalsTest extends ImportTestBase {
  private static final String FUTURE = "2090-01-01T00:00:00Z";
  private static final AtomicBoolean DESERIALIZED = new AtomicBoolean();

  static final class Payment implements Serializable {
    private static final long serialVersionUID = 1L;

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
      in.defaultReadObject();
      DESERIALIZED.set(true);
    }
  }

  static final class OwnCalendar extends BaseCalendar {
    private static final long serialVersionUID = 1L;
  }

  static final class OwnTrigger extends SimpleTriggerImpl {
    private static final long serialVersionUID = 1L;

    @Override
    public boolean hasAdditionalProperties() {
      return true;
    }
  }

  private static JobDetail newJobWithValue(String name, Object value) {
    return newRecordedJob(name)
        .storeDurably()
        .usingJobData(new JobDataMap(Map.of("value", value)))
        .build();
  }

  @Test
  void namesEveryRowThatCannotBeConvertedAndImportsNoCluster() throws Exception {
    scheduleOnce(tables.scheduler(cluster.name()), "valid", false);
    String name = cluster.name() + "-later";
    Scheduler quartz = tables.scheduler(name);
    quartz.addJob(newJobWithValue("object", new Payment()), false);
    quartz.addJob(newJobWithValue("huge", new byte[5 << 20]), false);
    Object nested = "core";
    for (int i = 0; i < 40; i++) {
      nested = new HashSet<>(Set.of(nested));
    }
    quartz.addJob(newJobWithValue("deep", nested), false);
    quartz.addJob(newJobWithValue("truncated", "a secret"), false);
    tables.sql(
        "UPDATE {q}job_details SET job_data = substring(job_data FOR 50) WHERE job_name = 'truncated'");
    quartz.addCalendar("own", new OwnCalendar(), false, false);
    OwnTrigger own = new OwnTrigger();
    own.setKey(triggerKey("own"));
    own.setStartTime(new Date());
    quartz.scheduleJob(newRecordedJob("a").build(), own);
    quartz.scheduleJob(newTriggerAt("uncalendared", FUTURE).forJob("a").build());
    tables.sql("UPDATE {q}triggers SET calendar_name = 'gone' WHERE trigger_name = 'uncalendared'");
    quartz.scheduleJob(
        newTriggerAt("mars", FUTURE).forJob("a").withSchedule(cronSchedule("0 0 9 * * ?")).build());
    tables.sql("UPDATE {q}cron_triggers SET time_zone_id = 'Mars/Olympus'");

    assertThatThrownBy(this::runImport)
        .hasMessage(
            "Nothing was imported. Rows that cannot be converted: 8. Job data that holds your own classes needs --lib and --data-package.");

    String holds = " holds a " + getClass().getName() + "$%s, which cannot be imported";
    assertThat(problems)
        .map(problem -> problem.substring(name.length() + 2).replaceAll("\\d{7} bytes", "N bytes"))
        .containsExactlyInAnyOrder(
            "job DEFAULT/object: The serialized job data" + holds.formatted("Payment"),
            "job DEFAULT/huge: Its job_data has N bytes; the limit is 4194304",
            "job DEFAULT/deep: The serialized job data nests more than 24 deep",
            "job DEFAULT/truncated: The serialized job data is corrupt (java.io.EOFException)",
            "calendar own: The serialized calendar" + holds.formatted("OwnCalendar"),
            "trigger DEFAULT/own: The serialized trigger" + holds.formatted("OwnTrigger"),
            "trigger DEFAULT/uncalendared: Its calendar 'gone' does not exist",
            "trigger DEFAULT/mars: Its time zone 'Mars/Olympus' is unknown");
    assertThat(DESERIALIZED).isFalse();
    assertThat(cluster.scheduler().getJobGroupNames()).isEmpty();
  }

  @Test
  void refusesWhileQuartzChecksInButAllowsADryRun() throws Exception {
    Scheduler quartz =
        tables.scheduler(
            cluster.name(), Map.of("isClustered", "true", "clusterCheckinInterval", "600000"));
    quartz.addJob(newJobWithValue("a", 1), false);
    quartz.start();

    assertThatThrownBy(this::runImport)
        .hasMessageContainingAll("still checking in", cluster.name());
    assertThat(runImport(null, true).get(0).jobs()).isOne();
    assertThat(progress).singleElement().asString().contains("would be refused");

    quartz.shutdown();
    tables.sql("UPDATE {q}scheduler_state SET last_checkin_time = last_checkin_time - 1300000");
    assertThat(runImport().jobs()).isOne();
  }

  @Test
  void refusesIfAQuartzThatNeverChecksInFiresMeanwhile() throws Exception {
    Scheduler quartz = tables.scheduler(cluster.name());
    scheduleOnce(quartz, "payout", false);
    DataSource database = TestCluster.dataSource();
    // The target is first reached once the snapshot has been taken.
    ConnectionSupplier target =
        () -> {
          try {
            StockQuartz.getJobStore(quartz).fire(HOUR);
          } catch (SchedulerException e) {
            throw new SQLException(e);
          }
          return database.getConnection();
        };

    assertThatThrownBy(() ->
            new QuartzImport(tables.prefix(), null, false, false, DataClasses.NONE)
                .run(database, target.asDataSource(), this))
        .hasMessageContaining("Quartz ran during the import");
    assertThat(cluster.scheduler().getJobGroupNames()).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "absent_,no tables of Quartz 2 with the prefix 'absent_'",
    "a; b,must look like QRTZ_"
  })
  void explainsAWrongPrefix(String prefix, String message) {
    DataSource database = TestCluster.dataSource();

    assertThatThrownBy(() ->
            new QuartzImport(prefix, null, false, false, DataClasses.NONE)
                .run(database, database, this))
        .hasMessageContaining(message);
  }
}
