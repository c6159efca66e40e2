package dev.belfry.jdbc.internal.service;

import dev.belfry.jdbc.internal.sql.GroupCommit;
import java.util.List;
import java.util.Optional;

/**
 * Commits the writes of concurrent callers in shared transactions. Thread-safe.
 *
 * @param <Q> a write
 * @param <R> its result
 */
@FunctionalInterface
public interface BatchWriter<Q, R> {
  /** The most writes in one call. */
  int MAX_WRITES = GroupCommit.MAX_BATCH_SIZE;

  /**
   * Returns one result for each of the independent {@code writes}. An empty result means that the
   * write was refused or met a lock, and stored nothing: repeat it in a transaction of its own.
   *
   * @throws dev.belfry.model.BelfryException UNAVAILABLE if the outcome is unknown
   */
  List<Optional<R>> submitAll(List<Q> writes);
}
