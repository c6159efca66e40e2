package dev.belfry;

import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.impl.JobDetailImpl;

/**
 * Quartz's {@link JobBuilder}, for jobs with {@link JobOptions} or without a class in this process:
 * {@code BelfryJob.of(Payout.class, options).withIdentity("payout").build()}.
 */
public final class BelfryJob extends JobBuilder {
  private JobSpec spec;

  private BelfryJob(JobSpec spec, Class<? extends Job> type) {
    this.spec = spec;
    super.ofType(type);
  }

  public static BelfryJob of(Class<? extends Job> type, JobOptions options) {
    return new BelfryJob(JobSpec.of(type.getName(), false, options), type);
  }

  /**
   * A job named by its class name or by a name given to {@link Belfry#handle}. This process needs
   * neither. Like any Quartz job, it recovers only if you call {@code requestRecovery()}.
   */
  public static BelfryJob of(String handler, JobOptions options) {
    return new BelfryJob(JobSpec.of(handler, false, options), Elsewhere.class);
  }

  /** A builder that starts from a job's stored form. */
  public static JobBuilder of(JobSpec spec, Class<? extends Job> type) {
    return new BelfryJob(spec, type).requestRecovery(spec.recover());
  }

  /** The handler and options that a job was built or stored with; null for a plain Quartz job. */
  public static @Nullable JobSpec specOf(JobDetail job) {
    return job instanceof Detail detail ? detail.spec : null;
  }

  @Override
  public JobBuilder ofType(Class<? extends Job> type) {
    if (type != Elsewhere.class) {
      spec = JobSpec.of(type.getName(), spec.recover(), spec.options());
    }
    return super.ofType(type);
  }

  @Override
  public JobDetail build() {
    JobDetail plain = super.build();
    Detail detail = new Detail(spec);
    detail.setKey(plain.getKey());
    detail.setJobClass(plain.getJobClass());
    detail.setDescription(plain.getDescription());
    detail.setDurability(plain.isDurable());
    detail.setRequestsRecovery(plain.requestsRecovery());
    detail.setJobDataMap(plain.getJobDataMap());
    return detail;
  }

  /** What {@code getJobClass()} returns for a named handler, or a class that this process lacks. */
  public static final class Elsewhere implements Job {
    @Override
    public void execute(JobExecutionContext context) throws JobExecutionException {
      throw new JobExecutionException(
          "BelfryJob.Elsewhere is a placeholder for a job's handler, and cannot run");
    }
  }

  private static final class Detail extends JobDetailImpl {
    private static final long serialVersionUID = 1L;

    private final JobSpec spec;

    Detail(JobSpec spec) {
      this.spec = spec;
    }

    @Override
    public boolean isConcurrentExecutionDisallowed() {
      return getJobClass() == Elsewhere.class
          ? spec.nonConcurrent()
          : super.isConcurrentExecutionDisallowed();
    }

    @Override
    public boolean isPersistJobDataAfterExecution() {
      return getJobClass() == Elsewhere.class
          ? spec.persistData()
          : super.isPersistJobDataAfterExecution();
    }

    @Override
    public JobBuilder getJobBuilder() {
      return of(spec, getJobClass())
          .requestRecovery(requestsRecovery())
          .storeDurably(isDurable())
          .usingJobData(getJobDataMap())
          .withDescription(getDescription())
          .withIdentity(getKey());
    }
  }
}
