package dev.belfry.test;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.RateLimit;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/**
 * The test clock stops wherever a rate limit lets waiting work start. docs/limits.md quotes this.
 */
class RateLimitTest {
  record Payout(String merchant, long cents) {}

  static final TimerType<Payout> PAYOUT =
      TimerType.atMostOnce("payout", Payout.class)
          .withOptions(
              JobOptions.NONE
                  .withRateLimit(RateLimit.perMinute(2))
                  .withConcurrencyLimit(1)
                  .withLimitKey("merchant"));

  @RegisterExtension final BelfryExtension belfry = new BelfryExtension();

  private final List<Payout> paid = new CopyOnWriteArrayList<>();

  private void addPayouts(String merchant, int count) {
    belfry.scheduler().handle(PAYOUT, (payout, _) -> paid.add(payout));
    for (int i = 0; i < count; i++) {
      belfry
          .scheduler()
          .addTimer(
              PAYOUT.newTimer(merchant + i, new Payout(merchant, i), belfry.clock().instant()));
    }
  }

  @Test
  void eachMerchantGetsTwoPayoutsAMinute() {
    addPayouts("acme", 5);
    addPayouts("globex", 1);

    belfry.advance(Duration.ofSeconds(59));
    assertThat(paid).hasSize(3);
    belfry.advance(Duration.ofSeconds(31));
    assertThat(paid).hasSize(5);
    belfry.advance(Duration.ofMinutes(1));
    assertThat(paid).hasSize(6);
  }

  @Test
  void aQueuesLimitAppliesBesideTheJobs() {
    Belfry scheduler = belfry.scheduler();
    scheduler.cluster().setQueueRateLimit("default", RateLimit.perHour(1));
    addPayouts("acme", 3);

    belfry.advance(Duration.ofMinutes(90));
    assertThat(paid).hasSize(2);
    scheduler.cluster().setQueueRateLimit("default", null);
    belfry.advance(Duration.ZERO);
    assertThat(paid).hasSize(3);
  }
}
