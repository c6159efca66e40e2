package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import java.sql.Connection;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobKey;
import org.quartz.utils.DBConnectionManager;
import org.springframework.jdbc.core.JdbcTemplate;

class SharedDatabaseTest {
  private static final String JDBC = "spring.quartz.job-store-type=jdbc";

  @RegisterExtension final TestApplications apps = new TestApplications().withPrivateDatabase();

  @Test
  void onlyOneApplicationGetsTheDefaultCluster() throws Exception {
    assertThat(apps.startScheduler(JDBC).getSchedulerName()).isEqualTo("quartzScheduler");
    assertThat(apps.startScheduler().getSchedulerName()).isEqualTo("quartzScheduler");
    String shop = "spring.application.name=shop";
    assertThat(apps.startScheduler(shop).getSchedulerName()).isEqualTo("quartzScheduler-shop");
    assertThatThrownBy(() -> apps.start(shop, JDBC))
        .hasStackTraceContaining("belongs to the application 'bank', and this is 'shop'");
    assertThat(
            apps.startScheduler(shop, JDBC, "spring.quartz.scheduler-name=quartzScheduler")
                .getSchedulerName())
        .isEqualTo("quartzScheduler");
  }

  @Test
  void twoSchemasOrTablePrefixesNeverShareACluster() throws Exception {
    new JdbcTemplate(apps.getDatabase().dataSource())
        .execute("CREATE SCHEMA prod; CREATE SCHEMA staging");
    String schema = "spring.datasource.hikari.data-source-properties.currentSchema=";
    String prefix = "spring.quartz.properties.org.quartz.jobStore.tablePrefix=";
    apps.startScheduler(JDBC, schema + "prod").addJob(RecordingJob.createDetail("payout"), false);

    for (String staging : List.of(schema + "staging", prefix + "staging.qrtz_")) {
      assertThatThrownBy(() -> apps.start(JDBC, staging))
          .hasStackTraceContaining("prod.qrtz_")
          .hasStackTraceContaining("staging.qrtz_");
    }
    assertThat(
            apps.startScheduler(JDBC, schema + "staging", "belfry.ignore-table-prefix=true")
                .checkExists(new JobKey("payout")))
        .isTrue();
  }

  @Test
  void initializeSchemaLeavesTheQuartzTablesAlone() {
    JdbcTemplate sql = new JdbcTemplate(apps.getDatabase().dataSource());
    sql.execute("CREATE TABLE public.qrtz_job_details AS SELECT 'kept' AS job_name");
    apps.start(JDBC, "spring.quartz.jdbc.initialize-schema=always");
    assertThat(sql.queryForList("SELECT job_name FROM public.qrtz_job_details", String.class))
        .containsExactly("kept");
  }

  @ParameterizedTest
  @ValueSource(strings = {"memory", "jdbc"})
  void quartzsOwnDataSourceKeysAreUsed(String store) throws Exception {
    String keys = "spring.quartz.properties.org.quartz.";
    Belfry scheduler =
        apps.startScheduler(
            "spring.quartz.job-store-type=" + store,
            keys + "jobStore.class=org.quartz.impl.jdbcjobstore.JobStoreTX",
            keys + "jobStore.dataSource=main",
            keys + "dataSource.main.URL=" + apps.getDatabase().url(),
            "spring.datasource.url=" + TestDatabase.shared().url());
    scheduler.scheduleJob(RecordingJob.createDetail("own"), newTrigger().build());
    awaitEvent("own", 1);
    try (Connection byName = DBConnectionManager.getInstance().getConnection("main")) {
      assertThat(apps.getDatabase().url()).contains(byName.getCatalog());
    }
    assertThat(
            new JdbcTemplate(apps.getDatabase().dataSource())
                .queryForList("SELECT name FROM belfry.cluster", String.class))
        .contains("quartzScheduler");
  }
}
