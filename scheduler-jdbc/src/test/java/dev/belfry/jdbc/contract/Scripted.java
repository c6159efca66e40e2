package dev.belfry.jdbc.contract;

import java.util.concurrent.CountDownLatch;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.InterruptableJob;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.SchedulerException;

/** A job class that does what its scheduler's context says, so that tests share no state. */
public class Scripted implements Job {
  public static final String SCRIPT = "script";

  public static final Job FAILING =
      context -> {
        throw new IllegalStateException("Failing on purpose");
      };

  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    try {
      ((Job) context.getScheduler().getContext().get(SCRIPT)).execute(context);
    } catch (JobExecutionException e) {
      throw e;
    } catch (SchedulerException e) {
      throw new JobExecutionException(e);
    }
  }

  /** A script that may throw anything. */
  public interface Script {
    void run(JobExecutionContext context) throws Exception;
  }

  public static Job script(Script script) {
    return context -> {
      try {
        script.run(context);
      } catch (Exception e) {
        throw new JobExecutionException(e);
      }
    };
  }

  /** It never overlaps itself. */
  @DisallowConcurrentExecution
  public static class NonConcurrent extends Scripted {}

  /** It also keeps its data. */
  @PersistJobDataAfterExecution
  public static class Stateful extends NonConcurrent {}

  /** It takes Quartz's interrupt, which its script can wait for. */
  public static class Interruptible extends Scripted implements InterruptableJob {
    private final CountDownLatch interrupted = new CountDownLatch(1);

    public static Job untilInterrupted() {
      return script(context -> ((Interruptible) context.getJobInstance()).interrupted.await());
    }

    @Override
    public void interrupt() {
      interrupted.countDown();
    }
  }
}
