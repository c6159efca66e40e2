package dev.belfry.spi;

import dev.belfry.model.BelfryException;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import dev.belfry.store.Steps;
import dev.belfry.store.Timers;
import java.sql.Connection;
import java.util.Optional;

/**
 * The persistent state of one cluster. Implementations are thread-safe, and every call is atomic.
 */
public interface Store extends AutoCloseable {
  /** The cluster's name. */
  String name();

  Definitions definitions();

  Catalog catalog();

  Runs runs();

  Timers timers();

  Cluster cluster();

  Dispatch dispatch();

  Steps steps();

  StepJournal stepJournal();

  Instances instances();

  /** Throws unless the store responds. Unlike other calls, it never waits for an outage to end. */
  default void probe() {
    cluster().now();
  }

  /**
   * A view whose definitions, catalog, runs and cluster use the caller's connection, and join its
   * transaction if it has one. Closing the view does nothing.
   *
   * @throws BelfryException if the store is not a database that the caller can connect to
   */
  Store within(Connection connection);

  /** The connection of the calling thread's transaction, if this store's calls join one. */
  Optional<Connection> findCallerConnection();

  /**
   * Completes a run inside the caller's transaction.
   *
   * @throws BelfryException FENCED if its node has lost it, and as {@link #within}
   */
  void completeIn(Connection connection, Completion completion);

  @Override
  void close();
}
