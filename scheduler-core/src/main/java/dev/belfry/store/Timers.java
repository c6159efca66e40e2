package dev.belfry.store;

import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/**
 * Typed and plain timers by key, with their payloads as JSON. A timer that has ended is found for
 * as long as its history is kept. If a key was used more than once, it names the latest timer.
 */
public interface Timers {
  Optional<StoredTimer> find(TimerKey key);

  /** Pending, running and ended timers. Its cost depends on the page size alone. */
  List<StoredTimer> search(TimerQuery query);

  /**
   * Moves a PENDING timer, or the next attempt of a RETRYING one, to {@code due}. The timer keeps
   * its payload, its occurrence id and its pause. In any other state it is left as it is.
   */
  TimerChange reschedule(TimerKey key, Instant due);

  /**
   * Cancels the timers that are not running and have not ended, and returns a result for each key
   * in order. It can block for up to 2 s to determine whether a timer that was just claimed has
   * started.
   */
  List<TimerChange> cancel(List<TimerKey> keys);
}
