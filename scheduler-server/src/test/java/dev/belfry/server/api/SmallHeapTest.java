package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.wire.Wire;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.TestCluster;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A server process with the least supported heap, and more data than fits in it. */
class SmallHeapTest {
  private static final String TOKEN = TestService.ADMIN_TOKEN;
  private static final int JOB_COUNT = 100;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  private static List<TestService.Answer> sendConcurrently(
      int count, String method, String url, String body) {
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      return IntStream.range(0, count)
          .mapToObj(_ ->
              CompletableFuture.supplyAsync(
                  () -> TestService.send(method, url, TOKEN, body), threads))
          .toList()
          .stream()
          .map(CompletableFuture::join)
          .toList();
    }
  }

  @Test
  void largePagesAreShortenedAndLargeBodiesAreRefused() throws Exception {
    try (JavaProcess server =
        JavaProcess.of(KilledProcessesTest.Server.class)
            .jvmOptions("-Xmx256m", "-XX:+ExitOnOutOfMemoryError")
            .start(TestDatabase.shared().url(), cluster.name())) {
      PageSizeTest.addJobs(cluster, JOB_COUNT);
      String url = server.awaitLine("serving=").split("=", 2)[1] + Wire.BASE;

      assertThat(sendConcurrently(3, "GET", url + "/jobs", ""))
          .allSatisfy(page -> {
            assertThat(page.json().get("items").size()).isBetween(1, 5);
            assertThat(page.at("/next")).isNotEmpty();
          });
      assertThat(sendConcurrently(2, "POST", url + "/timers", " ".repeat(60_000_000)))
          .allSatisfy(refusal -> {
            assertThat(refusal.status()).isEqualTo(413);
            assertThat(refusal.at("/detail")).contains("-Xmx");
          });
      String largestBody = "{\"timers\":[]}" + " ".repeat(7_500_000);
      assertThat(sendConcurrently(4, "POST", url + "/timers", largestBody))
          .extracting(TestService.Answer::status)
          .containsOnly(204);
      assertThat(server.isAlive()).isTrue();
    }
  }
}
