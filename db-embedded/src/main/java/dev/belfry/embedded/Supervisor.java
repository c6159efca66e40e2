package dev.belfry.embedded;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Restarts a server whose main process has died. PostgreSQL restarts its other processes itself.
 */
final class Supervisor {
  private static final Logger LOG = LoggerFactory.getLogger(Supervisor.class);
  private static final Duration CHECK_INTERVAL = Duration.ofMillis(500);
  private static final Duration RETRY_INTERVAL = Duration.ofSeconds(5);

  private final SharedServer server;
  private final int port;

  /** A latch, because an interrupt would close the file channel that holds the control lock. */
  private final CountDownLatch stopped = new CountDownLatch(1);

  Supervisor(SharedServer server, int port) {
    this.server = server;
    this.port = port;
  }

  void start() {
    Thread.ofPlatform().daemon().name("belfry-db-supervisor").start(this::superviseUntilStopped);
  }

  void stop() {
    stopped.countDown();
  }

  private void superviseUntilStopped() {
    try {
      Duration interval = CHECK_INTERVAL;
      while (!stopped.await(interval.toMillis(), TimeUnit.MILLISECONDS)) {
        interval = restartIfDead() ? CHECK_INTERVAL : RETRY_INTERVAL;
      }
    } catch (InterruptedException e) {
      LOG.warn("The supervisor was interrupted, so the embedded database will not be restarted");
    }
  }

  /** Returns false if a restart failed. */
  private boolean restartIfDead() {
    try {
      if (!server.postmaster().isRunning()) {
        LOG.warn("The embedded database has stopped. Restarting it");
        server.recover(port);
      }
      return true;
    } catch (IOException e) {
      LOG.error("Cannot restart the embedded database: {}", e.getMessage());
      return false;
    }
  }
}
