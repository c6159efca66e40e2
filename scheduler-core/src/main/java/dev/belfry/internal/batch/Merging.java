package dev.belfry.internal.batch;

import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.spi.Change;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Merges several calls of the store into one, and splits its result again. */
public final class Merging {
  /** The most definitions or keys in a call that is worth merging with others. */
  public static final int MAX_CALL_SIZE = 20;

  private Merging() {}

  /** Whether {@code change} only adds a few jobs and triggers. */
  public static boolean canMerge(Change change) {
    return change.mode() == Change.Mode.ADD
        && change.jobs().size() + change.triggers().size() <= MAX_CALL_SIZE
        && change.calendars().isEmpty()
        && change.expected().isEmpty()
        && !change.dryRun();
  }

  /** Passes {@code changes} to {@code store} as one. Each must satisfy {@link #canMerge}. */
  public static List<Applied> applyMerged(List<Change> changes, Function<Change, Applied> store) {
    List<JobDefinition> jobs = concatenate(changes, Change::jobs);
    List<JobDefinition> fallbackJobs =
        concatenate(changes, Change::fallbackJobs).stream().distinct().toList();
    return applyToConcatenation(
            changes.stream().map(Change::triggers).toList(),
            triggers ->
                store
                    .apply(
                        Change.of(Change.Mode.ADD, jobs, triggers).withFallbackJobs(fallbackJobs))
                    .cursors())
        .stream()
        .map(cursors -> new Applied(cursors, List.of()))
        .toList();
  }

  /**
   * Calls {@code function} once with the elements of all {@code lists}, and returns the results of
   * each list. The function must return one result for each element, in order.
   */
  public static <Q, R> List<List<R>> applyToConcatenation(
      List<List<Q>> lists, Function<List<Q>, List<R>> function) {
    List<R> results = function.apply(concatenate(lists, Function.identity()));
    List<List<R>> parts = new ArrayList<>(lists.size());
    int start = 0;
    for (List<Q> list : lists) {
      parts.add(List.copyOf(results.subList(start, start + list.size())));
      start += list.size();
    }
    return parts;
  }

  private static <S, T> List<T> concatenate(List<S> sources, Function<S, List<T>> part) {
    List<T> all = new ArrayList<>();
    sources.forEach(source -> all.addAll(part.apply(source)));
    return all;
  }
}
