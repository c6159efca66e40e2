package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.config.QuartzConfiguration;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.StoredTrigger;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerConfigException;
import org.quartz.SchedulerException;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.plugins.history.LoggingJobHistoryPlugin;
import org.quartz.plugins.management.ShutdownHookPlugin;
import org.quartz.plugins.xml.XMLSchedulingDataProcessorPlugin;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;
import org.slf4j.LoggerFactory;

/** quartz.properties as Quartz's users have them. */
class BelfrySchedulerFactoryTest extends FactoryFixture {
  /** A pool of the user's own, for which a URL means something else. */
  public static class CustomProvider implements ConnectionProvider {
    private String url = "";

    public void setURL(String value) {
      url = value;
    }

    @Override
    public Connection getConnection() throws SQLException {
      assertThat(url).isIn("", "vault:orders");
      return TestCluster.dataSource().getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {}
  }

  /** A listener that is configured through its setters. */
  public static class TaggingListener extends JobListenerSupport {
    private String name;
    private int tag;

    public void setName(String value) {
      name = value;
    }

    public void setTag(int value) {
      tag = value;
    }

    @Override
    public String getName() {
      return name;
    }

    @Override
    public void jobToBeExecuted(JobExecutionContext context) {
      RunContext.of(context).log(name + tag);
    }
  }

  /** A node that its shutdown hook must stop cleanly. */
  public static class NodeWithShutdownHook {
    public static void main(String[] arguments) throws SchedulerException {
      new BelfrySchedulerFactory(arguments[0]).getScheduler().start();
      System.out.println("Started");
    }
  }

  @Test
  void settingsTakeEffect() throws Exception {
    Belfry node =
        createScheduler(
            """
            org.quartz.scheduler.instanceId = east
            org.quartz.threadPool.threadCount = 3
            org.quartz.threadPool.threadNamePrefix = payroll
            org.quartz.threadPool.threadPriority = 4
            org.quartz.context.key.region = eu
            org.quartz.jobListener.audit.class = %s
            org.quartz.jobListener.audit.tag = 7
            belfry.queue.batch = 2
            belfry.leaseMillis = 30000
            belfry.retentionDays = 90
            """
                .formatted(TaggingListener.class.getName()));

    Run run = runProbe(node);

    assertThat(run.result()).containsPattern("payroll-default-\\d,4,");
    assertThat(node.runs().log(run.id(), 0)).extracting(LogLine::text).containsExactly("audit7");
    assertThat(node.getContext().getString("region")).isEqualTo("eu");
    assertThat(node.cluster().retention()).isEqualTo(Duration.ofDays(90));
    assertThat(node.cluster().nodes().get(0).info())
        .isEqualTo(
            new NodeInfo("east", Map.of("default", 3, "batch", 2), Duration.ofSeconds(30), false));
  }

  @Test
  void eachFactoryHasOneSchedulerAtATime() throws Exception {
    BelfrySchedulerFactory factory = new BelfrySchedulerFactory(createProperties(""));
    Belfry first = createScheduler(factory);

    assertThat(factory.getScheduler(cluster.name())).isSameAs(first);
    assertThat(factory.getScheduler("other")).isNull();
    assertThat(createScheduler("").getSchedulerInstanceId())
        .isNotEqualTo(first.getSchedulerInstanceId());
    first.shutdown();
    assertThat(factory.getAllSchedulers()).doesNotContain(first);
    assertThat(createScheduler(factory)).isNotSameAs(first);
  }

  @Test
  void aFileMayHaveAByteOrderMarkPaddingOrAnotherEncoding(@TempDir Path directory)
      throws Exception {
    Path file = directory.resolve("quartz.properties");
    Files.writeString(
        file,
        "\uFEFF"
            + createFileText("org.quartz.context.key.city:\u00A0Zürich\n").replace("\n", "  \r\n"));

    Belfry node = createScheduler(new BelfrySchedulerFactory(file.toString()));

    assertThat(node.getSchedulerName()).isEqualTo(cluster.name());
    assertThat(node.getContext().getString("city")).isEqualTo("Zürich");
    assertThatThrownBy(new BelfrySchedulerFactory("absent.properties")::getScheduler)
        .hasMessageContaining("absent.properties");

    Files.writeString(file, "# 调度器配置\n" + createFileText(""), Charset.forName("GBK"));
    assertThat(createScheduler(new BelfrySchedulerFactory(file.toString())).getSchedulerName())
        .isEqualTo(cluster.name());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.quartz.scheduler.rmi.export=true",
        "org.quartz.scheduler.wrapJobExecutionInUserTransaction=true",
        "org.quartz.dataSource.db.connectionCustomizerClassName=com.example.Customizer",
        "org.quartz.dataSource.db.idleTimeout=soon",
        "org.quartz.jobStore.class=java.lang.String",
        "org.quartz.threadPool.class=java.lang.String",
        "org.quartz.threadExecutor.class=com.example.WorkManager",
        "org.quartz.context.key.a=$@absent",
        "org.quartz.context.key.a=$@org.quartz.context.key.a",
        "org.quartz.threadPool.threadcount=5",
        "org.quartz.threadPool.threadCount=many",
        "org.quartz.threadPool.threadCount=-1",
        "org.quartz.threadPool.threadPriority=11",
        "org.quartz.jobStore.dataSource=",
        "org.quartz.plugin.x.class=com.example.Absent",
        "org.quartz.scheduler.jobFactory.class=java.lang.String",
        "belfry.leaseMillis=5",
        "belfry.retentionDays=0",
        "belfry.virtualThreads=maybe"
      })
  void aBadSettingIsRefusedByItsKey(String line) {
    assertThatThrownBy(() -> createScheduler(line))
        .isInstanceOf(SchedulerConfigException.class)
        .hasMessageContaining(line.substring(0, line.indexOf('=')));
  }

  @Test
  void aWrongUrlIsRefusedWithoutItsPassword() throws Exception {
    String absent = TestDatabase.shared().url().replace("belfry_test_", "absent_");
    for (String url :
        List.of("postgres://me:secret@localhost/db", absent + "&ApplicationName=secret")) {
      assertThatThrownBy(() -> createScheduler("org.quartz.dataSource.db.URL=" + url))
          .isInstanceOf(SchedulerConfigException.class)
          .hasMessageContaining("jdbc:postgresql://")
          .hasMessageNotContaining("secret");
    }
  }

  @Test
  void aConnectionProviderClassDoesTheConnecting() throws Exception {
    Properties properties = createProperties("org.quartz.dataSource.db.URL=vault:orders");
    properties.remove("org.quartz.dataSource.db.driver");
    properties.remove("org.quartz.dataSource.db.maxConnections");
    properties.put(
        "org.quartz.dataSource.db.connectionProvider.class", CustomProvider.class.getName());

    assertThat(runProbe(createScheduler(new BelfrySchedulerFactory(properties))).attempt()).isOne();
  }

  @Test
  void aProviderThatIsRegisteredWithQuartzIsFoundByName() throws Exception {
    Properties properties = new Properties();
    properties.put("org.quartz.scheduler.instanceName", cluster.name());
    properties.put("org.quartz.jobStore.dataSource", cluster.name());
    assertThatThrownBy(new BelfrySchedulerFactory(properties)::getScheduler)
        .hasMessageContaining(cluster.name());

    DBConnectionManager.getInstance().addConnectionProvider(cluster.name(), new CustomProvider());

    assertThat(runProbe(createScheduler(new BelfrySchedulerFactory(properties))).attempt()).isOne();
  }

  @Test
  void theHistoryPluginLogsEachRun() throws Exception {
    var logger =
        (ch.qos.logback.classic.Logger) LoggerFactory.getLogger(LoggingJobHistoryPlugin.class);
    ListAppender<ILoggingEvent> lines = new ListAppender<>();
    lines.start();
    logger.addAppender(lines);
    logger.setLevel(Level.INFO);

    runProbe(
        createScheduler(
            """
            org.quartz.plugin.history.class = %s
            org.quartz.plugin.history.jobSuccessMessage = Done: {1}.{0}
            """
                .formatted(LoggingJobHistoryPlugin.class.getName())));

    logger.detachAppender(lines);
    assertThat(lines.list)
        .extracting(ILoggingEvent::getMessage)
        .hasSize(2)
        .endsWith("Done: DEFAULT.probe");
  }

  @Test
  void theXmlPluginLoadsItsJobsAtEachStart(@TempDir Path directory) throws Exception {
    Path file = directory.resolve("jobs.xml");
    Files.writeString(
        file,
        """
        <job-scheduling-data xmlns="http://www.quartz-scheduler.org/xml/JobSchedulingData" version="2.0">
          <schedule>
            <job><name>probe</name><job-class>%s</job-class></job>
            <trigger><cron>
              <name>t</name><job-name>probe</job-name><cron-expression>0 0 0 1 1 ? 2090</cron-expression>
            </cron></trigger>
          </schedule>
        </job-scheduling-data>
        """
            .formatted(ThreadProbe.class.getName()));
    String plugin =
        "org.quartz.plugin.xml.class=%s\norg.quartz.plugin.xml.fileNames=%s"
            .formatted(XMLSchedulingDataProcessorPlugin.class.getName(), file);
    Belfry first = createScheduler(plugin);
    first.start();
    StoredTrigger loaded = first.catalog().trigger(Key.of("t")).orElseThrow();

    createScheduler(plugin).start();

    assertThat(first.catalog().trigger(Key.of("t")).orElseThrow().cursor())
        .isEqualTo(loaded.cursor());
    first.triggerJob(jobKey("probe"));
    cluster.awaitOutcomes("probe", Outcome.SUCCEEDED);
  }

  @Test
  void theShutdownHookPluginLeavesTheClusterWhenTheJvmEnds(@TempDir Path directory)
      throws Exception {
    Path file = directory.resolve("quartz.properties");
    Files.writeString(
        file, createFileText("org.quartz.plugin.hook.class=" + ShutdownHookPlugin.class.getName()));
    try (JavaProcess process = JavaProcess.start(NodeWithShutdownHook.class, file.toString())) {
      process.awaitLine("Started");
      assertThat(cluster.store().cluster().nodes()).hasSize(1);

      process.terminate();
      process.awaitExit();
    }

    assertThat(cluster.store().cluster().nodes())
        .noneMatch(node -> node.state() != NodeStatus.State.LOST);
  }

  @Test
  void jobsRunOnVirtualThreads() throws Exception {
    assertThat(runProbe(createScheduler("belfry.virtualThreads=true")).result())
        .startsWith("VirtualThread");
  }

  @Test
  void anAbsentKeyLeavesAGivenSettingAlone() {
    NodeSettings given = new NodeSettings().interruptOnShutdown(true, false);

    NodeSettings read =
        new QuartzConfiguration(new QuartzProperties(new Properties()), given).settings();

    assertThat(read.interruptsOnShutdown(false)).isTrue();
  }
}
