package dev.belfry.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.jdbc.internal.importer.ImportTransaction;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.SchedulerException;
import org.springframework.jdbc.core.JdbcTemplate;

class QuartzMigrationGuardTest {
  private static final String KEYS = "spring.quartz.properties.org.quartz.";
  private static final String PREFIX = KEYS + "jobStore.tablePrefix=OLD_";
  private static final String SKIP = "belfry.skip-import=true";

  @RegisterExtension final TestApplications apps = new TestApplications().withPrivateDatabase();

  private final DataSource source = apps.getDatabase().dataSource();
  private final JdbcTemplate sql = new JdbcTemplate(source);

  @BeforeEach
  void createTables() {
    sql.execute(
        """
        CREATE TABLE old_triggers AS SELECT 'quartzScheduler' AS sched_name;
        CREATE TABLE old_scheduler_state AS
        SELECT 'another' AS sched_name, 'host-1' AS instance_name, 600000 AS checkin_interval,
               date_part('epoch', now())::bigint * 1000 AS last_checkin_time
        """);
  }

  @Test
  void theStartWaitsForTheImportUnlessToldToSkipIt() throws SchedulerException {
    assertThatThrownBy(() -> apps.start(PREFIX))
        .hasStackTraceContaining("run 'belfry import-quartz', or set belfry.skip-import=true");
    assertThat(apps.startScheduler(PREFIX, SKIP).isStarted()).isTrue();

    ImportTransaction.run(
        source, true, into -> into.lockCluster("another").createWriter().addPausedGroup("g"));
    assertThatThrownBy(() -> apps.start(PREFIX)).hasStackTraceContaining("never imported");
    ImportTransaction.run(
        source,
        true,
        into -> into.lockCluster("quartzScheduler").createWriter().addPausedGroup("g"));
    assertThat(apps.startScheduler(PREFIX).isStarted()).isTrue();
  }

  @Test
  void theStartFailsWhileQuartzChecksIn() throws SchedulerException {
    sql.execute("UPDATE old_scheduler_state SET sched_name = 'quartzScheduler'");
    String url = KEYS + "dataSource.main.URL=" + apps.getDatabase().url();
    assertThatThrownBy(() -> apps.start(PREFIX, SKIP, KEYS + "jobStore.dataSource=main", url))
        .hasStackTraceContaining("still checking in (host-1 of quartzScheduler)");

    sql.execute("UPDATE old_scheduler_state SET last_checkin_time = 0");
    assertThat(apps.startScheduler(PREFIX, SKIP).isStarted()).isTrue();
  }
}
