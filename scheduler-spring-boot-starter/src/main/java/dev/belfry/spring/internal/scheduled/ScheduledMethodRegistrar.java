package dev.belfry.spring.internal.scheduled;

import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import dev.belfry.spring.internal.instance.InstanceReconciler;
import dev.belfry.spring.internal.instance.InstanceReconcilers;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import dev.belfry.spring.internal.support.ReplayPublisher;
import org.quartz.Scheduler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;

/**
 * Connects the {@code @Scheduled} methods to the application's scheduler.
 *
 * @param schedulerBean the primary scheduler, which a test may have replaced with a mock or a spy
 */
public record ScheduledMethodRegistrar(
    Scheduler schedulerBean,
    SchedulerLifecycle lifecycle,
    InstanceReconcilers reconcilers,
    ApplicationIdentity application,
    ReplayPublisher<ScheduledMethod> methods)
    implements SmartInitializingSingleton {
  private static final Logger LOG = LoggerFactory.getLogger(ScheduledMethodRegistrar.class);

  @Override
  public void afterSingletonsInstantiated() {
    Scheduler candidate = lifecycle.selectScheduler(schedulerBean);
    if (!(candidate instanceof BelfryScheduler scheduler)) {
      LOG.warn(
          "No @Scheduled method runs once per cluster: the Scheduler bean is a {}, not Belfry's own",
          schedulerBean.getClass().getName());
      return;
    }
    InstanceReconciler reconciler = reconcilers.getOrCreate(scheduler, false);
    ScheduledMethodJobs jobs =
        new ScheduledMethodJobs(
            scheduler, reconciler.getRegistry(), application.getScheduledOrigin());
    reconciler.addSource(jobs);
    methods.subscribe(jobs::update);
    reconciler.start();
  }
}
