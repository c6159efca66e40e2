package dev.belfry.spring.internal.beans;

import static java.util.Objects.requireNonNull;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Overlap;
import dev.belfry.spring.internal.support.ReplayPublisher;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean;
import org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean.MethodInvokingJob;
import org.springframework.util.ClassUtils;
import org.springframework.util.MethodInvoker;

/**
 * Makes the jobs of {@link MethodInvokingJobDetailFactoryBean} storable. Spring puts the live
 * target in their data. Here they hold names, and the call is a handler of this process, so an
 * instance that lacks the job's bean does not claim its runs.
 */
public final class MethodInvokingJobs {
  private static final String INVOKER_KEY = "methodInvoker";

  private record Handler(String name, MethodInvoker invoker) implements Job {
    @Override
    public void execute(JobExecutionContext context) throws JobExecutionException {
      MethodInvokingJob job = new MethodInvokingJob();
      job.setMethodInvoker(invoker);
      job.execute(context);
    }
  }

  private final ConfigurableListableBeanFactory beans;
  private final ReplayPublisher<Handler> handlers = new ReplayPublisher<>();

  public MethodInvokingJobs(ConfigurableListableBeanFactory beans) {
    this.beans = beans;
  }

  public void registerHandlers(Belfry scheduler) {
    handlers.subscribe(handler -> scheduler.handle(handler.name(), handler));
  }

  /** Any other kind of job is returned as it is. */
  public JobDetail toStorable(JobDetail job) {
    if (!(job.getJobDataMap().get(INVOKER_KEY)
        instanceof MethodInvokingJobDetailFactoryBean invoker)) {
      return job;
    }
    Handler handler = new Handler("spring-method:" + job.getKey(), invoker);
    handlers.publish(handler);
    JobDataMap data = new JobDataMap(job.getJobDataMap());
    data.remove(INVOKER_KEY);
    data.put("targetBean", getTargetName(invoker));
    data.put("targetMethod", invoker.getTargetMethod());
    Overlap overlap = job.isConcurrentExecutionDisallowed() ? Overlap.WAIT : Overlap.ALLOW;
    return BelfryJob.of(handler.name(), JobOptions.NONE.withOverlap(overlap))
        .withIdentity(job.getKey())
        .withDescription(job.getDescription())
        .storeDurably(job.isDurable())
        .requestRecovery(job.requestsRecovery())
        .setJobData(data)
        .build();
  }

  /** The bean's name or, for a static method or an object that is no bean, the class's. */
  private String getTargetName(MethodInvokingJobDetailFactoryBean invoker) {
    if (new DirectFieldAccessor(invoker).getPropertyValue("targetBeanName")
        instanceof String name) {
      return name;
    }
    Class<?> type = requireNonNull(invoker.getTargetClass());
    Set<Object> target = Collections.newSetFromMap(new IdentityHashMap<>());
    target.add(invoker.getTargetObject());
    return Stream.of(beans.getSingletonNames())
        .filter(name -> target.contains(beans.getSingleton(name)))
        .findFirst()
        .orElse(ClassUtils.getUserClass(type).getName());
  }
}
