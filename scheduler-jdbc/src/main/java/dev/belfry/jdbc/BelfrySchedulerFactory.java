package dev.belfry.jdbc;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.Belfry;
import dev.belfry.internal.config.PropertiesLoader;
import dev.belfry.internal.config.QuartzConfiguration;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.internal.config.SchedulerRegistration;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.config.DataSourceKeys;
import dev.belfry.jdbc.internal.config.OpenedDataSource;
import dev.belfry.jdbc.internal.config.StartupChecks;
import dev.belfry.model.BelfryException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.Scheduler;
import org.quartz.SchedulerConfigException;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdSchedulerFactory;

/**
 * A {@link StdSchedulerFactory} that creates Belfry's scheduler from the same properties. Each
 * factory has one scheduler, so two factories in one JVM give two nodes. The first live scheduler
 * of a name is bound in Quartz's {@link SchedulerRepository}. Thread-safe.
 */
public class BelfrySchedulerFactory extends StdSchedulerFactory {
  private static final BelfrySchedulerFactory DEFAULT = new BelfrySchedulerFactory();

  /** Null until the factory is initialised. */
  private @Nullable Supplier<Properties> properties;

  private volatile @Nullable Belfry scheduler;

  /**
   * Unless {@code initialize} is called, reads the file that the system property {@code
   * org.quartz.properties} names, or quartz.properties, from disk or else from the class path.
   */
  public BelfrySchedulerFactory() {}

  /** Reads a file, from the class path or else from disk, when the scheduler is created. */
  public BelfrySchedulerFactory(String file) {
    properties = () -> PropertiesLoader.load(file);
  }

  public BelfrySchedulerFactory(Properties properties) {
    this.properties = () -> properties;
  }

  /** For an application that has a {@code DataSource} and needs no properties. */
  public static BelfryBuilder builder(DataSource source) {
    return new BelfryBuilder(source);
  }

  /** The scheduler of one factory that the whole JVM shares, and that reads the default file. */
  public static Belfry getDefaultScheduler() throws SchedulerException {
    return DEFAULT.getScheduler();
  }

  @Override
  public void initialize() throws SchedulerException {
    initializeOnce(PropertiesLoader::loadDefault);
  }

  @Override
  public void initialize(String file) throws SchedulerException {
    initializeOnce(() -> PropertiesLoader.load(file));
  }

  @Override
  public void initialize(InputStream input) throws SchedulerException {
    initializeOnce(() -> {
      if (input == null) {
        throw new IllegalArgumentException("The InputStream with the properties is null");
      }
      try {
        return PropertiesLoader.read(input);
      } catch (IOException e) {
        throw new IllegalArgumentException("Cannot read the properties from the InputStream", e);
      }
    });
  }

  @Override
  public synchronized void initialize(Properties newProperties) {
    properties = () -> newProperties;
  }

  /**
   * The scheduler, created on the first call and again after it has shut down.
   *
   * @throws SchedulerException naming the invalid property, or why the scheduler cannot start
   */
  @Override
  public synchronized Belfry getScheduler() throws SchedulerException {
    Belfry current = getLiveScheduler();
    if (current == null) {
      try {
        Properties loaded = properties == null ? PropertiesLoader.loadDefault() : properties.get();
        current = createScheduler(new QuartzProperties(loaded));
      } catch (IllegalArgumentException | BelfryException e) {
        throw new SchedulerConfigException(e.getMessage(), e);
      }
      scheduler = current;
    }
    return current;
  }

  /** This factory's scheduler if it has this name, or else the one in the repository. */
  @Override
  public @Nullable Scheduler getScheduler(String name) throws SchedulerException {
    Belfry current = getLiveScheduler();
    return current != null && current.getSchedulerName().equals(name)
        ? current
        : super.getScheduler(name);
  }

  /** The schedulers in the repository, and this factory's. */
  @Override
  public Collection<Scheduler> getAllSchedulers() throws SchedulerException {
    Set<Scheduler> schedulers;
    synchronized (SchedulerRepository.getInstance()) {
      schedulers = new LinkedHashSet<>(super.getAllSchedulers());
    }
    Belfry current = getLiveScheduler();
    if (current != null) {
      schedulers.add(current);
    }
    return List.copyOf(schedulers);
  }

  private @Nullable Belfry getLiveScheduler() throws SchedulerException {
    Belfry current = scheduler;
    return current == null || current.isShutdown() ? null : current;
  }

  /** As in Quartz, a file or stream is read only by a factory that has no properties yet. */
  private synchronized void initializeOnce(Supplier<Properties> loader) throws SchedulerException {
    try {
      if (properties == null) {
        initialize(loader.get());
      }
    } catch (IllegalArgumentException e) {
      throw new SchedulerConfigException(e.getMessage(), e);
    }
  }

  private static Belfry createScheduler(QuartzProperties properties) throws SchedulerException {
    StartupChecks checks = new StartupChecks(properties);
    QuartzConfiguration configuration = new QuartzConfiguration(properties);
    DataSourceKeys dataSources = new DataSourceKeys(properties, configuration);
    Belfry created = null;
    try {
      OpenedDataSource opened = dataSources.open();
      created =
          builder(opened.source())
              .cluster(requireNonNullElse(configuration.cluster(), BelfryBuilder.DEFAULT_CLUSTER))
              .settings(configuration.settings())
              .transactions(opened.transactions())
              .onClose(dataSources::close)
              .build();
      checks.run(opened.source(), created.getSchedulerName());
      configuration.applyTo(BelfryScheduler.unwrap(created));
      SchedulerRegistration.register(created);
      return created;
    } catch (Throwable e) {
      if (created != null) {
        created.close();
      }
      dataSources.close();
      configuration.close();
      throw e;
    }
  }
}
