package dev.belfry.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Role;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.TestService;
import java.lang.reflect.Proxy;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class MetricsOutageTest {
  @RegisterExtension final TestService service = new TestService();
  private final AtomicBoolean databaseDown = new AtomicBoolean();

  private DataSource createFailingDataSource() {
    return (DataSource)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {DataSource.class},
            (_, method, arguments) -> {
              if (databaseDown.get()) {
                throw new SQLException("Connection refused", "08001");
              }
              return method.invoke(TestDatabase.shared().dataSource(), arguments);
            });
  }

  @Test
  void aScrapeReportsThatTheDatabaseIsDown() {
    String viewerToken = service.admin().createToken("prometheus", Role.VIEWER).secret();
    try (ApiServer server =
        ApiServer.start(
            new ApiServer.Options(0, TestService.ADMIN_TOKEN),
            new PostgresServerStore(PostgresStore.open(createFailingDataSource(), service.name())),
            service.ownNode())) {
      String url = "http://127.0.0.1:" + server.port() + "/metrics";
      databaseDown.set(true);

      var unverified = TestService.send("GET", url, viewerToken, "");
      assertThat(unverified.status()).isEqualTo(200);
      assertThat(unverified.text().lines().filter(line -> !line.startsWith("#")))
          .containsExactly("belfry_store_up 0.0");
      assertThat(TestService.send("GET", url, TestService.ADMIN_TOKEN, "").text())
          .contains("belfry_store_up 0.0", "jvm_memory");
      assertThat(TestService.send("GET", url, null, "").status()).isEqualTo(401);

      databaseDown.set(false);
      assertThat(TestService.send("GET", url, viewerToken, "").text())
          .contains("belfry_store_up 1.0");
      assertThat(TestService.send("GET", url, "unknown", "").status()).isEqualTo(401);
    }
  }
}
