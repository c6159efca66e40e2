package dev.belfry.server.dashboard.grid;

import dev.belfry.jdbc.internal.report.JobQueries;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.server.document.Dates;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The grid, and the preview and queuing of its selected cells. */
public final class GridPage {
  private static final int PAGE_SIZE = 25;

  /** The jobs that one page searches for recurring ones. */
  private static final int MAX_SCANNED_JOBS = 2_000;

  private static final List<Integer> DAY_COUNTS = List.of(7, 14, 31, 92);
  private static final int DEFAULT_DAY_COUNT = 31;

  private GridPage() {}

  public static void registerRoutes(DashboardRouter router) {
    router.get("/ui/grid", GridPage::renderGrid);
    router.post("/ui/grid", Permission.READ, GridPage::renderGrid);
    router.post(
        "/ui/grid/run",
        Permission.OPERATE,
        context -> context.applyAction(GridPage::runSelection, GridPage::renderGrid));
  }

  /** Also adds the filter and the links to other pages to the template's model. */
  private static Grid loadGrid(PageContext context) {
    InputParser input = context.getInput();
    LocalDate today = LocalDate.ofInstant(context.now(), context.getZone());
    LocalDate to = input.find("to", Dates::date).orElse(today);
    int dayCount = input.find("days", GridPage::parseDayCount).orElse(DEFAULT_DAY_COUNT);
    JobQueries queries = context.getStore().reports().jobs();
    JobQueries.Filter filter =
        new JobQueries.Filter(
            context.getTrimmed("search"), context.getTrimmed("group"), null, null);
    JobQueries.Page<Key> scanned =
        queries.keys(filter, input.find("from", Formats::decodeKey).orElse(null), MAX_SCANNED_JOBS);
    List<Key> recurring = queries.filterRecurring(scanned.items());
    Grid grid =
        Grid.load(
            context.getStore(),
            recurring.stream().limit(PAGE_SIZE).toList(),
            to.minusDays(dayCount - 1L),
            to);
    Key next = grid.next();
    if (next == null) {
      next = recurring.size() > PAGE_SIZE ? recurring.get(PAGE_SIZE) : scanned.next();
    }
    Map<String, Object> view = new LinkedHashMap<>();
    Stream.of("search", "group", "from", "to")
        .forEach(name -> view.put(name, context.getParameter(name)));
    view.put("days", dayCount);
    context
        .with("view", view)
        .with("today", today)
        .with("dayCounts", DAY_COUNTS)
        .with("next", next == null ? null : Formats.encodeKey(next));
    return grid;
  }

  private static int parseDayCount(String text) {
    return DAY_COUNTS.stream()
        .filter(count -> count.toString().equals(text))
        .findFirst()
        .orElseThrow(() -> new IllegalArgumentException("days must be one of " + DAY_COUNTS));
  }

  private static RepairPlan createPlan(PageContext context, Grid grid) {
    return RepairPlan.create(context.getStore(), grid, Set.copyOf(context.getParameters("cell")));
  }

  private static void renderGrid(PageContext context) {
    Grid grid = loadGrid(context);
    context
        .with("grid", grid)
        .with("selected", Set.copyOf(context.getParameters("cell")))
        .with("plan", createPlan(context, grid))
        .with("reason", context.getParameter("reason"))
        .render("grid");
  }

  private static Redirect runSelection(PageContext context) {
    RepairPlan plan = createPlan(context, loadGrid(context));
    if (!plan.getDigest().equals(context.getParameter("plan"))) {
      throw new BelfryException(
          BelfryException.Reason.STALE, "The selection has changed since its preview");
    }
    return context.returnWithNotice(plan.apply(context));
  }
}
