package dev.belfry.server.cli.cluster;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.schema.Migrator;
import dev.belfry.jdbc.internal.schema.RuntimeRole;
import dev.belfry.server.cli.support.LocalCommand;
import dev.belfry.server.serve.Environment;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code belfry migrate}: for a database whose nodes may not run DDL. */
@Command(
    description = "Create or upgrade the database schema, or print the SQL that does.",
    sortOptions = false)
public final class MigrateCommand extends LocalCommand {
  private static final int POOL_SIZE = 2;

  @Option(names = "--db", paramLabel = "JDBC_URL", description = "Default: BELFRY_DB_URL.")
  private @Nullable String db;

  @Option(
      names = "--runtime-role",
      paramLabel = "NAME",
      description = "Grant this existing role what nodes need, which includes no DDL.")
  private @Nullable String roleName;

  @Option(names = "--print-sql", description = "Change nothing, and print a script for psql.")
  private boolean printSql;

  @Override
  public Integer call() {
    Environment environment = getContext().getEnvironment();
    String url =
        Optional.ofNullable(db)
            .or(() -> environment.get("BELFRY_DB_URL"))
            .orElseThrow(() -> usageError("Give the database with --db, or set BELFRY_DB_URL"));
    RuntimeRole role = roleName == null ? null : new RuntimeRole(roleName);
    try (HikariDataSource pool =
        ConnectionPool.open(
            url,
            environment.get("BELFRY_DB_USER").orElse(null),
            environment.get("BELFRY_DB_PASSWORD").orElse(null),
            POOL_SIZE)) {
      Migrator migrator = new Migrator(pool);
      if (printSql) {
        getOut().print(migrator.buildScript(role));
      } else {
        printResult(migrator.migrate(role), role);
      }
    }
    return OK;
  }

  private void printResult(Migrator.Result result, @Nullable RuntimeRole role) {
    if (result.previousVersion() == result.version()) {
      printLine("The schema is up to date, at version " + result.version());
    } else if (result.previousVersion() == 0) {
      printLine("Created the schema, at version " + result.version());
    } else {
      printLine(
          "Migrated the schema from version %d to %d"
              .formatted(result.previousVersion(), result.version()));
    }
    if (role != null) {
      printLine("Granted the runtime privileges to " + role.name());
    }
  }
}
