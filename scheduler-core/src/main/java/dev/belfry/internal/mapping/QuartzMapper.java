package dev.belfry.internal.mapping;

import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Overlap;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.store.Catalog;
import dev.belfry.time.Cursor;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.JobDetailImpl;
import org.quartz.spi.OperableTrigger;

/** Converts Quartz's jobs and triggers to the model, and back. */
public final class QuartzMapper {
  /** How long before it is stored a trigger may have been built. */
  private static final Duration MAX_DEFAULT_START_AGE = Duration.ofMinutes(10);

  private final HandlerRegistry handlers;
  private final JobDataCodec codec;

  public QuartzMapper(HandlerRegistry handlers, JobDataCodec codec) {
    this.handlers = handlers;
    this.codec = codec;
  }

  public static Key toKey(org.quartz.utils.@Nullable Key<?> key) {
    if (key == null) {
      throw new IllegalArgumentException("The key of a job or trigger cannot be null");
    }
    return new Key(key.getGroup(), key.getName());
  }

  public static List<Key> toKeys(List<? extends org.quartz.utils.Key<?>> keys) {
    return keys.stream().map(QuartzMapper::toKey).toList();
  }

  public static JobKey toJobKey(Key key) {
    return new JobKey(key.name(), key.group());
  }

  public static TriggerKey toTriggerKey(Key key) {
    return new TriggerKey(key.name(), key.group());
  }

  public static @Nullable Date toDate(@Nullable Instant time) {
    return time == null ? null : Date.from(time);
  }

  public String encode(@Nullable Map<String, ?> data) {
    return data == null ? JobDefinition.NO_DATA : codec.encode(data);
  }

  /** For running: every value must be readable. */
  public JobDataMap decode(String json) {
    return json.equals(JobDefinition.NO_DATA)
        ? new JobDataMap()
        : new JobDataMap(codec.decode(json));
  }

  public JobDefinition toDefinition(@Nullable JobDetail job, Catalog catalog) {
    if (job == null) {
      throw new IllegalArgumentException("JobDetail cannot be null");
    }
    Key key = toKey(job.getKey());
    return new JobDefinition(
        key,
        toSpec(job, key, catalog),
        job.isDurable(),
        job.getDescription(),
        encode(job.getJobDataMap()));
  }

  private JobSpec toSpec(JobDetail job, Key key, Catalog catalog) {
    Class<? extends Job> type = job.getJobClass();
    if (type == null) {
      throw new IllegalArgumentException("Job " + key + " has no class");
    }
    JobSpec declared = BelfryJob.specOf(job);
    if (type == BelfryJob.Elsewhere.class) {
      // A copy made with Quartz's own builder has only the placeholder class. The store has the
      // rest.
      JobSpec actual =
          declared != null
              ? declared
              : catalog
                  .job(key)
                  .orElseThrow(() ->
                      BelfryException.invalid(
                          "Job "
                              + key
                              + " has the placeholder class BelfryJob.Elsewhere and no stored handler"))
                  .definition()
                  .spec();
      return new JobSpec(
          actual.handler(),
          job.requestsRecovery(),
          actual.nonConcurrent(),
          actual.persistData(),
          actual.options());
    }
    JobClass jobClass = handlers.registerClass(type);
    jobClass.checkSupported();
    JobOptions options = declared == null ? JobOptions.NONE : declared.options();
    boolean isCustomDetail = declared == null && job.getClass() != JobDetailImpl.class;
    if (isCustomDetail && !jobClass.nonConcurrent() && job.isConcurrentExecutionDisallowed()) {
      options = options.withOverlap(Overlap.WAIT);
    }
    boolean persist = jobClass.persistData();
    if (isCustomDetail && !persist && job.isPersistJobDataAfterExecution()) {
      throw new IllegalArgumentException(
          "To persist the data of job " + key + ", put @PersistJobDataAfterExecution on its class");
    }
    return new JobSpec(
        type.getName(), job.requestsRecovery(), jobClass.nonConcurrent(), persist, options);
  }

  /** For reading and editing: a value whose class is absent stays as it is. */
  public JobDetail toJobDetail(StoredJob job) {
    if (job.problem() != null) {
      throw BelfryException.conflict(
          "Job " + job.definition().key() + " cannot be read: " + job.problem());
    }
    return toJobDetail(
        job.definition(), new JobDataMap(codec.decodeLeniently(job.definition().data())));
  }

  public JobDetail toJobDetail(JobDefinition job, JobDataMap data) {
    JobSpec spec = job.spec();
    JobClass jobClass = handlers.findClass(spec.handler());
    JobBuilder builder =
        jobClass != null && spec.options().equals(JobOptions.NONE)
            ? JobBuilder.newJob(jobClass.type()).requestRecovery(spec.recover())
            : BelfryJob.of(spec, jobClass == null ? BelfryJob.Elsewhere.class : jobClass.type());
    return builder
        .withIdentity(toJobKey(job.key()))
        .withDescription(job.description())
        .storeDurably(job.durable())
        .setJobData(data)
        .build();
  }

  public TriggerDefinition toDefinition(@Nullable Trigger trigger) {
    if (trigger == null) {
      throw new IllegalArgumentException("Trigger cannot be null");
    }
    if (trigger.getJobKey() == null) {
      throw new IllegalArgumentException("Trigger " + toKey(trigger.getKey()) + " has no job key");
    }
    return toDefinition(trigger, toKey(trigger.getJobKey()));
  }

  public TriggerDefinition toDefinition(Trigger trigger, Key job) {
    Timing timing = TriggerMapping.toTiming(trigger);
    return new TriggerDefinition(
            toKey(trigger.getKey()),
            job,
            timing,
            trigger.getPriority(),
            trigger.getDescription(),
            encode(removeJobDetailEntry(trigger.getJobDataMap())))
        .withDefaultStart(isDefaultStart(timing.start()));
  }

  /**
   * Quartz's builders default a trigger's start to this JVM's current time, and keep no record of
   * having done so. The store's clock may differ, so only this process can recognise that default.
   */
  private static boolean isDefaultStart(Instant start) {
    Instant now = Instant.now();
    return !start.isAfter(now) && start.isAfter(now.minus(MAX_DEFAULT_START_AGE));
  }

  /** Spring's trigger factory beans put their job into the trigger's data, for their own use. */
  private static @Nullable Map<String, ?> removeJobDetailEntry(@Nullable JobDataMap data) {
    if (data == null || !(data.get("jobDetail") instanceof JobDetail)) {
      return data;
    }
    Map<String, Object> remaining = new HashMap<>(data);
    remaining.remove("jobDetail");
    return remaining;
  }

  public OperableTrigger toTrigger(StoredTrigger stored) {
    TriggerDefinition definition = stored.definition();
    return toTrigger(
        definition, stored.cursor(), new JobDataMap(codec.decodeLeniently(definition.data())));
  }

  public static OperableTrigger toTrigger(
      TriggerDefinition definition, Cursor cursor, JobDataMap data) {
    OperableTrigger trigger = TriggerMapping.toTrigger(definition.timing(), cursor);
    trigger.setKey(toTriggerKey(definition.key()));
    trigger.setJobKey(toJobKey(definition.job()));
    trigger.setDescription(definition.description());
    trigger.setPriority(definition.priority());
    trigger.setJobDataMap(data);
    return trigger;
  }

  public TriggerDefinition toTimerTrigger(Timer timer) {
    TimerType<?> type = timer.type();
    return TriggerDefinition.oneShot(
        new TimerKey(type == null ? null : type.name(), timer.key()).toTriggerKey(),
        toKey(timer.job()),
        timer.due(),
        timer.payload() != null ? timer.payload() : encode(timer.data()));
  }

  /** The job that each handler's timers share, for the store to add if it is absent. */
  public static List<JobDefinition> toSharedJobs(Collection<Timer> timers) {
    Map<String, JobDefinition> jobs = new HashMap<>();
    for (Timer timer : timers) {
      if (timer.handler() != null) {
        jobs.computeIfAbsent(
            timer.handler(),
            handler ->
                new JobDefinition(
                    toKey(timer.job()),
                    timer.type() != null
                        ? timer.type().spec()
                        : JobSpec.of(handler, true, JobOptions.NONE),
                    true,
                    null,
                    JobDefinition.NO_DATA));
      }
    }
    return List.copyOf(jobs.values());
  }

  public TriggerDefinition createOneShotTrigger(
      Key key, Key job, Instant due, @Nullable Map<String, ?> data) {
    return TriggerDefinition.oneShot(key, job, due, encode(data));
  }
}
