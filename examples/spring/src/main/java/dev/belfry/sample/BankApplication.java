package dev.belfry.sample;

import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import java.util.GregorianCalendar;
import org.quartz.Calendar;
import org.quartz.JobDetail;
import org.quartz.Trigger;
import org.quartz.impl.calendar.AnnualCalendar;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.quartz.JobDetailFactoryBean;
import org.springframework.scheduling.quartz.MethodInvokingJobDetailFactoryBean;
import org.springframework.scheduling.quartz.SimpleTriggerFactoryBean;

/** Accrues interest, sweeps accounts and makes payouts. */
@SpringBootApplication
@EnableScheduling
public class BankApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(BankApplication.class, arguments);
  }

  @Bean
  JobDetail accrual() {
    return newJob(AccrueInterest.class)
        .withIdentity("accrual")
        .usingJobData("product", "savings")
        .storeDurably()
        .build();
  }

  @Bean
  Calendar holidays() {
    AnnualCalendar holidays = new AnnualCalendar();
    holidays.setDayExcluded(new GregorianCalendar(2000, java.util.Calendar.JANUARY, 1), true);
    return holidays;
  }

  @Bean
  Trigger monthly(JobDetail accrual) {
    return newTrigger()
        .withIdentity("monthly")
        .forJob(accrual)
        .withSchedule(cronSchedule("0 0 12 1 * ?"))
        .modifiedByCalendar("holidays")
        .build();
  }

  @Bean
  JobDetailFactoryBean payout() {
    JobDetailFactoryBean job = new JobDetailFactoryBean();
    job.setJobClass(PayOut.class);
    job.setDurability(true);
    return job;
  }

  /** Quartz can keep this kind of job only in memory. */
  @Bean
  @Profile("sweeps")
  MethodInvokingJobDetailFactoryBean sweep() {
    MethodInvokingJobDetailFactoryBean job = new MethodInvokingJobDetailFactoryBean();
    job.setTargetBeanName("ledger");
    job.setTargetMethod("post");
    job.setArguments("sweep");
    job.setConcurrent(false);
    return job;
  }

  @Bean
  @Profile("sweeps")
  SimpleTriggerFactoryBean twice(JobDetail sweep) {
    SimpleTriggerFactoryBean trigger = new SimpleTriggerFactoryBean();
    trigger.setJobDetail(sweep);
    trigger.setRepeatInterval(50);
    trigger.setRepeatCount(1);
    return trigger;
  }
}
