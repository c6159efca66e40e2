package dev.belfry.sample;

import static org.quartz.TriggerBuilder.newTrigger;

import java.time.Instant;
import java.util.Date;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Books a payout and schedules it, in one transaction. */
@Service
public class Payouts {
  private final Ledger ledger;
  private final Scheduler scheduler;

  Payouts(Ledger ledger, Scheduler scheduler) {
    this.ledger = ledger;
    this.scheduler = scheduler;
  }

  /** Books and schedules nothing if the payee has a payout waiting. */
  @Transactional
  public boolean book(String payee, Instant due) {
    try {
      scheduler.scheduleJob(
          newTrigger()
              .withIdentity(payee, "payouts")
              .forJob("payout")
              .usingJobData("payee", payee)
              .startAt(Date.from(due))
              .build());
    } catch (ObjectAlreadyExistsException e) {
      return false;
    } catch (SchedulerException e) {
      throw new IllegalStateException("The payout to " + payee + " could not be scheduled", e);
    }
    ledger.post("booked " + payee);
    return true;
  }
}
