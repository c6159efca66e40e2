package dev.belfry.jdbc.internal.service;

import dev.belfry.model.Key;
import dev.belfry.model.RunSelection;
import java.util.Optional;
import java.util.UUID;

/** Resolves the occurrences and runs that a request names, in order to authorize it. */
public interface RunDirectory {
  /** Returns the job of an occurrence that waits, runs or awaits an operator. */
  Optional<Key> findJob(UUID occurrence);

  /**
   * Whether {@code selection} lists a run with the outcome UNKNOWN or, if it is a filter, matches
   * one that awaits an operator.
   */
  boolean hasUnknownOutcome(RunSelection selection);
}
