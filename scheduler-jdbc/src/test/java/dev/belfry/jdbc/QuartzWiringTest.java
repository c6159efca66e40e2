package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.jdbc.internal.quartz.StockQuartz;
import java.io.ByteArrayInputStream;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Scheduler;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.transaction.TransactionStatus;

/** The factory in the place of StdSchedulerFactory, beside Quartz and under plain Spring. */
class QuartzWiringTest extends FactoryFixture {
  @Test
  void aLeftoverQuartzFactoryFindsTheSchedulerUntilItShutsDown() throws Exception {
    BelfrySchedulerFactory factory = new BelfrySchedulerFactory();
    factory.initialize(
        new ByteArrayInputStream(createFileText("").getBytes(StandardCharsets.UTF_8)));
    Belfry first = createScheduler(factory);
    createScheduler("").close();

    assertThat(new StdSchedulerFactory(createProperties("")).getScheduler()).isSameAs(first);
    first.close();
    assertThat(SchedulerRepository.getInstance().lookup(cluster.name())).isNull();
  }

  @Test
  void aSchedulerFactoryBeanWorksWithProperties() throws Exception {
    SchedulerFactoryBean bean = new SchedulerFactoryBean();
    bean.setSchedulerFactoryClass(BelfrySchedulerFactory.class);
    bean.setQuartzProperties(createProperties(""));
    bean.setExposeSchedulerInRepository(true);
    bean.afterPropertiesSet();

    try (Belfry scheduler = (Belfry) bean.getScheduler()) {
      assertThat(runProbe(scheduler).attempt()).isOne();
      assertThat(SchedulerRepository.getInstance().lookup(cluster.name())).isSameAs(scheduler);
    }
  }

  @Test
  void aSchedulerFactoryBeanWorksWithItsDataSourceAndTaskExecutor() throws Exception {
    SchedulerFactoryBean bean = new SchedulerFactoryBean();
    bean.setSchedulerFactoryClass(BelfrySchedulerFactory.class);
    bean.setSchedulerName(cluster.name());
    bean.setDataSource(TestCluster.dataSource());
    bean.setTaskExecutor(task -> Thread.ofPlatform().name("spring-executor").start(task));
    bean.afterPropertiesSet();
    var transactions = new DataSourceTransactionManager(TestCluster.dataSource());

    try (Belfry scheduler = (Belfry) bean.getScheduler()) {
      TransactionStatus transaction = transactions.getTransaction(null);
      scheduler.addJob(newJob(ThreadProbe.class).withIdentity("j").storeDurably().build(), false);
      transactions.rollback(transaction);

      assertThat(scheduler.checkExists(jobKey("j"))).isFalse();
      assertThat(runProbe(scheduler).result()).contains("spring-executor");
      assertThat(SchedulerRepository.getInstance().lookup(cluster.name())).isNull();
    }
  }

  @Nested
  class BesideQuartzTables {
    @RegisterExtension final StockQuartz stock = new StockQuartz();

    private final String prefixLine = "org.quartz.jobStore.tablePrefix = " + stock.prefix() + "\n";

    private void addQuartzTrigger(String schedulerName) throws Exception {
      Scheduler quartz = stock.scheduler(schedulerName);
      quartz.scheduleJob(newJob(ThreadProbe.class).build(), newTrigger().build());
    }

    @Test
    void refusesTriggersThatWereNeverImportedAndALiveQuartz() throws Exception {
      addQuartzTrigger(cluster.name());

      assertThatThrownBy(() -> createScheduler(prefixLine))
          .hasMessageContainingAll("never imported", "belfry.skipImport");
      createScheduler(prefixLine + "belfry.skipImport = true").close();

      stock.sql(
          "INSERT INTO {q}scheduler_state VALUES (?, 'quartz-1', ?, 60000)",
          cluster.name(),
          System.currentTimeMillis());
      assertThatThrownBy(() -> createScheduler(prefixLine + "belfry.skipImport = true"))
          .hasMessageContaining("quartz-1");
    }

    @Test
    void refusesToLeaveBehindTheTriggersOfAnUnnamedScheduler() throws Exception {
      addQuartzTrigger("QuartzScheduler");

      assertThatThrownBy(() -> createScheduler(prefixLine + "org.quartz.scheduler.instanceName ="))
          .hasMessageContaining("org.quartz.scheduler.instanceName=QuartzScheduler");
    }
  }
}
