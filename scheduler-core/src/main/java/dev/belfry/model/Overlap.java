package dev.belfry.model;

/** What happens when a job becomes due while it is running, anywhere in the cluster. */
public enum Overlap {
  /** Both run. */
  ALLOW,
  /** The new run waits, as with {@code @DisallowConcurrentExecution}. */
  WAIT,
  /** The new occurrence is recorded as skipped. */
  SKIP,
  /** The running one is cancelled, and the new one starts when it has ended. */
  REPLACE,
  /** The new occurrence waits until every earlier one has succeeded or been settled. */
  ORDERED
}
