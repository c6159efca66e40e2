package dev.belfry.jdbc.internal.config;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.zaxxer.hikari.HikariConfig;
import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.internal.config.BeanLoader;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.jdbc.internal.sql.PoolFactory;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The keys of a data source that has a URL. Quartz would pool it with c3p0 or HikariCP. Belfry
 * always uses HikariCP, so c3p0's keys are translated, and every other key is a HikariCP property.
 */
final class PoolKeys {
  /** They tune mechanisms that HikariCP does not have, or always performs. */
  private static final List<String> HARMLESS_KEYS =
      List.of(
          "provider",
          "validationQuery",
          "preferredTestQuery",
          "validateOnCheckout",
          "testConnectionOnCheckout",
          "testConnectionOnCheckin",
          "maxCachedStatementsPerConnection",
          "maxStatements",
          "maxStatementsPerConnection",
          "statementCacheNumDeferredCloseThreads",
          "initialPoolSize",
          "acquireIncrement",
          "acquireRetryAttempts",
          "acquireRetryDelay",
          "breakAfterAcquireFailure",
          "autoCommitOnClose",
          "forceIgnoreUnresolvedTransactions",
          "forceSynchronousCheckins",
          "numHelperThreads",
          "maxAdministrativeTaskTime",
          "propertyCycle",
          "contextClassLoaderSource",
          "privilegeSpawnedThreads",
          "debugUnreturnedConnectionStackTraces",
          "loginTimeout",
          "description");

  /** HikariCP disables a shorter keepalive time and resets a shorter lifetime. */
  private static final long MIN_PERIOD_SECONDS = 30;

  /** HikariCP resets a shorter idle timeout. */
  private static final long MIN_IDLE_SECONDS = 10;

  private final QuartzProperties properties;
  private final BeanLoader beans;
  private final String prefix;
  private final String url;

  private PoolKeys(QuartzProperties properties, BeanLoader beans, String prefix, String url) {
    this.properties = properties;
    this.beans = beans;
    this.prefix = prefix;
    this.url = url;
  }

  /** Null if the data source has no URL. */
  static @Nullable PoolKeys find(QuartzProperties properties, BeanLoader beans, String prefix) {
    HARMLESS_KEYS.forEach(name -> properties.accept(prefix + name));
    properties.refuse(prefix + "dataSourceClassName", "pool of that class; set URL instead");
    String url = getLast(properties::getString, prefix, "URL", "jdbcUrl");
    return url == null ? null : new PoolKeys(properties, beans, prefix, url);
  }

  /** The pool of the store, which connects at once. */
  HikariDataSource openStorePool() {
    readDriver(); // The URL selects the driver.
    return PoolFactory.open(url, readUser(), readPassword(), readSize(), this::configure);
  }

  /** A pool for jobs, on any database. As in Quartz, it connects on first use. */
  HikariDataSource createLazyPool() {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setUsername(readUser());
    pool.setPassword(readPassword());
    pool.setMaximumPoolSize(readSize());
    String driver = readDriver();
    if (driver != null && !BeanLoader.trySetProperty(pool, "driverClassName", driver)) {
      throw new IllegalArgumentException(prefix + "driver: cannot load " + driver);
    }
    configure(pool);
    return pool;
  }

  private @Nullable String readDriver() {
    return getLast(properties::getString, prefix, "driver", "driverClass", "driverClassName");
  }

  private @Nullable String readUser() {
    return getLast(properties::getString, prefix, "user", "username");
  }

  private @Nullable String readPassword() {
    return properties.getPassword(prefix + "password");
  }

  private int readSize() {
    return requireNonNullElse(
        getLast(properties::getInt, prefix, "maxConnections", "maxPoolSize", "maximumPoolSize"),
        PoolFactory.DEFAULT_SIZE);
  }

  private void configure(HikariConfig config) {
    properties.applyIfPresent(prefix + "minPoolSize", properties::getInt, config::setMinimumIdle);
    properties.applyIfPresent(
        prefix + "checkoutTimeout", properties::getLong, config::setConnectionTimeout);
    properties.applyIfPresent(
        prefix + "dataSourceName", properties::getString, config::setPoolName);
    applySeconds(
        config::setIdleTimeout,
        MIN_IDLE_SECONDS,
        "discardIdleConnectionsSeconds",
        "maxIdleTime",
        "maxIdleTimeExcessConnections");
    applySeconds(
        config::setKeepaliveTime,
        MIN_PERIOD_SECONDS,
        "idleConnectionValidationSeconds",
        "idleConnectionTestPeriod");
    applySeconds(config::setMaxLifetime, MIN_PERIOD_SECONDS, "maxConnectionAge");
    beans.configure(prefix, config);
  }

  /** In both pools, 0 disables the feature. */
  private void applySeconds(LongConsumer setMillis, long minSeconds, String... names) {
    Long seconds = getLast(properties::getLong, prefix, names);
    if (seconds != null) {
      setMillis.accept(seconds <= 0 ? 0 : SECONDS.toMillis(Math.max(seconds, minSeconds)));
    }
  }

  /** Reads synonyms. As in Quartz, a pool's own name for a setting overrides Quartz's name. */
  private static <T> @Nullable T getLast(
      Function<String, @Nullable T> reader, String prefix, String... names) {
    return Stream.of(names)
        .map(name -> reader.apply(prefix + name))
        .filter(Objects::nonNull)
        .reduce((_, later) -> later)
        .orElse(null);
  }
}
