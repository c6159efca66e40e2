package dev.belfry.server.dashboard.run;

import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.document.Dates;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The list of runs, and its filters. */
public record RunsPage(ServerStore store) {
  private static final int PAGE_SIZE = 50;

  /** The runs that one search by node scans, since history has no index for it. */
  private static final int MAX_SCANNED_RUNS = 50_000;

  private static final String AWAITING = "AWAITING";

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/runs", this::renderList);
  }

  private static RunQuery parseQuery(PageContext context) {
    InputParser input = context.getInput();
    RunQuery query =
        RunQuery.ALL
            .withJob(input.findJobFilter().orElse(null))
            .withNode(input.find("node", text -> Limits.checkName("node", text)).orElse(null))
            .between(input.findTime("from").orElse(null), input.findTime("to").orElse(null))
            .page(input.getLong("before"), PAGE_SIZE + 1);
    if (query.from() != null && query.to() != null && !query.from().isBefore(query.to())) {
      throw new FieldException(
          "to", "This must be after " + context.getFormats().formatTime(query.from()));
    }
    return context.getParameter("outcome").equals(AWAITING)
        ? query.onlyAwaitingOperator()
        : query.withOutcome(input.findEnum("outcome", Outcome.class).orElse(null));
  }

  /**
   * The URL of the query's first page. Its times have offsets, so it means the same in any zone.
   */
  private static String buildUrl(RunQuery query, ZoneId zone) {
    return Links.withQuery(
        query.job() == null ? "/ui/runs" : Links.withKey("/ui/runs", query.job()),
        "outcome",
        query.awaitingOperator() ? AWAITING : query.outcome(),
        "node",
        query.node(),
        "from",
        query.from() == null ? null : Dates.format(query.from(), zone),
        "to",
        query.to() == null ? null : Dates.format(query.to(), zone));
  }

  private static boolean dependsOnZone(PageContext context, String name) {
    return context
        .getInput()
        .find(
            name,
            text ->
                !Dates.instant(text, ZoneOffset.MIN).equals(Dates.instant(text, ZoneOffset.MAX)))
        .orElse(false);
  }

  private void renderList(PageContext context) {
    RunQuery query = parseQuery(context);
    String self = buildUrl(query, context.getZone());
    if (dependsOnZone(context, "from") || dependsOnZone(context, "to")) {
      context.redirect(Links.withQuery(self, "before", query.before()));
      return;
    }
    boolean unindexed =
        query.node() != null && !query.awaitingOperator() && query.outcome() != Outcome.RUNNING;
    Optional<Instant> scanBound =
        unindexed
            ? store.reports().history().findScanLowerBound(query, MAX_SCANNED_RUNS)
            : Optional.empty();
    List<Run> runs =
        store.runs().list(scanBound.map(from -> query.between(from, query.to())).orElse(query));
    if (runs.size() > PAGE_SIZE) {
      runs = runs.subList(0, PAGE_SIZE);
      context.with("next", Links.withQuery(self, "before", runs.getLast().id()));
    } else if (scanBound.isPresent()) {
      context
          .with("reached", scanBound.get())
          .with("next", Links.withQuery(self, "before", HistoryQueries.firstIdAt(scanBound.get())));
    }
    Map<String, String> outcomes = new LinkedHashMap<>(Map.of("", "Any"));
    outcomes.put(AWAITING, "Needs an operator");
    Stream.of(Outcome.values())
        .forEach(
            outcome -> outcomes.put(outcome.name(), context.getFormats().formatLabel(outcome)));
    context
        .with("runs", runs)
        .with("query", query)
        .with("filtered", self.contains("?"))
        .with("outcomes", outcomes)
        .with("searched", MAX_SCANNED_RUNS)
        .with("first", query.before() == null ? null : self)
        .render("runs");
  }
}
