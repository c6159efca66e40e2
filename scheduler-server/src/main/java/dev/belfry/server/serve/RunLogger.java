package dev.belfry.server.serve;

import dev.belfry.RunObserver;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.Attempt;
import dev.belfry.model.Outcome;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs a line for each run, rate-limited so that the log stays readable and slows no worker. */
final class RunLogger implements RunObserver {
  private static final Logger LOG = LoggerFactory.getLogger("dev.belfry.runs");
  private static final int MAX_LINES_PER_SECOND = 20;

  private final AtomicLong currentSecond = new AtomicLong();
  private final AtomicInteger lineCount = new AtomicInteger();

  @Override
  public void ended(Attempt work, Outcome outcome, Duration lateness, Duration duration) {
    long now = TimeUnit.NANOSECONDS.toSeconds(System.nanoTime());
    if (currentSecond.getAndSet(now) != now) {
      lineCount.set(0);
    }
    int line = lineCount.incrementAndGet();
    if (line <= MAX_LINES_PER_SECOND) {
      LOG.info(
          "Job {} {} in {} ms (scheduled {}, attempt {})",
          work.job().key(),
          TextNormalizer.formatConstant(outcome),
          duration.toMillis(),
          work.scheduled(),
          work.number());
    } else if (line == MAX_LINES_PER_SECOND + 1) {
      LOG.info("More runs ended in this second; see belfry runs");
    }
  }
}
