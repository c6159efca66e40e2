package dev.belfry;

import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerChange;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import dev.belfry.store.Steps;
import dev.belfry.store.Timers;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/**
 * A Quartz {@link Scheduler}, with what Quartz lacks. It is thread-safe. A call that has returned
 * has committed, or has joined the caller's transaction.
 *
 * <p>Quartz's methods throw {@link SchedulerException}. The methods declared here throw {@link
 * BelfryException}, which is unchecked, and {@link IllegalArgumentException} for bad values.
 */
public interface Belfry extends Scheduler, AutoCloseable {
  /**
   * A view of this scheduler that reads and writes on the caller's connection, so that its changes
   * commit or roll back with the caller's transaction. A refused call leaves that transaction
   * usable. The connection must reach the cluster's database. Closing the view does nothing. Not
   * available over HTTP.
   */
  Belfry within(Connection connection);

  /** Lets this node run the jobs whose handler is {@code name}. All workers share the instance. */
  void handle(String name, Job handler);

  /**
   * Lets this node run a type's timers, and declares the type as {@link #declareTimerType} does. A
   * remote worker whose token may not define jobs only registers the handler.
   */
  <P> void handle(TimerType<P> type, TimerType.Handler<? super P> handler);

  /**
   * Stores a type's guarantee and options in its job, for its pending timers too. Declaring the
   * same again changes nothing, so an operator's later edit stays. Adding a timer creates an absent
   * job, but never changes one. A job that is at most once stays so until it is edited to request
   * recovery.
   */
  void declareTimerType(TimerType<?> type);

  /** Adds a timer. Throws with reason EXISTS if its key is taken. */
  default void addTimer(Timer timer) {
    addTimers(List.of(timer));
  }

  /** Adds all of these timers, or none if a key is taken. */
  void addTimers(Collection<Timer> timers);

  /** Adds a timer, or replaces the one with its key. One that has started runs to its end. */
  void replaceTimer(Timer timer);

  default Cancellation cancelTimer(String key) {
    return cancelTimers(List.of(key)).get(0);
  }

  /** Returns one result for each key, in order. */
  List<Cancellation> cancelTimers(List<String> keys);

  /** What has become of a timer, also after it has ended, for as long as its history is kept. */
  default <P> TimerStatus<P> findTimer(TimerType<P> type, String key) {
    return new TimerStatus<>(
        type, new TimerChange(false, timers().find(type.timerKey(key)).orElse(null)));
  }

  /**
   * Moves a PENDING timer, or the next attempt of a RETRYING one. It keeps its payload and its
   * occurrence id. In any other state, {@link TimerStatus#changed()} is false.
   */
  default <P> TimerStatus<P> rescheduleTimer(TimerType<P> type, String key, Instant due) {
    return new TimerStatus<>(type, timers().reschedule(type.timerKey(key), due));
  }

  /**
   * Cancels a timer, unless it is running or has ended. If {@link TimerStatus#changed()} is true,
   * no further attempt starts.
   */
  default <P> TimerStatus<P> cancelTimer(TimerType<P> type, String key) {
    return new TimerStatus<>(type, timers().cancel(List.of(type.timerKey(key))).getFirst());
  }

  /** Search, and the calls by key for plain timers and for types that this process lacks. */
  Timers timers();

  /**
   * Declares jobs and their triggers, as an application does each time it starts. A trigger whose
   * schedule is unchanged keeps its next fire time and its pause, so a run that was missed in
   * between still happens. Triggers that this origin declared for these jobs, and now leaves out,
   * are removed.
   */
  Applied declare(String origin, Map<JobDetail, Set<? extends Trigger>> jobs);

  /** Replaces a job, unless it has changed since {@link #catalog} showed this version (STALE). */
  void updateJob(JobDetail job, long version);

  /** As {@link #updateJob}. With an unchanged schedule, it keeps its next fire time. */
  void updateTrigger(Trigger trigger, long version);

  /** As {@link #updateJob}. Its triggers are recomputed. */
  void updateCalendar(String name, Calendar calendar, long version);

  /** Definitions as they are stored, with versions. No job class is needed to read them. */
  Catalog catalog();

  /** History, cancel, retry, settle and backfill. */
  Runs runs();

  /**
   * The steps of occurrences, their settlement, and signals with payloads that are JSON already.
   */
  Steps steps();

  /**
   * Sends a signal, for which the occurrence's job waits now or may wait later. Of several signals
   * with one name, the first counts. Throws with reason NOT_FOUND for an unknown occurrence.
   *
   * @param payload stored as plain JSON
   */
  SignalReceipt.Status sendSignal(UUID occurrence, String name, @Nullable Object payload);

  /**
   * As {@link #sendSignal(UUID, String, Object)}, to a typed timer, which need not have started.
   */
  SignalReceipt.Status sendSignal(
      TimerType<?> type, String key, String name, @Nullable Object payload);

  /**
   * As {@link #sendSignal(UUID, String, Object)}, to a plain timer, which need not have started.
   */
  SignalReceipt.Status sendSignal(String timerKey, String name, @Nullable Object payload);

  /** Nodes, queues, alerts and retention. */
  Cluster cluster();

  /**
   * Subscribes to alerts. Register the same name on every node: each alert then goes to one of
   * them, and again later, for up to a day, if the listener throws or its node dies. Alerts are
   * delivered once this scheduler has been started.
   */
  void addAlertListener(String name, AlertListener listener);

  /**
   * Wraps the calls on this scheduler that add work, and the attempts that run on this node. The
   * interceptor that was added first is the outermost.
   */
  void addInterceptor(JobInterceptor interceptor);

  /** Reports each attempt that ends on this node, from outside every interceptor. */
  void addRunObserver(RunObserver observer);

  /** The number of runs in progress on this node, in their job or in its listeners. */
  int busyWorkers();

  /**
   * Whether this node holds its lease and can claim and complete runs or, if it is not started, the
   * store responds.
   */
  boolean isHealthy();

  /**
   * Shuts down, giving running jobs this long to end. Those still running are then interrupted, and
   * count as lost: they are recovered elsewhere, or recorded as outcome unknown.
   */
  void drain(Duration timeout);

  /** Shuts down, and waits for running jobs. */
  @Override
  void close();
}
