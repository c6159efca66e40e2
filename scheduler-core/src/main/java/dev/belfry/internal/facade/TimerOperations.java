package dev.belfry.internal.facade;

import dev.belfry.TimerType;
import dev.belfry.internal.execution.TimerJob;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.spi.Change;
import dev.belfry.spi.Store;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The facade's calls that take a timer type. */
record TimerOperations(Store store, SchedulerNode node) {
  private static final Logger LOG = LoggerFactory.getLogger(TimerOperations.class);

  <P> void registerHandler(TimerType<P> type, TimerType.Handler<? super P> handler) {
    TimerJob<P> job = new TimerJob<>(type, Objects.requireNonNull(handler, "handler is null"));
    try {
      declare(type);
    } catch (BelfryException e) {
      if (e.reason() != BelfryException.Reason.DENIED) {
        throw e;
      }
      warnIfStoredJobDiffers(type);
    }
    node.handlers.register(type.name(), job);
  }

  void declare(TimerType<?> type) {
    node.requireOpen();
    store.definitions().apply(Change.ofTimerType(type.spec()));
    if (type.spec().recover() && findStoredSpec(type).filter(spec -> !spec.recover()).isPresent()) {
      LOG.warn(
          "{} stays at most once, as its job is stored. To run its timers again after a crash, edit that job to request recovery",
          type);
    }
  }

  private Optional<JobSpec> findStoredSpec(TimerType<?> type) {
    return store
        .catalog()
        .job(JobDefinition.forTimers(type.spec()).key())
        .map(stored -> stored.definition().spec());
  }

  /** A worker's token may run timers, but not define their job. */
  private void warnIfStoredJobDiffers(TimerType<?> type) {
    findStoredSpec(type)
        .filter(spec -> !spec.equals(type.spec()))
        .ifPresent(spec ->
            LOG.warn(
                "This token may not declare {}, so its stored guarantee and options apply: {}. To"
                    + " change them, call declareTimerType with an admin token",
                type,
                spec));
  }
}
