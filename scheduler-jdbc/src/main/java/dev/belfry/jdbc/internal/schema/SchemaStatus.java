package dev.belfry.jdbc.internal.schema;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.BelfryException;
import java.sql.SQLException;

/**
 * What is installed in a database, and whether the current role may change it.
 *
 * @param owner the owner of the tables, or the current role if there are none yet
 * @param version the installed format, or 0 for none
 */
record SchemaStatus(
    String role,
    String owner,
    boolean hasSchema,
    boolean hasHistory,
    boolean mayMigrate,
    int version) {
  static final String INSTALLED_VERSION =
      "SELECT coalesce(max(split_part(version, '.', 1)::int), 0) FROM belfry.schema_history WHERE success";

  private static final int MIN_POSTGRES_VERSION = 14;

  /** It reads only the catalog, which needs no privilege on the schema. */
  private static final Sql CATALOG =
      new Sql(
          """
          SELECT current_setting('server_version_num')::int / 10000, current_setting('server_encoding'),
                 current_user, coalesce(pg_get_userbyid(history.relowner), current_user),
                 history.oid IS NULL
                     OR (has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(history.oid, 'SELECT')),
                 n.oid IS NOT NULL, history.oid IS NOT NULL,
                 coalesce(has_schema_privilege(n.oid, 'CREATE'), has_database_privilege(current_database(), 'CREATE'))
                     AND coalesce(pg_has_role(history.relowner, 'USAGE'), true)
          FROM (SELECT) one_row
          LEFT JOIN pg_namespace n ON n.nspname = 'belfry'
          LEFT JOIN pg_class history ON history.relnamespace = n.oid AND history.relname = 'schema_history'
          """);

  private static final Sql VERSION = new Sql(INSTALLED_VERSION);

  private static final Sql OLDEST_COMPATIBLE =
      new Sql("SELECT oldest_compatible FROM belfry.format WHERE version = :version");

  /** Throws if this release cannot use the server, or the schema even after a migration. */
  static SchemaStatus read(Database database) {
    SchemaStatus status = database.query(CATALOG.call(), SchemaStatus::readCatalog).getFirst();
    if (!status.hasHistory) {
      return status;
    }
    int version = database.query(VERSION.call(), Row::getInt).getFirst();
    if (version > Schema.VERSION) {
      requireCompatible(database, version);
    }
    return new SchemaStatus(status.role, status.owner, true, true, status.mayMigrate, version);
  }

  private static SchemaStatus readCatalog(Row row) throws SQLException {
    int majorVersion = row.getInt();
    String encoding = row.getString();
    if (majorVersion < MIN_POSTGRES_VERSION || !encoding.equals("UTF8")) {
      throw BelfryException.invalid(
          "Belfry needs PostgreSQL %d or later with a UTF8 database; this is %d with %s"
              .formatted(MIN_POSTGRES_VERSION, majorVersion, encoding));
    }
    String role = row.getString();
    String owner = row.getString();
    if (!row.getBoolean()) {
      throw RuntimeRole.createPrivilegeError(role, "belfry.schema_history");
    }
    return new SchemaStatus(role, owner, row.getBoolean(), row.getBoolean(), row.getBoolean(), 0);
  }

  private static void requireCompatible(Database database, int version) {
    int oldestCompatible =
        database
            .queryFirst(OLDEST_COMPATIBLE.with("version", version), Row::getInt)
            .orElse(version);
    if (oldestCompatible > Schema.VERSION) {
      throw BelfryException.conflict(
          ("The database has version %d of Belfry's schema, which needs a release with format %d"
                  + " or later, and this release has format %d. Upgrade this node.")
              .formatted(version, oldestCompatible, Schema.VERSION));
    }
  }

  void requireMayMigrate() {
    if (!mayMigrate) {
      throw BelfryException.invalid(
          "The role %s may not create or alter Belfry's schema (installed version: %s, required: %d). %s"
              .formatted(
                  role,
                  version == 0 ? "none" : version,
                  Schema.VERSION,
                  RuntimeRole.describeMigrateCommand(role)));
    }
  }
}
