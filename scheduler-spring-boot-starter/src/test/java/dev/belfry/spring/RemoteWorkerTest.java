package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.server.api.ApiServer;
import java.util.UUID;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;

class RemoteWorkerTest {
  private static final String TOKEN = "remote-worker-token";

  @RegisterExtension final TestApplications apps = new TestApplications();

  @Test
  void aWorkerWithoutADataSourceRunsBeansAndScheduledMethods() throws Exception {
    String cluster = UUID.randomUUID().toString();
    PostgresStore store = PostgresStore.open(apps.getDatabase().dataSource(), cluster);
    try (Belfry own = new BelfryScheduler(store, new NodeSettings(), false);
        ApiServer server =
            ApiServer.start(new ApiServer.Options(0, TOKEN), new PostgresServerStore(store), own)) {
      String url = "belfry.remote.url=http://127.0.0.1:" + server.port();
      String token = "belfry.remote.token=" + TOKEN;
      assertThatThrownBy(() -> apps.start(url, token))
          .hasStackTraceContaining("serves the cluster '" + cluster + "'");

      try (ConfigurableApplicationContext worker =
          apps.start(
              url,
              token,
              "spring.quartz.scheduler-name=" + cluster,
              "belfry.scheduled.enabled=true",
              "spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName(),
              QuartzBeansTest.Hourly.class,
              ScheduledMethodsTest.Interest.class)) {
        awaitEvent("sweep", 1);
        awaitEvent("accrue", 1);
        assertThat(worker.getBeansOfType(DataSource.class)).isEmpty();
        assertThat(own.cluster().nodes()).singleElement().matches(node -> node.info().remote());
      }
    }
  }
}
