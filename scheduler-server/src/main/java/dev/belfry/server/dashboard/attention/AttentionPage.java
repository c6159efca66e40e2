package dev.belfry.server.dashboard.attention;

import dev.belfry.jdbc.internal.report.AttentionQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.RunSelection;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lists what needs attention, and retries or settles a group of runs after a preview. */
public record AttentionPage(ServerStore store) {
  private static final int PREVIEWED_RUNS = 10;

  private enum Action {
    RETRY,
    SETTLE
  }

  public void registerRoutes(DashboardRouter router) {
    router.get(
        "/ui/attention",
        context ->
            context
                .with("items", ClusterAttention.load(store, context.getFormats()).listItems())
                .render("attention"));
    router.get("/ui/attention/confirm", Permission.OPERATE, this::renderPreview);
    router.addAction("/ui/attention/act", Permission.OPERATE, AttentionPage::applyAction);
  }

  /** The form carries the ids that were counted, so a run that fails only later is left alone. */
  private void renderPreview(PageContext context) {
    Key job = context.getInput().getKey();
    AttentionItem.RunCause cause =
        context.getInput().requireEnum("cause", AttentionItem.RunCause.class);
    AttentionQueries queries = store.reports().attention();
    List<Long> ids =
        cause.awaitingOutcome == null
            ? queries.listFailureIds(job, RunSelection.MAX_IDS)
            : queries.listAwaitingIds(job, cause.awaitingOutcome, RunSelection.MAX_IDS);
    context
        .with("job", job)
        .with("cause", cause)
        .with("action", context.getInput().requireEnum("action", Action.class))
        .with("ids", ids.stream().map(String::valueOf).collect(Collectors.joining(" ")))
        .with("count", ids.size())
        .with("capped", ids.size() == RunSelection.MAX_IDS)
        .with(
            "runs",
            ids.stream()
                .limit(PREVIEWED_RUNS)
                .flatMap(id -> store.runs().find(id).stream())
                .toList())
        .with("jobDeleted", store.catalog().job(job).isEmpty())
        .render("attention-confirm");
  }

  private static Redirect applyAction(PageContext context) {
    Action action = context.getInput().requireEnum("action", Action.class);
    RunSelection runs =
        context
            .getInput()
            .require(
                "ids",
                text ->
                    RunSelection.of(
                        Stream.of(text.split(" ", -1))
                            .map(id -> InputParser.parseLong("run's id", id))
                            .toList()));
    BulkRunResult result =
        action == Action.RETRY
            ? BulkRunResult.retry(context, runs)
            : BulkRunResult.settle(context, runs);
    return context.returnWithNotice(
        result.describe(context.getFormats(), action == Action.RETRY ? "Retried" : "Settled"));
  }
}
