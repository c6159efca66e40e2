package dev.belfry.internal.engine;

import dev.belfry.AlertListener;
import dev.belfry.NodeSettings;
import dev.belfry.internal.logging.Redactor;
import dev.belfry.internal.policy.FailoverDecision;
import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Stop;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.ProgressReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The working part of a node. It is new, then active and in standby by turns, then closed.
 *
 * <p>Closing stops claims first, then lets running jobs end, then writes their completions, and
 * ends heartbeats last: a node that is still running a job must keep its lease.
 */
public final class Engine {
  private static final Logger LOG = LoggerFactory.getLogger(Engine.class);
  private static final long REPORT_MILLIS = 250;
  private static final Duration INTERRUPT_GRACE_PERIOD = Duration.ofSeconds(1);

  /** How long a shutdown may wait for the store to take the last completions. */
  private static final Duration MAX_FLUSH_TIME = Duration.ofMinutes(2);

  private final Dispatch dispatch;
  private final JobRunner runner;
  private final NodeInfo info;
  private final ScheduledThreadPoolExecutor timer;
  private final OwnedRuns owned;
  private final Lease lease;
  private final HandlerProbe handlerProbe;
  private final Completer completer;
  private final RunExecutor executor;
  private final AlertDispatcher alertDispatcher;
  private final List<WorkerPool> workers = new ArrayList<>();
  private final List<ClaimLoop> claimLoops = new ArrayList<>();
  private final List<BackgroundLoop> claimThreads = new ArrayList<>();
  private final List<BackgroundLoop> supportLoops;
  private final Semaphore heartbeatRequests = new Semaphore(0);

  private volatile boolean joined;
  private volatile boolean active;

  public Engine(Dispatch dispatch, NodeSettings settings, boolean remote, JobRunner runner) {
    this.dispatch = dispatch;
    this.runner = runner;
    info = new NodeInfo(settings.name(), settings.workers(), settings.lease(), remote);
    String prefix = settings.threadName() + "-";
    timer =
        new ScheduledThreadPoolExecutor(
            1,
            work -> {
              Thread thread = new Thread(work, prefix + "timer");
              thread.setDaemon(true);
              return thread;
            },
            new ThreadPoolExecutor.DiscardPolicy());
    timer.setRemoveOnCancelPolicy(true);
    owned = new OwnedRuns(dispatch, info.lease(), new Redactor(settings.secrets()));
    handlerProbe = new HandlerProbe(runner, info.workers().keySet());
    lease = new Lease(dispatch, info, owned, timer);
    completer = new Completer(dispatch, owned);
    StartReporter startReporter = new StartReporter(dispatch);
    executor =
        new RunExecutor(dispatch, runner, lease, completer, startReporter, timer, () -> active);
    alertDispatcher = new AlertDispatcher(dispatch);
    BooleanSupplier mayClaim =
        () -> active && lease.isHealthy() && !completer.isBehind() && !completer.isFailing();
    info.workers()
        .forEach((queue, size) -> {
          WorkerPool pool = new WorkerPool(prefix + queue, size, settings, executor, timer);
          ClaimLoop claimLoop =
              new ClaimLoop(
                  queue,
                  settings.misfireThreshold(),
                  dispatch,
                  runner,
                  lease,
                  owned,
                  pool,
                  mayClaim);
          workers.add(pool);
          claimLoops.add(claimLoop);
          // Workers inherit from their claim thread whether they are daemons.
          claimThreads.add(
              new BackgroundLoop(
                  prefix + "claims-" + queue, settings.daemon(), claimLoop::runOnce));
        });
    supportLoops =
        List.of(
            new BackgroundLoop(prefix + "reports", true, this::reportAndReconcile),
            new BackgroundLoop(prefix + "starts", true, startReporter::runOnce),
            new BackgroundLoop(prefix + "completions", settings.daemon(), completer::runOnce),
            new BackgroundLoop(prefix + "heartbeat", true, this::sendHeartbeat));
  }

  /** Starts claiming. The first call joins the cluster, and throws if it cannot. */
  public synchronized void start() {
    if (!joined) {
      lease.join();
      joined = true;
      active = true;
      supportLoops.forEach(BackgroundLoop::start);
      claimThreads.forEach(BackgroundLoop::start);
    }
    active = true;
    heartbeatRequests.release();
  }

  /** Starts no more runs, and releases those that it holds unstarted. */
  public void standby() {
    active = false;
    workers.forEach(WorkerPool::releaseQueuedRuns);
    heartbeatRequests.release();
  }

  /**
   * Ends claims for good, and stores the completions at hand.
   *
   * @return whether jobs are still running
   */
  public synchronized boolean stopClaims() throws InterruptedException {
    standby();
    claimThreads.forEach(BackgroundLoop::stop);
    workers.forEach(WorkerPool::close);
    boolean ended = awaitRuns(Duration.ofMillis(20));
    if (!ended) {
      completer.flush(INTERRUPT_GRACE_PERIOD);
    }
    return !ended;
  }

  /** After {@link #stopClaims}: waits this long for running jobs, gives the rest up, and leaves. */
  public void finish(Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    try {
      boolean ended = awaitRuns(timeout);
      if (!ended) {
        owned.all().forEach(run -> run.stop(Stop.LOST));
        ended = awaitRuns(INTERRUPT_GRACE_PERIOD);
      }
      if (joined) {
        leave(ended, timeout.minusNanos(System.nanoTime() - start));
      }
    } finally {
      supportLoops.forEach(BackgroundLoop::stop);
      timer.shutdownNow();
    }
  }

  /** Claims, runs and completes work without a lease or threads, and returns the run count. */
  public int runOnCallingThread(ClaimRequest request) {
    List<Completion> completions = new ArrayList<>();
    owned.claim(
        request,
        (_, runs) -> {
          for (ActiveRun run : runs) {
            run.start();
            completions.add(run.toCompletion(runner.run(run)));
          }
        });
    return completions.size() - dispatch.complete(completions).size();
  }

  public boolean isActive() {
    return active;
  }

  /** Whether the node holds its lease, and can claim and complete runs. */
  public boolean isHealthy() {
    return lease.isHealthy()
        && !completer.isFailing()
        && claimLoops.stream().noneMatch(ClaimLoop::isFailing);
  }

  public static boolean isWorkerThread() {
    return WorkerPool.isWorkerThread();
  }

  /** Tells the engine that this node can now run a handler. */
  public void handlerAdded(String handler) {
    handlerProbe.recordRegistration();
    claimLoops.forEach(claimLoop -> claimLoop.recheckHandler(handler));
  }

  /** Stops a run at once if it is on this node, ahead of the heartbeat that would tell of it. */
  public void stop(long run, Stop reason) {
    owned.stop(run, reason);
  }

  public void subscribe(String name, AlertListener listener) {
    alertDispatcher.subscribe(name, listener);
  }

  private boolean awaitRuns(Duration timeout) throws InterruptedException {
    long start = System.nanoTime();
    for (WorkerPool pool : workers) {
      if (!pool.awaitTermination(timeout.toNanos() - (System.nanoTime() - start))) {
        return false;
      }
    }
    return true;
  }

  private void leave(boolean runsEnded, Duration timeout) throws InterruptedException {
    try {
      if (owned.needsReconciling()) {
        reconcile();
      }
    } catch (BelfryException e) {
      LOG.debug("Could not check this node's runs before leaving", e);
    }
    Duration wait = Collections.min(List.of(timeout, MAX_FLUSH_TIME));
    int unwritten = completer.flush(Collections.max(List.of(wait, info.lease())));
    if (unwritten > 0) {
      LOG.error(
          "The ends of {} runs could not be stored, so those runs will count as lost", unwritten);
    }
    supportLoops.forEach(BackgroundLoop::stop);
    try {
      // A job that is still running keeps the lease until it lapses, as after a crash.
      if (runsEnded) {
        dispatch.leave(lease.node());
      }
    } catch (BelfryException e) {
      LOG.warn("Node {} could not leave, so its lease will lapse: {}", info.name(), e.getMessage());
    }
  }

  private void sendHeartbeat() throws InterruptedException {
    long start = System.nanoTime();
    heartbeatRequests.drainPermits();
    List<String> lacks =
        Stream.concat(
                handlerProbe.listMissing(),
                claimLoops.stream().flatMap(claimLoop -> claimLoop.getMissingHandlers().stream()))
            .distinct()
            .sorted()
            .toList();
    lease
        .renew(new HeartbeatRequest(!active, lacks))
        .ifPresent(response -> {
          alertDispatcher.startDeliveries(response.subscribers());
          handlerProbe.setScheduled(response.scheduledHandlers());
        });
    long left = FailoverDecision.HEARTBEAT.toNanos() - (System.nanoTime() - start);
    var _ = heartbeatRequests.tryAcquire(left, TimeUnit.NANOSECONDS);
  }

  private void reportAndReconcile() throws InterruptedException {
    Thread.sleep(REPORT_MILLIS);
    handlerProbe.probe();
    if (owned.needsReconciling()) {
      reconcile();
    }
    List<ProgressReport> reports = new ArrayList<>();
    for (ActiveRun run : owned.all()) {
      ProgressReport report = run.takeUnsentReport();
      if (report != null) {
        reports.add(report);
      }
    }
    // Each can hold a whole log, so they go a few at a time.
    for (int i = 0; i < reports.size(); i += 25) {
      dispatch.report(lease.node(), reports.subList(i, Math.min(reports.size(), i + 25)));
    }
  }

  private void reconcile() throws InterruptedException {
    for (Completion orphan : owned.reconcile(lease.node())) {
      completer.add(orphan, true);
    }
  }
}
