package dev.belfry.jdbc;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.jdbc.internal.sql.PoolFactory;
import dev.belfry.model.BelfryException;
import org.jspecify.annotations.Nullable;

/** Creates the pool for a scheduler that is given a URL rather than a {@code DataSource}. */
public final class ConnectionPool {
  /** The default number of connections in a pool. A started node reserves one of them. */
  public static final int DEFAULT_SIZE = PoolFactory.DEFAULT_SIZE;

  private ConnectionPool() {}

  /**
   * Opens a pool. Every parameter of {@code url} reaches the driver, and no message repeats one,
   * since it may be a password.
   *
   * @param url a {@code jdbc:postgresql:} URL, or that of a wrapping driver on the class path, such
   *     as {@code jdbc:aws-wrapper:postgresql:}
   * @param user overrides the URL's user, unless null
   * @param password overrides the URL's password, unless null
   * @throws BelfryException if the URL is invalid or the database cannot be reached
   */
  public static HikariDataSource open(
      String url, @Nullable String user, @Nullable String password, int size) {
    return PoolFactory.open(url, user, password, size, _ -> {});
  }
}
