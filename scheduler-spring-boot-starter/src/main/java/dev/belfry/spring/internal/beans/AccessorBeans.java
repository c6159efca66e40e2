package dev.belfry.spring.internal.beans;

import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.spring.internal.config.FactoryBeanSettings;
import dev.belfry.spring.internal.instance.InstanceReconciler;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.spi.MutableTrigger;
import org.springframework.scheduling.SchedulingException;
import org.springframework.scheduling.quartz.SchedulerAccessor;
import org.springframework.scheduling.quartz.SchedulerAccessorBean;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.support.TransactionOperations;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The job, trigger and calendar beans of one {@link SchedulerAccessor}.
 *
 * <p>Spring replaces every calendar at each start and, when it overwrites, every job and trigger.
 * That would lose a missed run, a count, a pause or an operator's edit. So those beans are detached
 * from the accessor before it initializes, and declared afterwards.
 */
public final class AccessorBeans {
  /** The data key under which Spring's trigger factory beans keep their job. */
  private static final String JOB_DETAIL_KEY = "jobDetail";

  private final String origin;
  private final boolean inMemory;
  private final boolean overwrites;
  private final List<JobDetail> jobs;
  private final List<Trigger> triggers;
  private final Map<String, Calendar> calendars;
  private final @Nullable PlatformTransactionManager transactionManager;

  /**
   * Reads the beans of an accessor that has not been initialized.
   *
   * @param inMemory whether Quartz would have kept the scheduler's jobs in memory
   */
  public AccessorBeans(
      FactoryBeanSettings settings, MethodInvokingJobs methods, String origin, boolean inMemory) {
    this.origin = origin;
    this.inMemory = inMemory;
    overwrites = settings.getFlag("overwriteExistingJobs");
    jobs =
        settings.getList("jobDetails", JobDetail.class).stream().map(methods::toStorable).toList();
    triggers = settings.getList("triggers", Trigger.class);
    for (Trigger trigger : triggers) {
      if (trigger.getJobDataMap().get(JOB_DETAIL_KEY) instanceof JobDetail job) {
        trigger.getJobDataMap().put(JOB_DETAIL_KEY, methods.toStorable(job));
      }
    }
    calendars = settings.getMap("calendars", Calendar.class);
    transactionManager = settings.getField("transactionManager", PlatformTransactionManager.class);
  }

  public boolean isInMemory() {
    return inMemory;
  }

  /** With jobs in memory, a changed bean took effect at the next start, and it still must. */
  private boolean declaresJobs() {
    return overwrites || inMemory;
  }

  /** Triggers can name calendars, so Spring registers them itself only if there are none. */
  private boolean isDetached() {
    return declaresJobs() || !calendars.isEmpty();
  }

  /** Leaves the accessor only the beans that Spring can register itself. */
  public void detachFrom(SchedulerAccessor accessor) {
    if (isDetached()) {
      accessor.setJobDetails();
      accessor.setTriggers();
      accessor.setCalendars(Map.of());
    } else {
      accessor.setJobDetails(jobs.toArray(JobDetail[]::new));
    }
  }

  /**
   * Stores the detached beans, in a transaction if the accessor has a transaction manager.
   *
   * @param reconciler retires the jobs and triggers once their beans are removed; null to keep them
   */
  public void register(
      BelfryScheduler scheduler,
      @Nullable InstanceReconciler reconciler,
      Predicate<Trigger> hasDefaultStart) {
    if (!isDetached()) {
      return;
    }
    Map<JobKey, JobDetail> uniqueJobs = new LinkedHashMap<>();
    Map<TriggerKey, Trigger> uniqueTriggers = new LinkedHashMap<>();
    if (declaresJobs()) {
      resolveDuplicates(uniqueJobs, uniqueTriggers);
    }
    BeanJobs declared =
        new BeanJobs(
            scheduler, origin, uniqueJobs.values(), uniqueTriggers.values(), hasDefaultStart);
    if (reconciler != null) {
      declared.registerKeys(reconciler.getRegistry());
      reconciler.addSource(declared);
    }
    TransactionOperations transaction =
        transactionManager == null
            ? TransactionOperations.withoutTransaction()
            : new TransactionTemplate(transactionManager);
    transaction.executeWithoutResult(_ -> {
      declared.declareAtStart(
          calendars.entrySet().stream()
              .map(entry -> CalendarMapping.toDefinition(entry.getKey(), entry.getValue()))
              .toList());
      if (!declaresJobs()) {
        runAccessor(scheduler, Map.of());
      }
    });
  }

  /**
   * As in Spring, the later of two beans with one key wins only with overwriteExistingJobs. Spring
   * then reschedules the earlier trigger, which keeps its job.
   */
  private void resolveDuplicates(
      Map<JobKey, JobDetail> uniqueJobs, Map<TriggerKey, Trigger> uniqueTriggers) {
    for (JobDetail job : jobs) {
      uniqueJobs.merge(job.getKey(), job, (earlier, later) -> overwrites ? later : earlier);
    }
    for (Trigger trigger : triggers) {
      Trigger earlier = uniqueTriggers.get(trigger.getKey());
      if (earlier != null && !overwrites) {
        continue;
      }
      if (trigger.getJobDataMap().remove(JOB_DETAIL_KEY) instanceof JobDetail job) {
        uniqueJobs.putIfAbsent(job.getKey(), job);
      }
      if (earlier != null && trigger instanceof MutableTrigger later) {
        later.setJobKey(earlier.getJobKey());
      }
      uniqueTriggers.put(trigger.getKey(), trigger);
    }
  }

  /** Lets Spring register the detached beans, on a scheduler that cannot take a declaration. */
  public void registerThroughSpring(Scheduler scheduler) {
    if (isDetached()) {
      runAccessor(scheduler, calendars);
    }
  }

  private void runAccessor(Scheduler scheduler, Map<String, Calendar> calendarsToAdd) {
    SchedulerAccessorBean accessor = new SchedulerAccessorBean();
    accessor.setScheduler(scheduler);
    accessor.setOverwriteExistingJobs(overwrites);
    accessor.setCalendars(calendarsToAdd);
    accessor.setJobDetails(jobs.toArray(JobDetail[]::new));
    accessor.setTriggers(triggers.toArray(Trigger[]::new));
    try {
      accessor.afterPropertiesSet();
    } catch (SchedulerException e) {
      throw new SchedulingException("Cannot register job and trigger beans: " + e.getMessage(), e);
    }
  }
}
