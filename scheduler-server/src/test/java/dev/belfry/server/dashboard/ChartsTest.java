package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.RunQuery;
import dev.belfry.server.dashboard.chart.BacklogSampler;
import dev.belfry.server.dashboard.chart.Chart;
import dev.belfry.server.dashboard.chart.ForecastChart;
import dev.belfry.server.dashboard.chart.HistoryCharts;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.SchedulerException;

class ChartsTest {
  @RegisterExtension final TestDashboard cluster = new TestDashboard();

  private static double sum(Chart chart, int series) {
    return chart.series().get(series).values().stream().mapToDouble(Double::doubleValue).sum();
  }

  /** Attempts spread evenly over a minute, each 30 s late. Every tenth failed. */
  private void insertHistory(Instant minute, int count) throws SQLException {

    TestCluster.sql(
        """
        INSERT INTO belfry.history (id, cluster, scheduled_at, started_at, ended_at, occurrence, attempt, job_key, cause, outcome, node_name)
        SELECT at << 20 | i, c.id, at - 30000, at, at, '00000000-0000-0000-0000-000000000000', 1, c.id || E'\\1DEFAULT\\1a', 'SCHEDULE',
               CASE WHEN i % 10 = 0 THEN 'FAILED' ELSE 'SUCCEEDED' END, 'node-' || i
        FROM belfry.cluster c, generate_series(0, ? - 1) i, LATERAL (SELECT ? + i * 60000::bigint / ? AS at) t WHERE c.name = ?
        """,
        count, minute.toEpochMilli(), count, cluster.name());
  }

  private Map<String, Chart> buildHistoryCharts(Instant now) {
    HistoryCharts trends = new HistoryCharts(new PostgresServerStore(cluster.store()));
    waitUntilAsserted(() ->
        assertThat(trends.buildCharts(HistoryCharts.Period.HOUR, now).get("runs").partial())
            .isFalse());
    return trends.buildCharts(HistoryCharts.Period.HOUR, now);
  }

  @Test
  void thePastIsCounted() throws SQLException {
    Instant now = cluster.store().cluster().now();
    insertHistory(now.truncatedTo(ChronoUnit.MINUTES).minusSeconds(600), 120);

    Map<String, Chart> charts = buildHistoryCharts(now);

    assertThat(sum(charts.get("runs"), 0)).isEqualTo(108);
    assertThat(charts.get("runs").series().get(1).values().get(49)).isEqualTo(12);
    assertThat(charts.get("runs").remark()).isEmpty();
    assertThat(charts.get("lateness").series().get(0).values().get(49)).isEqualTo(30_000);
  }

  @Test
  void aMinuteWithoutRunsHasNoLateness() throws SQLException {
    Instant now = cluster.store().cluster().now();
    insertHistory(now.truncatedTo(ChronoUnit.MINUTES).minusSeconds(600), 10);
    insertHistory(now.truncatedTo(ChronoUnit.MINUTES).minusSeconds(480), 10);

    assertThat(buildHistoryCharts(now).get("lateness").series())
        .hasSize(2)
        .allSatisfy(series ->
            assertThat(series.values().subList(48, 53))
                .containsExactly(null, 30_000.0, null, 30_000.0, null));
  }

  @Test
  void theBacklogOfThePastStaysAsItWasCounted() throws SchedulerException {
    Instant now = cluster.store().cluster().now();
    cluster
        .ownNode()
        .addTimers(
            IntStream.range(0, 101)
                .mapToObj(i -> dev.belfry.Timer.of("t" + i, "h", now.minusSeconds(900)))
                .toList());
    BacklogSampler sampler = new BacklogSampler(new PostgresServerStore(cluster.store()));
    sampler.recordSample(now.minusSeconds(600));
    cluster.ownNode().clear();
    sampler.recordSample(now.minusSeconds(600));
    sampler.recordSample(now);

    List<Double> backlog = buildHistoryCharts(now).get("backlog").series().getFirst().values();
    assertThat(backlog.subList(49, 51)).containsExactly(101.0, null);
    assertThat(backlog.getLast()).isZero();
  }

  @Test
  void aColumnPastTheCapIsEstimatedAndSaysSo() throws SQLException {
    Instant now = cluster.store().cluster().now();
    insertHistory(now.truncatedTo(ChronoUnit.MINUTES).minusSeconds(600), 120_000);

    Chart runs = buildHistoryCharts(now).get("runs");

    assertThat(sum(runs, 0)).isCloseTo(108_000, withinPercentage(1));
    assertThat(sum(runs, 1)).isCloseTo(12_000, withinPercentage(1));
    assertThat(runs.remark()).contains("Estimated");
    assertThat(new HistoryQueries(cluster.store()).findScanLowerBound(RunQuery.ALL, 60_000))
        .contains(now.truncatedTo(ChronoUnit.MINUTES).minusSeconds(570).minusMillis(1));
  }

  @Test
  void theLoadAheadFollowsSchedulesAndCountsTimers() {
    Instant now = cluster.store().cluster().now();
    Instant soon = now.plus(Duration.ofHours(2)).truncatedTo(ChronoUnit.HOURS);
    cluster.declare(
        """
        jobs:
          - {name: often, handler: h, triggers: [{every: 10s, start: "%1$s", end: "%2$s"}]}
          - {name: hourly, handler: h, triggers: [{every: 1h, start: "%1$s", times: 5}]}
          - {name: paused, handler: h, triggers: [{every: 1h}]}
        """
            .formatted(soon, soon.plusSeconds(3_599)));
    cluster.store().definitions().setPaused(Kind.JOB, List.of(Key.of("paused")), true);
    cluster
        .ownNode()
        .addTimers(
            IntStream.range(0, 800)
                .mapToObj(i -> dev.belfry.Timer.of("t" + i, "other", soon.plusSeconds(i * 10L)))
                .toList());

    Chart ahead = new ForecastChart(new PostgresServerStore(cluster.store())).buildChart(now);

    assertThat(sum(ahead, 0)).isEqualTo(365);
    assertThat(sum(ahead, 1)).isEqualTo(800);
    assertThat(ahead.series().get(1).values().get(ahead.times().indexOf(soon.toEpochMilli())))
        .isEqualTo(180);
  }
}
