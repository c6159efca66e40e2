package dev.belfry.spring;

import static org.quartz.JobBuilder.newJob;

import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;

/** Adds its job's name to the test's events. */
public final class RecordingJob implements Job {
  static JobDetail createDetail(String name) {
    return newJob(RecordingJob.class).withIdentity(name).storeDurably().build();
  }

  @Override
  public void execute(JobExecutionContext context) {
    TestApplications.EVENTS.add(context.getJobDetail().getKey().getName());
  }
}
