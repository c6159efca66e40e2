package dev.belfry.internal.execution;

import dev.belfry.NonRetryableException;
import dev.belfry.TimerType;
import dev.belfry.internal.json.PayloadCodec;
import dev.belfry.model.Attempt;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TimerKey;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** Runs a timer type's handler as a Quartz job. */
public record TimerJob<P>(TimerType<P> type, TimerType.Handler<? super P> handler) implements Job {
  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    QuartzRunContext run = (QuartzRunContext) context;
    Attempt attempt = run.getAttempt();
    Key trigger = attempt.trigger();
    // Every field would get its default, and a manual run could pay out to account 0.
    if (attempt.data().equals(JobDefinition.NO_DATA)
        && (trigger == null || !TimerKey.isTypeGroup(trigger.group()))) {
      throw new NonRetryableException(
          "A run of " + type + " needs a payload: add a timer, or give the run data");
    }
    try {
      handler.handle(PayloadCodec.fromJobData(attempt.data(), type.payloadClass()), run);
    } catch (JobExecutionException | RuntimeException e) {
      throw e;
    } catch (Exception e) {
      throw new JobExecutionException(e);
    }
  }
}
