package dev.belfry.server.dashboard.job;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.Waiting;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.calendar.CalculatorFactory;
import dev.belfry.server.dashboard.chart.Chart;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.spi.Store;
import dev.belfry.time.Schedule;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** One job: its state, its next fire times and its recent runs. */
public record JobPage(ServerStore store) {
  private static final int MAX_TRIGGERS = 8;
  private static final int MAX_RUNS = 10;
  private static final int MAX_DURATIONS = 60;

  private enum TriggerAction {
    PAUSE,
    RESUME,
    RESET
  }

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/job", this::renderJob);
    router.get("/ui/charts/durations", this::sendDurationChart);
    router.addAction("/ui/job/trigger", Permission.OPERATE, JobPage::changeTrigger);

    router.addAction(
        "/ui/job/drop",
        Permission.OPERATE,
        context ->
            context.returnWithNotice(
                context
                        .getOperations()
                        .cancelWaiting(UUID.fromString(context.getParameter("occurrence")))
                    ? "Cancelled the waiting attempt."
                    : "That attempt was no longer waiting."));
  }

  public static StoredJob requireJob(Store store, Key key) {
    return store
        .catalog()
        .job(key)
        .orElseThrow(() -> BelfryException.notFound(Kind.JOB.named(key)));
  }

  private void renderJob(PageContext context) {
    Key key = context.getInput().getKey();
    StoredJob job = requireJob(store, key);
    List<StoredTrigger> triggers =
        store.reports().jobs().listNextTriggers(key, JobEditor.MAX_TRIGGERS);
    List<Waiting> waiting = store.runs().waiting(key);
    CalculatorFactory calculators = new CalculatorFactory(store.catalog());
    context
        .with("job", job)
        .with("reasons", JobDiagnosis.diagnose(store, job, triggers, waiting, context.getFormats()))
        .with("waiting", waiting)
        .with("waitingCapped", waiting.size() == Limits.MAX_PAGE_SIZE)
        .with(
            "triggers",
            triggers.stream()
                .limit(MAX_TRIGGERS)
                .map(trigger -> calculators.getUpcoming(trigger, 3))
                .toList())
        .with("moreTriggers", triggers.size() > MAX_TRIGGERS)
        .with(
            "repeating",
            triggers.stream()
                .map(StoredTrigger::definition)
                .filter(trigger -> !(trigger.timing().plan().schedule() instanceof Schedule.Once))
                .toList())
        .with("graph", DependencyDiagram.build(store, job.definition()))
        .with("target", JobForm.describeTarget(job.definition()))
        .with("runs", store.runs().list(RunQuery.ALL.withJob(key).page(null, MAX_RUNS)))
        .render("job");
  }

  private void sendDurationChart(PageContext context) {
    Key key = context.getInput().getKey();
    List<HistoryQueries.AttemptSummary> attempts =
        store
            .reports()
            .history()
            .listRecent(List.of(key), MAX_DURATIONS)
            .getOrDefault(key, List.of())
            .stream()
            .filter(attempt -> attempt.millis() != null)
            .toList();
    List<Chart.Series> series =
        Chart.buildOutcomeSeries(
            attempts,
            (attempt, band) ->
                Chart.OutcomeCategory.of(attempt.outcome()) == band
                    ? (Double) requireNonNull(attempt.millis()).doubleValue()
                    : null);
    List<Long> times = attempts.stream().map(attempt -> attempt.ended().toEpochMilli()).toList();
    context.sendJson(
        Map.of("durations", new Chart(Chart.Type.BARS, true, times, series, "", false)));
  }

  private static Redirect changeTrigger(PageContext context) {
    TriggerAction action = context.getInput().requireEnum("action", TriggerAction.class);
    Key trigger = context.getInput().getKeys().get(0);
    if (action == TriggerAction.RESET) {
      context.getOperations().definitions().resetError(trigger);
      return context.returnWithNotice("Reset trigger " + trigger + ".");
    } else {
      boolean pause = action == TriggerAction.PAUSE;
      context.getOperations().definitions().setPaused(Kind.TRIGGER, List.of(trigger), pause);
      return context.returnWithNotice((pause ? "Paused" : "Resumed") + " trigger " + trigger + ".");
    }
  }
}
