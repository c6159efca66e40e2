package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.config.QuartzConfiguration;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.jdbc.internal.config.DataSourceKeys;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Outcome;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.Hashtable;
import java.util.List;
import java.util.Properties;
import java.util.TreeSet;
import java.util.stream.Stream;
import javax.naming.Context;
import javax.naming.spi.InitialContextFactory;
import org.junit.jupiter.api.Test;
import org.quartz.ExecuteInJTATransaction;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.impl.jdbcjobstore.JobStoreCMT;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.simpl.CascadingClassLoadHelper;
import org.quartz.simpl.SimpleThreadPool;
import org.quartz.utils.DBConnectionManager;

/** Each key that Quartz reads takes effect, is harmless, or is refused by name. */
class QuartzKeysTest extends FactoryFixture {
  /** Its name shows what its setters received. */
  public static class NamedListener extends JobListenerSupport {
    private String name;
    private long limit;

    public void setName(String value) {
      name = value;
    }

    public void setLimit(long value) {
      limit = value;
    }

    @Override
    public String getName() {
      return name + ":" + limit;
    }
  }

  public static class OldJob implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult(getClass().getSimpleName());
    }
  }

  public static class NewJob extends OldJob {}

  @ExecuteInJTATransaction
  public static class JtaJob extends OldJob {}

  public static class RedirectingHelper extends CascadingClassLoadHelper {
    @Override
    public Class<?> loadClass(String name) throws ClassNotFoundException {
      return name.equals(OldJob.class.getName()) ? NewJob.class : super.loadClass(name);
    }
  }

  /** A JNDI provider that binds the test database as jdbc/orders. */
  public static class TestNaming implements InitialContextFactory {
    @Override
    public Context getInitialContext(Hashtable<?, ?> environment) {
      return (Context)
          Proxy.newProxyInstance(
              getClass().getClassLoader(),
              new Class<?>[] {Context.class},
              (_, _, arguments) ->
                  arguments != null && arguments[0].equals("jdbc/orders")
                      ? TestCluster.dataSource()
                      : null);
    }
  }

  @Test
  void everyKeyAndSetterOfQuartzIsKnown() throws Exception {
    TreeSet<String> keys = new TreeSet<>();
    for (Field field : StdSchedulerFactory.class.getFields()) {
      if (field.get(null) instanceof String key && key.matches("org\\.quartz\\.\\w+\\..+")) {
        keys.add(key);
      }
    }
    List.copyOf(keys)
        .forEach(key ->
            keys.removeIf(prefix -> key.equals(prefix + ".class") && !prefix.endsWith("proxy")));
    keys.remove(StdSchedulerFactory.PROP_SCHED_CONTEXT_PREFIX);
    listSetters(JobStoreCMT.class).forEach(name -> keys.add("org.quartz.jobStore." + name));
    listSetters(SimpleThreadPool.class).forEach(name -> keys.add("org.quartz.threadPool." + name));
    keys.remove("org.quartz.jobStore.DataSource"); // The factory itself reads it.
    Properties properties = new Properties();
    keys.forEach(key -> properties.setProperty(key, ""));
    QuartzProperties reader = new QuartzProperties(properties);

    new QuartzConfiguration(reader).close();

    reader.refuseUnread();
    assertThat(keys).hasSizeGreaterThan(60);
  }

  private static Stream<String> listSetters(Class<?> type) {
    return Stream.of(type.getMethods())
        .filter(method -> method.getName().startsWith("set") && method.getParameterCount() == 1)
        .filter(method -> !method.getParameterTypes()[0].isInterface())
        .map(Method::getName)
        .map(name -> name.substring("set".length()));
  }

  @Test
  void beanPropertiesAndReferencesAreSetAsInQuartz() throws Exception {
    String lines =
        """
        site.limit = 5000000000
        org.quartz.threadPool.ThreadCount = $@site.threads
        site.threads = 1
        org.quartz.jobListener.a.class = %1$s
        org.quartz.jobListener.a.Limit = $@site.limit
        org.quartz.jobListener.b.class = %1$s
        org.quartz.jobListener.b.name = renamed
        """
            .formatted(NamedListener.class.getName());
    Scheduler quartz =
        new StdSchedulerFactory(
                parse(lines + "org.quartz.scheduler.instanceName = stock-" + cluster.name()))
            .getScheduler();
    try {
      Belfry belfry = createScheduler(lines + "org.quartz.context.key.limit = $@site.limit");

      assertThat(describe(belfry))
          .isEqualTo(describe(quartz))
          .isEqualTo("1 [a:5000000000, renamed:0]");
      assertThat(belfry.getContext().getString("limit")).isEqualTo("5000000000");
    } finally {
      quartz.shutdown();
    }
  }

  private static String describe(Scheduler scheduler) throws Exception {
    return scheduler.getMetaData().getThreadPoolSize()
        + " "
        + scheduler.getListenerManager().getJobListeners().stream()
            .map(listener -> listener.getName())
            .sorted()
            .toList();
  }

  @Test
  void aPasswordThatResemblesAReferenceIsLiteral() throws Exception {
    QuartzProperties properties = new QuartzProperties(parse("a=$@secret\nb=$@c\nc=resolved"));

    assertThat(properties.getPassword("a")).isEqualTo("$@secret");
    assertThat(properties.getPassword("b")).isEqualTo("resolved");
    assertThatThrownBy(() -> properties.getString("a")).hasMessageNotContaining("secret");
  }

  @Test
  void hikariAndC3p0KeysConfigureThePool() throws Exception {
    QuartzProperties properties =
        new QuartzProperties(
            createProperties(
                """
                org.quartz.dataSource.db.idleTimeout = 45000
                org.quartz.dataSource.db.MinimumIdle = 1
                org.quartz.dataSource.db.maxPoolSize = 3
                org.quartz.dataSource.db.checkoutTimeout = 7000
                org.quartz.dataSource.db.maxConnectionAge = 600
                org.quartz.dataSource.db.idleConnectionValidationSeconds = 50
                org.quartz.dataSource.db.acquireIncrement = 2
                """));
    try (DataSourceKeys keys =
        new DataSourceKeys(properties, new QuartzConfiguration(properties))) {
      HikariDataSource pool = (HikariDataSource) keys.open().source();

      assertThat(pool.getIdleTimeout()).isEqualTo(45_000);
      assertThat(pool.getMinimumIdle()).isOne();
      assertThat(pool.getMaximumPoolSize()).isEqualTo(3);
      assertThat(pool.getConnectionTimeout()).isEqualTo(7_000);
      assertThat(pool.getMaxLifetime()).isEqualTo(600_000);
      assertThat(pool.getKeepaliveTime()).isEqualTo(50_000);
    }
  }

  @Test
  void aJndiStoreASecondDataSourceAndAHugeMisfireThresholdWork() throws Exception {
    Properties properties =
        parse(
            """
            org.quartz.scheduler.instanceName = %1$s
            org.quartz.jobStore.DataSource = main
            org.quartz.jobStore.misfireThreshold = 9223372036854775807
            org.quartz.dataSource.main.jndiURL = jdbc/orders
            org.quartz.dataSource.main.java.naming.factory.initial = %2$s
            org.quartz.dataSource.reports.driver = org.postgresql.Driver
            org.quartz.dataSource.reports.URL = %3$s
            org.quartz.dataSource.reports.maxConnections = 1
            org.quartz.dataSource.reports.readOnly = true
            """
                .formatted(
                    cluster.name(), TestNaming.class.getName(), TestDatabase.shared().url()));

    assertThat(runProbe(createScheduler(new BelfrySchedulerFactory(properties))).attempt()).isOne();
    try (Connection connection = DBConnectionManager.getInstance().getConnection("reports")) {
      assertThat(connection.isReadOnly()).isTrue();
    }
  }

  @Test
  void aClassLoadHelperRedirectsAJobClass() throws Exception {
    Belfry node =
        createScheduler(
            "org.quartz.scheduler.classLoadHelper.class=" + RedirectingHelper.class.getName());
    node.scheduleJob(newJob(OldJob.class).withIdentity("j").build(), newTrigger().build());

    node.start();

    assertThat(cluster.awaitOutcomes("j", Outcome.SUCCEEDED).getFirst().result())
        .isEqualTo("NewJob");
  }

  @Test
  void aJobThatNeedsJtaIsRefusedWhenAddedOrElseWhenDue() throws Exception {
    Belfry node = cluster.scheduler();
    assertThatThrownBy(() -> node.scheduleJob(newJob(JtaJob.class).build(), newTrigger().build()))
        .hasMessageContaining("@ExecuteInJTATransaction");
    node.scheduleJob(
        BelfryJob.of(JtaJob.class.getName(), JobOptions.NONE).withIdentity("j").build(),
        newTrigger().build());

    node.start();

    assertThat(cluster.awaitOutcomes("j", Outcome.FAILED).getFirst().error())
        .contains("@ExecuteInJTATransaction");
  }

  @Test
  void schedulersWithOneNameAndDifferentTablesAreNeverMerged() throws Exception {
    createScheduler("org.quartz.jobStore.tablePrefix = prod.qrtz_");
    String url = "org.quartz.dataSource.db.URL = " + TestDatabase.shared().url();

    assertThatThrownBy(() -> createScheduler("org.quartz.jobStore.tablePrefix = staging.qrtz_"))
        .hasMessageContainingAll("prod.qrtz_", "staging.qrtz_", "instanceName");
    assertThatThrownBy(() -> createScheduler(url + "&currentSchema=staging"))
        .hasMessageContainingAll("prod.qrtz_", "staging.qrtz_");
    assertThat(createScheduler(url + "&currentSchema=prod").getSchedulerName())
        .isEqualTo(createScheduler("belfry.ignoreTablePrefix = true").getSchedulerName());
  }

  @Test
  void onlyAnExplicitRamJobStoreGivesATemporaryDatabase() throws Exception {
    Properties properties = parse("org.quartz.scheduler.instanceName = " + cluster.name());
    assertThatThrownBy(new BelfrySchedulerFactory(properties)::getScheduler)
        .hasMessageContainingAll("org.quartz.jobStore.dataSource", "db-embedded", "RAMJobStore");

    properties.setProperty("org.quartz.jobStore.class", "org.quartz.simpl.RAMJobStore");
    Belfry temporary = createScheduler(new BelfrySchedulerFactory(properties));
    temporary.addJob(newJob(OldJob.class).storeDurably().build(), false);

    assertThat(temporary.getJobGroupNames()).hasSize(1);
    assertThat(cluster.scheduler().getJobGroupNames()).isEmpty();
  }
}
