package dev.belfry.server.dashboard.calendar;

import dev.belfry.jdbc.internal.report.BacklogQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.QueueStatus;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Counts what fire-all triggers have missed. The store counts such a trigger as one due row. */
public final class OwedRuns {
  private OwedRuns() {}

  /** The runs that are due in each queue besides those in {@link QueueStatus#due}. */
  public static Map<String, Long> countByQueue(ServerStore store, Instant now) {
    return countBy(store, now, BacklogQueries.QueuedTrigger::queue);
  }

  public static Map<Key, Long> countByJob(ServerStore store, Instant now) {
    return countBy(store, now, queued -> queued.trigger().definition().job());
  }

  private static <K> Map<K, Long> countBy(
      ServerStore store, Instant now, Function<BacklogQueries.QueuedTrigger, K> classifier) {
    CalculatorFactory calculators = new CalculatorFactory(store.catalog());
    return store.reports().backlog().listCatchingUp(now).stream()
        .collect(
            Collectors.groupingBy(
                classifier,
                Collectors.summingLong(
                    queued -> calculators.countOwedAfterNext(queued.trigger(), now))));
  }
}
