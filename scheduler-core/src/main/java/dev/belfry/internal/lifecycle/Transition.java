package dev.belfry.internal.lifecycle;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The new state of a snapshot's parts, and its effects. A part that is null was absent or is now
 * deleted, and one that is unchanged is the same instance. Only this package changes it.
 */
public final class Transition {
  @Nullable JobSnapshot job;
  @Nullable TriggerSnapshot trigger;
  @Nullable PendingAttempt pending;
  private final List<Effect> effects = new ArrayList<>(2);

  /** Starts with nothing changed. */
  Transition(Snapshot before) {
    job = before.job();
    trigger = before.trigger();
    pending = before.pending();
  }

  public @Nullable JobSnapshot getJob() {
    return job;
  }

  public @Nullable TriggerSnapshot getTrigger() {
    return trigger;
  }

  public @Nullable PendingAttempt getPending() {
    return pending;
  }

  public List<Effect> getEffects() {
    return Collections.unmodifiableList(effects);
  }

  void add(Effect effect) {
    effects.add(effect);
  }
}
