package dev.belfry.server.dashboard.grid;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.dates.OccurrenceQueries;
import dev.belfry.jdbc.internal.report.ShardQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.DatedOccurrence;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Jobs by business date. Each job is followed by the jobs that run after it.
 *
 * @param omitted the jobs that have too many occurrences in the range, or no business dates
 * @param next the first requested job that is left to the next page; null if there is none
 */
public record Grid(List<LocalDate> dates, List<Row> rows, List<Key> omitted, @Nullable Key next) {
  private static final int MAX_ROWS = 60;

  /**
   * Shards are counted for this many cells, the latest first, until {@link #MAX_SHARD_ROWS} are
   * read.
   */
  private static final int MAX_SHARDED_CELLS = 30;

  private static final int MAX_SHARD_ROWS = 10_000;

  /**
   * {@code upstreams} are the listed jobs that it runs after. A date without an occurrence has no
   * cell.
   */
  public record Row(Key job, List<Key> upstreams, Map<LocalDate, GridCell> cells) {
    public boolean hasSelectableCell() {
      return cells.values().stream().anyMatch(GridCell::isSelectable);
    }

    public @Nullable GridCell findCell(LocalDate date) {
      return cells.get(date);
    }
  }

  /**
   * The rows of {@code keys} and of their dependents, from {@code from} to {@code to} inclusive.
   */
  static Grid load(ServerStore store, List<Key> keys, LocalDate from, LocalDate to) {
    Map<Key, JobDefinition> jobs = loadWithDependents(store, keys);
    OccurrenceQueries.Page page =
        store.reports().listOccurrences(List.copyOf(jobs.keySet()), from, to);
    Map<Key, List<DatedOccurrence>> occurrences = page.occurrences();
    Map<DatedOccurrence, String> shards = countShards(store, jobs, occurrences);
    List<Row> rows = new ArrayList<>();
    jobs.forEach((key, job) -> {
      Set<LocalDate> openDependentDates =
          jobs.values().stream()
              .filter(other -> other.spec().options().after().contains(key))
              .flatMap(dependent -> occurrences.getOrDefault(dependent.key(), List.of()).stream())
              .filter(GridCell::isOpen)
              .map(DatedOccurrence::businessDate)
              .collect(Collectors.toSet());
      Map<LocalDate, GridCell> cells = new TreeMap<>();
      occurrences.getOrDefault(key, List.of()).stream()
          .collect(Collectors.groupingBy(DatedOccurrence::businessDate))
          .forEach((date, ofDate) ->
              cells.put(
                  date,
                  new GridCell(
                      key,
                      date,
                      ofDate,
                      ofDate.size() == 1 ? shards.get(ofDate.getFirst()) : null,
                      openDependentDates.contains(date)
                          && ofDate.stream().noneMatch(GridCell::isOpen))));
      if (occurrences.containsKey(key)) {
        rows.add(
            new Row(
                key,
                job.spec().options().after().stream().filter(occurrences::containsKey).toList(),
                cells));
      }
    });
    return new Grid(
        from.datesUntil(to.plusDays(1)).toList(),
        rows,
        jobs.keySet().stream()
            .takeWhile(key -> !key.equals(page.next()))
            .filter(key -> !occurrences.containsKey(key))
            .toList(),
        page.next());
  }

  /** In the order of the rows: a job comes after each listed job that it runs after. */
  private static Map<Key, JobDefinition> loadWithDependents(ServerStore store, List<Key> keys) {
    Set<Key> reached = new TreeSet<>(keys);
    for (List<Key> frontier = keys; !frontier.isEmpty() && reached.size() < MAX_ROWS; ) {
      frontier =
          store
              .reports()
              .jobs()
              .listOtherDependents(List.copyOf(reached), MAX_ROWS - reached.size());
      reached.addAll(frontier);
    }
    Map<Key, JobDefinition> remaining = new TreeMap<>(store.findJobsDeferred(reached).get());
    Map<Key, JobDefinition> ordered = new LinkedHashMap<>();
    reached.forEach(key -> appendIfReady(key, remaining, ordered));
    return ordered;
  }

  private static void appendIfReady(
      Key key, Map<Key, JobDefinition> remaining, Map<Key, JobDefinition> ordered) {
    JobDefinition job = remaining.get(key);
    if (job != null && job.spec().options().after().stream().noneMatch(remaining::containsKey)) {
      remaining.remove(key);
      ordered.put(key, job);
      List.copyOf(remaining.values()).stream()
          .filter(other -> other.spec().options().after().contains(key))
          .forEach(dependent -> appendIfReady(dependent.key(), remaining, ordered));
    }
  }

  private static Map<DatedOccurrence, String> countShards(
      ServerStore store,
      Map<Key, JobDefinition> jobs,
      Map<Key, List<DatedOccurrence>> occurrences) {
    List<DatedOccurrence> unfinished =
        jobs.values().stream()
            .filter(job -> job.spec().options().isSharded())
            .flatMap(job -> occurrences.getOrDefault(job.key(), List.of()).stream())
            .filter(occurrence ->
                occurrence.run() != null && occurrence.state() != DatedOccurrence.State.SUCCEEDED)
            .sorted(Comparator.comparing(DatedOccurrence::scheduled).reversed())
            .limit(MAX_SHARDED_CELLS)
            .toList();
    Map<DatedOccurrence, String> counts = new HashMap<>();
    for (int i = 0, rowCount = 0; i < unfinished.size() && rowCount < MAX_SHARD_ROWS; i++) {
      DatedOccurrence occurrence = unfinished.get(i);
      Map<String, Long> byState =
          store
              .reports()
              .shards()
              .countByState(occurrence.job(), requireNonNull(occurrence.occurrence()));
      long shardCount = ShardQueries.sumCounts(byState);
      rowCount += Math.toIntExact(shardCount);
      if (shardCount > 0) {
        counts.put(
            occurrence, byState.getOrDefault(Outcome.SUCCEEDED.name(), 0L) + "/" + shardCount);
      }
    }
    return counts;
  }
}
