package dev.belfry.server.dashboard.job;

import dev.belfry.jdbc.internal.run.BackfillPreview;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.InputParser;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import dev.belfry.server.dashboard.web.Sessions;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Previews the backfill of a trigger's range, and then queues it. */
public final class BackfillPage {
  private static final int MAX_LISTED_TIMES = 10;

  /**
   * The occurrences in the form's range.
   *
   * @param repeats those of {@code missing} whose date has succeeded at a time that the schedule no
   *     longer has
   */
  private record Selection(
      StoredTrigger trigger,
      Instant from,
      Instant to,
      int scheduledCount,
      List<Instant> missing,
      Set<Instant> repeats) {
    /** Identifies the selection, so that the one which is queued is the one that was shown. */
    String getDigest() {
      return Sessions.hash(missing + " " + repeats);
    }
  }

  private BackfillPage() {}

  public static void registerRoutes(DashboardRouter router) {
    router.get("/ui/job/backfill", Permission.OPERATE, BackfillPage::renderPreview);
    router.addAction("/ui/job/backfill", Permission.OPERATE, BackfillPage::queueOccurrences);
  }

  private static Selection selectOccurrences(PageContext context) {
    InputParser input = context.getInput();
    Key key = input.getKeys().getFirst();
    Instant from = input.requireTime("from");
    Instant to = input.requireEndTime("to");
    if (to.isBefore(from)) {
      throw new FieldException(
          "to", "This must not be before " + context.getFormats().formatTime(from));
    }
    ServerStore store = context.getStore();
    StoredTrigger trigger =
        store
            .catalog()
            .trigger(key)
            .orElseThrow(() -> BelfryException.notFound(Kind.TRIGGER.named(key)));
    BackfillPreview preview =
        FieldException.attributeTo(
            "from", () -> store.reports().previewBackfill(key, from, to, isForced(context)));
    ZoneId zone = trigger.definition().timing().plan().zone();
    Set<LocalDate> succeededDates =
        preview.formerSuccesses().stream()
            .map(time -> LocalDate.ofInstant(time, zone))
            .collect(Collectors.toSet());
    Set<Instant> repeats =
        preview.missing().stream()
            .filter(time -> succeededDates.contains(LocalDate.ofInstant(time, zone)))
            .collect(Collectors.toCollection(TreeSet::new));
    return new Selection(trigger, from, to, preview.scheduledCount(), preview.missing(), repeats);
  }

  private static boolean isForced(PageContext context) {
    return context.getTrimmed("force") != null;
  }

  private static void renderPreview(PageContext context) {
    Selection selection = selectOccurrences(context);
    List<Instant> times =
        selection.missing().stream().filter(time -> !selection.repeats().contains(time)).toList();
    context
        .with("trigger", selection.trigger().definition())
        .with("from", selection.from())
        .with("to", selection.to())
        .with("lastMissing", selection.missing().isEmpty() ? null : selection.missing().getLast())
        .with("force", isForced(context))
        .with("plan", selection.getDigest())
        .with("scheduledCount", selection.scheduledCount())
        .with("count", times.size())
        .with("times", times.stream().limit(MAX_LISTED_TIMES).toList())
        .with("repeatCount", selection.repeats().size())
        .with("repeats", selection.repeats().stream().limit(MAX_LISTED_TIMES).toList())
        .render("backfill");
  }

  /** Each contiguous range of occurrences that are not excluded is one backfill. */
  private static Redirect queueOccurrences(PageContext context) {
    Selection selection = selectOccurrences(context);
    if (!selection.getDigest().equals(context.getParameter("plan"))) {
      throw new BelfryException(
          BelfryException.Reason.STALE,
          "The occurrences have changed since this preview, so nothing was queued. Reload the page.");
    }
    Set<Instant> excluded = context.getTrimmed("repeat") == null ? selection.repeats() : Set.of();
    List<Instant> times = selection.missing();
    int count = 0;
    for (int first = 0, end = 0; end <= times.size(); end++) {
      if (end == times.size() || excluded.contains(times.get(end))) {
        if (first < end) {
          count +=
              context
                  .getOperations()
                  .backfill(
                      selection.trigger().definition().key(),
                      times.get(first),
                      times.get(end - 1),
                      isForced(context));
        }
        first = end + 1;
      }
    }
    return context.returnWithNotice(
        "Queued " + context.getFormats().formatCount(count, "occurrence") + ".");
  }
}
