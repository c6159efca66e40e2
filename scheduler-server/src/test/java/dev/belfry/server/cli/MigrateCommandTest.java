package dev.belfry.server.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.TestDatabase;
import java.util.Map;
import org.junit.jupiter.api.Test;

class MigrateCommandTest {
  private static CliResult runCli(String... arguments) {
    return CliResult.run(Map.of(), "", arguments);
  }

  @Test
  void printsThenAppliesTheMigrationsAndGrants() throws Exception {
    try (TestDatabase database = TestDatabase.create()) {
      String role = database.createRole().name();
      String url = database.url();

      assertThat(
              runCli("migrate", "--db", url, "--runtime-role", role, "--print-sql").assertSuccess())
          .contains("CREATE SCHEMA belfry;", "GRANT USAGE ON SCHEMA belfry TO \"" + role + "\";")
          .endsWith("COMMIT;\n");
      assertThat(runCli("migrate", "--db", url, "--runtime-role", role).assertSuccess())
          .contains("Created the schema", "Granted the runtime privileges to " + role);

      assertThat(CliResult.run(Map.of("BELFRY_DB_URL", url), "", "migrate").assertSuccess())
          .contains("up to date");
      assertThat(runCli("migrate", "--db", url, "--print-sql").assertSuccess())
          .doesNotContain("CREATE");
      assertThat(runCli("migrate", "--db", url, "--runtime-role", "public").assertFailure())
          .contains("must be one role");
      assertThat(runCli("migrate").assertFailure()).contains("--db");
    }
  }
}
