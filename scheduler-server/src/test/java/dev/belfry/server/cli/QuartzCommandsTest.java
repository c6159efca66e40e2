package dev.belfry.server.cli;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.StockQuartz;
import dev.belfry.model.Key;
import dev.belfry.server.serve.JobClassLoaders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TimeZone;
import java.util.UUID;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.postgresql.ds.PGSimpleDataSource;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;

class QuartzCommandsTest {
  @RegisterExtension final StockQuartz tables = new StockQuartz();

  private final String cluster = "quartz-" + UUID.randomUUID();

  public static final class Report implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult("done");
    }
  }

  private void scheduleReport() throws SchedulerException {
    tables
        .scheduler(cluster)
        .scheduleJob(
            newJob(Report.class).withIdentity("report").usingJobData("product", "savings").build(),
            newTrigger()
                .withIdentity("nightly")
                .usingJobData("account", 5L)
                .withSchedule(
                    cronSchedule("0 30 2 * * ?").inTimeZone(TimeZone.getTimeZone("Europe/Berlin")))
                .build());
  }

  @Test
  void aDryRunListsDifferencesAndDoesNotEvenCreateTheSchema() throws Exception {
    scheduleReport();
    try (TestDatabase target = TestDatabase.create()) {
      String from = TestDatabase.shared().url();

      assertThat(
              runCommand("import-quartz", "--db", target.url(), "--from", from, "--dry-run")
                  .assertSuccess())
          .contains("trigger DEFAULT/nightly: where Quartz fires at")
          .contains("Would add to cluster " + cluster + ": jobs 1, triggers 1,")
          .contains("Triggers that would fire differently: 1. Nothing was changed.");
      try (Connection connection = target.dataSource().getConnection();
          ResultSet schemas = connection.getMetaData().getSchemas(null, "belfry")) {
        assertThat(schemas.next()).isFalse();
      }
    }
  }

  @Test
  void aRefusedLoginNamesTheOptionButNotThePassword() {
    String url = TestDatabase.shared().url();

    assertThat(
            runCommand("import-quartz", "--db", url + "&user=nobody&password=hunter2")
                .assertFailure())
        .contains("--db: Cannot connect to")
        .doesNotContain("hunter2");
  }

  @Test
  void credentialsComeFromTheEnvironment() {
    PGSimpleDataSource parsed = new PGSimpleDataSource();
    parsed.setUrl(TestDatabase.shared().url());
    String address = TestDatabase.shared().url().replaceFirst("\\?.*", "");
    Map<String, String> environment = new HashMap<>();
    for (String prefix : List.of("BELFRY_QUARTZ_", "BELFRY_DB_")) {
      environment.put(prefix + "USER", parsed.getUser());
      environment.put(prefix + "PASSWORD", requireNonNullElse(parsed.getPassword(), "unused"));
    }
    String[] arguments = {
      "import-quartz", "--from", address, "--db", address, "--prefix", tables.prefix()
    };

    assertThat(CliResult.run(environment, "", arguments).assertSuccess())
        .contains("tables are empty");

    environment.put("BELFRY_QUARTZ_USER", "nobody");
    assertThat(CliResult.run(environment, "", arguments).assertFailure())
        .contains("--from: Cannot connect");
  }

  @Test
  void convertsTheUsersClassesOnlyFromAnAllowedPackage(@TempDir Path library) throws Exception {
    Path source =
        Files.writeString(
            library.resolve("Payment.java"),
            "package com.acme; public record Payment(String payee, long cents) implements java.io.Serializable {}");
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-proc:none",
                    "-cp",
                    library.toString(),
                    "-d",
                    library.toString(),
                    source.toString()))
        .isZero();
    ClassLoader loader = JobClassLoaders.create(List.of(library));
    Object payment =
        loader
            .loadClass("com.acme.Payment")
            .getConstructor(String.class, long.class)
            .newInstance("Ada", 250L);
    tables
        .scheduler(cluster)
        .addJob(
            newJob(Report.class)
                .withIdentity("payout")
                .storeDurably()
                .usingJobData(new JobDataMap(Map.of("payment", payment)))
                .build(),
            false);
    String lib = "--lib=" + library;

    for (String insufficient : List.of(lib, "--data-package=com.acme")) {
      CliResult refused = runCommand("import-quartz", insufficient);
      assertThat(refused.status()).isOne();
      assertThat(refused.err()).contains("holds a com.acme.Payment", "--lib and --data-package");
    }
    runCommand("import-quartz", lib, "--data-package=com.acme").assertSuccess();

    try (Belfry belfry =
        BelfrySchedulerFactory.builder(TestCluster.dataSource()).cluster(cluster).build()) {
      String json = belfry.catalog().job(Key.of("payout")).orElseThrow().definition().data();
      assertThat(new JobDataCodec(List.of("com.acme"), loader).decode(json))
          .containsEntry("payment", payment);
    }
    String onlyCluster = "--cluster=" + cluster;
    assertThat(runCommand("export-quartz", onlyCluster).err())
        .contains("job payout", "com.acme.Payment", "Nothing was exported");
    assertThat(
            runCommand("export-quartz", onlyCluster, lib, "--data-package=com.acme", "--dry-run")
                .assertSuccess())
        .contains("Would write scheduler " + cluster + ": jobs 1,", "Nothing was changed");
    assertThat(
            runCommand("export-quartz", onlyCluster, lib, "--data-package=com.acme")
                .assertSuccess())
        .contains("Wrote scheduler " + cluster + ": jobs 1,");
    assertThat(
            runCommand("import-quartz", "--replace", lib, "--data-package=com.acme")
                .assertSuccess())
        .contains("jobs 1,");
  }

  @Test
  void aShadowRunPrintsItsSummaryAtTheEndOfItsDuration() throws Exception {
    scheduleReport();

    assertThat(runCommand("shadow-quartz", "--duration=20ms", "--interval=10ms").assertSuccess())
        .startsWith("Firings compared 0, misfires compared 0, disagreements 0,");
    assertThat(runCommand("shadow-quartz", "--interval=soon").assertFailure())
        .contains("--interval");
  }

  /** Runs a command on this test's Quartz tables, with both URLs in the environment. */
  private CliResult runCommand(String... arguments) {
    String url = TestDatabase.shared().url();
    return CliResult.run(
        Map.of("BELFRY_QUARTZ_URL", url, "BELFRY_DB_URL", url),
        "",
        Stream.concat(Stream.of(arguments), Stream.of("--prefix", tables.prefix()))
            .toArray(String[]::new));
  }

  /** {@code -Dbelfry.import.triggers} sets the size, and has the time printed. */
  @Test
  void streamsManyTriggersThroughASmallHeap() throws Exception {
    Integer requestedSize = Integer.getInteger("belfry.import.triggers");
    int size = requireNonNullElse(requestedSize, 10_000);
    scheduleReport();
    copyRows(size);
    try (TestDatabase target = TestDatabase.create()) {
      long start = System.nanoTime();
      try (JavaProcess child =
          JavaProcess.of(Main.class)
              .jvmOptions("-Xmx256m")
              .env("BELFRY_DB_URL", target.url())
              .start(
                  "import-quartz",
                  "--from",
                  TestDatabase.shared().url(),
                  "--prefix",
                  tables.prefix())) {
        int status = child.awaitExit();
        assertThat(status).as(child.output()).isZero();
        assertThat(child.output())
            .contains("read 10000 triggers", "jobs %d, triggers %d,".formatted(size, size));
      }
      if (requestedSize != null) {
        System.out.printf(
            "Imported %d triggers in %.1f s%n", size, (System.nanoTime() - start) / 1e9);
      }
      try (Belfry belfry =
          BelfrySchedulerFactory.builder(target.dataSource()).cluster(cluster).build()) {
        assertThat(belfry.getTriggersOfJob(jobKey("report" + size)))
            .extracting(trigger -> trigger.getJobDataMap().get("account"))
            .containsExactly(5L);
      }
    }
  }

  /** Copies the rows that Quartz wrote, each with a job of its own, and with 3,600 expressions. */
  private void copyRows(int size) throws SQLException {
    tables.sql(
        """
        INSERT INTO {q}job_details
        SELECT sched_name, job_name || n, job_group, description, job_class_name, is_durable, is_nonconcurrent,
               is_update_data, requests_recovery, job_data
        FROM {q}job_details, generate_series(2, %1$d) n;
        ANALYZE {q}job_details;
        INSERT INTO {q}triggers
        SELECT sched_name, trigger_name || n, trigger_group, job_name || n, job_group, description, next_fire_time,
               prev_fire_time, priority, trigger_state, trigger_type, start_time, end_time, calendar_name,
               misfire_instr, job_data
        FROM {q}triggers, generate_series(2, %1$d) n;
        ANALYZE {q}triggers;
        INSERT INTO {q}cron_triggers
        SELECT sched_name, trigger_name || n, trigger_group, n %% 60 || ' ' || n / 60 %% 60 || ' 2 * * ?', time_zone_id
        FROM {q}cron_triggers, generate_series(2, %1$d) n
        """
            .formatted(size));
  }
}
