package dev.belfry.internal.engine;

import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import dev.belfry.model.Stop;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Dispatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes one claimed run from its start to its completion, on a worker's thread. */
final class RunExecutor {
  private static final Logger LOG = LoggerFactory.getLogger(RunExecutor.class);

  private final Dispatch dispatch;
  private final JobRunner runner;
  private final Lease lease;
  private final Completer completer;
  private final StartReporter startReporter;
  private final ScheduledExecutorService timer;
  private final BooleanSupplier active;

  RunExecutor(
      Dispatch dispatch,
      JobRunner runner,
      Lease lease,
      Completer completer,
      StartReporter startReporter,
      ScheduledExecutorService timer,
      BooleanSupplier active) {
    this.dispatch = dispatch;
    this.runner = runner;
    this.lease = lease;
    this.completer = completer;
    this.startReporter = startReporter;
    this.timer = timer;
    this.active = active;
  }

  void release(ActiveRun run) {
    completer.add(run.toCompletion(null), true);
  }

  /** Records the start of reserved runs in one commit. Those that it cannot record are released. */
  void markStarted(List<ActiveRun> reserved) {
    long node = lease.node();
    boolean stored = false;
    try {
      dispatch.markStarted(node, reserved.stream().map(run -> run.claim().id()).toList());
      stored = true;
    } catch (RuntimeException e) {
      LOG.debug(
          "The start of {} runs could not be stored, so they are released", reserved.size(), e);
    }
    for (ActiveRun run : reserved) {
      run.endReservation(stored && run.node() == node);
    }
  }

  void run(ActiveRun run) {
    // A node that was frozen since its claim may have lost the run without knowing it yet.
    if (!active.getAsBoolean()
        || !lease.isHeld()
        || run.node() != lease.node()
        || run.stop() != null) {
      release(run);
      return;
    }
    Attempt work = run.claim().attempt();
    run.start();
    if (run.claim().rateLimited()) {
      run.setEntryListener(startReporter::add);
    }
    Duration timeout = work.job().spec().options().timeout();
    Future<?> alarm =
        timeout == null
            ? null
            : timer.schedule(
                () -> run.stop(Stop.TIMEOUT), timeout.toMillis(), TimeUnit.MILLISECONDS);
    AttemptResult result;
    try {
      result = runner.run(run);
    } catch (Throwable e) {
      result = AttemptResult.of(Outcome.FAILED, e.getClass().getName());
      LOG.error("Run {} of job {} broke down", run.claim().id(), work.job().key(), e);
    }
    if (alarm != null) {
      alarm.cancel(false);
    }
    completer.add(run.toCompletion(result), run.claim().awaited() || result == null);
  }
}
