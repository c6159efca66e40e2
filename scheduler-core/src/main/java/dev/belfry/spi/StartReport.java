package dev.belfry.spi;

import static java.util.Objects.requireNonNull;

import java.time.Duration;

/** Says that the job of a rate-limited run began at least {@code jobTime} ago. */
public record StartReport(long run, Duration jobTime) {
  public StartReport {
    requireNonNull(jobTime, "A start report needs a jobTime");
  }
}
