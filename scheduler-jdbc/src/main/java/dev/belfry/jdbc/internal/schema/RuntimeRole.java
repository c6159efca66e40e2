package dev.belfry.jdbc.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import java.util.Optional;

/**
 * A database role for nodes that owns nothing and can create nothing.
 *
 * @param name case-sensitive, as in {@code pg_roles}
 */
public record RuntimeRole(String name) {
  private static final int MAX_NAME_BYTES = 63;

  private static final Sql FIND_MISSING_PRIVILEGE =
      new Sql(
          """
          SELECT current_user, 'belfry.' || c.relname
          FROM pg_class c, unnest(ARRAY['SELECT', 'INSERT', 'UPDATE', 'DELETE']) privilege
          WHERE c.relnamespace = 'belfry'::regnamespace AND c.relname NOT IN ('schema_history', 'format')
            AND CASE c.relkind WHEN 'r' THEN NOT has_table_privilege(c.oid, privilege)
                               WHEN 'S' THEN NOT has_sequence_privilege(c.oid, 'USAGE') END
          ORDER BY c.relkind = 'S', c.relname LIMIT 1
          """);

  public RuntimeRole {
    Limits.checkName("runtime role", name);
    // PostgreSQL would truncate a longer name, and reads "public" as every role even when quoted.
    if (name.getBytes(UTF_8).length > MAX_NAME_BYTES || name.equals("public")) {
      throw BelfryException.invalid(
          "The runtime role must be one role, with a name of at most %d bytes, but was %s"
              .formatted(MAX_NAME_BYTES, name));
    }
  }

  /** The default privileges cover what later migrations add. */
  String buildGrants() {
    return """
    GRANT USAGE ON SCHEMA belfry TO %1$s;
    GRANT SELECT, INSERT, UPDATE, DELETE ON ALL TABLES IN SCHEMA belfry TO %1$s;
    REVOKE INSERT, UPDATE, DELETE ON belfry.schema_history, belfry.format FROM %1$s;
    GRANT USAGE, SELECT ON ALL SEQUENCES IN SCHEMA belfry TO %1$s;
    GRANT EXECUTE ON ALL FUNCTIONS IN SCHEMA belfry TO %1$s;
    ALTER DEFAULT PRIVILEGES IN SCHEMA belfry GRANT SELECT, INSERT, UPDATE, DELETE ON TABLES TO %1$s;
    ALTER DEFAULT PRIVILEGES IN SCHEMA belfry GRANT USAGE, SELECT ON SEQUENCES TO %1$s;
    ALTER DEFAULT PRIVILEGES IN SCHEMA belfry GRANT EXECUTE ON FUNCTIONS TO %1$s;
    """
        .formatted('"' + name.replace("\"", "\"\"") + '"');
  }

  /** Without this check a node would start, and fail only when it first needs the privilege. */
  public static void requirePrivileges(Database database) {
    Optional<BelfryException> error =
        database.queryFirst(
            FIND_MISSING_PRIVILEGE.call(),
            row -> createPrivilegeError(row.getString(), row.getString()));
    if (error.isPresent()) {
      throw error.get();
    }
  }

  static BelfryException createPrivilegeError(String role, String relation) {
    return BelfryException.invalid(
        "The role %s lacks privileges on %s. %s"
            .formatted(role, relation, describeMigrateCommand(role)));
  }

  static String describeMigrateCommand(String role) {
    String shellWord = role.matches("[\\w.@-]+") ? role : "'" + role.replace("'", "'\\''") + "'";
    return "As the role that owns the schema, run: belfry migrate --db JDBC_URL --runtime-role "
        + shellWord
        + " (add --print-sql to get SQL for psql instead)";
  }
}
