package dev.belfry.test;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.quartz.JobKey;
import org.quartz.SchedulerException;

/**
 * Gives each test a started scheduler, in a cluster of its own on an embedded PostgreSQL, and a
 * clock to move. Hold it in an instance field with {@code @RegisterExtension}. The database starts
 * with the first test, and is deleted when the JVM ends.
 *
 * <p>A job that fails does not fail the test: look at {@link #runs}.
 */
public final class BelfryExtension implements BeforeEachCallback, AfterEachCallback {
  private static final Duration DRAIN_TIMEOUT = Duration.ofMillis(100);

  private record TestFixture(Belfry scheduler, StoreClock clock, TestClockDriver driver) {}

  private @Nullable Instant start;
  private NodeSettings settings = new NodeSettings();
  private Duration timeout = Duration.ofSeconds(30);
  private volatile @Nullable TestFixture fixture;

  /** Where the clock starts, from 1971 to 2199. Default: the present. */
  public BelfryExtension startingAt(Instant time) {
    requireUnstarted();
    start = TestClockDriver.checkTime(time);
    return this;
  }

  /** The node's queues, workers and other settings. Default: those of {@link NodeSettings}. */
  public BelfryExtension settings(NodeSettings nodeSettings) {
    requireUnstarted();
    settings = nodeSettings;
    return this;
  }

  /** How much real time the runs at one due time may take. Default: 30 s. */
  public BelfryExtension patience(Duration realTimeLimit) {
    requireUnstarted();
    Limits.checkDuration("patience", realTimeLimit);
    timeout = realTimeLimit;
    return this;
  }

  /** This test's scheduler. */
  public Belfry scheduler() {
    return getFixture().scheduler();
  }

  /** The scheduler's database, for a job's own tables. All tests in the JVM share it. */
  public DataSource dataSource() {
    return SharedDatabase.getDataSource();
  }

  /** The test's time. It is constant between moves, and is the due time while a job runs. */
  public Instant now() {
    return getFixture().driver().now();
  }

  /** A clock in UTC that reads {@link #now}, for the code under test. */
  public Clock clock() {
    return new TestInstantSource(this).withZone(ZoneOffset.UTC);
  }

  private record TestInstantSource(BelfryExtension extension) implements InstantSource {
    @Override
    public Instant instant() {
      return extension.now();
    }
  }

  /** As {@link #advanceTo}, from {@link #now}. */
  public void advance(Duration duration) {
    advanceTo(now().plus(duration));
  }

  /**
   * Moves the clock to each due time up to and including {@code time}. At each it waits for the
   * runs, and for all that they make due by then.
   *
   * @throws AssertionError if a job exceeds the {@link #patience} timeout, or nothing can run a job
   *     that is due
   * @throws IllegalArgumentException if the time is before {@link #now}
   */
  public void advanceTo(Instant time) {
    getFixture().driver().advanceTo(time);
  }

  /** Waits for what is due already, such as a job that was triggered by hand. */
  public void runDue() {
    advance(Duration.ZERO);
  }

  /** Moves the clock with no stop, as after downtime, so triggers misfire. Then waits for them. */
  public void jump(Duration duration) {
    getFixture().driver().jumpTo(now().plus(duration));
  }

  /** Every attempt and skipped range so far, oldest first. */
  public List<Run> runs() {
    return runs(RunQuery.ALL);
  }

  /** As {@link #runs()}, for one job. */
  public List<Run> runs(JobKey job) {
    return runs(RunQuery.ALL.withJob(new Key(job.getGroup(), job.getName())));
  }

  private List<Run> runs(RunQuery query) {
    List<Run> runs = new ArrayList<>();
    List<Run> page;
    do {
      Long before = runs.isEmpty() ? null : (Long) runs.getLast().id();
      page = scheduler().runs().list(query.page(before, Limits.MAX_PAGE_SIZE));
      runs.addAll(page);
    } while (page.size() == Limits.MAX_PAGE_SIZE);
    Collections.reverse(runs);
    return runs;
  }

  @Override
  public void beforeEach(ExtensionContext context) throws SchedulerException {
    if (fixture != null) {
      throw new IllegalStateException(
          "Two tests are using one BelfryExtension at once. Hold it in an instance field.");
    }
    PostgresStore store = PostgresStore.open(dataSource(), "test-" + UUID.randomUUID(), settings);
    // Otherwise a long test would lose its first runs whenever retention ran.
    store.cluster().setRetention(Duration.ofDays(3_650));
    Belfry scheduler = new BelfryScheduler(store, settings, false);
    StoreClock clock = new StoreClock(store);
    fixture =
        new TestFixture(scheduler, clock, new TestClockDriver(clock, scheduler, start, timeout));
    scheduler.start();
  }

  @Override
  public void afterEach(ExtensionContext context) {
    TestFixture ended = fixture;
    if (ended != null) {
      try {
        ended.scheduler().drain(DRAIN_TIMEOUT);
      } finally {
        fixture = null;
      }
    }
  }

  private TestFixture getFixture() {
    TestFixture current = fixture;
    if (current == null) {
      throw new IllegalStateException(
          "No test is running. Put @RegisterExtension on the field that holds the BelfryExtension.");
    }
    return current;
  }

  private void requireUnstarted() {
    if (fixture != null) {
      throw new IllegalStateException(
          "Set this where the BelfryExtension is created, before the test starts");
    }
  }
}
