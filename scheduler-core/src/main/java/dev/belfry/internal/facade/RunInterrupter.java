package dev.belfry.internal.facade;

import dev.belfry.internal.execution.QuartzRunContext;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.Stop;
import dev.belfry.spi.Store;
import java.util.List;
import java.util.function.Supplier;
import org.quartz.InterruptableJob;
import org.quartz.JobKey;
import org.quartz.UnableToInterruptJobException;

/** Quartz's {@code interrupt}, for runs on any node of the cluster. */
record RunInterrupter(Store store, SchedulerNode node) {
  boolean interruptJob(JobKey key) throws UnableToInterruptJobException {
    return interruptAll(() ->
        store
            .runs()
            .list(
                RunQuery.ALL
                    .withJob(QuartzMapper.toKey(key))
                    .withOutcome(Outcome.RUNNING)
                    .page(null, Limits.MAX_PAGE_SIZE)));
  }

  boolean interruptRun(String fireInstanceId) throws UnableToInterruptJobException {
    return fireInstanceId.matches("[1-8]?[0-9]{1,18}")
        && interruptAll(() ->
            store.runs().find(Long.parseLong(fireInstanceId)).stream()
                .filter(run -> run.outcome() == Outcome.RUNNING)
                .toList());
  }

  private boolean interruptAll(Supplier<List<Run>> runs) throws UnableToInterruptJobException {
    try {
      boolean interrupted = false;
      for (Run run : runs.get()) {
        interrupted |= interrupt(run);
      }
      return interrupted;
    } catch (BelfryException | IllegalArgumentException e) {
      throw new UnableToInterruptJobException(e);
    }
  }

  private boolean interrupt(Run run) throws UnableToInterruptJobException {
    QuartzRunContext local =
        node.runner.listExecuting().stream()
            .filter(context -> context.runId() == run.id())
            .findAny()
            .orElse(null);
    boolean interruptable =
        local != null
            ? local.getJobInstance() instanceof InterruptableJob
            : mayBeInterruptable(run);
    if (!interruptable) {
      throw new UnableToInterruptJobException(
          "Job " + run.job() + " does not implement InterruptableJob; runs().cancel stops any job");
    }
    if (local != null) {
      local.interrupt(); // The job may refuse by throwing, so nothing is stored before this.
    }
    boolean stored = store.runs().interrupt(run.id());
    if (stored) {
      node.engine.stop(run.id(), Stop.INTERRUPT);
    }
    return stored || local != null;
  }

  /** False only if this process has the job's class, and that is not an InterruptableJob. */
  private boolean mayBeInterruptable(Run run) {
    return store
        .catalog()
        .job(run.job())
        .map(job -> node.handlers.findClass(job.definition().spec().handler()))
        .map(jobClass -> InterruptableJob.class.isAssignableFrom(jobClass.type()))
        .orElse(true);
  }
}
