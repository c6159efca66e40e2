package dev.belfry.model;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Why a run gave its worker back.
 *
 * @param signal the signal that it waits for; null for a snooze
 * @param until when it resumes, unless the signal arrives earlier
 */
public record Suspension(@Nullable String signal, Instant until) {
  public Suspension {
    requireNonNull(until, "A suspension needs the time at which it ends");
    if (signal != null) {
      Limits.checkName("signal's name", signal);
    }
  }

  public WaitReason toWaitReason() {
    return signal == null ? new WaitReason.Snooze(until) : new WaitReason.Signal(signal, until);
  }
}
