package dev.belfry.jdbc.database;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.schema.Migrator;
import dev.belfry.jdbc.internal.schema.RuntimeRole;
import dev.belfry.jdbc.internal.schema.Schema;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.postgresql.ds.PGSimpleDataSource;

/** Migrations, printed scripts, the runtime role and format compatibility. */
@Execution(ExecutionMode.CONCURRENT)
class MigrationTest {
  private static final String VERSIONS =
      "SELECT string_agg(version, ',' ORDER BY installed_rank) FROM belfry.schema_history";

  @AutoClose private final TestDatabase database = TestDatabase.create();
  private final Migrator migrator = new Migrator(database.dataSource());
  @TempDir private Path directory;

  private static Belfry open(DataSource source) {
    return BelfrySchedulerFactory.builder(source).build();
  }

  private void installFormat1() throws Exception {
    try (InputStream dump = getClass().getResourceAsStream("/formats/v1/dump.sql")) {
      database.execute(new String(dump.readAllBytes(), UTF_8));
    }
  }

  private PostgresClient applyWithPsql(String url, String script) throws IOException {
    Path file = Files.writeString(directory.resolve("migrate.sql"), script);
    return PostgresClient.run(
        "psql", url, "-X", "-q", "-v", "ON_ERROR_STOP=1", "-f", file.toString());
  }

  private static void assertRunsATimer(String url) throws Exception {
    try (HikariDataSource pool = ConnectionPool.open(url, null, null, 3);
        Belfry node = open(pool)) {
      node.handle("h", _ -> {});
      node.start();
      node.addTimer(Timer.of("t", "h", Instant.EPOCH));
      waitUntilAsserted(() ->
          assertThat(node.runs().list(RunQuery.ALL.withOutcome(Outcome.SUCCEEDED))).hasSize(1));
    }
  }

  /** A later migration validates the recorded versions and their checksums in the same way. */
  private void assertHistoryIsValid() {
    Flyway.configure()
        .dataSource(database.dataSource())
        .schemas("belfry")
        .table("schema_history")
        .locations("classpath:dev/belfry/migrations")
        .placeholderReplacement(false)
        .load()
        .validate();
  }

  @Test
  void aPrintedScriptInstallsASchemaOnWhichARoleWithoutDdlRuns() throws Exception {
    TestDatabase.Role owner = database.createRole();
    TestDatabase.Role runtime = database.createRole();
    database.execute(
        "GRANT CREATE ON DATABASE %s TO \"%s\""
            .formatted(database.execute("SELECT current_database()"), owner.name()));
    assertThatThrownBy(() -> open(runtime.dataSource()))
        .hasMessageContainingAll(
            "installed version: none",
            "belfry migrate --db JDBC_URL --runtime-role " + runtime.name());

    String script = new Migrator(runtime.dataSource()).buildScript(new RuntimeRole(runtime.name()));
    assertThat(database.execute("SELECT to_regnamespace('belfry')")).isNull();
    applyWithPsql(owner.url(), script).assertSuccess();

    assertHistoryIsValid();
    assertRunsATimer(runtime.url());
    assertThat(
            database.execute(
                """
                SELECT has_schema_privilege('%1$s', 'belfry', 'CREATE')
                    OR has_table_privilege('%1$s', 'belfry.schema_history', 'INSERT, UPDATE, DELETE')
                    OR EXISTS (SELECT FROM pg_class WHERE pg_get_userbyid(relowner) = '%1$s')
                """
                    .formatted(runtime.name())))
        .isEqualTo("f");
  }

  @Test
  void aPrintedScriptUpgradesFormat1OnceAndOnlyWithoutItsNodes() throws Exception {
    installFormat1();
    String script = migrator.buildScript(null);
    database.execute("UPDATE belfry.node SET renewed_at = belfry.real_ms(), lease = 600000");
    assertThat(applyWithPsql(database.url(), script).output())
        .contains("crashed (cluster specimens)");
    assertThat(database.execute(VERSIONS)).isEqualTo("1");

    database.execute("UPDATE belfry.node SET renewed_at = 0");
    applyWithPsql(database.url(), script).assertSuccess();

    assertHistoryIsValid();
    assertThat(applyWithPsql(database.url(), script).output()).contains("only to version 1");
  }

  @Test
  void format1IsMigratedOnlyByItsOwnerAndWithoutItsNodes() throws Exception {
    installFormat1();
    TestDatabase.Role runtime = database.createRole();
    database.execute("GRANT pg_read_all_data TO \"" + runtime.name() + "\"");
    assertThatThrownBy(() -> open(runtime.dataSource()))
        .hasMessageContainingAll("installed version: 1", "belfry migrate");
    database.execute("UPDATE belfry.node SET renewed_at = belfry.real_ms(), lease = 600000");
    assertThatThrownBy(() -> open(database.dataSource()))
        .hasMessageContaining("hold a lease: crashed (cluster specimens)");
    database.execute("UPDATE belfry.node SET renewed_at = 0");
    assertThatThrownBy(() -> migrator.migrate(new RuntimeRole("no \"such\" role")))
        .hasMessageContaining("role \"no \"such\" role\" does not exist");
    assertThat(database.execute(VERSIONS)).isEqualTo("1");

    assertThat(migrator.migrate(null)).isEqualTo(new Migrator.Result(1, Schema.VERSION));

    assertThatThrownBy(
            () -> database.execute("UPDATE belfry.node SET renewed_at = belfry.real_ms()"))
        .as("the heartbeat of a 0.1.0 node that was frozen during the migration")
        .hasMessageContaining("node_needs_a_release_after_0_1_0");
    try (Belfry node = open(database.dataSource())) {
      assertThat(node.cluster().isPausedAfterRestore()).isFalse();
    }
  }

  @Test
  void aRoleWithoutPrivilegesIsToldHowToGetThem() throws Exception {
    TestDatabase.Role runtime = database.createRole();
    migrator.migrate(null);
    assertThatThrownBy(() -> open(runtime.dataSource()))
        .hasMessageContainingAll("lacks privileges", "--runtime-role " + runtime.name());
    RuntimeRole owner = new RuntimeRole(database.execute("SELECT current_user"));
    assertThatThrownBy(() -> migrator.migrate(owner)).hasMessageContaining("must differ");

    migrator.migrate(new RuntimeRole(runtime.name()));
    database.execute("CREATE TABLE belfry.added_later (id serial PRIMARY KEY)");
    assertRunsATimer(runtime.url());

    database.execute("REVOKE DELETE ON belfry.history FROM \"" + runtime.name() + "\"");
    try (Belfry node = open(runtime.dataSource())) {
      assertThatThrownBy(node::start).hasMessageContaining("lacks privileges on belfry.history");
    }
  }

  @Test
  void aPublicationOfAllTablesDoesNotStopTheNode() throws Exception {
    database.execute("CREATE PUBLICATION everything FOR ALL TABLES");
    assertRunsATimer(database.url());

    // PostgreSQL refuses UPDATE and DELETE on a published table without a replica identity.
    String withoutPrimaryKey =
        """
        SELECT string_agg(relname, ', ') FROM pg_class c
        WHERE relnamespace = 'belfry'::regnamespace AND relkind = 'r'
          AND NOT EXISTS (SELECT FROM pg_index WHERE indrelid = c.oid AND indisprimary)
        """;
    assertThat(database.execute(withoutPrimaryKey)).isNull();
  }

  @Test
  void aNewerSchemaIsUsedOnlyIfItAllowsThisFormat() throws Exception {
    migrator.migrate(null);
    database.execute(
        """
        INSERT INTO belfry.schema_history VALUES (99, '%1$s', 'next', 'SQL', 'next', 0, 'dba', now(), 0, true);
        INSERT INTO belfry.format VALUES (%1$s, %2$s)
        """
            .formatted(Schema.VERSION + 1, Schema.VERSION));
    assertRunsATimer(database.url());

    database.execute("UPDATE belfry.format SET oldest_compatible = version");
    assertThatThrownBy(() -> open(database.dataSource()))
        .hasMessageContaining("needs a release with format " + (Schema.VERSION + 1));
  }

  @Test
  void aMigrationOutlastsTheTimeoutsOfItsConnection() throws Exception {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(database.url());
    source.setOptions("-c statement_timeout=1500 -c lock_timeout=1500");
    CompletableFuture<Migrator.Result> result;
    try (Connection blocker = database.dataSource().getConnection();
        Statement statement = blocker.createStatement()) {
      statement.execute("SELECT pg_advisory_lock(%d, 0)".formatted(AdvisoryLocks.SCHEMA));
      result =
          CompletableFuture.supplyAsync(
              () -> new Migrator(source).migrate(null), Thread::startVirtualThread);
      waitUntilAsserted(() ->
          assertThat(
                  database.execute(
                      """
                      SELECT pg_sleep(0.1)::text || count(*) FROM pg_stat_activity
                      WHERE datname = current_database() AND wait_event = 'advisory'
                        AND query_start < now() - interval '1600 milliseconds'
                      """))
              .isEqualTo("1"));
    }
    assertThat(result.get(1, TimeUnit.MINUTES).version()).isEqualTo(Schema.VERSION);
  }
}
