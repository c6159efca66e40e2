package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** A script that stays inside each run until it is let out or interrupted. */
public final class Gate implements Job {
  private final Semaphore exits = new Semaphore(0);
  private final AtomicInteger inside = new AtomicInteger();
  private final AtomicInteger getMaxConcurrency = new AtomicInteger();
  private volatile boolean ignoresInterrupts;

  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    getMaxConcurrency.accumulateAndGet(inside.incrementAndGet(), Math::max);
    try {
      if (ignoresInterrupts) {
        exits.acquireUninterruptibly();
      } else {
        exits.acquire();
      }
    } catch (InterruptedException e) {
      throw new JobExecutionException(e);
    } finally {
      inside.decrementAndGet();
    }
  }

  public Gate ignoringInterrupts() {
    ignoresInterrupts = true;
    return this;
  }

  public void awaitRunning(int count) {
    waitUntilAsserted(() -> assertThat(inside).hasValue(count));
  }

  public void releaseOne() {
    exits.release();
  }

  /** Lets this run, and all later ones, through. */
  public void open() {
    exits.release(1_000_000);
  }

  /** The most runs that were ever inside at once. */
  public int getMaxConcurrency() {
    return getMaxConcurrency.get();
  }
}
