package dev.belfry.server.dashboard.timer;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.run.OccurrenceState;
import dev.belfry.server.dashboard.run.RunActions;
import dev.belfry.server.dashboard.run.Timeline;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Finds timers by key, and shows, reschedules, cancels or signals one. */
public record TimerPages(ServerStore store) {
  private static final int PAGE_SIZE = 50;

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/timers", this::renderList);
    router.get("/ui/timer", this::renderTimer);
    router.addAction("/ui/timer/reschedule", Permission.PRODUCE, TimerPages::rescheduleTimer);
    router.addAction("/ui/timer/cancel", Permission.PRODUCE, TimerPages::cancelTimer);
    router.addAction(
        "/ui/timer/signal",
        Permission.FIRE,
        context ->
            RunActions.sendSignal(
                context,
                (name, payload) ->
                    context.getOperations().steps().sendSignal(parseKey(context), name, payload)));
  }

  private static TimerKey parseKey(PageContext context) {
    return new TimerKey(
        context.getParameter("type").isEmpty() ? null : context.getParameter("type"),
        context.getParameter("key"));
  }

  private void renderList(PageContext context) {
    InputParser input = context.getInput();
    TimerQuery query =
        input
            .find("search", TimerQuery.ALL::withPrefix)
            .orElse(TimerQuery.ALL)
            .withType(input.find("type", TimerKey::checkTypeName).orElse(null))
            .page(
                input.find("after", text -> TimerKey.of(Formats.decodeKey(text))).orElse(null),
                PAGE_SIZE + 1);
    List<StoredTimer> timers = store.timers().search(query);
    String self = Links.withQuery("/ui/timers", "search", query.prefix(), "type", query.type());
    if (timers.size() > PAGE_SIZE) {
      timers = timers.subList(0, PAGE_SIZE);
      context.with(
          "next",
          Links.withQuery(
              self, "after", Formats.encodeKey(timers.getLast().timerKey().toTriggerKey())));
    }
    context
        .with("timers", timers)
        .with("query", query)
        .with("first", query.after() == null ? null : self)
        .render("timers");
  }

  private void renderTimer(PageContext context) {
    TimerKey key = parseKey(context);
    StoredTimer timer =
        store.timers().find(key).orElseThrow(() -> BelfryException.notFound("Timer " + key));
    OccurrenceState occurrence =
        Optional.ofNullable(timer.run())
            .flatMap(store.runs()::find)
            .map(run -> OccurrenceState.load(store, run))
            .orElseGet(() -> OccurrenceState.loadUnstarted(store, timer, context.now()));
    context
        .with("timer", timer)
        .with("occurrence", occurrence)
        .with("timeline", Timeline.build(store, occurrence, context.getFormats(), 0))
        .render("timer");
  }

  private static Redirect rescheduleTimer(PageContext context) {
    Instant due = context.getInput().requireTime("due");
    requireApplied(
        context.getOperations().timers().reschedule(parseKey(context), due), "rescheduled");
    return context.returnWithNotice(
        "The timer is now due at " + context.getFormats().formatTime(due) + ".");
  }

  private static Redirect cancelTimer(PageContext context) {
    requireApplied(
        context.getOperations().timers().cancel(List.of(parseKey(context))).getFirst(),
        "cancelled");
    return context.returnWithNotice("Cancelled the timer.");
  }

  private static void requireApplied(TimerChange change, String pastTense) {
    if (!change.changed()) {
      throw BelfryException.conflict(
          "The timer was not "
              + pastTense
              + ", as it is "
              + TextNormalizer.formatConstant(change.state())
              + ".");
    }
  }
}
