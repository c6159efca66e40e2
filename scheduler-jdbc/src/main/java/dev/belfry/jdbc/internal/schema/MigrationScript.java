package dev.belfry.jdbc.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import org.flywaydb.core.api.MigrationInfo;
import org.jspecify.annotations.Nullable;

/** The SQL around the migrations, and a script for psql that has the same effect as Flyway. */
final class MigrationScript {
  static final String LOCATION = "dev/belfry/migrations";

  /** Migrating a million timers takes longer than the timeouts of a node or its role allow. */
  static final String DISABLE_TIMEOUTS_AND_LOCK =
      """
      SET LOCAL statement_timeout = 0;
      DO $$ BEGIN
          PERFORM set_config(name, '0', true) FROM pg_settings
          WHERE name IN ('lock_timeout', 'idle_in_transaction_session_timeout', 'transaction_timeout');
          PERFORM pg_advisory_xact_lock(%d, 0);
      END $$;
      """
          .formatted(AdvisoryLocks.SCHEMA);

  /** The table lock keeps a node from joining or renewing between this check and the commit. */
  static final String REFUSE_FORMAT_1_LEASES =
      """
      DO $$
      DECLARE
          nodes text;
      BEGIN
          LOCK TABLE belfry.node IN EXCLUSIVE MODE;
          SELECT string_agg(format('%s (cluster %s)', n.name, c.name), ', ' ORDER BY n.id) INTO nodes
          FROM belfry.node n JOIN belfry.cluster c ON c.id = n.cluster
          WHERE n.state <> 'LOST' AND n.renewed_at + n.lease > belfry.real_ms();
          IF nodes IS NOT NULL THEN
              RAISE object_in_use USING MESSAGE =
                  'Belfry 0.1.0 cannot use format 2, and these nodes hold a lease: ' || nodes
                  || '. Stop them, or wait until the leases of killed nodes expire, and try again';
          END IF;
      END $$;
      """;

  private static final String CREATE_HISTORY =
      """
      CREATE TABLE belfry.schema_history (
          installed_rank integer CONSTRAINT schema_history_pk PRIMARY KEY,
          version        varchar(50),
          description    varchar(200) NOT NULL,
          type           varchar(20) NOT NULL,
          script         varchar(1000) NOT NULL,
          checksum       integer,
          installed_by   varchar(100) NOT NULL,
          installed_on   timestamp NOT NULL DEFAULT now(),
          execution_time integer NOT NULL,
          success        boolean NOT NULL
      );
      CREATE INDEX schema_history_s_idx ON belfry.schema_history (success);
      """;

  private MigrationScript() {}

  static String build(
      SchemaStatus status, List<MigrationInfo> pending, @Nullable RuntimeRole runtimeRole) {
    StringBuilder script =
        new StringBuilder(
            """
            -- Takes Belfry's schema from version %s to version %s, in one transaction.
            -- Apply it as the role that owns the schema: psql -v ON_ERROR_STOP=1 -f FILE DATABASE

            BEGIN ISOLATION LEVEL READ COMMITTED;
            SET LOCAL client_encoding = 'UTF8';
            SET LOCAL search_path = belfry;
            """
                .formatted(status.version(), Math.max(status.version(), Schema.VERSION)));
    script.append(DISABLE_TIMEOUTS_AND_LOCK);
    if (!status.hasSchema()) {
      script.append("\nCREATE SCHEMA belfry;\n");
    }
    if (!status.hasHistory()) {
      script.append('\n').append(CREATE_HISTORY);
    }
    script.append('\n').append(buildVersionCheck(status.version()));
    if (status.version() == 1) {
      script.append('\n').append(REFUSE_FORMAT_1_LEASES);
    }
    for (MigrationInfo migration : pending) {
      script.append("\n-- ").append(migration.getScript()).append("\n\n");
      script.append(readResource(migration.getScript())).append('\n');
      script.append(buildHistoryInsert(migration));
    }
    if (runtimeRole != null) {
      script
          .append("\n-- The privileges of the runtime role\n\n")
          .append(runtimeRole.buildGrants());
    }
    return script.append("\nCOMMIT;\n").toString();
  }

  private static String buildVersionCheck(int version) {
    return """
    DO $$ BEGIN
        IF (%s) <> %s THEN
            RAISE 'This script applies only to version %2$s of the schema. Print it again';
        END IF;
    END $$;
    """
        .formatted(SchemaStatus.INSTALLED_VERSION, version);
  }

  private static String buildHistoryInsert(MigrationInfo migration) {
    return """
    INSERT INTO belfry.schema_history
        (installed_rank, version, description, type, script, checksum, installed_by, execution_time, success)
    SELECT coalesce(max(installed_rank), 0) + 1, '%s', '%s', 'SQL', '%s', %s, current_user, 0, true
    FROM belfry.schema_history;
    """
        .formatted(
            migration.getVersion(),
            migration.getDescription(),
            migration.getScript(),
            migration.getChecksum());
  }

  private static String readResource(String script) {
    try (InputStream in = Schema.class.getResourceAsStream("/" + LOCATION + "/" + script)) {
      return new String(requireNonNull(in, script).readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
