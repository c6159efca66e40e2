package dev.belfry.client;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ClientSettingsTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        " , ",
        "localhost:7700",
        "ftp://host",
        "http://",
        "http://me:hunter2@host",
        "http://host?token=hunter2"
      })
  void aBadUrlIsRefusedWithoutQuotingSecrets(String urls) {
    assertThatThrownBy(() -> new ClientSettings(urls, "token"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("URL")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void aTokenThatCannotBeAHeaderIsRefusedWithoutQuotingIt() {
    assertThatThrownBy(() -> new ClientSettings("http://localhost:7700", "hunter2\nX: y"))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageNotContaining("hunter2");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org.postgresql.Driver",
        "com.zaxxer.hikari.HikariDataSource",
        "org.flywaydb.core.Flyway",
        "io.javalin.Javalin",
        "dev.belfry.jdbc.BelfrySchedulerFactory"
      })
  void theClientBringsNoDatabaseOrServerCode(String name) {
    assertThatThrownBy(() -> Class.forName(name)).isInstanceOf(ClassNotFoundException.class);
  }
}
