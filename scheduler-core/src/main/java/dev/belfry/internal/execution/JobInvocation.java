package dev.belfry.internal.execution;

import dev.belfry.NonRetryableException;
import dev.belfry.RetryAfterException;
import dev.belfry.SignalTimeoutException;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.model.Outcome;
import dev.belfry.model.Stop;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.spi.AttemptResult;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.quartz.InterruptableJob;
import org.quartz.Job;
import org.quartz.JobExecutionException;
import org.quartz.JobListener;
import org.quartz.SchedulerException;
import org.quartz.Trigger.CompletedExecutionInstruction;
import org.quartz.TriggerListener;
import org.quartz.UnableToInterruptJobException;
import org.quartz.spi.OperableTrigger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of a Quartz job between its listeners, with the refires that it asks for. */
final class JobInvocation {
  private static final Logger LOG = LoggerFactory.getLogger(JobInvocation.class);

  private final ActiveRun run;
  private final QuartzRunContext context;
  private final ListenerDispatcher listeners;
  private final LongAdder executionCount;

  private boolean vetoed;
  private @Nullable Throwable failure;
  private @Nullable Stop stopReason;

  JobInvocation(
      ActiveRun run,
      QuartzRunContext context,
      ListenerDispatcher listeners,
      LongAdder executionCount) {
    this.run = run;
    this.context = context;
    this.listeners = listeners;
    this.executionCount = executionCount;
  }

  ExecutionResult execute() {
    CompletedExecutionInstruction instruction;
    while (true) {
      notifyListeners(
          getTriggerListeners(),
          listener -> {
            listener.triggerFired(context.getTrigger(), context);
            vetoed |= listener.vetoJobExecution(context.getTrigger(), context);
          });
      if (vetoed) {
        notifyListeners(getJobListeners(), listener -> listener.jobExecutionVetoed(context));
        instruction = CompletedExecutionInstruction.NOOP;
        break;
      }
      notifyListeners(getJobListeners(), listener -> listener.jobToBeExecuted(context));
      context.listed = true;
      boolean started = callJob();
      JobExecutionException exception = asQuartzException();
      notifyListeners(getJobListeners(), listener -> listener.jobWasExecuted(context, exception));
      context.listed = false;
      CompletedExecutionInstruction requested = getInstruction(exception);
      notifyListeners(
          getTriggerListeners(),
          listener -> listener.triggerComplete(context.getTrigger(), context, requested));
      if (!started && context.getRefireCount() == 0 && stopReason != Stop.TIMEOUT) {
        return ExecutionResult.UNSTARTED;
      }
      instruction = requested;
      if (requested != CompletedExecutionInstruction.RE_EXECUTE_JOB || stopReason != null) {
        break;
      }
      context.incrementRefireCount();
    }
    if (run.claim().attempt().completionAction() == TriggerCompletionAction.DELETE
        && run.claim().attempt().failures() == 0
        && !context.isSuspended()) {
      listeners.notifySchedulerListeners(
          listener -> listener.triggerFinalized(context.getTrigger()));
    }
    return new ExecutionResult(createResult(instruction), failure);
  }

  private CompletedExecutionInstruction getInstruction(@Nullable JobExecutionException exception) {
    if (context.isSuspended()) {
      return CompletedExecutionInstruction.NOOP;
    }
    CompletedExecutionInstruction requested =
        ((OperableTrigger) context.getTrigger()).executionComplete(context, exception);
    // A fixed delay has no next time until this run has ended, which Quartz treats as final.
    boolean isFixedDelay =
        run.claim().attempt().completionAction() == TriggerCompletionAction.RESCHEDULE;
    return isFixedDelay && requested == CompletedExecutionInstruction.DELETE_TRIGGER
        ? CompletedExecutionInstruction.NOOP
        : requested;
  }

  private List<JobListener> getJobListeners() {
    return listeners.getListeners(context.getJobDetail().getKey());
  }

  private List<TriggerListener> getTriggerListeners() {
    return listeners.getListeners(context.getTrigger().getKey());
  }

  private <L> void notifyListeners(List<L> recipients, Consumer<L> event) {
    if (!recipients.isEmpty()) {
      listeners.notifyEach(recipients, run::log, event);
    }
  }

  private boolean callJob() {
    Job job = context.getJobInstance();
    failure = null;
    if (!run.enter(
        job instanceof InterruptableJob interruptable ? () -> interrupt(interruptable) : null)) {
      stopReason = run.stop();
      failure = new JobExecutionException("The run was stopped before its job started");
      return false;
    }
    executionCount.increment();
    long start = System.nanoTime();
    try {
      job.execute(context);
    } catch (Throwable e) {
      failure = e;
    } finally {
      stopReason = run.exit();
    }
    failure = context.resolveFailure(failure);
    context.setJobRunTime(TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - start));
    if (failure != null && stopReason == null) {
      LOG.warn(
          "Job {} failed",
          run.claim().attempt().job().key(),
          run.getRedactor().redactFailure(failure));
    }
    return true;
  }

  private static void interrupt(InterruptableJob job) {
    try {
      job.interrupt();
    } catch (UnableToInterruptJobException e) {
      throw new IllegalStateException(e);
    }
  }

  private @Nullable JobExecutionException asQuartzException() {
    if (failure == null || failure instanceof JobExecutionException) {
      return (JobExecutionException) failure;
    }
    SchedulerException wrapped =
        new SchedulerException("Job threw an unhandled exception.", failure);
    listeners.notifyError(
        "Job " + context.getJobDetail().getKey() + " threw an exception.", wrapped);
    return new JobExecutionException(wrapped, false);
  }

  private AttemptResult createResult(CompletedExecutionInstruction instruction) {
    AttemptResult.Instruction storeInstruction =
        switch (instruction) {
          case SET_TRIGGER_COMPLETE -> AttemptResult.Instruction.UNSCHEDULE_TRIGGER;
          case SET_ALL_JOB_TRIGGERS_COMPLETE -> AttemptResult.Instruction.UNSCHEDULE_JOB;
          default ->
              findCause(NonRetryableException.class).isPresent()
                      || findCause(SignalTimeoutException.class).isPresent()
                  ? AttemptResult.Instruction.NO_RETRY
                  : AttemptResult.Instruction.NONE;
        };
    try {
      return context
          .createResult(getOutcome(), formatError(), storeInstruction)
          .withRetryAfter(
              findCause(RetryAfterException.class).map(RetryAfterException::getDelay).orElse(null));
    } catch (IllegalArgumentException e) {
      String message = "The job's data could not be saved: " + e.getMessage();
      LOG.error(message);
      listeners.notifyError(message, e);
      return new AttemptResult(
          Outcome.FAILED, message, null, AttemptResult.Instruction.NO_RETRY, null);
    }
  }

  /** Frameworks wrap what a job throws, so its causes count too. */
  private <T extends Throwable> Optional<T> findCause(Class<T> type) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(10)
        .filter(type::isInstance)
        .map(type::cast)
        .findFirst();
  }

  /** A job that returns after a stop request may have skipped work, so it has not succeeded. */
  private Outcome getOutcome() {
    if (stopReason == null && context.isSuspended()) {
      return Outcome.SUSPENDED;
    }
    if (stopReason == null) {
      return vetoed ? Outcome.VETOED : failure == null ? Outcome.SUCCEEDED : Outcome.FAILED;
    }
    return switch (stopReason) {
      case TIMEOUT -> Outcome.TIMED_OUT;
      case LOST -> Outcome.LOST;
      case INTERRUPT, CANCEL, REPLACE -> Outcome.CANCELLED;
    };
  }

  private @Nullable String formatError() {
    String stackTrace =
        failure == null ? null : ExecutionResult.formatStackTrace(failure, run.getRedactor());
    if (stopReason == null) {
      return vetoed ? "A trigger listener vetoed the run" : stackTrace;
    }
    String reason =
        switch (stopReason) {
          case TIMEOUT ->
              "The run exceeded its timeout of "
                  + run.claim().attempt().job().spec().options().timeout();
          case LOST -> "The run was stopped: its node lost its lease or shut down";
          case INTERRUPT -> "The run was interrupted";
          case CANCEL -> "The run was cancelled";
          case REPLACE -> "A newer occurrence replaced the run";
        };
    return stackTrace == null ? reason : reason + "\n" + stackTrace;
  }
}
