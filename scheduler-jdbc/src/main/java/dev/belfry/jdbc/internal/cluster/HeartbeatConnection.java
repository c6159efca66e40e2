package dev.belfry.jdbc.internal.cluster;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.sql.BorrowedConnection;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.ReservedConnection;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.PGNotification;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The one connection that a node reserves, so that busy jobs cannot starve its heartbeats. It also
 * listens for notifications, and holds the lock whose absence tells peers of a crash.
 *
 * <p>Behind a transaction pooler the connection has no dedicated server session, so it does
 * neither. A pooler is detected by a backend PID that differs from the one reported at login.
 */
public final class HeartbeatConnection implements ReservedConnection, AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HeartbeatConnection.class);
  private static final int TIMEOUT_MILLIS = 3_000;
  private static final int LISTEN_MILLIS = 50;

  private static final Sql BACKEND_PID = new Sql("SELECT pg_backend_pid()");
  private static final Sql REPLACE_LOCK_TIMEOUT =
      new Sql(
          """
          SELECT previous, set_config('lock_timeout', :timeout, false)
          FROM (SELECT current_setting('lock_timeout') AS previous OFFSET 0) saved
          """);
  private static final Sql LOCK = new Sql("SELECT pg_try_advisory_lock(:class, :node::int)");

  /** Sends a heartbeat. {@code locked} is whether this session holds the node's advisory lock. */
  @FunctionalInterface
  public interface HeartbeatCallback<T> {
    T run(Database session, boolean locked);
  }

  private final Database database;
  private final String channel;
  private final DueTimeCache dueTimes;

  /** Fair, so that the listener yields to a heartbeat. */
  private final ReentrantLock connectionLock = new ReentrantLock(true);

  private final Set<Long> lockedNodes = new HashSet<>();
  private volatile @Nullable BorrowedConnection borrowed;
  private String originalLockTimeout = "0";
  private boolean direct;
  private boolean closed;

  public HeartbeatConnection(Database database, String channel, DueTimeCache dueTimes) {
    this.database = database;
    this.channel = channel;
    this.dueTimes = dueTimes;
  }

  /** Borrows the connection before any job can exhaust the pool. */
  public void reserve() {
    runOnConnection(session -> true);
  }

  public <T> T use(long node, HeartbeatCallback<T> use) {
    return runOnConnection(session -> {
      Call lock = LOCK.with("class", AdvisoryLocks.SESSION).with("node", node);
      if (direct && !lockedNodes.contains(node) && session.query(lock, Row::getBoolean).get(0)) {
        lockedNodes.add(node);
      }
      return use.run(session, lockedNodes.contains(node));
    });
  }

  /** Runs a short read without the pool's validation query. Returns false if not connected. */
  public boolean readIfOpen(Consumer<Database> read) {
    connectionLock.lock();
    try {
      return borrowed != null
          && runOnConnection(session -> {
            read.accept(session);
            return true;
          });
    } finally {
      connectionLock.unlock();
    }
  }

  @Override
  public boolean isOpen() {
    return borrowed != null;
  }

  @Override
  public <T> T lend(Function<Connection, T> work) {
    connectionLock.lock();
    try {
      BorrowedConnection open = borrowed;
      if (open == null) {
        throw SqlErrors.unavailable(new SQLException("the node has no connection"));
      }
      return runOnConnection(_ -> work.apply(open.connection()));
    } finally {
      connectionLock.unlock();
    }
  }

  private <T> T runOnConnection(Function<Database, T> work) {
    connectionLock.lock();
    try {
      return work.apply(database.on(connect()));
    } catch (SQLException e) {
      discardConnection();
      throw SqlErrors.unavailable(e);
    } catch (BelfryException e) {
      // A replacement may be unobtainable: the pool can be exhausted.
      if (!SqlErrors.isConnectionUsable(e)) {
        discardConnection();
      }
      throw e;
    } finally {
      connectionLock.unlock();
    }
  }

  /** One short wait for notifications. Only heartbeats reconnect. */
  public void listen() throws InterruptedException {
    connectionLock.lockInterruptibly();
    try {
      if (borrowed != null && direct) {
        for (PGNotification notification :
            borrowed.connection().unwrap(PGConnection.class).getNotifications(LISTEN_MILLIS)) {
          dueTimes.handleNotification(notification.getParameter());
        }
        return;
      }
    } catch (SQLException e) {
      LOG.debug("The heartbeat connection failed", e);
      discardConnection();
    } finally {
      connectionLock.unlock();
    }
    Thread.sleep(LISTEN_MILLIS);
  }

  private Connection connect() throws SQLException {
    if (closed) {
      throw new SQLException("the store is closed");
    }
    if (borrowed == null) {
      borrowed = database.open(TIMEOUT_MILLIS);
      Connection connection = borrowed.connection();
      Database session = database.on(connection);
      direct =
          session.query(BACKEND_PID.call(), Row::getInt).get(0)
              == connection.unwrap(PGConnection.class).getBackendPID();
      if (direct) {
        try (Statement statement = connection.createStatement()) {
          statement.execute("LISTEN " + channel);
        }
        // Otherwise each statement that times out behind a lock would leave a waiting backend.
        originalLockTimeout =
            replaceLockTimeout(
                connection, Database.TimeoutProfile.HEARTBEAT.getLockTimeoutMillis());
      }
      dueTimes.handleNotification(DueTimeCache.REFRESH);
    }
    return borrowed.connection();
  }

  private String replaceLockTimeout(Connection connection, String timeout) {
    Call replace = REPLACE_LOCK_TIMEOUT.with("timeout", timeout);
    return database.on(connection).query(replace, Row::getString).getFirst();
  }

  /**
   * The connection is aborted rather than returned to the pool, because it listens and holds locks.
   */
  private void discardConnection() {
    if (borrowed != null) {
      Database.discard(borrowed.connection());
      borrowed = null;
      lockedNodes.clear();
    }
  }

  @Override
  public void close() {
    connectionLock.lock();
    try {
      closed = true;
      if (borrowed != null && release(borrowed)) {
        borrowed = null;
      }
      discardConnection();
    } finally {
      connectionLock.unlock();
    }
  }

  private boolean release(BorrowedConnection open) {
    try {
      if (direct) {
        try (Statement statement = open.connection().createStatement()) {
          statement.execute("UNLISTEN *; SELECT pg_advisory_unlock_all()");
        }
        replaceLockTimeout(open.connection(), originalLockTimeout);
      }
      open.close();
      return true;
    } catch (SQLException | BelfryException e) {
      return false;
    }
  }
}
