package dev.belfry.spring.internal.lifecycle;

import dev.belfry.Belfry;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.spring.internal.config.FactoryBeanSettings;
import dev.belfry.spring.internal.support.ReplayPublisher;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.InterruptableJob;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SchedulerMetaData;
import org.quartz.impl.StdSchedulerFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ContextClosedEvent;

/**
 * Tracks the application's schedulers, and shuts them down gracefully.
 *
 * <p>By default Spring shuts a scheduler down without waiting, and then closes the DataSource, so
 * that a running job could not record its end. Here running jobs get time before any bean is
 * destroyed. A scheduler stays in standby meanwhile, and requests that are still being served can
 * use it.
 */
public final class SchedulerLifecycle
    implements SmartLifecycle, ApplicationListener<ContextClosedEvent> {
  private static final Logger LOG = LoggerFactory.getLogger(SchedulerLifecycle.class);
  private static final long POLL_MILLIS = 20;

  private record ManagedScheduler(Belfry scheduler, boolean interruptsJobs) {}

  private final ApplicationContext context;
  private final Duration timeout;
  private final ReplayPublisher<ManagedScheduler> managed = new ReplayPublisher<>();
  private volatile boolean running;
  private volatile @Nullable Long closeStartNanos;

  public SchedulerLifecycle(ApplicationContext context, Duration timeout) {
    this.context = context;
    this.timeout = timeout;
  }

  /** Registers a scheduler, and returns the action to run before Spring shuts it down. */
  public Runnable register(Belfry scheduler, FactoryBeanSettings bean) {
    boolean waits = bean.getFlag("waitForJobsToCompleteOnShutdown");
    String key =
        waits
            ? StdSchedulerFactory.PROP_SCHED_INTERRUPT_JOBS_ON_SHUTDOWN_WITH_WAIT
            : StdSchedulerFactory.PROP_SCHED_INTERRUPT_JOBS_ON_SHUTDOWN;
    managed.publish(
        new ManagedScheduler(
            scheduler, new QuartzProperties(bean.loadProperties()).getBoolean(key)));
    return waits ? scheduler::close : () -> scheduler.drain(getRemainingTimeout());
  }

  public void subscribe(Consumer<Belfry> subscriber) {
    managed.subscribe(each -> subscriber.accept(each.scheduler()));
  }

  public List<Belfry> getSchedulers() {
    return managed.getItems().stream().map(ManagedScheduler::scheduler).toList();
  }

  /**
   * The only scheduler, else {@code primary}, which a test may have replaced with a mock or a spy.
   */
  public Scheduler selectScheduler(Scheduler primary) {
    List<Belfry> created = getSchedulers();
    return created.size() == 1 ? created.getFirst() : primary;
  }

  public interface SchedulerCall<T> {
    T call() throws SchedulerException;
  }

  /** For calls on which Quartz's interface declares an exception that Belfry never throws. */
  public static <T> T callUnchecked(SchedulerCall<T> call) {
    try {
      return call.call();
    } catch (SchedulerException e) {
      throw new IllegalStateException(e);
    }
  }

  public static SchedulerMetaData getMetaData(Belfry scheduler) {
    return callUnchecked(scheduler::getMetaData);
  }

  private Duration getRemainingTimeout() {
    Long since = closeStartNanos;
    Duration left = since == null ? timeout : timeout.minusNanos(System.nanoTime() - since);
    return left.isNegative() ? Duration.ZERO : left;
  }

  @Override
  public void onApplicationEvent(ContextClosedEvent event) {
    if (event.getApplicationContext().equals(context)) {
      closeStartNanos = System.nanoTime();
    }
  }

  @Override
  public void start() {
    running = true;
  }

  /**
   * A stop that is not part of closing only means standby, which SchedulerFactoryBean has entered.
   */
  @Override
  public void stop() {
    running = false;
    if (closeStartNanos == null) {
      return;
    }
    managed.getItems().forEach(SchedulerLifecycle::prepareShutdown);
    try {
      while (!getRemainingTimeout().isZero()
          && getSchedulers().stream().anyMatch(each -> each.busyWorkers() > 0)) {
        Thread.sleep(POLL_MILLIS);
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static void prepareShutdown(ManagedScheduler managed) {
    Belfry scheduler = managed.scheduler();
    try {
      if (!scheduler.isInStandbyMode()) {
        scheduler.standby();
      }
      for (JobExecutionContext run : scheduler.getCurrentlyExecutingJobs()) {
        if (managed.interruptsJobs() && run.getJobInstance() instanceof InterruptableJob) {
          scheduler.interrupt(run.getFireInstanceId());
        }
      }
    } catch (SchedulerException e) {
      LOG.warn("Running jobs could not be interrupted", e);
    }
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Stops just after the schedulers have gone to standby. */
  @Override
  public int getPhase() {
    return DEFAULT_PHASE - 1;
  }
}
