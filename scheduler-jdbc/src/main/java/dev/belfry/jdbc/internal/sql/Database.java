package dev.belfry.jdbc.internal.sql;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** Runs reads and transactions for one cluster, on connections of its own or on a caller's. */
public final class Database {
  /** The lock timeout and network timeout of a transaction. */
  public enum TimeoutProfile {
    /**
     * For edits, which may queue behind a caller's long transaction. The lock timeout is just below
     * the network timeout, because a backend that waits for a lock outlives its client.
     */
    BLOCKING("590000", 600_000),
    /** For lease renewals, which wait for a peer's transaction on the node's row. */
    HEARTBEAT("2000", 10_000),
    /** For batches, where one locked row would delay the others. */
    FAIL_FAST("100", 10_000);

    private final String lockTimeoutMillis;
    private final int networkTimeoutMillis;

    TimeoutProfile(String lockTimeoutMillis, int networkTimeoutMillis) {
      this.lockTimeoutMillis = lockTimeoutMillis;
      this.networkTimeoutMillis = networkTimeoutMillis;
    }

    public String getLockTimeoutMillis() {
      return lockTimeoutMillis;
    }
  }

  /**
   * The class of an advisory lock that marks a transaction as one that may be ended if its client
   * stalls. The second half of its key is the limit, in milliseconds.
   */
  public static final int STALL_MARKER_LOCK = 0x42454c07;

  private static final int MAX_DEADLOCK_ATTEMPTS = 5;
  private static final int MAX_IDLE_TIMEOUT_ATTEMPTS = 3;
  private static final int READ_TIMEOUT_MILLIS = 60_000;

  private static final Sql COMMIT = new Sql("COMMIT");
  private static final Sql SAVEPOINT = new Sql("SAVEPOINT belfry");
  private static final Sql RELEASE = new Sql("RELEASE SAVEPOINT belfry");
  private static final Sql ROLLBACK_TO_SAVEPOINT = new Sql("ROLLBACK TO SAVEPOINT belfry");

  private final ConnectionSource source;
  private final Supplier<@Nullable Connection> callerConnection;
  private final int cluster;
  private final Duration idleTimeout;

  private final @Nullable PoolFallback fallback;

  /**
   * Creates a handle for one cluster.
   *
   * @param callerConnection supplies the calling thread's own connection, if work should be done on
   *     that
   * @param idleTimeout how long a frozen client may keep its row locks
   */
  public Database(
      DataSource source,
      Supplier<@Nullable Connection> callerConnection,
      int cluster,
      Duration idleTimeout) {
    this(new ConnectionSource(source), callerConnection, cluster, idleTimeout, null);
  }

  private Database(
      ConnectionSource source,
      Supplier<@Nullable Connection> callerConnection,
      int cluster,
      Duration idleTimeout,
      @Nullable PoolFallback fallback) {
    this.fallback = fallback;
    this.source = source;
    this.callerConnection = callerConnection;
    this.cluster = cluster;
    this.idleTimeout = idleTimeout;
  }

  public Database on(Connection connection) {
    return new Database(source, () -> connection, cluster, idleTimeout, fallback);
  }

  /** The same, but never on a caller's connection. */
  public Database withoutCallerConnection() {
    return new Database(source, () -> null, cluster, idleTimeout, fallback);
  }

  /** A copy that uses {@code fallback} for everything with a short timeout. */
  public Database withFallback(PoolFallback fallback) {
    return new Database(source, callerConnection, cluster, idleTimeout, fallback);
  }

  int getClusterId() {
    return cluster;
  }

  void recordFailure(SQLException failure) {
    source.circuitBreaker.recordFailure(failure);
  }

  public Optional<Connection> findCallerConnection() {
    return Optional.ofNullable(callerConnection.get());
  }

  public boolean usesCallerConnection() {
    return callerConnection.get() != null;
  }

  /** Makes the database end the present transaction if its client freezes. */
  public Call limitIdleTime() {
    return TransactionSettings.LIMIT_IDLE_TIME.with(
        "millis", Long.toString(idleTimeout.toMillis()));
  }

  /** Runs one statement by itself. */
  public <T> List<T> query(Call call, Row.Reader<T> reader) {
    Tx pipeline = Pipeline.find(callerConnection);
    return pipeline != null
        ? pipeline.query(call, reader)
        : query(call, reader, READ_TIMEOUT_MILLIS);
  }

  /** As {@link #query}, with a short network timeout, for a node's background tasks. */
  public <T> List<T> queryFailFast(Call call, Row.Reader<T> reader) {
    return query(call, reader, TimeoutProfile.FAIL_FAST.networkTimeoutMillis);
  }

  private <T> List<T> query(Call call, Row.Reader<T> reader, int timeoutMillis) {
    return runOnConnection(
        callerConnection.get(),
        timeoutMillis,
        connection -> createUnmanagedTx(connection).query(call, reader));
  }

  /** For statements in whatever transaction mode {@code connection} is in. It keeps no plans. */
  private Tx createUnmanagedTx(Connection connection) {
    return new Tx(connection, this, false, true);
  }

  public <T> Optional<T> queryFirst(Call call, Row.Reader<T> reader) {
    return query(call, reader).stream().findFirst();
  }

  /**
   * Runs one statement that writes and waits for no row lock for long. It costs a transaction only
   * where the pool's isolation level would let two of them abort each other.
   */
  public <T> List<T> writeSingleStatement(Call call, Row.Reader<T> reader) {
    if (!source.isKnownReadCommitted()) {
      return write(TimeoutProfile.HEARTBEAT, tx -> tx.defer(call, reader)).get();
    }
    return runOnConnection(
        callerConnection.get(),
        TimeoutProfile.HEARTBEAT.networkTimeoutMillis,
        connection -> {
          source.circuitBreaker.requireClosed(() -> createUnmanagedTx(connection));
          return createUnmanagedTx(connection).query(call, reader);
        });
  }

  public void execute(Consumer<Tx> work) {
    write(
        TimeoutProfile.BLOCKING,
        tx -> {
          work.accept(tx);
          return true;
        });
  }

  public <T> T write(Function<Tx, T> work) {
    return write(TimeoutProfile.BLOCKING, work);
  }

  /**
   * Runs a transaction, and retries it after a deadlock or an idle timeout. Within a caller's
   * transaction it is a savepoint, so that a refusal leaves nothing half done and that transaction
   * usable.
   */
  public <T> T write(TimeoutProfile timeouts, Function<Tx, T> work) {
    Tx pipeline = Pipeline.find(callerConnection);
    return pipeline != null ? work.apply(pipeline) : write(timeouts, true, work);
  }

  private <T> T write(TimeoutProfile timeouts, boolean indexPlans, Function<Tx, T> work) {
    Connection provided = callerConnection.get();
    if (provided != null && !isAutoCommit(provided)) {
      return inSavepoint(provided, indexPlans, work);
    }
    for (int attempt = 1; ; attempt++) {
      try {
        return runOnConnection(
            provided,
            timeouts.networkTimeoutMillis,
            connection ->
                ManagedTransaction.run(
                    connection,
                    idleTimeout,
                    () -> transact(connection, timeouts, indexPlans, work)));
      } catch (BelfryException e) {
        // An idle timeout closes the connection, and background loops do their own retries.
        boolean retriesIdleTimeout = provided == null && timeouts == TimeoutProfile.BLOCKING;
        if (!(SqlErrors.isDeadlock(e) && attempt < MAX_DEADLOCK_ATTEMPTS)
            && !(SqlErrors.isIdleTimeout(e)
                && retriesIdleTimeout
                && attempt < MAX_IDLE_TIMEOUT_ATTEMPTS)) {
          throw e;
        }
      }
    }
  }

  /**
   * Runs {@code work} in the application's transaction, with no savepoint and no planner settings.
   * So its statements must not fail for bad input, and must carry the settings that they need.
   *
   * @return empty, without calling {@code work}, if the calling thread has no such transaction
   */
  public <T> Optional<T> writeWithoutSavepoint(Function<Tx, T> work) {
    Connection provided = callerConnection.get();
    if (provided == null || isAutoCommit(provided) || ManagedTransaction.find(provided) != null) {
      return Optional.empty();
    }
    Tx tx = new Tx(provided, this, true, true);
    T result = work.apply(tx);
    tx.flush();
    return Optional.of(result);
  }

  /** Runs work that makes several reads and writes as one transaction. */
  public <T> T inTransaction(Function<Connection, T> work) {
    return write(
        TimeoutProfile.BLOCKING,
        false,
        tx -> {
          tx.flush();
          return work.apply(tx.connection());
        });
  }

  /**
   * As {@link #inTransaction}, with a short lock timeout and the fewest round trips: the reads and
   * writes {@link #on} that connection share one {@link Tx}. There are no savepoints, so any error
   * fails the whole transaction, and may be thrown by a later call than the one that caused it.
   */
  public <T> T inPipeline(Function<Connection, T> work) {
    return write(TimeoutProfile.FAIL_FAST, tx -> Pipeline.run(tx, work));
  }

  public static boolean isAutoCommit(Connection connection) {
    try {
      return connection.getAutoCommit();
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }

  /** A connection of the source, for the caller to close. */
  public BorrowedConnection open(int networkTimeoutMillis) throws SQLException {
    return source.open(networkTimeoutMillis);
  }

  private <T> T runOnConnection(
      @Nullable Connection provided, int networkTimeoutMillis, Function<Connection, T> work) {
    if (provided != null) {
      return work.apply(provided);
    }
    // A job that was interrupted may still have to record what it did.
    boolean interrupted = Thread.interrupted();
    try {
      ConnectionSource.Acquisition pool = () -> open(networkTimeoutMillis);
      return fallback != null
              && networkTimeoutMillis <= TimeoutProfile.FAIL_FAST.networkTimeoutMillis
          ? fallback.run(pool, work)
          : ConnectionSource.runAndRelease(pool, work);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Aborts a connection, even if it belongs to a pool. */
  public static void discard(Connection connection) {
    try (connection) {
      connection.abort(Runnable::run);
      connection.getSchema(); // Fails, which is how a pool learns that it is dead.
    } catch (SQLException expected) {
      // It is closed either way.
    }
  }

  private <T> T transact(
      Connection connection, TimeoutProfile timeouts, boolean indexPlans, Function<Tx, T> work) {
    source.circuitBreaker.requireClosed(() -> createUnmanagedTx(connection));
    Tx tx = new Tx(connection, this, true, false);
    try {
      boolean readCommitted = !usesCallerConnection() && source.isReadCommitted(connection);
      connection.setAutoCommit(false);
      boolean committed = false;
      try {
        if (!readCommitted) {
          tx.run(TransactionSettings.ISOLATE.call());
        }
        tx.run(
            (indexPlans ? TransactionSettings.SET_UP : TransactionSettings.SET_LIMITS)
                .with("lock_timeout", timeouts.lockTimeoutMillis)
                .with("idle_timeout", Long.toString(idleTimeout.toMillis())));
        T result = work.apply(tx);
        if (!tx.isRollbackOnly()) {
          tx.run(COMMIT.call());
          tx.flush();
          committed = true;
          tx.runCommitActions();
        }
        return result;
      } finally {
        reset(connection, committed);
      }
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }

  private static void reset(Connection connection, boolean committed) {
    try {
      if (!committed) {
        connection.rollback();
      }
      connection.setAutoCommit(true);
    } catch (SQLException e) {
      discard(connection); // That ends the transaction too, and the first failure is reported.
    }
  }

  private <T> T inSavepoint(Connection connection, boolean indexPlans, Function<Tx, T> work) {
    Tx tx = new Tx(connection, this, true, true);
    tx.run(SAVEPOINT.call());
    if (indexPlans) {
      tx.run(TransactionSettings.OVERRIDE_PLANNER.call());
    }
    try {
      T result = work.apply(tx);
      if (tx.isRollbackOnly()) {
        tx.run(ROLLBACK_TO_SAVEPOINT.call());
      } else if (indexPlans) {
        tx.run(TransactionSettings.RESTORE_PLANNER.call());
      }
      tx.run(RELEASE.call());
      tx.flush();
      return result;
    } catch (RuntimeException | Error e) {
      if (tx.hasBegun()) {
        rollBackSavepoint(connection, e);
      }
      throw e;
    }
  }

  private void rollBackSavepoint(Connection connection, Throwable failure) {
    try {
      Tx tx = createUnmanagedTx(connection);
      tx.run(ROLLBACK_TO_SAVEPOINT.call());
      tx.run(RELEASE.call());
      tx.flush();
    } catch (BelfryException e) {
      failure.addSuppressed(e);
    }
  }
}
