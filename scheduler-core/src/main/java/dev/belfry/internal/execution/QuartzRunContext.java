package dev.belfry.internal.execution;

import dev.belfry.RunContext;
import dev.belfry.StepBody;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.internal.step.StepRunner;
import dev.belfry.internal.step.StepScope;
import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import dev.belfry.model.Shard;
import dev.belfry.model.Suspension;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Store;
import dev.belfry.time.BusinessDates;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;
import org.quartz.UnableToInterruptJobException;
import org.quartz.impl.JobExecutionContextImpl;
import org.quartz.spi.TriggerFiredBundle;

/** The context that a job receives: Quartz's, and Belfry's {@link RunContext}. */
public final class QuartzRunContext extends JobExecutionContextImpl implements RunContext {
  private static final long serialVersionUID = 1L;

  private final transient ActiveRun run;
  private final transient Store store;
  private final transient StepScope stepScope;
  private final transient @Nullable QuartzMapper dataMapper;

  /** Whether Quartz would list it as executing: job listeners see it change at the same points. */
  transient volatile boolean listed;

  /** Created when the job first needs it. */
  private transient volatile @Nullable StepRunner steps;

  /** {@code dataMapper} is null unless the job's class persists its data. */
  QuartzRunContext(
      Scheduler scheduler,
      TriggerFiredBundle bundle,
      Job job,
      ActiveRun run,
      Store store,
      StepScope stepScope,
      @Nullable QuartzMapper dataMapper) {
    super(scheduler, bundle, job);
    this.run = run;
    this.store = store;
    this.stepScope = stepScope;
    this.dataMapper = dataMapper;
  }

  Attempt getAttempt() {
    return run.claim().attempt();
  }

  @Override
  public long runId() {
    return run.claim().id();
  }

  @Override
  public UUID occurrenceId() {
    return run.claim().attempt().occurrence();
  }

  @Override
  public Instant scheduledTime() {
    return run.claim().attempt().scheduled();
  }

  @Override
  public LocalDate businessDate() {
    return getDates().date();
  }

  @Override
  public LocalDate previousBusinessDate() {
    LocalDate previous = getDates().previous();
    if (previous == null) {
      throw new IllegalStateException(
          "The business date before "
              + businessDate()
              + " is not known: no calendar covered it when this occurrence was created");
    }
    return previous;
  }

  private BusinessDates getDates() {
    return BusinessDates.applyDefault(run.claim().attempt().dates(), scheduledTime());
  }

  @Override
  public int attempt() {
    return run.claim().attempt().number();
  }

  @Override
  public int shardIndex() {
    Shard shard = run.claim().attempt().shard();
    return shard == null ? 0 : shard.index();
  }

  @Override
  public int shardCount() {
    Shard shard = run.claim().attempt().shard();
    return shard == null ? 1 : shard.count();
  }

  @Override
  public Instant now() {
    return run.now();
  }

  @Override
  public boolean shouldStop() {
    return run.stop() != null;
  }

  @Override
  public void log(String line) {
    run.log(line);
  }

  @Override
  public void progress(double fraction) {
    run.progress(fraction);
  }

  @Override
  public void completeIn(Connection connection) {
    StepRunner used = steps;
    if (used != null) {
      used.requireCompletable();
    }
    run.completeIn(
        store, connection, createResult(Outcome.SUCCEEDED, null, AttemptResult.Instruction.NONE));
  }

  @Override
  public <T, E extends Exception> T executeStep(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E {
    return getSteps().execute(name, type, body);
  }

  @Override
  public <T, E extends Exception> T executeStepAtMostOnce(
      String name, Class<T> type, StepBody.Call<? extends T, E> body) throws E {
    return getSteps().executeAtMostOnce(name, type, body);
  }

  @Override
  public <T, E extends Exception> T executeStepIn(
      DataSource source, String name, Class<T> type, StepBody.Transaction<? extends T, E> body)
      throws E {
    return getSteps().executeIn(source, name, type, body);
  }

  @Override
  public <T, E extends Exception> T executeStepIn(
      Connection connection, String name, Class<T> type, StepBody.Call<? extends T, E> body)
      throws E {
    return getSteps().executeIn(connection, name, type, body);
  }

  @Override
  public void snooze(Duration delay) {
    getSteps().snooze(delay);
  }

  @Override
  public void snoozeOnce(String name, Duration delay) {
    getSteps().snoozeOnce(name, delay);
  }

  @Override
  public <T> T awaitSignal(String name, Class<T> type, Duration timeout) {
    return getSteps().awaitSignal(name, type, timeout);
  }

  @Override
  public boolean isSuspended() {
    return getSuspension() != null;
  }

  private synchronized StepRunner getSteps() {
    if (steps == null) {
      steps = new StepRunner(run, store.stepJournal(), stepScope, getRefireCount() > 0);
    }
    return steps;
  }

  private @Nullable Suspension getSuspension() {
    StepRunner used = steps;
    return used == null ? null : used.getSuspension();
  }

  /** See {@link StepRunner#resolveFailure}. */
  @Nullable Throwable resolveFailure(@Nullable Throwable thrown) {
    StepRunner used = steps;
    return used == null ? thrown : used.resolveFailure(thrown);
  }

  /** A refire replays the job's steps, as a retry does. */
  @Override
  public void incrementRefireCount() {
    super.incrementRefireCount();
    steps = null;
  }

  /** Calls the job's {@code interrupt} on this thread, and throws what that throws. */
  public void interrupt() throws UnableToInterruptJobException {
    try {
      run.interrupt();
    } catch (IllegalStateException e) {
      throw e.getCause() instanceof UnableToInterruptJobException rejection
          ? rejection
          : new UnableToInterruptJobException(e);
    }
  }

  /** Throws IllegalArgumentException if the job's data cannot be saved. */
  AttemptResult createResult(
      Outcome outcome, @Nullable String error, AttemptResult.Instruction instruction) {
    JobDataMap data = getJobDetail().getJobDataMap();
    String saved = dataMapper == null ? null : dataMapper.encode(data);
    // A list or an object that was changed in place leaves the map clean.
    if (dataMapper != null
        && !data.isDirty()
        && dataMapper.encode(dataMapper.decode(run.claim().attempt().job().data())).equals(saved)) {
      saved = null;
    }
    Suspension suspension = outcome == Outcome.SUSPENDED ? getSuspension() : null;
    String reason =
        suspension == null ? error : "It waits for " + suspension.toWaitReason().describe();
    return new AttemptResult(outcome, reason, formatResult(), instruction, saved, null, suspension);
  }

  private @Nullable String formatResult() {
    Object value = getResult();
    try {
      return value == null ? null : value.toString();
    } catch (RuntimeException | StackOverflowError e) {
      return "(its toString threw " + e.getClass().getName() + ")";
    }
  }
}
