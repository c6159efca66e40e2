package dev.belfry.spring.internal.factory;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.client.BelfryClient;
import dev.belfry.internal.config.QuartzConfiguration;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.internal.config.SchedulerRegistration;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.internal.config.DataSourceKeys;
import dev.belfry.jdbc.internal.config.OpenedDataSource;
import dev.belfry.jdbc.internal.config.StartupChecks;
import dev.belfry.model.QueueDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spring.internal.beans.SpringBeanResolver;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import dev.belfry.spring.internal.config.BelfryProperties;
import dev.belfry.spring.internal.config.FactoryBeanSettings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.quartz.Scheduler;
import org.quartz.SchedulerConfigException;
import org.quartz.SchedulerException;
import org.quartz.SchedulerFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.util.StringUtils;

/** Creates Belfry's scheduler from what a {@link SchedulerFactoryBean} would pass to Quartz. */
final class SpringSchedulerFactory implements SchedulerFactory {
  private final String beanName;
  private final FactoryBeanSettings bean;
  private final ConfigurableApplicationContext context;
  private final BelfryProperties belfry;
  private final ApplicationIdentity application;
  private @Nullable Belfry scheduler;

  SpringSchedulerFactory(
      String beanName, FactoryBeanSettings bean, ConfigurableApplicationContext context) {
    this.beanName = beanName;
    this.bean = bean;
    this.context = context;
    belfry = context.getBean(BelfryProperties.class);
    application = context.getBean(ApplicationIdentity.class);
  }

  @Override
  public Belfry getScheduler() throws SchedulerException {
    if (scheduler == null) {
      scheduler = createScheduler(new QuartzProperties(mergeProperties()));
    }
    return scheduler;
  }

  @Override
  public @Nullable Scheduler getScheduler(String name) throws SchedulerException {
    return scheduler != null && scheduler.getSchedulerName().equals(name) ? scheduler : null;
  }

  @Override
  public Collection<Scheduler> getAllSchedulers() {
    return scheduler == null ? List.of() : List.of(scheduler);
  }

  /** The bean's Quartz properties, with the settings under {@code belfry} as their keys. */
  private Properties mergeProperties() {
    Properties merged = bean.loadProperties();
    if (belfry.lease() != null) {
      merged.setProperty("belfry.leaseMillis", Long.toString(belfry.lease().toMillis()));
    }
    if (belfry.retentionDays() != null) {
      merged.setProperty("belfry.retentionDays", belfry.retentionDays().toString());
    }
    if (belfry.virtualThreads()) {
      merged.setProperty("belfry.virtualThreads", "true");
    }
    if (belfry.captureLogs()) {
      merged.setProperty("belfry.captureLogs", "true");
    }
    if (belfry.skipImport()) {
      merged.setProperty("belfry.skipImport", "true");
    }
    if (belfry.ignoreTablePrefix()) {
      merged.setProperty("belfry.ignoreTablePrefix", "true");
    }
    belfry
        .queues()
        .forEach((queue, count) -> merged.setProperty("belfry.queue." + queue, count.toString()));
    List<String> packages = new ArrayList<>(application.packages());
    packages.addAll(belfry.dataPackages());
    if (!packages.isEmpty()) {
      merged.merge(
          "belfry.dataPackages", String.join(",", packages), (left, right) -> left + "," + right);
    }
    return merged;
  }

  private NodeSettings createNodeSettings() {
    NodeSettings settings =
        new NodeSettings().beanResolver(new SpringBeanResolver(context.getBeanFactory()));
    List<String> secrets = new ArrayList<>(belfry.secrets());
    secrets.add(requireNonNullElse(belfry.remote().token(), ""));
    secrets.add(
        Binder.get(context.getEnvironment())
            .bind("spring.datasource.password", String.class)
            .orElse(""));
    settings.secrets(secrets);
    Executor executor = bean.getTaskExecutor();
    return executor == null ? settings : settings.executor(executor);
  }

  private Belfry createScheduler(QuartzProperties properties) throws SchedulerException {
    StartupChecks checks = new StartupChecks(properties, "belfry.skip-import");
    QuartzConfiguration configuration = new QuartzConfiguration(properties, createNodeSettings());
    DataSourceKeys dataSources = new DataSourceKeys(properties, configuration);
    Belfry created = null;
    try {
      String url = belfry.remote().url();
      if (StringUtils.hasText(url)) {
        dataSources.openWithoutStore();
        String token = requireNonNull(belfry.remote().token());
        created = BelfryClient.connect(url, token, configuration.settings());
        checkServedCluster(configuration.cluster(), created.getSchedulerName());
      } else {
        OpenedDataSource opened =
            new DataSourceSelector(beanName, bean, context, belfry.temporaryDatabase())
                .open(dataSources);
        created = createOnDataSource(opened, configuration);
        checks.run(opened.source(), created.getSchedulerName());
      }
      BelfryScheduler.unwrap(created).addCloseAction(dataSources::close);
      configuration.applyTo(BelfryScheduler.unwrap(created));
      declareQueues(BelfryScheduler.unwrap(created));
      if (bean.getFlag("exposeSchedulerInRepository")) {
        SchedulerRegistration.register(created);
      }
      return created;
    } catch (SchedulerException | RuntimeException e) {
      if (created != null) {
        created.close();
      }
      dataSources.close();
      configuration.close();
      throw e;
    }
  }

  private void declareQueues(BelfryScheduler created) {
    List<QueueDefinition> queues =
        belfry.queueLimits().entrySet().stream()
            .map(queue -> queue.getValue().toDefinition(queue.getKey()))
            .toList();
    if (!queues.isEmpty()) {
      created
          .definitions()
          .apply(
              Change.of(Change.Mode.DECLARE, List.of(), List.of())
                  .from("belfry.queue-limits", false)
                  .withQueues(queues));
    }
  }

  private Belfry createOnDataSource(OpenedDataSource opened, QuartzConfiguration configuration) {
    String cluster = configuration.cluster();
    if (cluster == null) {
      cluster =
          DefaultClusterResolver.resolve(
              opened.source(), beanName, application.name(), bean.isPersistent());
    }
    return BelfrySchedulerFactory.builder(opened.source())
        .cluster(cluster)
        .settings(configuration.settings())
        .transactions(opened.transactions())
        .build();
  }

  private static void checkServedCluster(@Nullable String expected, String actual)
      throws SchedulerConfigException {
    if (expected != null && !expected.equals(actual)) {
      throw new SchedulerConfigException(
          "The scheduler is named '%s', but belfry.remote.url serves the cluster '%s'"
              .formatted(expected, actual));
    }
  }
}
