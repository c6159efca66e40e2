package dev.belfry.server.faults;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Random;
import java.util.concurrent.CompletableFuture;

/** Adds a mixed batch each second, for a bounded time. */
final class SteadyLoad {
  /** With this many seconds of work waiting, no more is added. */
  private static final int BACKLOG_SECONDS = 10;

  private final CompletableFuture<Void> thread;
  private volatile boolean stopped;

  SteadyLoad(ClusterFixture fixture, long seed, int rate, Duration atMost) {
    thread =
        Threads.fork(
            "load",
            () -> {
              Random random = new Random(seed);
              long next = System.nanoTime();
              for (long end = next + atMost.toNanos(); !stopped && next - end < 0; ) {
                if (hasRoom(fixture, rate)) {
                  fixture.load.addMixed(random, rate);
                }
                next = Math.max(next + 1_000_000_000, System.nanoTime());
                Thread.sleep(Math.max(0, next - System.nanoTime()) / 1_000_000);
              }
            });
  }

  boolean hasEnded() {
    return thread.isDone();
  }

  void stop() {
    stopped = true;
    thread.join();
  }

  private static boolean hasRoom(ClusterFixture fixture, int rate) {
    try {
      return fixture.queryLong("SELECT count(*) FROM belfry.trigger")
          < (long) BACKLOG_SECONDS * rate;
    } catch (SQLException databaseIsDown) {
      return false;
    }
  }
}
