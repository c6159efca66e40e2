package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitCondition;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.ImportResource;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.scheduling.quartz.SimpleTriggerFactoryBean;

class QuartzBeansTest {
  private static final String JDBC = "spring.quartz.job-store-type=jdbc";
  private static final TriggerKey HOURLY = new TriggerKey("hourly");

  @RegisterExtension final TestApplications apps = new TestApplications();

  static class Hourly {
    @Bean
    JobDetail job() {
      return RecordingJob.createDetail("sweep");
    }

    @Bean
    Trigger trigger(@Value("${hours:1}") int hours) {
      return newTrigger()
          .withIdentity(HOURLY)
          .forJob("sweep")
          .withSchedule(SimpleScheduleBuilder.repeatHourlyForever(hours))
          .build();
    }
  }

  @Test
  void overwritingKeepsTheNextFireTimeAndPauseOfAnUnchangedTrigger() throws Exception {
    Object[] parts = {Hourly.class, JDBC, "spring.quartz.overwrite-existing-jobs=true"};
    Belfry first = apps.startScheduler(parts);
    awaitEvent("sweep", 1);
    first.pauseTrigger(HOURLY);
    Date next = first.getTrigger(HOURLY).getNextFireTime();

    Belfry second = apps.startScheduler(parts);

    assertThat(second.getTrigger(HOURLY).getNextFireTime()).isEqualTo(next);
    assertThat(second.getTriggerState(HOURLY)).isEqualTo(Trigger.TriggerState.PAUSED);
  }

  @Test
  void aChangedBeanTakesEffectUnlessTheJdbcStoreWouldHaveKeptTheOldOne() throws Exception {
    apps.start(Hourly.class).close();
    assertThat(getIntervalHours(apps.startScheduler(Hourly.class, "hours=2", JDBC))).isEqualTo(1);
    assertThat(getIntervalHours(apps.startScheduler(Hourly.class, "hours=3"))).isEqualTo(3);
  }

  private static long getIntervalHours(Belfry scheduler) throws SchedulerException {
    return Duration.ofMillis(((SimpleTrigger) scheduler.getTrigger(HOURLY)).getRepeatInterval())
        .toHours();
  }

  static class HandDeclared {
    @Bean
    SchedulerFactoryBean payouts(
        DataSource source, @Value("${spring.quartz.scheduler-name}") String name) {
      SchedulerFactoryBean factory = new SchedulerFactoryBean();
      factory.setSchedulerName(name);
      factory.setDataSource(new TransactionAwareDataSourceProxy(source));
      factory.setJobDetails(RecordingJob.createDetail("payout"));
      factory.setTriggers(newTrigger().forJob("payout").build());
      return factory;
    }
  }

  @Test
  void aHandDeclaredFactoryBeanRunsOnBelfry() {
    assertThat(apps.start(HandDeclared.class).getBean(Scheduler.class)).isInstanceOf(Belfry.class);
    awaitEvent("payout", 1);
  }

  public static class Ledger {
    public void close(String book) {
      EVENTS.add("closed " + book);
    }
  }

  @ImportResource("classpath:dev/belfry/spring/scheduler.xml")
  static class Xml {}

  @Test
  void anXmlSchedulerRunsOnBelfryAndStoresAMethodJobAsNames() {
    Belfry scheduler = apps.startScheduler(Xml.class);
    awaitEvent("closed savings", 1);
    JobDefinition stored = scheduler.catalog().job(Key.of("closeBooks")).orElseThrow().definition();
    assertThat(stored.data()).isEqualTo("{\"targetBean\":\"ledger\",\"targetMethod\":\"close\"}");
    assertThat(stored.spec().options().overlap()).isEqualTo(Overlap.WAIT);
  }

  static class OwnFactory {
    @Bean
    SchedulerFactoryBean own() {
      SchedulerFactoryBean factory = new SchedulerFactoryBean();
      factory.setSchedulerFactory(new StdSchedulerFactory());
      return factory;
    }
  }

  static class OwnScheduler {
    @Bean
    Scheduler plain() throws SchedulerException {
      return new StdSchedulerFactory().getScheduler();
    }
  }

  @Test
  void whatCannotRunOnBelfryFailsTheStart() {
    assertThatThrownBy(() -> apps.start(OwnFactory.class))
        .hasStackTraceContaining("'own' has its own factory");
    assertThatThrownBy(() -> apps.start(OwnScheduler.class))
        .hasStackTraceContaining("'plain' would run on Quartz's own engine");
  }

  @Test
  void badSettingsFailTheStartByName() {
    assertThatThrownBy(
            () -> apps.start("spring.quartz.properties.org.quartz.threadPool.threadCont=3"))
        .hasStackTraceContaining("threadCont is not a setting");
    assertThatThrownBy(() -> apps.start("belfry.schedule.enabled=true"))
        .hasStackTraceContaining("belfry.schedule.enabled");
    assertThatThrownBy(() -> apps.start("belfry.remote.token=secret"))
        .hasStackTraceContaining("Set both belfry.remote.url");
  }

  @Test
  void settingsReachTheNode() {
    Belfry scheduler =
        apps.startScheduler(
            "belfry.lease=7s",
            "belfry.queues.payouts=2",
            "belfry.retention-days=5",
            "spring.quartz.properties.org.quartz.threadPool.threadCount=3");
    NodeInfo node = scheduler.cluster().nodes().get(0).info();
    assertThat(node.lease()).hasSeconds(7);
    assertThat(node.workers()).isEqualTo(Map.of("default", 3, "payouts", 2));
    assertThat(scheduler.cluster().retention()).hasDays(5);
  }

  @Test
  void stoppingTheContextMeansStandby() throws Exception {
    ConfigurableApplicationContext context = apps.start();
    Belfry scheduler = context.getBean(Belfry.class);
    context.stop();
    assertThat(scheduler.isInStandbyMode()).isTrue();
    scheduler.scheduleJob(RecordingJob.createDetail("later"), newTrigger().build());
    assertThat(EVENTS).isEmpty();
    context.start();
    awaitEvent("later", 1);
  }

  @Test
  void closingLetsARunningJobRecordItsEndAndCutsOffOneThatTakesTooLong() throws Exception {
    ConfigurableApplicationContext context = apps.start("belfry.shutdown-timeout=2s");
    Belfry scheduler = context.getBean(Belfry.class);
    scheduler.handle(
        "quick",
        run -> {
          EVENTS.add("started");
          awaitCondition().until(scheduler::isInStandbyMode);
        });
    scheduler.handle(
        "stuck",
        run -> {
          EVENTS.add("started");
          try {
            new CountDownLatch(1).await();
          } catch (InterruptedException e) {
            EVENTS.add("interrupted");
          }
        });
    scheduler.addTimers(
        List.of(Timer.of("a", "quick", Instant.EPOCH), Timer.of("b", "stuck", Instant.EPOCH)));
    awaitEvent("started", 2);
    context.close();
    awaitEvent("interrupted", 1);

    List<Run> runs =
        apps.startScheduler("spring.quartz.auto-startup=false")
            .runs()
            .list(RunQuery.ALL.withJob(new Key(Timer.GROUP, "quick")));
    assertThat(runs).extracting(Run::outcome).containsExactly(Outcome.SUCCEEDED);
  }

  @Test
  void anApplicationsOwnClassesCanBeJobData() throws Exception {
    Belfry scheduler = apps.startScheduler();
    JobDetail job = RecordingJob.createDetail("pay");
    job.getJobDataMap().put("payment", new Payment("ACME", 5));
    scheduler.addJob(job, false);
    assertThat(scheduler.getJobDetail(job.getKey()).getJobDataMap().get("payment"))
        .isEqualTo(new Payment("ACME", 5));
  }

  /** Calls the bean in its data. */
  public static class ClosingJob implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      ((Ledger) context.getMergedJobDataMap().get("ledger")).close("by bean");
    }
  }

  static class BeanInData {
    @Bean
    Ledger generalLedger() {
      return new Ledger();
    }

    @Bean
    JobDetail job(Ledger ledger) {
      return JobBuilder.newJob(ClosingJob.class)
          .withIdentity("close")
          .setJobData(new JobDataMap(Map.of("ledger", ledger)))
          .storeDurably()
          .build();
    }
  }

  @Test
  void aBeanInJobDataIsStoredByItsName() throws Exception {
    ConfigurableApplicationContext context = apps.start(BeanInData.class);
    Belfry scheduler = context.getBean(Belfry.class);

    scheduler.triggerJob(new JobKey("close"));

    awaitEvent("closed by bean", 1);
    assertThat(scheduler.getJobDetail(new JobKey("close")).getJobDataMap().get("ledger"))
        .isSameAs(context.getBean(Ledger.class));
    assertThat(scheduler.catalog().job(Key.of("close")).orElseThrow().definition().data())
        .isEqualTo("{\"ledger\":{\"@object\":{\"bean\":\"generalLedger\"}}}");
  }

  record BelfryClientBean(Belfry scheduler) {}

  @Test
  void theOneSchedulerBeanCanBeInjectedAsBelfry() {
    ConfigurableApplicationContext context = apps.start(BelfryClientBean.class);

    assertThat(context.getBeansOfType(Scheduler.class))
        .containsExactly(
            Map.entry("quartzScheduler", context.getBean(BelfryClientBean.class).scheduler()));
  }

  record Payment(String payee, int amount) {}

  @Test
  void theSettingsHaveMetadata() throws IOException {
    List<String> files = new ArrayList<>();
    for (Resource file :
        new PathMatchingResourcePatternResolver()
            .getResources("classpath*:META-INF/spring-configuration-metadata.json")) {
      files.add(file.getContentAsString(StandardCharsets.UTF_8));
    }
    assertThat(files)
        .anyMatch(
            text -> text.contains("belfry.retire-after") && text.contains("once per cluster"));
  }

  static class OwnSchedulerBean {
    @Bean
    Scheduler ownScheduler(SchedulerFactoryBean factory) {
      return factory.getScheduler();
    }
  }

  @Test
  void anApplicationsOwnBeanOfTheSchedulerDoesNotMakeClosingWaitForEver() {
    ConfigurableApplicationContext context =
        apps.start(OwnSchedulerBean.class, "belfry.shutdown-timeout=100ms");
    Belfry scheduler = context.getBean("ownScheduler", Belfry.class);
    scheduler.handle(
        "stuck",
        run -> {
          EVENTS.add("started");
          try {
            EVENTS.add("waited " + new CountDownLatch(1).await(1, TimeUnit.MINUTES));
          } catch (InterruptedException e) {
            EVENTS.add("interrupted");
          }
        });
    scheduler.addTimer(Timer.of("t", "stuck", Instant.EPOCH));
    awaitEvent("started", 1);

    context.close();

    awaitEvent("interrupted", 1);
  }

  @Test
  void codeCanScheduleATriggerThatCarriesItsJob() throws Exception {
    Belfry scheduler = apps.startScheduler();
    JobDetail job = RecordingJob.createDetail("carried");
    SimpleTriggerFactoryBean factory = new SimpleTriggerFactoryBean();
    factory.setName("carrier");
    factory.setJobDetail(job);
    factory.setRepeatCount(0);
    factory.afterPropertiesSet();

    scheduler.scheduleJob(job, factory.getObject());

    awaitEvent("carried", 1);
  }
}
