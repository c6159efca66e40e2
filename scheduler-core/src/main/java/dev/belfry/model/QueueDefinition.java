package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/** The limits of a queue across the cluster, as a jobs file declares them. Null means no limit. */
public record QueueDefinition(
    String name, @Nullable RateLimit rateLimit, @Nullable Integer concurrencyLimit) {
  public QueueDefinition {
    Limits.checkName("queue", name);
    if (concurrencyLimit != null && concurrencyLimit < 1) {
      throw new IllegalArgumentException(
          "The concurrency limit of queue "
              + name
              + " must be at least 1, not "
              + concurrencyLimit);
    }
  }
}
