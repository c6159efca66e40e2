package dev.belfry.internal.lane;

/** Delays the next claim after claims that could take nothing. The caller synchronizes it. */
final class Backoff {
  private static final long MIN_MILLIS = 2;
  private static final long MAX_MILLIS = 500;

  private long delayMillis;
  private long notBefore;

  long getNotBefore() {
    return notBefore;
  }

  /** Doubles the delay, which ends at {@code latest} if that comes first. */
  void increase(long now, long latest) {
    delayMillis = Math.clamp(delayMillis * 2, MIN_MILLIS, MAX_MILLIS);
    notBefore = Math.min(latest, now + delayMillis);
  }

  /** Waits until {@code time} in one step. */
  void waitUntil(long time) {
    delayMillis = 0;
    notBefore = time;
  }

  /** Ends the present delay at {@code time}, if it is still running then. */
  void endBy(long time) {
    notBefore = Math.min(notBefore, time);
  }

  void reset() {
    delayMillis = 0;
    notBefore = 0;
  }
}
