package dev.belfry.server.dashboard.job;

import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.report.JobQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.server.access.Operations;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The job list, and the actions on one job or on all that match a filter. */
public final class JobsPage {
  private static final int PAGE_SIZE = 50;
  private static final int RECENT_RUN_COUNT = 12;
  private static final int SUGGESTION_COUNT = 20;

  /** Bounds the encoded keys in one form, which keeps it below the request body limit. */
  private static final int MAX_FORM_CHARACTERS = 500_000;

  /** A bulk action. */
  public enum Action {
    RUN("Run", "Queued", 500, "Each runs once, now, even if it is paused."),
    PAUSE("Pause", "Paused", 10_000, "Their triggers stop firing. Runs under way go on."),
    RESUME(
        "Resume",
        "Resumed",
        10_000,
        "Firings that they missed follow each trigger's misfire policy."),
    DELETE(
        "Delete",
        "Deleted",
        10_000,
        "Their triggers, timers and waiting attempts go with them. History stays. This cannot be undone.");

    private final String verb;
    private final String pastTense;
    private final int maxJobs;
    private final String consequence;

    Action(String verb, String pastTense, int maxJobs, String consequence) {
      this.verb = verb;
      this.pastTense = pastTense;
      this.maxJobs = maxJobs;
      this.consequence = consequence;
    }

    public String verb() {
      return verb;
    }

    public String consequence() {
      return consequence;
    }

    private Permission getRequiredPermission() {
      return this == DELETE ? Permission.ADMINISTER : Permission.OPERATE;
    }
  }

  /** A row of the list. {@code triggers} are the first few by next fire time. */
  public record Row(
      StoredJob job,
      List<StoredTrigger> triggers,
      @Nullable Instant next,
      long running,
      List<HistoryQueries.AttemptSummary> recent) {}

  private final ServerStore store;
  private final JobQueries jobQueries;

  public JobsPage(ServerStore store) {
    this.store = store;
    jobQueries = store.reports().jobs();
  }

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/jobs", this::renderList);
    router.get("/ui/jobs/confirm", Permission.OPERATE, this::renderConfirmation);
    router.get("/ui/jobs/names", this::sendNames);
    router.addAction("/ui/jobs/act", Permission.OPERATE, JobsPage::applyAction);
  }

  /** The options of a job picker. */
  private void sendNames(PageContext context) {
    JobQueries.Page<Key> found = jobQueries.keys(parseFilter(context), null, SUGGESTION_COUNT);
    context.sendJson(found.items().stream().map(Key::toString).toList());
  }

  private static JobQueries.Filter parseFilter(PageContext context) {
    return new JobQueries.Filter(
        context.getTrimmed("search"),
        context.getTrimmed("group"),
        context.getInput().findEnum("state", JobQueries.State.class).orElse(null),
        context.getTrimmed("queue"));
  }

  private static @Nullable Key parseStartKey(PageContext context) {
    return context.getParameter("from").isEmpty()
        ? null
        : Formats.decodeKey(context.getParameter("from"));
  }

  private static String buildLink(String path, JobQueries.Filter filter, @Nullable Key from) {
    return Links.withQuery(
        path,
        "search",
        filter.search(),
        "group",
        filter.group(),
        "state",
        filter.state(),
        "queue",
        filter.queue(),
        "from",
        from == null ? null : Formats.encodeKey(from));
  }

  private void renderList(PageContext context) {
    JobQueries.Filter filter = parseFilter(context);
    JobQueries.Page<StoredJob> found =
        jobQueries.findJobs(filter, parseStartKey(context), PAGE_SIZE);
    List<Key> keys = found.items().stream().map(job -> job.definition().key()).toList();
    Map<Key, List<StoredTrigger>> soonest = jobQueries.listNextTriggers(keys, 4);
    Map<Key, Long> running = jobQueries.countRunning(keys);
    Map<Key, List<HistoryQueries.AttemptSummary>> recent =
        store.reports().history().listRecent(keys, RECENT_RUN_COUNT);
    List<Row> lines = new ArrayList<>();
    for (StoredJob job : found.items()) {
      Key key = job.definition().key();
      List<StoredTrigger> triggers = soonest.getOrDefault(key, List.of());
      lines.add(
          new Row(
              job,
              triggers,
              JobDiagnosis.findNextDue(triggers).orElse(null),
              running.getOrDefault(key, 0L),
              recent.getOrDefault(key, List.of())));
    }
    context
        .with("filter", filter)
        .with("filtered", !buildLink("", filter, null).isEmpty())
        .with("rows", lines)
        .with("recentRunCount", RECENT_RUN_COUNT)
        .with("searched", JobQueries.MAX_SCANNED_JOBS)
        .with("cut", found.next() != null && lines.size() < PAGE_SIZE)
        .with("first", parseStartKey(context) == null ? null : buildLink("/ui/jobs", filter, null))
        .with("next", found.next() == null ? null : buildLink("/ui/jobs", filter, found.next()))
        .with("confirm", buildLink("/ui/jobs/confirm", filter, null))
        .render("jobs");
  }

  /**
   * The form carries the keys that were counted, so a job that matches only later is left alone.
   */
  private void renderConfirmation(PageContext context) {
    Action action = context.getInput().requireEnum("action", Action.class);
    context.getCaller().require(action.getRequiredPermission());
    context.with("action", action);
    if (!context.getParameter("name").isEmpty()) {
      Key key = JobPage.requireJob(store, context.getInput().getKey()).definition().key();
      String list = context.getTrimmed("back") == null ? "/ui/jobs" : context.getReturnPath();
      renderKeys(context.with("list", list), action, List.of(key));
      return;
    }
    JobQueries.Filter filter = parseFilter(context);
    JobQueries.Page<Key> found = jobQueries.keys(filter, parseStartKey(context), action.maxJobs);
    List<Key> keys = found.items();
    int includedCount = 0;
    for (int size = 0; includedCount < keys.size() && size < MAX_FORM_CHARACTERS; includedCount++) {
      size += Formats.encodeKey(keys.get(includedCount)).length() + 1;
    }
    Key next = includedCount < keys.size() ? keys.get(includedCount) : found.next();
    context
        .with("list", buildLink("/ui/jobs", filter, null))
        .with(
            "rest",
            next == null
                ? null
                : Links.withQuery(buildLink("/ui/jobs/confirm", filter, next), "action", action));
    renderKeys(context, action, keys.subList(0, includedCount));
  }

  private void renderKeys(PageContext context, Action action, List<Key> keys) {
    context
        .with("keys", keys)
        .with(
            "dependents",
            action == Action.DELETE
                ? jobQueries.listOtherDependents(keys, SUGGESTION_COUNT)
                : List.of())
        .render("confirm");
  }

  private static Redirect applyAction(PageContext context) {
    Action action = context.getInput().requireEnum("action", Action.class);
    List<Key> keys = context.getInput().getKeys();
    if (keys.size() > action.maxJobs) {
      throw BelfryException.invalid(
          "keys must name at most " + action.maxJobs + " jobs, but names " + keys.size());
    }
    List<Key> affected = context.getStore().reports().jobs().filterExisting(keys);
    Operations operations = context.getOperations();
    switch (action) {
      case RUN -> affected.forEach(key -> operations.runNow(key, JobDefinition.NO_DATA));
      case PAUSE, RESUME ->
          operations.definitions().setPaused(Kind.JOB, affected, action == Action.PAUSE);
      case DELETE -> operations.definitions().remove(Kind.JOB, affected);
    }
    Optional<String> blocker =
        action == Action.RUN && affected.size() == 1
            ? JobDiagnosis.findBlocker(
                context.getStore(),
                JobPage.requireJob(context.getStore(), affected.getFirst()),
                context.getFormats())
            : Optional.empty();
    int deletedCount = keys.size() - affected.size();
    return context.returnWithNotice(
        action.pastTense
            + " "
            + (affected.size() == 1
                ? affected.get(0)
                : context.getFormats().formatCount(affected.size(), "job"))
            + (deletedCount == 0 ? "." : ". " + deletedCount + " had been deleted meanwhile.")
            + blocker.map(title -> " It cannot start yet. " + title + ".").orElse(""));
  }
}
