package dev.belfry.sample;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.springframework.scheduling.quartz.QuartzJobBean;

/** Gets a bean through its constructor, and job data through a setter. */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public class AccrueInterest extends QuartzJobBean {
  private final Ledger ledger;
  private String product = "";
  private int accruals;

  public AccrueInterest(Ledger ledger) {
    this.ledger = ledger;
  }

  public void setProduct(String product) {
    this.product = product;
  }

  public void setAccruals(int accruals) {
    this.accruals = accruals;
  }

  @Override
  protected void executeInternal(JobExecutionContext context) {
    context.getJobDetail().getJobDataMap().put("accruals", accruals + 1);
    ledger.post("accrual " + (accruals + 1) + " on " + product);
  }
}
