package dev.belfry.server.dashboard.grid;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunSelection;
import dev.belfry.server.dashboard.attention.BulkRunResult;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Sessions;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What running the selected cells of the grid does to each of their open occurrences.
 *
 * @param releasedJobs the jobs with an occurrence that is not selected, and that starts once the
 *     entries have succeeded
 */
public record RepairPlan(List<Entry> entries, List<Key> releasedJobs) {
  /** How an occurrence comes to run. */
  public enum Action {
    RETRY,
    BACKFILL,
    /** A job that it runs after is in the plan, and releases it. */
    FOLLOW,
    /** It is left out: a job that it runs after has not succeeded, and will not release it. */
    BLOCKED
  }

  /** {@code unknown} is set if its latest attempt may have taken effect. */
  public record Entry(DatedOccurrence occurrence, Action action, boolean unknown) {}

  private static final int MAX_ENTRIES = 500;

  /** The grid lists each job after its upstream jobs, so one pass finds what they release. */
  static RepairPlan create(ServerStore store, Grid grid, Set<String> selectedCells) {
    List<Entry> entries = new ArrayList<>();
    Set<Key> releasedJobs = new LinkedHashSet<>();
    Set<Map.Entry<Key, Instant>> planned = new HashSet<>();
    for (GridCell cell :
        grid.rows().stream().flatMap(row -> row.cells().values().stream()).toList()) {
      for (DatedOccurrence occurrence : cell.occurrences()) {
        boolean willRun = isReleasedBy(planned, occurrence);
        if (selectedCells.contains(cell.getId()) && GridCell.isOpen(occurrence)) {
          if (entries.size() == MAX_ENTRIES) {
            throw BelfryException.invalid(
                "Select at most " + MAX_ENTRIES + " occurrences at a time");
          }
          entries.add(createEntry(store, occurrence, willRun));
          willRun = entries.getLast().action() != Action.BLOCKED;
        } else if (willRun) {
          releasedJobs.add(cell.job());
        }
        if (willRun) {
          planned.add(Map.entry(cell.job(), occurrence.scheduled()));
        }
      }
    }
    entries.sort(Comparator.comparing(entry -> entry.occurrence().scheduled()));
    return new RepairPlan(entries, List.copyOf(releasedJobs));
  }

  /** Upstream jobs release an occurrence once, so not one that has had a run or was cancelled. */
  private static boolean isReleasedBy(
      Set<Map.Entry<Key, Instant>> planned, DatedOccurrence occurrence) {
    return occurrence.run() == null
        && !occurrence.unfinishedUpstreams().isEmpty()
        && occurrence.unfinishedUpstreams().stream()
            .allMatch(upstream -> planned.contains(Map.entry(upstream, occurrence.scheduled())));
  }

  private static Entry createEntry(
      ServerStore store, DatedOccurrence occurrence, boolean isReleased) {
    Optional<Run> retriedRun =
        switch (occurrence.state()) {
          // A settlement has no start, and no attempt to retry.
          case AWAITS_OPERATOR, FAILED ->
              store
                  .runs()
                  .find(requireNonNull(occurrence.run()))
                  .filter(run -> run.awaitsOperator() || run.started() != null);
          default -> Optional.empty();
        };
    if (retriedRun.isPresent()) {
      return new Entry(occurrence, Action.RETRY, retriedRun.get().outcome() == Outcome.UNKNOWN);
    }
    if (occurrence.unfinishedUpstreams().isEmpty()) {
      return new Entry(occurrence, Action.BACKFILL, false);
    }
    return new Entry(occurrence, isReleased ? Action.FOLLOW : Action.BLOCKED, false);
  }

  /** Identifies the plan, so that the one which is applied is the one that was shown. */
  public String getDigest() {
    return Sessions.hash(toString());
  }

  public boolean hasUnknown() {
    return entries.stream().anyMatch(Entry::unknown);
  }

  public long countRunnable() {
    return entries.stream().filter(entry -> entry.action() != Action.BLOCKED).count();
  }

  /** Queues the occurrences and returns a notice. */
  String apply(PageContext context) {
    Formats formats = context.getFormats();
    List<Long> runs =
        listOccurrences(Action.RETRY).map(occurrence -> requireNonNull(occurrence.run())).toList();
    String retried =
        runs.isEmpty()
            ? ""
            : BulkRunResult.retry(context, RunSelection.of(runs)).describe(formats, "Retried");
    // A date can have occurrences that the grid omits, such as those before its trigger's start.
    Map<Map.Entry<Key, LocalDate>, Set<Instant>> timesByCell =
        listOccurrences(Action.BACKFILL)
            .collect(
                Collectors.groupingBy(
                    occurrence -> Map.entry(occurrence.job(), occurrence.businessDate()),
                    LinkedHashMap::new,
                    Collectors.mapping(DatedOccurrence::scheduled, Collectors.toSet())));
    int backfillCount = 0;
    for (Map.Entry<Key, LocalDate> cell : timesByCell.keySet()) {
      Set<Instant> times = requireNonNull(timesByCell.get(cell));
      backfillCount +=
          context
              .getOperations()
              .runForDate(cell.getKey(), cell.getValue(), false, times::contains)
              .size();
    }
    return backfillCount == 0 && !runs.isEmpty()
        ? retried
        : retried + " Backfilled " + formats.formatCount(backfillCount, "occurrence") + ".";
  }

  private Stream<DatedOccurrence> listOccurrences(Action action) {
    return entries.stream().filter(entry -> entry.action() == action).map(Entry::occurrence);
  }
}
