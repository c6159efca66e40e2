package dev.belfry.spring.tutorial;

import dev.belfry.BelfryJob;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.time.Misfire;
import dev.belfry.trigger.BelfrySchedule;
import java.time.Duration;
import org.quartz.JobDetail;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration
public class InvoiceSchedule {
  @Bean
  JobDetail invoiceJob() {
    JobOptions options =
        JobOptions.NONE.withOverlap(Overlap.ORDERED).withRetry(Retry.of(3, Duration.ofMinutes(1)));
    return BelfryJob.of(InvoiceJob.class, options)
        .withIdentity("invoice")
        .requestRecovery()
        .storeDurably()
        .build();
  }

  @Bean
  Trigger invoiceTrigger() {
    return TriggerBuilder.newTrigger()
        .withIdentity("invoice-at-midnight")
        .forJob("invoice")
        .withSchedule(BelfrySchedule.cron("0 0 * * *").inZone("UTC").misfire(Misfire.FIRE_ALL))
        .build();
  }
}
