package dev.belfry.spi;

import dev.belfry.model.BelfryException;
import dev.belfry.model.RunStep;
import java.sql.Connection;
import java.util.List;

/**
 * The store operations behind a running job's steps. Each throws {@link BelfryException} FENCED
 * unless the node owns the run, and all but {@link #writeIn} can be repeated after a lost reply.
 */
public interface StepJournal {
  /** All that is stored for the run's occurrence. */
  List<RunStep> load(long node, long run);

  /**
   * Commits a step's new state, and returns its stored state. A stored step changes only if it is
   * WAITING, or RUNNING in this run. So a signal that has arrived wins over its wait and its
   * timeout.
   */
  RunStep write(long node, StepWrite step);

  /**
   * Throws {@link BelfryException} INVALID unless {@link #writeIn} can join this connection's
   * transaction.
   */
  void requireTransaction(Connection connection);

  /**
   * Stores a finished step inside the caller's transaction.
   *
   * @throws BelfryException CONFLICT if it is stored already, and as {@link #requireTransaction}
   */
  RunStep writeIn(Connection connection, long node, StepWrite step);

  /** Deletes a step that is in the given state, which is RUNNING or TIMED_OUT. */
  void discard(long node, StepWrite step);
}
