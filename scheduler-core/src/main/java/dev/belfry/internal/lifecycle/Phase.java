package dev.belfry.internal.lifecycle;

/** The state of a trigger or a pending attempt. A pause is separate from it. */
public enum Phase {
  /** It has a due time. Only this phase is in the index of due times. */
  READY,
  /** It fell due while its non-concurrent job ran, and waits for that run to end. */
  BLOCKED,
  /** It fell due while a limit of its job was reached, and waits for that limit. */
  LIMITED,
  /** A retried shard that waits for the next attempt of its parent to start. */
  AWAITS_PARENT,
  /** A pending attempt of an ordered job, which waits for an earlier occurrence. */
  HELD,
  /** A fixed delay whose run has not ended. */
  RUNNING,
  /** Its last occurrence is in progress, and it is deleted when that ends. */
  FINISHING,
  /** It has no next time, but stays: it was declared, or a calendar may yet give it one. */
  EXHAUSTED,
  /** Its job asked for it to be unscheduled. */
  STOPPED,
  ERROR,
  /** It does not exist any more, and only tells a successor what has already run. */
  DELETED;

  /**
   * Whether a claim has set it aside, so that a pause or an edit makes it READY for a new decision.
   */
  boolean isSetAside() {
    return this == BLOCKED || this == LIMITED;
  }
}
