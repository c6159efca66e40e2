package dev.belfry.sample;

import org.quartz.Job;
import org.quartz.JobExecutionContext;

/** A plain Quartz job with a bean injected. */
public class PayOut implements Job {
  private final Ledger ledger;

  public PayOut(Ledger ledger) {
    this.ledger = ledger;
  }

  @Override
  public void execute(JobExecutionContext context) {
    ledger.post("paid " + context.getMergedJobDataMap().getString("payee"));
  }
}
