package dev.belfry.internal.step;

import static java.util.Objects.requireNonNull;

import dev.belfry.RunContext;
import dev.belfry.SignalTimeoutException;
import dev.belfry.StepBody;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.internal.step.JournalCache.StepId;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.RunStep;
import dev.belfry.model.Stop;
import dev.belfry.model.Suspension;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.StepWrite;
import java.sql.Connection;
import java.time.Duration;
import java.util.Objects;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * The steps and waits of one call of a job; {@link RunContext} states their rules. Thread-safe.
 *
 * <p>A plain or transactional step is stored once, when it has finished. An at-most-once step is
 * also stored as RUNNING before its code begins, and the store turns that into UNKNOWN if the run
 * ends first.
 */
public final class StepRunner {
  private static final int MAX_CAUSE_DEPTH = 10;

  /** The at-most-once step whose code the current thread is in. */
  private static final ScopedValue<StepId> ENCLOSING_STEP = ScopedValue.newInstance();

  private final ActiveRun run;
  private final JournalCache journal;
  private final StepScope scope;
  private final ReplayState state = new ReplayState();

  /** With {@code reload}, an earlier call of the job in this run may have stored steps. */
  public StepRunner(ActiveRun run, StepJournal journal, StepScope scope, boolean reload) {
    this.run = run;
    this.journal = new JournalCache(journal, run, reload);
    this.scope = scope;
  }

  public <T, E extends Exception> T execute(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E {
    return executeUnlessFinished(
        RunStep.Kind.PLAIN,
        name,
        type,
        step -> journal.write(toFinished(step, type, callInScope(body))));
  }

  public <T, E extends Exception> T executeIn(
      Connection connection, String name, Class<T> type, StepBody.Call<? extends T, E> body)
      throws E {
    journal.requireTransaction(connection);
    return executeUnlessFinished(
        RunStep.Kind.TRANSACTIONAL,
        name,
        type,
        step -> journal.remember(journal.writeIn(connection, toFinished(step, type, body.call()))));
  }

  public <T, E extends Exception> T executeIn(
      DataSource source, String name, Class<T> type, StepBody.Transaction<? extends T, E> body)
      throws E {
    return executeUnlessFinished(
        RunStep.Kind.TRANSACTIONAL,
        name,
        type,
        step -> requireNonNull(callInScope(() -> commitStep(step, source, type, body))));
  }

  private <T, E extends Exception> RunStep commitStep(
      ReachedStep step, DataSource source, Class<T> type, StepBody.Transaction<? extends T, E> body)
      throws E {
    BelfryException failure;
    try (StepTransaction transaction = StepTransaction.begin(source)) {
      journal.requireTransaction(transaction.getConnection());
      StepWrite finished = toFinished(step, type, body.call(transaction.getConnection()));
      try {
        RunStep stored = journal.writeIn(transaction.getConnection(), finished);
        transaction.commit();
        return journal.remember(stored);
      } catch (BelfryException e) {
        failure = e;
      }
    }
    // The reply to this commit, or to that of an earlier try, may have been lost.
    journal.reload();
    RunStep stored = journal.find(step.id());
    if (stored == null) {
      throw failure;
    }
    return stored;
  }

  public <T, E extends Exception> T executeAtMostOnce(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E {
    return executeUnlessFinished(
        RunStep.Kind.AT_MOST_ONCE, name, type, step -> callAtMostOnce(step, type, body));
  }

  private <T, E extends Exception> RunStep callAtMostOnce(
      ReachedStep step, Class<T> type, StepBody.Call<? extends T, E> body) throws E {
    StepWrite running = step.toWrite(RunStep.State.RUNNING, null);
    RunStep stored = journal.write(running);
    if (stored.state() != RunStep.State.RUNNING || !Objects.equals(stored.run(), running.run())) {
      return stored;
    }
    if (run.stop() != null) {
      // The write may have waited through an outage.
      journal.discard(running);
      requireRunning();
    }
    state.markUnfinished(step.id());

    boolean returned = false;
    try {
      T result = ScopedValue.where(ENCLOSING_STEP, step.id()).call(() -> callInScope(body));
      returned = true;
      stored = journal.write(toFinished(step, type, result));
      state.markResolved(step.id());
      return stored;
    } catch (Throwable e) {
      ReplayState.Request request = state.getRequest();
      if (!returned && request != null && isCausedBy(e, request.error())) {
        // By snoozing, the step's code has stated that it had no effect.
        journal.discard(running);
        state.markResolved(step.id());
      } else {
        state.markUnknown(step.id(), e);
      }
      throw e;
    }
  }

  public void snooze(Duration delay) {
    Limits.checkDuration("snooze's delay", requireNonNull(delay, "delay"));
    requireRunning();
    throw state.suspend(new Suspension(null, run.now().plus(delay)));
  }

  public void snoozeOnce(String name, Duration delay) {
    Limits.checkDuration("snooze's delay", requireNonNull(delay, "delay"));
    await(enterWait(RunStep.Kind.SNOOZE, name), delay, RunStep.State.FINISHED);
  }

  public <T> T awaitSignal(String name, Class<T> type, Duration timeout) {
    Limits.checkDuration("signal's timeout", requireNonNull(timeout, "timeout"));
    ReachedStep step = enterWait(RunStep.Kind.SIGNAL, name);
    RunStep stored = await(step, timeout, RunStep.State.TIMED_OUT);
    if (stored.state() == RunStep.State.TIMED_OUT) {
      SignalTimeoutException exception =
          new SignalTimeoutException("The " + step.id() + " did not arrive by " + stored.due());
      state.setLastTimeout(new ReplayState.Timeout(step.toWrite(stored.state(), null), exception));
      throw exception;
    }
    return step.readResult(stored, type);
  }

  /**
   * Returns the stored end of a wait, or suspends the run. The first call fixes the wait's due
   * time.
   */
  private RunStep await(ReachedStep step, Duration length, RunStep.State stateWhenDue) {
    RunStep stored = step.stored();
    if (stored == null || stored.run() == null) {
      stored = journal.write(step.toWrite(RunStep.State.WAITING, step.started().plus(length)));
    } else if (stored.state() == RunStep.State.WAITING
        && !run.now().isBefore(requireNonNull(stored.due()))) {
      stored = journal.write(step.toWrite(stateWhenDue, stored.due()));
    }
    if (stored.state() == RunStep.State.WAITING) {
      String signal = step.id().isSignal() ? step.id().name() : null;
      throw state.suspend(new Suspension(signal, requireNonNull(stored.due())));
    }
    return stored;
  }

  /** Throws unless the job may record its success. */
  public void requireCompletable() {
    state.requireActive();
    if (state.findUnknownOutcome(null) != null) {
      throw new IllegalStateException("A run cannot be completed during an at-most-once step");
    }
  }

  /** Null unless the job has snoozed or waits for a signal, with no step's outcome unknown. */
  public @Nullable Suspension getSuspension() {
    ReplayState.Request request = state.getRequest();
    return request == null || state.findUnknownOutcome(null) != null ? null : request.suspension();
  }

  /** Given what the job threw, if anything, returns the failure of its run, if it has one. */
  public @Nullable Throwable resolveFailure(@Nullable Throwable thrown) {
    Throwable unknownOutcome = state.findUnknownOutcome(thrown);
    if (unknownOutcome != null) {
      return unknownOutcome;
    }
    ReplayState.Request request = state.getRequest();
    if (request != null) {
      if (thrown != null && !isCausedBy(thrown, request.error())) {
        run.log("The job threw " + thrown + " after it was suspended");
      }
      return null;
    }
    ReplayState.Timeout timeout = state.getLastTimeout();
    if (timeout != null && isCausedBy(thrown, timeout.exception())) {
      // No step depends on this timeout, so a late signal is accepted and a retry waits again.
      try {
        journal.discard(timeout.step());
      } catch (BelfryException e) {
        timeout.exception().addSuppressed(e);
      }
    }
    return thrown;
  }

  private interface Execution<E extends Exception> {
    RunStep run(ReachedStep step) throws E;
  }

  private <T, E extends Exception> T executeUnlessFinished(
      RunStep.Kind kind, String name, Class<T> type, Execution<E> execution) throws E {
    ReachedStep step = enter(kind, name);
    RunStep stored = step.stored();
    if (stored == null || stored.state() == RunStep.State.WAITING) {
      try {
        stored = execution.run(step);
      } catch (Throwable e) {
        state.leave(step.id());
        throw e;
      }
    }
    if (stored.state() != RunStep.State.FINISHED) {
      state.markUnknown(step.id(), null);
      state.requireActive();
    }
    return step.readResult(stored, type);
  }

  private ReachedStep enterWait(RunStep.Kind kind, String name) {
    if (ENCLOSING_STEP.isBound()) {
      throw new IllegalStateException(
          "The wait \""
              + name
              + "\" must come before or after the at-most-once "
              + ENCLOSING_STEP.get()
              + ", whose code cannot be replayed");
    }
    return enter(kind, name);
  }

  private ReachedStep enter(RunStep.Kind kind, String name) {
    StepId id =
        StepId.of(
            kind,
            Limits.checkName(kind == RunStep.Kind.SIGNAL ? "signal's name" : "step's name", name));
    requireRunning();
    RunStep stored = journal.find(id);
    if (stored == null) {
      journal.requireCapacity(id);
    }
    return new ReachedStep(run, kind, id, state.enter(id), run.now(), stored);
  }

  private void requireRunning() {
    state.requireActive();
    if (!run.isInJob() || run.isCompletedByJob()) {
      throw new IllegalStateException(
          "Steps and waits are only available while the job executes, and before it calls completeIn");
    }
    if (journal.isFenced() || run.stop() == Stop.LOST) {
      throw new BelfryException(
          BelfryException.Reason.FENCED,
          "This node does not own run " + run.claim().id() + " any more");
    }
    if (run.stop() != null) {
      throw BelfryException.conflict(
          "The run was told to stop (" + run.stop() + "), so no further step starts");
    }
  }

  private <T, E extends Exception> @Nullable T callInScope(StepBody.Call<T, E> body) throws E {
    Runnable close = scope.open();
    try {
      return body.call();
    } finally {
      close.run();
    }
  }

  /** Throws if the step's own code swallowed a suspension or completed the run. */
  private StepWrite toFinished(ReachedStep step, Class<?> type, @Nullable Object result) {
    ReplayState.Request request = state.getRequest();
    if (request != null && request.thread().equals(Thread.currentThread())) {
      throw request.error();
    }
    if (run.isCompletedByJob()) {
      throw new IllegalStateException(
          "The " + step.id() + " called completeIn, which must follow the last step");
    }
    return step.toFinished(type, result);
  }

  @SuppressWarnings("ReferenceEquality") // Only this run's own instance counts.
  private static boolean isCausedBy(@Nullable Throwable thrown, Throwable cause) {
    return Stream.iterate(thrown, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSE_DEPTH)
        .anyMatch(each -> each == cause);
  }
}
