package dev.belfry.model;

/** The result of cancelling by key. */
public enum Cancellation {
  /** It will not start, or will not be retried. */
  CANCELLED,
  /** A node has claimed it: it is running, or about to. Or it has finished a step, and goes on. */
  ALREADY_STARTED,
  /** No such key: it was never added, was cancelled before, or has ended. */
  ABSENT
}
