package dev.belfry.internal.engine;

import dev.belfry.spi.Dispatch;
import dev.belfry.spi.StartReport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Tells the store that the jobs of rate-limited runs have started, since a start's window is
 * counted from then. For a short job, its completion does that.
 */
final class StartReporter {
  /** Starts are reported together, since each report locks their limiters. */
  private static final long LINGER_MILLIS = 50;

  private final Dispatch dispatch;
  private final BlockingQueue<ActiveRun> startedRuns = new LinkedBlockingQueue<>();

  StartReporter(Dispatch dispatch) {
    this.dispatch = dispatch;
  }

  void add(ActiveRun run) {
    startedRuns.add(run);
  }

  void runOnce() throws InterruptedException {
    List<ActiveRun> batch = new ArrayList<>(List.of(startedRuns.take()));
    Thread.sleep(LINGER_MILLIS);
    startedRuns.drainTo(batch);
    batch.removeIf(ActiveRun::hasEnded);

    Map<Long, List<StartReport>> byNode = new HashMap<>();
    for (ActiveRun run : batch) {
      Duration jobTime = run.getJobTime();
      if (jobTime == null) {
        startedRuns.add(run); // Its thread has yet to read the time.
      } else {
        byNode
            .computeIfAbsent(run.node(), _ -> new ArrayList<>())
            .add(new StartReport(run.claim().id(), jobTime));
      }
    }
    try {
      byNode.forEach(dispatch::reportRateLimitedStarts);
    } catch (RuntimeException e) {
      startedRuns.addAll(batch);
      throw e;
    }
  }
}
