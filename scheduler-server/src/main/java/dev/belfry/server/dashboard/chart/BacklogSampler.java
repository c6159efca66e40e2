package dev.belfry.server.dashboard.chart;

import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.server.dashboard.calendar.OwedRuns;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** Records the due work for the backlog chart. It is safe on several servers at once. */
public record BacklogSampler(ServerStore store) {
  private static final Duration INTERVAL = Duration.ofSeconds(15);

  /** One iteration of its {@link BackgroundLoop}. */
  public void runOnce() throws InterruptedException {
    recordSample(store.cluster().now());
    Thread.sleep(INTERVAL);
  }

  public void recordSample(Instant now) {
    Map<Key, Long> due = new HashMap<>(store.reports().backlog().countDueByJob(now));
    if (!due.isEmpty()) {
      OwedRuns.countByJob(store, now).forEach((job, count) -> due.merge(job, count, Long::sum));
    }
    store.reports().backlogSamples().record(now, due);
  }
}
