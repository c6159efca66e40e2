package dev.belfry.spring.internal.instance;

import dev.belfry.Belfry;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.spring.internal.config.ApplicationIdentity;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.DisposableBean;

/** Holds one {@link InstanceReconciler} for each scheduler that needs one. */
public final class InstanceReconcilers implements DisposableBean {
  private final ApplicationIdentity application;
  private final Duration retireAfter;
  private final Map<Belfry, InstanceReconciler> reconcilers = new ConcurrentHashMap<>();

  public InstanceReconcilers(ApplicationIdentity application, Duration retireAfter) {
    this.application = application;
    this.retireAfter = retireAfter;
  }

  /** Returns the scheduler's reconciler. {@code retiresBeans} applies if this call creates it. */
  public InstanceReconciler getOrCreate(Belfry scheduler, boolean retiresBeans) {
    return reconcilers.computeIfAbsent(
        scheduler,
        _ ->
            new InstanceReconciler(
                BelfryScheduler.unwrap(scheduler), application, retireAfter, retiresBeans));
  }

  /** Call it before the scheduler shuts down, while its store is open. */
  public void stop(Belfry scheduler) {
    InstanceReconciler reconciler = reconcilers.remove(scheduler);
    if (reconciler != null) {
      reconciler.stop();
    }
  }

  @Override
  public void destroy() {
    reconcilers.keySet().forEach(this::stop);
  }
}
