package dev.belfry.server.jobsfile;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Key;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.store.Catalog;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a file that may be renaming a job or an 'at' trigger that has fired.
 *
 * <p>The store continues a repeating trigger that is renamed within its job. Any other new trigger
 * owes every time since its start. A file cannot show whether that is a rename or an unrelated job
 * that is late, and either assumption could double or lose a run, so the user must decide.
 */
final class RepeatedRunCheck {
  /** The declared triggers that this file lacks: their jobs, and those that fired by schedule. */
  private record Undeclared(Set<Key> jobs, Map<Object, List<StoredTrigger>> firedBySchedule) {}

  private final Catalog catalog;
  private final String origin;
  private final Set<Key> declaredKeys;

  /** Loaded on first use, because it reads all of the cluster's triggers. */
  private @Nullable Undeclared undeclared;

  RepeatedRunCheck(Catalog catalog, String origin, List<Key> declaredKeys) {
    this.catalog = catalog;
    this.origin = origin;
    this.declaredKeys = Set.copyOf(declaredKeys);
  }

  /** Checks a trigger whose key is not stored. */
  void check(DraftTrigger draft, Instant now) {
    Timing timing = draft.definition().timing();
    Key job = draft.definition().job();
    if (!draft.catchesUp(now) || (!timing.firesOnce() && getUndeclared().jobs().contains(job))) {
      return;
    }
    for (StoredTrigger stored :
        getUndeclared().firedBySchedule().getOrDefault(getScheduleKey(timing), List.of())) {
      TriggerDefinition old = stored.definition();
      boolean related = old.job().equals(job) || origin.equals(stored.origin());
      if (related && !timing.start().isAfter(requireNonNull(stored.cursor().previous()))) {
        throw draft
            .source()
            .error(
                "it looks like a rename, and would repeat what trigger %s of job %s has already run. %s. To run it all the same, delete the old trigger first"
                    .formatted(old.key(), old.job(), draft.describeRemedy()));
      }
    }
  }

  /** What a rename keeps. A stored start and count can differ from the file's after a misfire. */
  private static Object getScheduleKey(Timing timing) {
    return switch (timing.plan().schedule()) {
      case Schedule.Simple simple -> simple.interval();
      case Schedule.Once _ -> timing.start();
      case Schedule other -> other;
    };
  }

  private Undeclared getUndeclared() {
    if (undeclared == null) {
      List<StoredTrigger> triggers =
          StoredTriggers.all(catalog)
              .filter(stored ->
                  stored.origin() != null && !declaredKeys.contains(stored.definition().key()))
              .toList();
      undeclared =
          new Undeclared(
              triggers.stream()
                  .map(stored -> stored.definition().job())
                  .collect(Collectors.toSet()),
              triggers.stream()
                  .filter(stored -> stored.cursor().previous() != null)
                  .collect(
                      Collectors.groupingBy(
                          stored -> getScheduleKey(stored.definition().timing()))));
    }
    return undeclared;
  }
}
