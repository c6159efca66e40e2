package dev.belfry.internal.engine;

import dev.belfry.internal.logging.Redactor;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Outcome;
import dev.belfry.model.Stop;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.ProgressReport;
import dev.belfry.spi.Store;
import dev.belfry.time.CalendarDefinition;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A run that this node owns, from its claim until its completion is stored. */
public final class ActiveRun {
  private static final Logger LOG = LoggerFactory.getLogger(ActiveRun.class);

  private final long node;
  private final Claims.Claim claim;
  private final Map<String, CalendarDefinition> calendars;
  private final Instant claimedAt;
  private final long claimedNanos;
  private final RunLog log = new RunLog();
  private final Redactor redactor;

  private volatile @Nullable Instant started;
  private volatile boolean isCompletedByJob;
  private volatile @Nullable Stop stop;
  private final StartGuard startGuard;
  private volatile StartGuard.Permit permit;
  private volatile boolean awaitingStart = true;
  private volatile boolean ended;
  private volatile @Nullable Long entryNanos;
  private volatile @Nullable Consumer<ActiveRun> entryListener;
  private volatile boolean reserved;
  private boolean supportsQuartzInterrupt = true;

  // Set only while the job's own code runs, so that no interrupt reaches the worker's next task.
  private @Nullable Thread thread;
  private @Nullable Runnable interruptHook;

  ActiveRun(
      long node,
      Claims.Claim claim,
      Claims claims,
      StartGuard startGuard,
      StartGuard.Permit permit,
      Redactor redactor) {
    this.redactor = redactor;
    this.node = node;
    this.claim = claim;
    this.calendars = claims.calendars();
    this.claimedAt = claims.now();
    this.claimedNanos = permit.answeredNanos();
    this.startGuard = startGuard;
    this.permit = permit;
    reserved = claim.reserved();
  }

  public Claims.Claim claim() {
    return claim;
  }

  public @Nullable CalendarDefinition calendar(String name) {
    return calendars.get(name);
  }

  /** The store's time: that of the claim, carried forward on the monotonic clock. */
  public Instant now() {
    return claimedAt.plusNanos(getAgeNanos()).truncatedTo(ChronoUnit.MILLIS);
  }

  /** Redacts the node's secrets. */
  public Redactor getRedactor() {
    return redactor;
  }

  public void log(String line) {
    log.add(now(), redactor.redact(String.valueOf(line)));
  }

  public void setTraceId(String traceId) {
    log.setTraceId(traceId);
  }

  public void progress(double fraction) {
    log.progress(fraction);
  }

  public @Nullable Stop stop() {
    return stop;
  }

  /**
   * Marks the start of the job's own code on this thread.
   *
   * @param hook tells the job to stop, beside the thread's interrupt
   * @return false if the run was stopped, paused or unscheduled, and the job must not start
   */
  public boolean enter(@Nullable Runnable hook) {
    if (awaitingStart && !startGuard.mayStart(this)) {
      return false;
    }
    synchronized (this) {
      if (stop != null) {
        return false;
      }
      Consumer<ActiveRun> listener = awaitingStart ? entryListener : null;
      if (listener != null) {
        listener.accept(this);
        // Waking the listener's thread can delay this one, so the time is read afterwards.
        entryNanos = System.nanoTime();
      }

      awaitingStart = false;
      thread = Thread.currentThread();
      interruptHook = hook;
      supportsQuartzInterrupt = hook != null;
      return true;
    }
  }

  /** Marks its end, clears any interrupt, and returns why it was told to stop, if it was. */
  public synchronized @Nullable Stop exit() {
    thread = null;
    interruptHook = null;
    Thread.interrupted();
    return stop;
  }

  /**
   * Stores a completion inside the job's transaction. The store decides whether the run is lost.
   */
  public void completeIn(Store store, Connection connection, AttemptResult result) {
    Stop reason = stop;
    if (reason != null && reason != Stop.LOST) {
      throw BelfryException.conflict(
          "The run was told to stop (" + reason + "), so its transaction must be rolled back");
    }
    store.completeIn(
        connection,
        new Completion(
            node, claim.id(), result, started, now(), log.getReport(claim.id()), getJobTime()));
    isCompletedByJob = true;
  }

  /** Quartz's interrupt, on the caller's thread. If the job refuses, by throwing, it runs on. */
  public void interrupt() {
    Runnable hook;
    boolean first;
    synchronized (this) {
      first = stop == null;
      stop = first ? Stop.INTERRUPT : stop;
      hook = interruptHook;
    }
    if (hook != null) {
      callInterruptHook(hook, first);
    }
  }

  private void callInterruptHook(Runnable hook, boolean mayRefuse) {
    try {
      hook.run();
    } catch (RuntimeException e) {
      synchronized (this) {
        stop = mayRefuse && stop == Stop.INTERRUPT ? null : stop;
      }
      throw e;
    }
  }

  /**
   * Tells the job to stop. Only the first reason counts, unless that was Quartz's interrupt, which
   * a job that is not an {@code InterruptableJob} ignores.
   */
  synchronized void stop(Stop reason) {
    if (stop == reason
        || (stop != null && stop != Stop.INTERRUPT)
        || (reason == Stop.INTERRUPT && !supportsQuartzInterrupt)) {
      return;
    }
    stop = reason;
    if (thread != null && reason != Stop.INTERRUPT) {
      thread.interrupt();
    }
    Runnable hook = interruptHook;
    if (hook != null) {
      // The hook is the user's code. It may block, and the caller may be the heartbeat.
      Thread caller =
          new Thread(() -> callInterruptHook(hook, true), "belfry-interrupt-" + claim.id());
      caller.setDaemon(true);
      caller.setUncaughtExceptionHandler(
          (t, e) -> LOG.warn("Job {} failed to take an interrupt", claim.attempt().job().key(), e));
      caller.start();
    }
  }

  public long node() {
    return node;
  }

  boolean isAwaitingStart() {
    return awaitingStart && permit.granted();
  }

  /** Whether the store must record its start before a worker takes it. */
  boolean isReserved() {
    return reserved;
  }

  /** Takes the result of {@link Dispatch#markStarted}. A run that was not marked never starts. */
  void endReservation(boolean marked) {
    if (!marked) {
      stop(Stop.LOST);
    }
    reserved = false;
  }

  StartGuard.Permit getPermit() {
    return permit;
  }

  void setPermit(StartGuard.Permit latest) {
    permit = latest;
  }

  long getAgeNanos() {
    return System.nanoTime() - claimedNanos;
  }

  /** Waits until the run is due, if it was claimed early. */
  void awaitDue() {
    if (claim.notBefore().isAfter(claimedAt)) {
      long lead = Duration.between(claimedAt, claim.notBefore()).toNanos();
      for (long left = lead - getAgeNanos(); left > 0; left = lead - getAgeNanos()) {
        LockSupport.parkNanos(left);
      }
    }
  }

  void start() {
    started = now();
  }

  /** Whether the job's own code is running. */
  public synchronized boolean isInJob() {
    return thread != null;
  }

  /** The listener is called once, just before the job's own code starts. */
  void setEntryListener(Consumer<ActiveRun> listener) {
    entryListener = listener;
  }

  /**
   * How long ago the job's own code began; null if it has not, or the run has no entry listener.
   */
  @Nullable Duration getJobTime() {
    Long entered = entryNanos;
    return entered == null ? null : Duration.ofNanos(System.nanoTime() - entered);
  }

  boolean hasEnded() {
    return ended;
  }

  public boolean isCompletedByJob() {
    return isCompletedByJob;
  }

  @Nullable ProgressReport takeUnsentReport() {
    return log.takeUnsentReport(claim.id());
  }

  Completion toCompletion(@Nullable AttemptResult result) {
    ended = true;
    awaitingStart = false;
    if (result == null) {
      return Completion.unstarted(node, claim.id());
    }
    if (isCompletedByJob && result.outcome() == Outcome.SUCCEEDED) {
      // The store only takes this if the run is still there, which means that there was no commit.
      result =
          AttemptResult.of(Outcome.FAILED, "The transaction that completed the run did not commit");
    }
    return new Completion(
        node, claim.id(), result, started, now(), log.getReport(claim.id()), getJobTime());
  }
}
