package dev.belfry.jdbc.internal.schema;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.model.BelfryException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.jspecify.annotations.Nullable;

/**
 * Applies the migrations, or prints them.
 *
 * <p>Flyway runs inside one transaction of Belfry's, under an advisory lock. So nodes that start
 * together are serialised, a migration is atomic, and no session setting leaks through a pooler.
 */
public final class Migrator {
  private static final Duration IDLE_TIMEOUT = Duration.ofMinutes(10);
  private static final String OBJECT_IN_USE = "55006";
  private static final Set<String> SUPPRESSED_METHODS =
      Set.of("commit", "rollback", "close", "setAutoCommit");

  /** The schema's version before and after a migration. 0 means that it was not installed. */
  public record Result(int previousVersion, int version) {}

  private final Database database;

  public Migrator(DataSource source) {
    this(new Database(source, () -> null, 0, IDLE_TIMEOUT));
  }

  Migrator(Database database) {
    this.database = database;
  }

  /** Applies the pending migrations and the grants for {@code runtimeRole}, all or nothing. */
  public Result migrate(@Nullable RuntimeRole runtimeRole) {
    return database.inTransaction(connection -> {
      try {
        int networkTimeoutMillis = connection.getNetworkTimeout();
        connection.setNetworkTimeout(Runnable::run, 0);
        try {
          return migrate(connection, runtimeRole);
        } finally {
          if (!connection.isClosed()) {
            connection.setNetworkTimeout(Runnable::run, networkTimeoutMillis);
          }
        }
      } catch (SQLException e) {
        throw OBJECT_IN_USE.equals(e.getSQLState())
            ? BelfryException.conflict(SqlErrors.getReason(e))
            : SqlErrors.unavailable(e);
      }
    });
  }

  private Result migrate(Connection connection, @Nullable RuntimeRole runtimeRole)
      throws SQLException {
    execute(connection, MigrationScript.DISABLE_TIMEOUTS_AND_LOCK);
    SchemaStatus status = SchemaStatus.read(database.on(connection));
    boolean outdated = status.version() < Schema.VERSION;
    if (outdated || runtimeRole != null) {
      status.requireMayMigrate();
      requireNotOwner(runtimeRole, status);
    }
    if (status.version() == 1) {
      execute(connection, MigrationScript.REFUSE_FORMAT_1_LEASES);
    }
    if (outdated) {
      runFlyway(connection, Flyway::migrate);
    }
    if (runtimeRole != null) {
      execute(connection, runtimeRole.buildGrants());
    }
    return new Result(status.version(), Math.max(status.version(), Schema.VERSION));
  }

  /** Returns SQL with the effect of {@link #migrate} on the installed version. Changes nothing. */
  public String buildScript(@Nullable RuntimeRole runtimeRole) {
    SchemaStatus status = SchemaStatus.read(database);
    if (status.hasHistory()) {
      requireNotOwner(runtimeRole, status);
    }
    return database.inTransaction(connection ->
        MigrationScript.build(
            status,
            runFlyway(connection, flyway -> List.of(flyway.info().pending())),
            runtimeRole));
  }

  /** The grants revoke write access to the version history, which the owner needs. */
  private static void requireNotOwner(@Nullable RuntimeRole runtimeRole, SchemaStatus status) {
    if (runtimeRole != null && runtimeRole.name().equals(status.owner())) {
      throw BelfryException.invalid(
          "The runtime role must differ from the role that owns the schema, " + status.owner());
    }
  }

  private static void execute(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  private static <T> T runFlyway(Connection connection, Function<Flyway, T> command) {
    try {
      return command.apply(
          Flyway.configure(Schema.class.getClassLoader())
              .dataSource(suppressTransactionControl(connection))
              .schemas("belfry")
              .table("schema_history")
              .locations("classpath:" + MigrationScript.LOCATION)
              .failOnMissingLocations(true)
              .placeholderReplacement(false)
              .load());
    } catch (FlywayException e) {
      throw new BelfryException(
          BelfryException.Reason.UNAVAILABLE,
          "The schema could not be migrated: " + e.getMessage(),
          e);
    }
  }

  private static DataSource suppressTransactionControl(Connection connection) {
    Object guarded =
        Proxy.newProxyInstance(
            Schema.class.getClassLoader(),
            new Class<?>[] {Connection.class},
            (_, method, arguments) -> {
              try {
                return SUPPRESSED_METHODS.contains(method.getName())
                    ? null
                    : method.invoke(connection, arguments);
              } catch (InvocationTargetException e) {
                throw requireNonNullElse(e.getCause(), e);
              }
            });
    ConnectionSupplier supplier = () -> (Connection) guarded;
    return supplier.asDataSource();
  }
}
