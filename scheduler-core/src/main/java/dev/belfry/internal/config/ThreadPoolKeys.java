package dev.belfry.internal.config;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.NodeSettings;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerConfigException;
import org.quartz.spi.ThreadPool;

/** The keys under {@code org.quartz.threadPool}. */
final class ThreadPoolKeys {
  private static final String PREFIX = "org.quartz.threadPool.";
  private static final String CLASS_KEY = PREFIX + "class";
  private static final String COUNT_KEY = PREFIX + "threadCount";
  private static final String SIMPLE_THREAD_POOL = "org.quartz.simpl.SimpleThreadPool";
  private static final List<String> HARMLESS_KEYS =
      List.of(
          "threadsInheritContextClassLoaderOfInitializingThread",
          "threadsInheritGroupOfInitializingThread",
          "instanceId",
          "instanceName");

  private ThreadPoolKeys() {}

  /**
   * Applies the keys to {@code settings}. Belfry's workers replace Quartz's SimpleThreadPool.
   *
   * @return the user's own pool, initialised; null if the keys name none
   */
  static @Nullable ThreadPool apply(
      QuartzProperties properties, BeanLoader beans, String schedulerName, NodeSettings settings) {
    properties.applyIfPresent(COUNT_KEY, properties::getInt, settings::workers);
    // In Quartz, the JVM can exit only if both kinds of thread are daemons.
    boolean daemonScheduler =
        properties.getBoolean(ReplacedFeatures.SCHEDULER + "makeSchedulerThreadDaemon");
    ThreadPool pool =
        SIMPLE_THREAD_POOL.equals(properties.getString(CLASS_KEY))
            ? null
            : beans.instantiate(CLASS_KEY, ThreadPool.class);
    boolean daemonPool = true; // The user's own pool decides that for its threads.
    if (pool == null) {
      applyToWorkers(properties, settings);
      daemonPool = properties.getBoolean(PREFIX + "makeThreadsDaemons");
    } else {
      initialize(beans.configure(PREFIX, pool), properties, schedulerName, settings);
    }
    if (daemonScheduler && daemonPool) {
      settings.daemon(true);
    }
    return pool;
  }

  private static void applyToWorkers(QuartzProperties properties, NodeSettings settings) {
    HARMLESS_KEYS.forEach(name -> properties.accept(PREFIX + name));
    properties.applyIfPresent(
        PREFIX + "threadNamePrefix", properties::getString, settings::threadName);
    properties.applyIfPresent(
        PREFIX + "threadPriority",
        properties::getInt,
        priority -> settings.workerThreads(createThreadFactory(priority)));
  }

  @SuppressWarnings("ThreadPriorityCheck") // The user set it, through Quartz's own key.
  private static ThreadFactory createThreadFactory(int priority) {
    if (priority < Thread.MIN_PRIORITY || priority > Thread.MAX_PRIORITY) {
      throw new IllegalArgumentException("priority must be between 1 and 10, but was " + priority);
    }
    return task -> {
      Thread thread = new Thread(task);
      thread.setPriority(priority);
      return thread;
    };
  }

  private static void initialize(
      ThreadPool pool, QuartzProperties properties, String schedulerName, NodeSettings settings) {
    // A pool need not have this setter: the count also limits the workers that use the pool.
    Integer threadCount = properties.getInt(COUNT_KEY);
    if (threadCount != null) {
      BeanLoader.trySetProperty(pool, "threadCount", threadCount.toString());
    }
    pool.setInstanceName(schedulerName);
    pool.setInstanceId(settings.name());
    try {
      pool.initialize();
    } catch (SchedulerConfigException e) {
      throw new IllegalArgumentException(CLASS_KEY + ": " + e.getMessage(), e);
    }
    int poolSize = pool.getPoolSize(); // Negative if the pool does not know it.
    if (poolSize >= 0) {
      int limit = requireNonNullElse(threadCount, NodeSettings.MAX_WORKERS);
      settings.workers(Math.min(poolSize, limit));
    }
    if (poolSize != 0) {
      settings.executor(adapt(pool));
    }
  }

  /** A pool expects what Quartz's scheduler thread does: these two calls, one caller at a time. */
  private static Executor adapt(ThreadPool pool) {
    Lock lock = new ReentrantLock();
    return task -> {
      lock.lock();
      try {
        if (pool.blockForAvailableThreads() < 1 || !pool.runInThread(task)) {
          throw new RejectedExecutionException(pool.getClass().getName() + " has no free thread");
        }
      } finally {
        lock.unlock();
      }
    };
  }
}
