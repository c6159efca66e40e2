package dev.belfry.internal.execution;

import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.internal.engine.JobRunner;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.internal.mapping.HandlerRegistry;
import dev.belfry.internal.mapping.JobClass;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.internal.step.StepScope;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.TriggerState;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Store;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Cursor;
import dev.belfry.time.Plan;
import dev.belfry.time.Timing;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.simpl.PropertySettingJobFactory;
import org.quartz.spi.JobFactory;
import org.quartz.spi.OperableTrigger;
import org.quartz.spi.TriggerFiredBundle;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Creates the job, trigger and context of a claimed run as Quartz would, and executes it. */
public final class QuartzJobRunner implements JobRunner {
  private static final Logger LOG = LoggerFactory.getLogger(QuartzJobRunner.class);

  private final Scheduler scheduler;
  private final Store store;
  private final HandlerRegistry handlers;
  private final QuartzMapper mapper;
  private final ListenerDispatcher listeners;
  private final Interceptors interceptors;
  private final Set<QuartzRunContext> executing = ConcurrentHashMap.newKeySet();
  private final LongAdder executionCount = new LongAdder();
  private volatile StepScope stepScope = StepScope.NONE;
  private volatile JobFactory jobFactory = new PropertySettingJobFactory();

  public QuartzJobRunner(
      Scheduler scheduler,
      Store store,
      HandlerRegistry handlers,
      QuartzMapper mapper,
      ListenerDispatcher listeners,
      Interceptors interceptors) {
    this.interceptors = interceptors;
    this.scheduler = scheduler;
    this.store = store;
    this.handlers = handlers;
    this.mapper = mapper;
    this.listeners = listeners;
  }

  public void setStepScope(StepScope stepScope) {
    this.stepScope = stepScope;
  }

  public void setJobFactory(JobFactory jobFactory) {
    if (jobFactory == null) {
      throw new IllegalArgumentException("JobFactory cannot be set to null!");
    }
    this.jobFactory = jobFactory;
  }

  /** The runs that a worker has begun, from their first listener to their last. */
  public List<QuartzRunContext> listExecuting() {
    return List.copyOf(executing);
  }

  /** The runs that Quartz would list as executing. */
  public List<JobExecutionContext> listInJobBody() {
    return executing.stream()
        .filter(context -> context.listed)
        .map(JobExecutionContext.class::cast)
        .toList();
  }

  public int getExecutionCount() {
    return executionCount.intValue();
  }

  @Override
  public boolean canRun(String handler) {
    return handlers.findEffectiveClass(handler) != null;
  }

  @Override
  public boolean isNonConcurrent(String handler) {
    JobClass jobClass = handlers.findEffectiveClass(handler);
    return jobClass != null && jobClass.nonConcurrent();
  }

  @Override
  public void notifyMisfire(StoredTrigger trigger) {
    listeners.notifyEach(
        listeners.getListeners(QuartzMapper.toTriggerKey(trigger.definition().key())),
        _ -> {},
        listener -> listener.triggerMisfired(mapper.toTrigger(trigger)));
    if (trigger.problem() == null && trigger.state() == TriggerState.COMPLETE) {
      listeners.notifySchedulerListeners(listener -> {
        OperableTrigger finalized = mapper.toTrigger(trigger);
        finalized.setNextFireTime(null);
        listener.triggerFinalized(finalized);
      });
    }
  }

  @Override
  public @Nullable AttemptResult run(ActiveRun run) {
    return interceptors.interceptExecution(run, this::execute).result();
  }

  private ExecutionResult execute(ActiveRun run) {
    QuartzRunContext context;
    try {
      context = createContext(run);
    } catch (Throwable e) {
      Attempt attempt = run.claim().attempt();
      String message = "Job " + attempt.job().key() + " could not be started";
      LOG.error(message, e);
      listeners.notifyError(message, e);
      return ExecutionResult.ofFailure(
          e,
          isDamaged(attempt)
              ? AttemptResult.Instruction.UNREADABLE
              : AttemptResult.Instruction.NOT_STARTED,
          run.getRedactor());
    }
    executing.add(context);
    try {
      return new JobInvocation(run, context, listeners, executionCount).execute();
    } finally {
      executing.remove(context);
    }
  }

  private QuartzRunContext createContext(ActiveRun run) throws SchedulerException {
    Attempt attempt = run.claim().attempt();
    JobDetail detail = mapper.toJobDetail(attempt.job(), mapper.decode(attempt.job().data()));
    StoredTrigger stored = run.claim().trigger();
    OperableTrigger trigger = createTrigger(attempt, stored);
    trigger.setFireInstanceId(Long.toString(run.claim().id()));
    CalendarDefinition calendar =
        trigger.getCalendarName() == null ? null : run.calendar(trigger.getCalendarName());
    TriggerFiredBundle bundle =
        new TriggerFiredBundle(
            detail,
            trigger,
            calendar == null ? null : CalendarMapping.toCalendar(calendar),
            attempt.cause() == Cause.RECOVERY,
            Date.from(run.now()),
            Date.from(attempt.due()),
            attempt.position() == null ? null : QuartzMapper.toDate(attempt.position().previous()),
            trigger.getNextFireTime());
    String handler = attempt.job().spec().handler();
    JobClass jobClass = handlers.findEffectiveClass(handler);
    if (jobClass != null) {
      jobClass.checkSupported();
    }
    Job instance = handlers.findInstance(handler);
    Job job = instance != null ? instance : jobFactory.newJob(bundle, scheduler);
    boolean persists = jobClass != null && jobClass.persistData();
    return new QuartzRunContext(
        scheduler, bundle, job, run, store, stepScope, persists ? mapper : null);
  }

  private OperableTrigger createTrigger(Attempt attempt, @Nullable StoredTrigger stored) {
    Key key =
        attempt.trigger() != null
            ? attempt.trigger()
            : new Key(attempt.cause().name(), attempt.occurrence().toString());
    JobDataMap data = mapper.decode(attempt.data());
    if (attempt.lostStart() != null) {
      data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_NAME, key.name());
      data.put(Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_GROUP, key.group());
      data.put(
          Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_FIRETIME_IN_MILLISECONDS,
          Long.toString(attempt.lostStart().toEpochMilli()));
      data.put(
          Scheduler.FAILED_JOB_ORIGINAL_TRIGGER_SCHEDULED_FIRETIME_IN_MILLISECONDS,
          Long.toString(attempt.due().toEpochMilli()));
    }
    if (stored != null) {
      return QuartzMapper.toTrigger(
          stored.definition(), getCursorAtFiring(attempt, stored.cursor()), data);
    }
    Timing once = new Timing(Plan.TIMER, attempt.due(), null);
    return QuartzMapper.toTrigger(
        new TriggerDefinition(
            key, attempt.job().key(), once, attempt.priority(), null, attempt.data()),
        new Cursor(null, null, attempt.due(), 1),
        data);
  }

  /** The trigger's cursor as this occurrence left it, which matters if it has fired since. */
  private static Cursor getCursorAtFiring(Attempt attempt, Cursor current) {
    Attempt.FiringPosition position = attempt.position();
    return position == null
            || (position.count() == current.count()
                && Objects.equals(position.next(), current.due()))
        ? current
        : new Cursor(position.next(), position.next(), attempt.due(), position.count());
  }

  /** Distinguishes data that no node can read from data whose class only this node may lack. */
  private static boolean isDamaged(Attempt attempt) {
    try {
      JobDataCodec.check(attempt.job().data());
      JobDataCodec.check(attempt.data());
      return false;
    } catch (IllegalArgumentException e) {
      return true;
    }
  }
}
