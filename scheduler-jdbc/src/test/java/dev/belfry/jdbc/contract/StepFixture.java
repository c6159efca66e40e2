package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.Run;
import dev.belfry.spi.Completion;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.quartz.JobDetail;
import org.quartz.JobExecutionException;
import org.quartz.SchedulerException;

/** The base of the tests of steps and signals. Their job is named "job". */
public abstract class StepFixture extends Contract {
  protected static final JobOptions RETRIED =
      JobOptions.NONE.withRetry(Retry.of(5, Duration.ofMillis(1)));
  protected static final Duration HOUR = Duration.ofHours(1);

  /** A job's code. */
  protected interface StepScript {
    void run(RunContext run) throws Throwable;
  }

  protected record Receipt(String id, BigDecimal amount) {}

  /** What the job's code has done, in order. */
  protected final List<Object> events = new CopyOnWriteArrayList<>();

  protected void setScript(StepScript script) {
    scripts.put(
        "job",
        context -> {
          try {
            script.run(RunContext.of(context));
          } catch (RuntimeException | Error | JobExecutionException e) {
            throw e;
          } catch (Throwable e) {
            throw new JobExecutionException(e);
          }
        });
  }

  /** Starts a node, on which a one-off trigger fires the job now. */
  protected Belfry startJob(JobDetail job, StepScript script) throws SchedulerException {
    setScript(script);
    Belfry node = node();
    node.scheduleJob(job, trigger("once", "job").build());
    return node;
  }

  protected Belfry startJob(StepScript script) throws SchedulerException {
    return startJob(job("job", RETRIED), script);
  }

  protected <T> T record(T event) {
    events.add(event);
    return event;
  }

  protected void awaitEvents(Object... expected) {
    waitUntilAsserted(() -> assertThat(events).containsExactly(expected));
  }

  /** Waits for exactly these outcomes, and returns the last run. */
  protected Run awaitLastRun(Outcome... outcomes) {
    return cluster.awaitOutcomes("job", outcomes).getLast();
  }

  protected void advanceClock(Duration by) {
    cluster.store().advanceClock(by);
  }

  /** Takes the job's latest run from its node as a peer would. The node does not learn of it. */
  protected void revokeRun() throws SQLException {
    long run = cluster.runs("job").getLast().id();
    try (Connection connection = TestCluster.dataSource().getConnection();
        PreparedStatement select =
            connection.prepareStatement("SELECT node FROM belfry.run WHERE id = ?")) {
      select.setLong(1, run);
      try (ResultSet row = select.executeQuery()) {
        assertThat(row.next()).isTrue();
        List<Completion> loss = List.of(Completion.lost(row.getLong(1), run, "Its node was lost"));
        waitUntilAsserted(() -> assertThat(cluster.store().dispatch().complete(loss)).isEmpty());
      }
    }
  }
}
