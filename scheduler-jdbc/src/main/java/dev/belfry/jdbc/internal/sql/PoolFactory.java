package dev.belfry.jdbc.internal.sql;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.pool.HikariPool;
import dev.belfry.model.BelfryException;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens HikariCP pools with Belfry's defaults. */
public final class PoolFactory {
  public static final int DEFAULT_SIZE = 10;

  private PoolFactory() {}

  /** {@code customizer} may override the pool's defaults. */
  public static HikariDataSource open(
      String url,
      @Nullable String user,
      @Nullable String password,
      int size,
      Consumer<HikariConfig> customizer) {
    if (size < 2) {
      throw BelfryException.invalid("A pool needs at least 2 connections, not " + size);
    }
    UrlConnector connector = new UrlConnector(url, user, password);
    HikariConfig config = new HikariConfig();
    // Through an adapter, which ignores the login timeout that HikariCP sets on its data source.
    config.setDataSource(connector.asDataSource());
    config.setMaximumPoolSize(size);
    config.setMinimumIdle(Math.min(size, 4));
    config.setConnectionTimeout(connector.getConnectTimeoutForAllHosts().toMillis());
    config.setValidationTimeout(TimeUnit.SECONDS.toMillis(2));
    customizer.accept(config);
    try {
      return new HikariDataSource(config);
    } catch (HikariPool.PoolInitializationException e) {
      String reason = requireNonNullElse(e.getCause(), e).getMessage();
      throw new BelfryException(
          BelfryException.Reason.UNAVAILABLE,
          "Cannot connect to " + connector.getAddress() + ": " + reason,
          e);
    }
  }
}
