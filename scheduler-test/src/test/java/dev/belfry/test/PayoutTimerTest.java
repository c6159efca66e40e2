package dev.belfry.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.TimerStatus;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Outcome;
import dev.belfry.model.TimerState;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples of docs/timers.md. */
class PayoutTimerTest {
  record Payout(long id, BigDecimal amount) {}

  static final TimerType<Payout> PAYOUT =
      TimerType.atMostOnce("payout", Payout.class)
          .withOptions(JobOptions.NONE.withTimeout(Duration.ofMinutes(1)))
          .withUniqueKeys();

  private static final class Bank {
    final List<Payout> payouts = new CopyOnWriteArrayList<>();

    void pay(Payout payout, UUID idempotencyKey) {
      assertThat(idempotencyKey).isNotNull();
      payouts.add(payout);
    }
  }

  @RegisterExtension final BelfryExtension extension = new BelfryExtension();

  @Test
  void aRescheduledTimerRunsAtItsNewTimeAndASnoozedOneIsSuspended() {
    Belfry belfry = extension.scheduler();
    Bank bank = new Bank();
    Instant due = extension.now().plus(Duration.ofHours(1));

    belfry.handle(PAYOUT, (payout, run) -> bank.pay(payout, run.occurrenceId()));
    belfry.addTimer(PAYOUT.newTimer("payout-17", new Payout(17, new BigDecimal("250.00")), due));

    Instant later = due.plus(Duration.ofDays(1));
    TimerStatus<Payout> status = belfry.rescheduleTimer(PAYOUT, "payout-17", later);
    if (!status.changed()) {
      throw new IllegalStateException("Too late: payout-17 is " + status.state());
    }
    extension.advanceTo(due);
    assertThat(bank.payouts).isEmpty();
    extension.advanceTo(later);
    assertThat(bank.payouts).containsExactly(status.payload().orElseThrow());
    assertThat(belfry.findTimer(PAYOUT, "payout-17").outcome()).contains(Outcome.SUCCEEDED);

    belfry.handle(PAYOUT, (_, run) -> run.snooze(Duration.ofDays(1)));
    belfry.addTimer(PAYOUT.newTimer("payout-18", new Payout(18, BigDecimal.ONE), later));
    extension.runDue();
    status = belfry.rescheduleTimer(PAYOUT, "payout-18", later);
    assertThat(status.state()).isEqualTo(TimerState.SUSPENDED);
    assertThat(status.changed()).isFalse();
    assertThat(status.payload()).contains(new Payout(18, BigDecimal.ONE));
  }
}
