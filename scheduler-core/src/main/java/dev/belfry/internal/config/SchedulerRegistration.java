package dev.belfry.internal.config;

import dev.belfry.Belfry;
import dev.belfry.internal.facade.BelfryScheduler;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.SchedulerRepository;

/** Binds schedulers in Quartz's {@link SchedulerRepository}, where its factories look first. */
public final class SchedulerRegistration {
  private SchedulerRegistration() {}

  /** Binds a scheduler until it has shut down, unless a live one has its name already. */
  public static void register(Belfry scheduler) throws SchedulerException {
    String name = scheduler.getSchedulerName();
    SchedulerRepository repository = SchedulerRepository.getInstance();
    synchronized (repository) {
      Scheduler bound = repository.lookup(name);
      if (bound != null && !bound.isShutdown()) {
        return;
      }
      repository.remove(name);
      repository.bind(scheduler);
    }
    BelfryScheduler.unwrap(scheduler).addCloseAction(() -> unregister(name, scheduler));
  }

  private static void unregister(String name, Scheduler scheduler) {
    SchedulerRepository repository = SchedulerRepository.getInstance();
    synchronized (repository) {
      if (scheduler.equals(repository.lookup(name))) {
        repository.remove(name);
      }
    }
  }
}
