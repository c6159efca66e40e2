package dev.belfry.internal.metrics;

import dev.belfry.model.JobMetrics;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Counts the attempts of each job, and publishes the counts of the jobs that the store lists. Other
 * jobs are counted only until the next listing, so that a new job's first runs are not lost.
 */
final class JobCounters {
  private static final int MAX_ENTRIES = 2 * JobMetrics.MAX_JOB_COUNT;

  private static final class Entry {
    final Map<Outcome, LongAdder> countByOutcome = new ConcurrentHashMap<>();

    final LongAdder totalMillis = new LongAdder();
    final Map<Outcome, Meter> counters = new EnumMap<>(Outcome.class);
    @Nullable Meter timer;

    LongAdder getCount(Outcome outcome) {
      return countByOutcome.computeIfAbsent(outcome, _ -> new LongAdder());
    }

    long getTotalCount() {
      return countByOutcome.values().stream().mapToLong(LongAdder::sum).sum();
    }
  }

  private final MeterScope scope;
  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

  JobCounters(MeterScope scope) {
    this.scope = scope;
  }

  void record(Key job, Outcome outcome, Duration duration) {
    Entry entry = entries.get(job);
    if (entry == null && entries.size() < MAX_ENTRIES) {
      entry = entries.computeIfAbsent(job, _ -> new Entry());
    }
    if (entry != null) {
      entry.getCount(outcome).increment();
      entry.totalMillis.add(duration.toMillis());
    }
  }

  /** Registers the meters of these jobs, and removes all others. Not for concurrent calls. */
  void publish(Set<Key> jobs) {
    for (Key job : List.copyOf(entries.keySet())) {
      Entry removed = jobs.contains(job) ? null : entries.remove(job);
      if (removed != null && removed.timer != null) {
        scope.registry().remove(removed.timer);
        removed.counters.values().forEach(scope.registry()::remove);
      }
    }
    jobs.forEach(job -> registerMeters(job, entries.computeIfAbsent(job, _ -> new Entry())));
  }

  private void registerMeters(Key job, Entry entry) {
    if (entry.timer == null) {
      entry.timer =
          FunctionTimer.builder(
                  "belfry.job.duration",
                  entry,
                  Entry::getTotalCount,
                  counts -> counts.totalMillis.doubleValue(),
                  TimeUnit.MILLISECONDS)
              .description("How long the job's attempts took")
              .tags(scope.createTags(job))
              .register(scope.registry());
    }
    for (Outcome outcome : Outcome.values()) {
      if (outcome == Outcome.SUCCEEDED
          || outcome == Outcome.FAILED
          || entry.countByOutcome.containsKey(outcome)) {
        entry.counters.computeIfAbsent(
            outcome,
            _ ->
                FunctionCounter.builder(
                        "belfry.job.runs", entry.getCount(outcome), LongAdder::doubleValue)
                    .description("The job's attempts")
                    .tags(scope.createTags(job, "outcome", MeterScope.toTagValue(outcome)))
                    .register(scope.registry()));
      }
    }
  }
}
