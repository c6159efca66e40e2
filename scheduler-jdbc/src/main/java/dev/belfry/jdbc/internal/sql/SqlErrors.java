package dev.belfry.jdbc.internal.sql;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.BelfryException;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;
import org.postgresql.util.PSQLException;

/** Wraps SQL exceptions and classifies them by SQLSTATE. */
public final class SqlErrors {
  static final String IDLE_TIMEOUT = "25P03";
  static final String INSUFFICIENT_RESOURCES = "53000";

  private SqlErrors() {}

  public static BelfryException unavailable(SQLException e) {
    return new BelfryException(
        BelfryException.Reason.UNAVAILABLE, "The database failed: " + getReason(e), e);
  }

  public static String getReason(SQLException e) {
    // A pool's timeout hides the reason in its cause. The server's detail can quote users' data.
    Throwable reason = e.getCause() instanceof SQLException cause ? cause : e;
    return String.valueOf(
        reason instanceof PSQLException own && own.getServerErrorMessage() != null
            ? own.getServerErrorMessage().getMessage()
            : reason.getMessage());
  }

  /** The statement was refused and nothing was committed, but the database is working. */
  public static boolean isRefusal(RuntimeException e) {
    String state = getSqlState(e);
    return state == null || !(state.isEmpty() || state.matches("(08|25(?!P02)|53|57|58|28|3D).*"));
  }

  /** Whether the connection on which {@code e} occurred can run further statements. */
  public static boolean isConnectionUsable(RuntimeException e) {
    String state = getSqlState(e);
    return (isRefusal(e) && !requiresNewConnection(e)) || (state != null && state.startsWith("53"));
  }

  static boolean isConnectionFailure(SQLException e) {
    return requireNonNullElse(e.getSQLState(), "").startsWith("08");
  }

  static boolean isIdleTimeout(RuntimeException e) {
    return IDLE_TIMEOUT.equals(getSqlState(e));
  }

  public static boolean isLockTimeout(RuntimeException e) {
    return "55P03".equals(getSqlState(e));
  }

  public static boolean isDuplicate(RuntimeException e) {
    return "23505".equals(getSqlState(e));
  }

  static boolean isDeadlock(RuntimeException e) {
    return "40P01".equals(getSqlState(e));
  }

  /**
   * A new connection may do better: after a failover it can reach the new primary, and it has no
   * outdated list of history's partitions.
   */
  static boolean requiresNewConnection(RuntimeException e) {
    return "25006".equals(getSqlState(e)) || "23514".equals(getSqlState(e));
  }

  private static @Nullable String getSqlState(RuntimeException e) {
    return e.getCause() instanceof SQLException sql
        ? requireNonNullElse(sql.getSQLState(), "")
        : null;
  }
}
