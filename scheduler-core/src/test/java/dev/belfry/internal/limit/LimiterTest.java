package dev.belfry.internal.limit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.RateLimit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Simulates a saturated rate limit whose runs start, and report their starts, after random delays.
 */
class LimiterTest {
  private static final int WINDOW_MILLIS = 1_000;
  private static final int WINDOW_COUNT = 10;

  /** {@code startedAt} is negative for a claim that is released. */
  private record Report(long arrivesAt, long run, long startedAt) {}

  @ParameterizedTest
  @CsvSource({
    "1, 20, 0.95",
    "5, 20, 0.95",
    "300, 20, 0.95",
    "2000, 20, 0.95",
    "5, 3000, 0.2",
    "300, 3000, 0.2"
  })
  void noWindowHasTooManyStartsAndFewPermitsGoUnused(
      int count, int maxStartDelayMillis, double minShare) {
    Random random = new Random(count);
    RateLimit rate = RateLimit.perSecond(count);
    PriorityQueue<Report> reports =
        new PriorityQueue<>(Comparator.comparingLong(Report::arrivesAt));
    List<Long> starts = new ArrayList<>();
    byte[] stored = null;
    long run = 0;

    for (long now = 0; now < WINDOW_COUNT * WINDOW_MILLIS; now += 2) {
      Limiter limiter = new Limiter(stored);
      limiter.setLimits(rate, null);
      while (!reports.isEmpty() && reports.peek().arrivesAt() <= now) {
        Report report = reports.remove();
        if (report.startedAt() >= 0) {
          limiter.recordStart(report.run(), report.startedAt());
        }
        limiter.release(report.run());
      }

      long capacity = limiter.getCapacity(now);
      assertThat(limiter.findReadyTime(now).orElse(-1) == now).isEqualTo(capacity > 0);
      for (int i = 0; i < capacity; i++) {
        limiter.acquire(++run);
        long startedAt = now + random.nextInt(maxStartDelayMillis);
        if (random.nextInt(20) == 0) {
          reports.add(new Report(startedAt, run, -1));
        } else {
          starts.add(startedAt);
          reports.add(new Report(startedAt + random.nextInt(500), run, startedAt));
        }
      }
      limiter.removeExpiredStarts(now);
      stored = limiter.encode();
    }

    starts.sort(null);
    for (int i = count; i < starts.size(); i++) {
      assertThat(starts.get(i) - starts.get(i - count)).isGreaterThan(WINDOW_MILLIS);
    }
    assertThat((double) starts.size()).isGreaterThanOrEqualTo(minShare * count * WINDOW_COUNT);
  }
}
