package dev.belfry.examples;

import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.jdbc.BelfrySchedulerFactory;
import java.util.Properties;
import java.util.Set;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;

/** The README's program. Start it twice with one JDBC URL, and the two nodes share the job. */
public final class Quickstart {
  private Quickstart() {}

  /** An ordinary Quartz job. */
  public static class Hello implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      System.out.println("Hello at " + context.getScheduledFireTime().toInstant());
    }
  }

  public static void main(String[] arguments) throws SchedulerException {
    String jdbcUrl = arguments[0];
    Properties properties = new Properties();
    properties.setProperty("org.quartz.jobStore.dataSource", "main");
    properties.setProperty("org.quartz.dataSource.main.URL", jdbcUrl);
    Scheduler scheduler = new BelfrySchedulerFactory(properties).getScheduler();

    JobDetail job = newJob(Hello.class).withIdentity("hello").requestRecovery().build();
    Trigger trigger =
        newTrigger().withIdentity("hello").withSchedule(cronSchedule("0/2 * * * * ?")).build();
    scheduler.scheduleJob(job, Set.of(trigger), true);
    scheduler.start();
  }
}
