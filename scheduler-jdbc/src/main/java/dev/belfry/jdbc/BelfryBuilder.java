package dev.belfry.jdbc;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.config.StartupChecks;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import java.sql.Connection;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Makes a scheduler on a {@code DataSource}. Get one from {@link BelfrySchedulerFactory#builder}.
 */
public final class BelfryBuilder {
  public static final String DEFAULT_CLUSTER = StartupChecks.DEFAULT_CLUSTER;

  private final DataSource source;
  private String cluster = DEFAULT_CLUSTER;
  private NodeSettings settings = new NodeSettings();
  private Supplier<@Nullable Connection> transactions = () -> null;
  private Runnable onClose = () -> {};

  BelfryBuilder(DataSource source) {
    this.source = source;
  }

  /** The cluster to belong to. Clusters can share a database. Default: "belfry". */
  public BelfryBuilder cluster(String name) {
    cluster = Limits.checkName("cluster's name", name);
    return this;
  }

  public BelfryBuilder settings(NodeSettings nodeSettings) {
    settings = nodeSettings;
    return this;
  }

  /**
   * Makes every call join the calling thread's transaction, as {@link Belfry#within} does for one.
   *
   * @param current gives that transaction's connection, or null if the thread has none
   */
  public BelfryBuilder transactions(Supplier<@Nullable Connection> current) {
    transactions = current;
    return this;
  }

  /** Runs an action once the scheduler has shut down and its last job has ended. */
  public BelfryBuilder onClose(Runnable action) {
    onClose = action;
    return this;
  }

  /**
   * Makes the scheduler, which is not yet started. The schema is created or upgraded if need be.
   *
   * @throws BelfryException if the database cannot be reached or its schema is too new
   */
  public Belfry build() {
    return new BelfryScheduler(
        PostgresStore.open(source, cluster, transactions, settings.lease(), onClose),
        settings,
        false);
  }
}
