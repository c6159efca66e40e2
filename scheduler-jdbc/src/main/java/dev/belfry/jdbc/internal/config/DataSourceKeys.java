package dev.belfry.jdbc.internal.config;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.internal.config.BeanLoader;
import dev.belfry.internal.config.JobStoreKind;
import dev.belfry.internal.config.QuartzConfiguration;
import dev.belfry.internal.config.QuartzProperties;
import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.quartz.utils.ConnectionProvider;
import org.quartz.utils.DBConnectionManager;
import org.quartz.utils.JNDIConnectionProvider;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Opens the data sources under {@code org.quartz.dataSource}, and selects that of the store. Public
 * only for the Spring starter.
 */
public final class DataSourceKeys implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(DataSourceKeys.class);
  private static final String PREFIX = "org.quartz.dataSource.";
  private static final String STORE_KEY = "org.quartz.jobStore.dataSource";

  private final QuartzProperties properties;
  private final QuartzConfiguration configuration;
  private final Map<String, ConnectionProvider> providers = new HashMap<>();
  private final Deque<AutoCloseable> resources = new ArrayDeque<>();

  public DataSourceKeys(QuartzProperties properties, QuartzConfiguration configuration) {
    this.properties = properties;
    this.configuration = configuration;
  }

  /** Opens every data source, and returns the store's. {@link #close} releases all of them. */
  public OpenedDataSource open() {
    JobStoreKind kind = configuration.jobStoreKind();
    String storeName = properties.getString(STORE_KEY);
    boolean fromSpring = kind == JobStoreKind.SPRING_DATA_SOURCE;
    openProviders(fromSpring ? null : storeName);
    if (fromSpring) {
      return SpringDataSource.open();
    }
    if (storeName != null) {
      return new OpenedDataSource(getDataSource(storeName), () -> {});
    }
    if (kind != JobStoreKind.RAM) {
      throw new IllegalArgumentException(
          STORE_KEY + " is not set, and Belfry needs PostgreSQL. " + TemporaryDatabase.REMEDY);
    }
    return openTemporary("org.quartz.jobStore.class=RAMJobStore");
  }

  /** Opens the data sources for jobs only, for a caller that supplies the store's. */
  public void openWithoutStore() {
    properties.accept(STORE_KEY);
    openProviders(null);
  }

  private void openProviders(@Nullable String storeName) {
    for (String name : listNames()) {
      openProvider(name, name.equals(storeName));
    }
    properties.refuseUnread();
    // As in Quartz, jobs can get connections from its manager by name.
    providers.forEach(DBConnectionManager.getInstance()::addConnectionProvider);
  }

  /** Starts a temporary database, which {@code setting} requested and {@link #close} deletes. */
  public OpenedDataSource openTemporary(String setting) {
    OpenedDataSource temporary = TemporaryDatabase.open(setting);
    resources.push(temporary.onClose()::run);
    return temporary;
  }

  @Override
  public synchronized void close() {
    while (!resources.isEmpty()) {
      try {
        resources.pop().close();
      } catch (Exception e) {
        LOG.warn("A data source could not be closed", e);
      }
    }
  }

  /** As in Quartz, a name ends at its first dot. The store's own name may contain dots. */
  private List<String> listNames() {
    String storeName = properties.getString(STORE_KEY);
    return properties.listNames(PREFIX).stream()
        .filter(key -> key.contains("."))
        .map(key ->
            storeName != null && key.startsWith(storeName + ".")
                ? storeName
                : key.substring(0, key.indexOf('.')))
        .distinct()
        .toList();
  }

  private DataSource getDataSource(String name) {
    ConnectionProvider provider = providers.get(name);
    if (provider instanceof PoolProvider(HikariDataSource pool)) {
      return pool;
    }
    ConnectionSupplier connections =
        provider != null
            ? provider::getConnection
            : () -> DBConnectionManager.getInstance().getConnection(name);
    return connections.asDataSource();
  }

  private void openProvider(String name, boolean isStore) {
    String prefix = PREFIX + name + ".";
    ConnectionProvider provider = createProvider(prefix, isStore);
    if (provider == null) {
      return;
    }
    resources.push(provider::shutdown);
    providers.put(name, provider);
  }

  /** Null if the keys define no provider, so that the application has to register one. */
  private @Nullable ConnectionProvider createProvider(String prefix, boolean isStore) {
    BeanLoader beans = configuration.beans();
    String classKey = prefix + "connectionProvider.class";
    ConnectionProvider custom = beans.instantiate(classKey, ConnectionProvider.class);
    if (custom != null) {
      properties.accept(prefix + "provider");
      try {
        beans.configure(prefix, custom).initialize();
      } catch (SQLException e) {
        throw new IllegalArgumentException(
            classKey + ": initialize() failed: " + e.getMessage(), e);
      }
      return custom;
    }
    String jndiUrl = properties.getString(prefix + "jndiURL");
    if (jndiUrl != null) {
      return createJndiProvider(prefix, jndiUrl);
    }
    PoolKeys pool = PoolKeys.find(properties, beans, prefix);
    return pool == null
        ? null
        : new PoolProvider(isStore ? pool.openStorePool() : pool.createLazyPool());
  }

  private ConnectionProvider createJndiProvider(String prefix, String jndiUrl) {
    Properties environment = new Properties();
    for (String name : properties.listNames(prefix + "java.naming.")) {
      String key = "java.naming." + name;
      properties.applyIfPresent(
          prefix + key, properties::getPassword, value -> environment.setProperty(key, value));
    }
    return new JNDIConnectionProvider(
        jndiUrl, environment, properties.getBoolean(prefix + "jndiAlwaysLookup"));
  }

  private record PoolProvider(HikariDataSource pool) implements ConnectionProvider {
    @Override
    public Connection getConnection() throws SQLException {
      return pool.getConnection();
    }

    @Override
    public void initialize() {}

    @Override
    public void shutdown() {
      pool.close();
    }
  }
}
