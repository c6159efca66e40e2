package dev.belfry.server.dashboard.cluster;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.server.access.PerScope;
import dev.belfry.server.dashboard.attention.ClusterAttention;
import dev.belfry.server.dashboard.chart.ForecastChart;
import dev.belfry.server.dashboard.chart.HistoryCharts;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.PageContext;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The overview page: the cluster's status, and the items that need an operator. */
public final class OverviewPage {
  private static final int MAX_AWAITING_COUNT = 10_000;

  private final ServerStore store;
  private final PerScope<HistoryCharts> historyCharts;
  private final PerScope<ForecastChart> forecast;

  public OverviewPage(ServerStore store) {
    this.store = store;
    historyCharts = new PerScope<>(() -> new HistoryCharts(store));
    forecast = new PerScope<>(() -> new ForecastChart(store));
  }

  public void registerRoutes(DashboardRouter router) {
    router.get("/", this::renderOverview);
    router.get(
        "/ui/charts/runs",
        context ->
            context.sendJson(historyCharts.get().buildCharts(parsePeriod(context), context.now())));
    router.get(
        "/ui/charts/ahead",
        context -> context.sendJson(Map.of("ahead", forecast.get().buildChart(context.now()))));
  }

  private static HistoryCharts.Period parsePeriod(PageContext context) {
    return context
        .getInput()
        .findEnum("period", HistoryCharts.Period.class)
        .orElse(HistoryCharts.Period.HOUR);
  }

  private void renderOverview(PageContext context) {
    ClusterAttention attention = ClusterAttention.load(store, context.getFormats());
    List<QueueStatus> queues = attention.queues();
    List<NodeStatus> nodes = attention.nodes();
    long awaiting = store.reports().history().countAwaitingOperator(MAX_AWAITING_COUNT);
    context
        .with("period", parsePeriod(context))
        .with("periods", HistoryCharts.Period.values())
        .with("running", queues.stream().mapToInt(QueueStatus::running).sum())
        .with("workers", queues.stream().mapToInt(QueueStatus::workers).sum())
        .with("due", queues.stream().mapToLong(attention::countDue).sum())
        .with("dueCapped", queues.stream().anyMatch(queue -> queue.due() >= QueueStatus.DUE_CAP))
        .with(
            "oldestDue",
            queues.stream()
                .map(QueueStatus::oldestDue)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null))
        .with("awaiting", awaiting)
        .with("awaitingCapped", awaiting == MAX_AWAITING_COUNT)
        .with(
            "active",
            nodes.stream().filter(node -> node.state() == NodeStatus.State.ACTIVE).count())
        .with("lost", attention.listLostNodes().size())
        .with("items", attention.listItems())
        .render("overview");
  }
}
