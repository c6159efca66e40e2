package dev.belfry.internal.lifecycle;

import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/**
 * Pairs the repeating triggers that a declaration adds to a job with those that it removes. A
 * trigger with no name gets a new key with each new schedule, so this is how it is edited.
 */
public final class RenamePolicy {
  /** The trigger that has fired last comes first. */
  private static final Comparator<TriggerSnapshot> LATEST_FIRST =
      Comparator.comparing(
          TriggerSnapshot::watermark, Comparator.nullsLast(Comparator.<Instant>reverseOrder()));

  private RenamePolicy() {}

  /**
   * Finds the predecessor of each added trigger that has one. One that is not in the DELETED phase
   * is taken over, and must not be deleted as well.
   */
  public static Map<Key, TriggerSnapshot> findPredecessors(
      JobSnapshot job, List<TriggerDefinition> added, List<TriggerSnapshot> removed, Instant now) {
    List<TriggerSnapshot> candidates =
        removed.stream().filter(TriggerSnapshot::readable).sorted(LATEST_FIRST).toList();
    List<TriggerSnapshot> unpaired = new ArrayList<>(candidates);
    List<TriggerDefinition> repeating =
        added.stream()
            .filter(trigger -> !(trigger.timing().plan().schedule() instanceof Schedule.Once))
            .toList();
    List<BiPredicate<Timing, Timing>> criteria =
        List.of(
            (one, old) -> one.sharesRhythm(old, now),
            (one, old) -> one.start().equals(old.start()),
            (_, _) -> true);
    Map<Key, TriggerSnapshot> predecessors = new HashMap<>();
    for (BiPredicate<Timing, Timing> matches : criteria) {
      for (TriggerDefinition trigger : repeating) {
        unpaired.stream()
            .filter(old ->
                !predecessors.containsKey(trigger.key())
                    && matches.test(trigger.timing(), old.definition().timing()))
            .findFirst()
            .ifPresent(old -> {
              unpaired.remove(old);
              // A trigger's own pause does not pass to another key, nor do the times that it held.
              predecessors.put(
                  trigger.key(), old.paused() && !job.paused() ? old.endAs(Phase.DELETED) : old);
            });
      }
    }
    // When one trigger is split into several, none of them may repeat its past.
    candidates.stream()
        .findFirst()
        .ifPresent(latest ->
            repeating.forEach(
                trigger -> predecessors.putIfAbsent(trigger.key(), latest.endAs(Phase.DELETED))));
    return predecessors;
  }

  /**
   * Of a deleted trigger with the same key and a renamed one, the one whose past reaches further.
   */
  public static TriggerSnapshot chooseLatest(TriggerSnapshot deleted, TriggerSnapshot renamed) {
    return LATEST_FIRST.compare(deleted, renamed) < 0 ? deleted : renamed;
  }
}
