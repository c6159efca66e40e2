package dev.belfry.internal.engine;

import dev.belfry.model.BelfryException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A named thread that repeats one iteration, and continues after an iteration that fails. */
public final class BackgroundLoop {
  private static final Logger LOG = LoggerFactory.getLogger(BackgroundLoop.class);
  private static final long PAUSE_AFTER_FAILURE_MILLIS = 200;

  /** One iteration. It implements its own blocking, which must be interruptible. */
  @FunctionalInterface
  public interface Pass {
    void run() throws Exception;
  }

  private final String name;
  private final Pass pass;
  private final Thread thread;
  private volatile boolean stopped;

  public BackgroundLoop(String name, boolean daemon, Pass pass) {
    this.name = name;
    this.pass = pass;
    thread = new Thread(this::repeat, name);
    thread.setDaemon(daemon);
  }

  public void start() {
    thread.start();
  }

  /**
   * Stops the loop and waits, with a timeout, for the current iteration. Idempotent, and safe
   * before start.
   */
  public void stop() {
    stopped = true;
    if (Thread.currentThread() == thread) {
      return;
    }
    thread.interrupt();
    try {
      thread.join(TimeUnit.SECONDS.toMillis(15));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private void repeat() {
    boolean failing = false;
    while (!stopped) {
      try {
        if (failing) {
          Thread.sleep(PAUSE_AFTER_FAILURE_MILLIS);
        }
        pass.run();
        if (failing) {
          LOG.info("{} is working again", name);
        }
        failing = false;
      } catch (InterruptedException e) {
        LOG.trace("{} was interrupted", name, e);
      } catch (Throwable e) {
        // An outage is reported once, not five times a second.
        if (!failing && !stopped) {
          boolean expected = e instanceof BelfryException;
          LOG.warn("{} failed, and keeps trying: {}", name, e.getMessage(), expected ? null : e);
        }
        failing = true;
      }
    }
  }
}
