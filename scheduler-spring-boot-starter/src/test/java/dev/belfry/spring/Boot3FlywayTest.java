package dev.belfry.spring;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.JdbcTemplate;

/** Boot 4 configures Flyway only for an application that adds its Flyway module. */
class Boot3FlywayTest {
  @RegisterExtension final TestApplications apps = new TestApplications().withPrivateDatabase();

  private final JdbcTemplate sql = new JdbcTemplate(apps.getDatabase().dataSource());

  private List<String> tables() {
    return sql.queryForList(
        "SELECT tablename FROM pg_tables WHERE schemaname = 'public'", String.class);
  }

  @Test
  void anApplicationWithoutMigrationsGetsNoFlyway() {
    sql.execute("CREATE TABLE public.account (id int)");
    assertThat(apps.start().containsBean("flyway")).isFalse();
    assertThat(tables()).containsExactly("account");
  }

  @Test
  void anApplicationsMigrationsRunAsBefore(@TempDir Path scripts) throws IOException {
    String location = "spring.flyway.locations=filesystem:" + scripts.toString().replace('\\', '/');
    Files.writeString(scripts.resolve("V1__account.sql"), "CREATE TABLE account (id int)");
    apps.start(location).close();
    Files.writeString(scripts.resolve("V2__payout.sql"), "CREATE TABLE payout (id int)");
    apps.start(location);
    assertThat(tables()).containsExactlyInAnyOrder("account", "payout", "flyway_schema_history");
    assertThat(
            sql.queryForList("SELECT description FROM public.flyway_schema_history", String.class))
        .containsExactly("account", "payout");
  }
}
