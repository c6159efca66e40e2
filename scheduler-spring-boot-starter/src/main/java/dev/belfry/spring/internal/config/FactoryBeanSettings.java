package dev.belfry.spring.internal.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Properties;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.StdSchedulerFactory;
import org.quartz.simpl.RAMJobStore;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PropertiesLoaderUtils;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.quartz.LocalDataSourceJobStore;
import org.springframework.scheduling.quartz.ResourceLoaderClassLoadHelper;
import org.springframework.scheduling.quartz.SchedulerAccessor;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;
import org.springframework.util.ClassUtils;
import org.springframework.util.CollectionUtils;

/**
 * What a {@link SchedulerFactoryBean}, or another accessor, was given. Spring has setters and no
 * getters for these, so the fields are read; a release that renames one fails the start.
 */
public final class FactoryBeanSettings {
  public static final String INSTANCE_NAME_KEY = StdSchedulerFactory.PROP_SCHED_INSTANCE_NAME;
  public static final String DATA_SOURCE_NAME_KEY = "org.quartz.jobStore.dataSource";

  private static final int UNBOUNDED_EXECUTOR_WORKERS = 100;

  private final DirectFieldAccessor fields;

  public FactoryBeanSettings(SchedulerAccessor bean) {
    fields = new DirectFieldAccessor(bean);
  }

  public <T> @Nullable T getField(String field, Class<T> type) {
    return type.cast(fields.getPropertyValue(field));
  }

  public boolean getFlag(String field) {
    return Objects.equals(getField(field, Boolean.class), true);
  }

  public <T> List<T> getList(String field, Class<T> type) {
    return fields.getPropertyValue(field) instanceof List<?> list
        ? list.stream().map(type::cast).toList()
        : List.of();
  }

  public <T> Map<String, T> getMap(String field, Class<T> type) {
    Map<String, T> entries = new LinkedHashMap<>();
    if (fields.getPropertyValue(field) instanceof Map<?, ?> map) {
      map.forEach((key, value) -> entries.put((String) key, type.cast(value)));
    }
    return entries;
  }

  public @Nullable DataSource getDataSource() {
    DataSource configured = getField("dataSource", DataSource.class);
    return configured != null
        ? configured
        : getField("nonTransactionalDataSource", DataSource.class);
  }

  /** Whether Quartz would have kept this scheduler's jobs in tables, and not in memory. */
  public boolean isPersistent() {
    return !hasJobStoreClass(RAMJobStore.class)
        && (getDataSource() != null || loadProperties().containsKey(DATA_SOURCE_NAME_KEY));
  }

  /**
   * Whether Quartz would have used the data source that its own keys name. The bean's is used only
   * by Spring's job store, which is the default when it has one.
   */
  public boolean usesQuartzDataSource() {
    Properties keys = loadProperties();
    String name = keys.getProperty(DATA_SOURCE_NAME_KEY);
    return name != null
        && (getDataSource() == null
            || (keys.containsKey(StdSchedulerFactory.PROP_JOB_STORE_CLASS)
                && !hasJobStoreClass(LocalDataSourceJobStore.class)));
  }

  public boolean hasJobStoreClass(Class<?> type) {
    String name =
        loadProperties().getProperty(StdSchedulerFactory.PROP_JOB_STORE_CLASS, "").strip();
    return !name.isEmpty()
        && ClassUtils.isPresent(name, null)
        && type.isAssignableFrom(ClassUtils.resolveClassName(name, null));
  }

  /** Whether the bean has any of the settings that Spring passes to a factory. */
  public boolean configuresFactory() {
    return Stream.of("configLocation", "quartzProperties", "taskExecutor", "dataSource")
        .anyMatch(field -> fields.getPropertyValue(field) != null);
  }

  public @Nullable Executor getTaskExecutor() {
    return getField("taskExecutor", Executor.class);
  }

  /** As many workers as the task executor can run at once, so that no claimed run is queued. */
  private int getDefaultWorkerCount() {
    Executor executor = getTaskExecutor();
    if (executor instanceof ThreadPoolTaskExecutor pool) {
      executor = pool.getThreadPoolExecutor();
    }
    return switch (executor) {
      case null -> SchedulerFactoryBean.DEFAULT_THREAD_COUNT;
      // A pool grows beyond its core size only when its queue is full.
      case ThreadPoolExecutor pool when pool.getQueue().remainingCapacity() > 0 ->
          Math.max(1, pool.getCorePoolSize());
      case ThreadPoolExecutor pool when pool.getMaximumPoolSize() < Integer.MAX_VALUE ->
          pool.getMaximumPoolSize();
      default -> UNBOUNDED_EXECUTOR_WORKERS;
    };
  }

  /** The Quartz properties, merged in Spring's order. They name the scheduler if the user did. */
  public Properties loadProperties() {
    Properties merged = new Properties();
    merged.setProperty(
        SchedulerFactoryBean.PROP_THREAD_COUNT, Integer.toString(getDefaultWorkerCount()));
    merged.setProperty(
        StdSchedulerFactory.PROP_SCHED_CLASS_LOAD_HELPER_CLASS,
        ResourceLoaderClassLoadHelper.class.getName());
    Resource file = getField("configLocation", Resource.class);
    if (file != null) {
      try {
        PropertiesLoaderUtils.fillProperties(merged, file);
      } catch (IOException e) {
        throw new UncheckedIOException("Cannot read the Quartz properties in " + file, e);
      }
    }
    CollectionUtils.mergePropertiesIntoMap(getField("quartzProperties", Properties.class), merged);
    String name = getField("schedulerName", String.class);
    if (name != null) {
      merged.setProperty(INSTANCE_NAME_KEY, name);
    }
    return merged;
  }
}
