package dev.belfry.server.dashboard.attention;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.report.AttentionQueries;
import dev.belfry.jdbc.internal.report.AttentionQueries.RunGroup;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.server.dashboard.attention.AttentionItem.RunCause;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.Links;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What needs an operator in single jobs: one item for each job and cause. */
public record JobAttention(ServerStore store, Formats formats) {
  /** The most urgent first. A null {@code job} stands for all jobs. */
  public List<AttentionItem> listItems(@Nullable Key job) {
    AttentionQueries queries = store.reports().attention();
    List<AttentionItem> items = new ArrayList<>();
    Set<Key> outOfAttempts = new HashSet<>();
    for (RunCause cause : RunCause.values()) {
      List<RunGroup> groups =
          cause.awaitingOutcome == null
              ? queries.listFailing(job)
              : queries.listAwaiting(job, cause.awaitingOutcome);
      groups.stream()
          .filter(group -> cause != RunCause.FAILING || !outOfAttempts.contains(group.job()))
          .sorted(Comparator.comparing(RunGroup::latestEnded).reversed())
          .forEach(group -> items.add(describeRuns(cause, group)));
      if (cause != RunCause.UNKNOWN) {
        groups.forEach(group -> outOfAttempts.add(group.job()));
      }
      if (groups.size() == AttentionQueries.MAX_JOBS) {
        items.add(
            new AttentionItem(
                "bad",
                cause.label + ": further jobs",
                null,
                "Only the first " + AttentionQueries.MAX_JOBS + " jobs with this cause are listed.",
                cause.awaitingOutcome == null
                    ? "/ui/runs?outcome=FAILED"
                    : "/ui/jobs?state=ATTENTION",
                null,
                null));
      }
    }
    for (AttentionQueries.ErrorGroup group : queries.listInError(job)) {
      items.add(
          new AttentionItem(
              "bad",
              formatCount(group.count(), group.capped(), "trigger") + " in error",
              group.job(),
              formats.getFirstLine(requireNonNullElse(group.problem(), "")),
              Links.withKey("/ui/job", group.job()),
              null,
              null));
    }
    return items;
  }

  private AttentionItem describeRuns(RunCause cause, RunGroup group) {
    Outcome outcome = requireNonNullElse(cause.awaitingOutcome, Outcome.FAILED);
    String list =
        Links.withQuery(
            Links.withKey("/ui/runs", group.job()),
            "outcome",
            cause.awaitingOutcome == null ? null : "AWAITING");
    return new AttentionItem(
        "bad",
        cause.label + ": " + formatCount(group.count(), group.capped(), "run"),
        group.job(),
        formats.getFirstLine(
            formats.formatError(outcome, requireNonNullElse(group.latestError(), ""))),
        group.count() == 1 ? "/ui/runs/" + group.latestRun() : list,
        group.latestEnded(),
        cause);
  }

  private String formatCount(long count, boolean capped, String noun) {
    return (capped ? "at least " : "") + formats.formatCount(count, noun);
  }
}
