package dev.belfry.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.TestCluster;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.slf4j.MDC;

class RequestIdInterceptorTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void aTimerRunsWithTheRequestIdOfItsCaller() throws Exception {
    CompletableFuture<String> requestId = new CompletableFuture<>();
    Belfry belfry = cluster.scheduler();
    belfry.addInterceptor(new RequestIdInterceptor());
    belfry.handle("remind", _ -> requestId.complete(MDC.get("requestId")));

    try (var _ = MDC.putCloseable("requestId", "r-17")) {
      belfry.addTimer(Timer.of("invoice-17", "remind", Instant.now()));
    }
    belfry.start();

    assertThat(requestId.get(1, TimeUnit.MINUTES)).isEqualTo("r-17");
  }
}
