package dev.belfry.internal.facade;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.internal.engine.Engine;
import dev.belfry.internal.execution.Interceptors;
import dev.belfry.internal.execution.ListenerDispatcher;
import dev.belfry.internal.execution.QuartzJobRunner;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.internal.logging.LogCaptureInterceptor;
import dev.belfry.internal.mapping.HandlerRegistry;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Stop;
import dev.belfry.spi.Store;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.quartz.InterruptableJob;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerContext;
import org.quartz.SchedulerListener;
import org.quartz.SchedulerMetaData;
import org.quartz.spi.SchedulerPlugin;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What every view of one scheduler shares: its engine, listeners and plugins, and its life cycle.
 */
final class SchedulerNode {
  private static final Logger LOG = LoggerFactory.getLogger(SchedulerNode.class);

  /** A shutdown timeout that never expires in practice. */
  static final Duration NO_TIMEOUT = Duration.ofDays(36_500);

  final NodeSettings settings;
  final ListenerDispatcher listeners = new ListenerDispatcher();
  final SchedulerContext context = new SchedulerContext();
  final List<SchedulerPlugin> plugins = new CopyOnWriteArrayList<>();
  final List<Runnable> closeActions = new CopyOnWriteArrayList<>();
  final Interceptors interceptors = new Interceptors();
  final HandlerRegistry handlers;
  final QuartzMapper mapper;
  final QuartzJobRunner runner;
  final Engine engine;

  private final Store store;
  private final Scheduler facade;
  private final CountDownLatch closing = new CountDownLatch(1);
  private final CountDownLatch finished = new CountDownLatch(1);
  private boolean pluginsStarted;

  /** The thread inside the first shutdown, whose listeners must not wait for it. */
  private volatile @Nullable Thread closingThread;

  private volatile @Nullable Date runningSince;
  private volatile boolean shutDown;
  private volatile boolean storeClosed;

  SchedulerNode(Store store, NodeSettings settings, boolean remote, Scheduler facade) {
    this.facade = facade;
    this.store = store;
    this.settings = settings;
    handlers = new HandlerRegistry(settings.classLoader(), this::onHandlerAdded);
    mapper =
        new QuartzMapper(
            handlers,
            new JobDataCodec(
                settings.dataPackages(), settings.classLoader(), settings.beanResolver()));

    runner = new QuartzJobRunner(facade, store, handlers, mapper, listeners, interceptors);
    engine = new Engine(store.dispatch(), settings, remote, runner);
    if (settings.capturesLogs()) {
      installLogCapture();
    }
  }

  private void installLogCapture() {
    LogCaptureInterceptor capture = new LogCaptureInterceptor();
    interceptors.addBuiltIn(capture);
    closeActions.add(capture::detach);
  }

  private void onHandlerAdded(String handler) {
    engine.handlerAdded(handler);
  }

  boolean isStarted() {
    return runningSince != null;
  }

  boolean isHealthy() {
    if (shutDown || isStarted()) {
      return !shutDown && engine.isHealthy();
    }
    try {
      store.probe();
      return true;
    } catch (BelfryException e) {
      return false;
    }
  }

  SchedulerMetaData createMetaData() {
    return new SchedulerMetaData(
        store.name(),
        settings.name(),
        facade.getClass(),
        false,
        isStarted(),
        !engine.isActive(),
        shutDown,
        runningSince,
        runner.getExecutionCount(),
        store.getClass(),
        true,
        true,
        Engine.class,
        settings.workers().values().stream().mapToInt(Integer::intValue).sum(),
        requireNonNullElse(getClass().getPackage().getImplementationVersion(), "unreleased"));
  }

  boolean isShutDown() {
    return shutDown;
  }

  /** A job that is still running after shutdown may keep using the scheduler. */
  void requireOpen() {
    if (shutDown && (storeClosed || !Engine.isWorkerThread())) {
      throw BelfryException.conflict("The Scheduler has been shutdown.");
    }
  }

  synchronized void start() {
    requireRestartable();
    listeners.notifySchedulerListeners(SchedulerListener::schedulerStarting);
    if (!pluginsStarted) {
      plugins.forEach(SchedulerPlugin::start);
      pluginsStarted = true;
    }
    requireRestartable(); // A listener or a plugin may have shut it down.
    engine.start();
    if (runningSince == null) {
      runningSince = new Date();
    }
    listeners.notifySchedulerListeners(SchedulerListener::schedulerStarted);
  }

  void startDelayed(int seconds) {
    requireRestartable();
    Runnable delayedStart =
        () -> {
          try {
            if (!closing.await(seconds, TimeUnit.SECONDS)) {
              start();
            }
          } catch (InterruptedException | RuntimeException e) {
            LOG.error("The scheduler could not start after its delay", e);
          }
        };
    new Thread(delayedStart, settings.threadName() + "-delayed-start").start();
  }

  private void requireRestartable() {
    if (closing.getCount() == 0) {
      throw BelfryException.conflict(
          "The Scheduler cannot be restarted after shutdown() has been called.");
    }
  }

  void standby() {
    engine.standby();
    listeners.notifySchedulerListeners(SchedulerListener::schedulerInStandbyMode);
  }

  /**
   * Shuts down.
   *
   * @param wait whether to return only when running jobs have ended
   * @param timeout how long they may take, whether or not the caller waits
   */
  void shutdown(boolean wait, Duration timeout) {
    boolean isFirstCall;
    synchronized (this) {
      isFirstCall = closing.getCount() > 0;
      closing.countDown();
    }
    if (isFirstCall) {
      closingThread = Thread.currentThread();
      try {
        close(wait, timeout);
      } finally {
        closingThread = null;
      }
    } else if (wait && !Engine.isWorkerThread() && !Thread.currentThread().equals(closingThread)) {
      awaitEarlierShutdown(timeout);
    }
  }

  /** A shutdown hook and a framework may both shut down, and each must get the wait it asks for. */
  private void awaitEarlierShutdown(Duration timeout) {
    try {
      if (!finished.await(timeout.toMillis(), TimeUnit.MILLISECONDS)) {
        runner.listExecuting().forEach(run -> engine.stop(RunContext.of(run).runId(), Stop.LOST));
        if (!finished.await(settings.lease().toMillis(), TimeUnit.MILLISECONDS)) {
          LOG.warn("Jobs that ignore their interrupt are still running");
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void close(boolean wait, Duration timeout) {
    standby();
    listeners.notifySchedulerListeners(SchedulerListener::schedulerShuttingdown);
    // Shutdown must run to its end, so a pending interrupt is cleared now and restored afterwards.
    boolean interrupted = Thread.interrupted();
    boolean jobsRunning = true;
    try {
      jobsRunning = engine.stopClaims();
    } catch (InterruptedException e) {
      interrupted = true;
    }
    if (settings.interruptsOnShutdown(wait)) {
      for (JobExecutionContext running : runner.listExecuting()) {
        if (running.getJobInstance() instanceof InterruptableJob) {
          engine.stop(RunContext.of(running).runId(), Stop.INTERRUPT);
        }
      }
    }
    Thread shutdownThread = new Thread(() -> finish(timeout), settings.threadName() + "-shutdown");
    shutdownThread.setDaemon(settings.daemon());
    shutdownThread.start();
    // A job that shuts its own scheduler down cannot wait for itself.
    if (!jobsRunning || (wait && !Engine.isWorkerThread())) {
      try {
        shutdownThread.join();
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    shutDown = true;
    listeners.notifyEach(plugins, _ -> {}, SchedulerPlugin::shutdown);
    listeners.notifySchedulerListeners(SchedulerListener::schedulerShutdown);
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private void finish(Duration timeout) {
    try {
      engine.finish(timeout);
    } catch (InterruptedException e) {
      LOG.warn("Shutdown was interrupted, so this node's lease will expire", e);
    } finally {
      storeClosed = true;
      try {
        store.close();
      } finally {
        listeners.notifyEach(closeActions, _ -> {}, Runnable::run);
        finished.countDown();
      }
    }
  }
}
