package dev.belfry.internal.config;

import static dev.belfry.internal.config.ReplacedFeatures.JOB_STORE;
import static dev.belfry.internal.config.ReplacedFeatures.SCHEDULER;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.Limits;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.quartz.JobListener;
import org.quartz.SchedulerException;
import org.quartz.TriggerListener;
import org.quartz.simpl.CascadingClassLoadHelper;
import org.quartz.simpl.SystemPropertyInstanceIdGenerator;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.InstanceIdGenerator;
import org.quartz.spi.JobFactory;
import org.quartz.spi.SchedulerPlugin;
import org.quartz.spi.ThreadPool;

/** What Quartz's properties say about a scheduler, apart from the address of its database. */
public final class QuartzConfiguration {
  /** The name that Quartz gives a scheduler without {@code instanceName}. */
  public static final String DEFAULT_QUARTZ_NAME = "QuartzScheduler";

  /** Quartz users disable misfires with a huge threshold. This one has the same effect. */
  private static final long MAX_MISFIRE_THRESHOLD_MILLIS = Duration.ofDays(3_650).toMillis();

  private final NodeSettings settings;
  private final BeanLoader beans;
  private final JobStoreKind jobStoreKind;
  private final @Nullable String cluster;
  private final @Nullable Integer retentionDays;
  private final Map<String, String> context;
  private final @Nullable JobFactory jobFactory;
  private final @Nullable ClassLoadHelper customLoadHelper;
  private final Map<String, SchedulerPlugin> plugins;
  private final Map<String, JobListener> jobListeners;
  private final Map<String, TriggerListener> triggerListeners;
  private final AtomicReference<@Nullable ThreadPool> threadPool = new AtomicReference<>();

  public QuartzConfiguration(QuartzProperties properties) {
    this(properties, new NodeSettings());
  }

  /**
   * Overrides {@code settings} with the properties, and instantiates the classes that they name.
   * That starts the user's own thread pool, so follow it with {@link #applyTo} or {@link #close}.
   */
  public QuartzConfiguration(QuartzProperties properties, NodeSettings settings) {
    this.settings = settings;
    ReplacedFeatures.check(properties);
    BeanLoader defaultBeans = new BeanLoader(properties, settings.classLoader()::loadClass);
    customLoadHelper = defaultBeans.create(SCHEDULER + "classLoadHelper.", ClassLoadHelper.class);
    if (customLoadHelper != null) {
      customLoadHelper.initialize();
      settings.classLoader(
          requireNonNullElse(customLoadHelper.getClassLoader(), settings.classLoader()));
      beans = new BeanLoader(properties, customLoadHelper::loadClass);
    } else {
      beans = defaultBeans;
    }
    jobStoreKind = ReplacedFeatures.readJobStoreKind(properties, beans);
    cluster = properties.getString(SCHEDULER + "instanceName");
    retentionDays = properties.getInt("belfry.retentionDays");
    properties.applyIfPresent(
        "belfry.retentionDays",
        properties::getInt,
        days -> Limits.checkDuration("retention", Duration.ofDays(days)));
    context = properties.getGroup("org.quartz.context.key.");
    jobFactory = beans.create(SCHEDULER + "jobFactory.", JobFactory.class);
    plugins = beans.createAll("org.quartz.plugin.", SchedulerPlugin.class, (_, _) -> {});
    jobListeners =
        beans.createAll("org.quartz.jobListener.", JobListener.class, QuartzConfiguration::setName);
    triggerListeners =
        beans.createAll(
            "org.quartz.triggerListener.", TriggerListener.class, QuartzConfiguration::setName);
    readNodeKeys(properties);
    threadPool.set(
        ThreadPoolKeys.apply(
            properties, beans, requireNonNullElse(cluster, DEFAULT_QUARTZ_NAME), settings));
    try {
      readWorkerKeys(properties);
    } catch (RuntimeException e) {
      close();
      throw e;
    }
  }

  /** The cluster's name, if it is set. */
  public @Nullable String cluster() {
    return cluster;
  }

  public NodeSettings settings() {
    return settings;
  }

  public JobStoreKind jobStoreKind() {
    return jobStoreKind;
  }

  /** Loads classes as the properties' {@code ClassLoadHelper} does. */
  public BeanLoader beans() {
    return beans;
  }

  /** Gives a new scheduler its thread pool, context, job factory, plugins and listeners. */
  public void applyTo(BelfryScheduler scheduler) throws SchedulerException {
    scheduler.addCloseAction(this::close);
    if (retentionDays != null) {
      scheduler.cluster().setRetention(Duration.ofDays(retentionDays));
    }
    scheduler.getContext().putAll(context);
    if (jobFactory != null) {
      scheduler.setJobFactory(jobFactory);
    }
    ClassLoadHelper loadHelper = customLoadHelper;
    if (loadHelper != null) {
      scheduler.setLoadHelper(loadHelper);
    } else {
      loadHelper = new CascadingClassLoadHelper();
      loadHelper.initialize();
    }
    // As in Quartz, the listeners that plugins add come first.
    for (Map.Entry<String, SchedulerPlugin> plugin : plugins.entrySet()) {
      scheduler.addPlugin(plugin.getKey(), plugin.getValue(), loadHelper);
    }
    jobListeners.values().forEach(each -> scheduler.getListenerManager().addJobListener(each));
    triggerListeners
        .values()
        .forEach(each -> scheduler.getListenerManager().addTriggerListener(each));
  }

  /** Shuts down the user's own thread pool, if there is one. Idempotent. */
  public void close() {
    ThreadPool pool = threadPool.getAndSet(null);
    if (pool != null) {
      pool.shutdown(false);
    }
  }

  /** As in Quartz, a listener that has a setter for its name gets the name of its key. */
  private static void setName(Object listener, String name) {
    BeanLoader.trySetProperty(listener, "name", name);
  }

  private void readNodeKeys(QuartzProperties properties) {
    String nodeName = readNodeName(properties);
    properties.applyIfPresent(SCHEDULER + "instanceId", _ -> nodeName, settings::name);
    properties.applyIfPresent(
        "belfry.leaseMillis",
        properties::getLong,
        millis -> settings.lease(Duration.ofMillis(millis)));
    properties.applyIfPresent(
        JOB_STORE + "misfireThreshold",
        properties::getLong,
        millis ->
            settings.misfireThreshold(
                Duration.ofMillis(Math.min(millis, MAX_MISFIRE_THRESHOLD_MILLIS))));
    properties.applyIfPresent(
        "belfry.dataPackages",
        properties::getString,
        list -> settings.dataPackages(List.of(list.split("\\s*,\\s*"))));
    settings.interruptOnShutdown(
        properties.getBoolean(SCHEDULER + "interruptJobsOnShutdown")
            || settings.interruptsOnShutdown(false),
        properties.getBoolean(SCHEDULER + "interruptJobsOnShutdownWithWait")
            || settings.interruptsOnShutdown(true));
  }

  /** Null for Belfry's own generated name. */
  private @Nullable String readNodeName(QuartzProperties properties) {
    String prefix = SCHEDULER + "instanceIdGenerator.";
    InstanceIdGenerator custom = beans.instantiate(prefix + "class", InstanceIdGenerator.class);
    String id = properties.getString(SCHEDULER + "instanceId");
    InstanceIdGenerator generator =
        "SYS_PROP".equals(id) ? new SystemPropertyInstanceIdGenerator() : custom;
    if (generator != null) {
      beans.configure(prefix, generator);
    }
    try {
      return switch (id) {
        case "AUTO", "SYS_PROP" -> generator == null ? null : generator.generateInstanceId();
        case "NON_CLUSTERED" -> null;
        case null, default -> id;
      };
    } catch (SchedulerException e) {
      throw new IllegalArgumentException(SCHEDULER + "instanceId: " + e.getMessage(), e);
    }
  }

  /** They are read after Quartz's thread pool keys, which they override. */
  private void readWorkerKeys(QuartzProperties properties) {
    for (String queue : properties.listNames("belfry.queue.")) {
      properties.applyIfPresent(
          "belfry.queue." + queue, properties::getInt, count -> settings.queue(queue, count));
    }
    if (properties.getBoolean("belfry.virtualThreads")) {
      settings.virtualThreads();
    }
    if (properties.getBoolean("belfry.captureLogs")) {
      settings.captureLogs(true);
    }
  }
}
