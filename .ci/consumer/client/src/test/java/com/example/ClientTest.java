package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class ClientTest {
  @Test
  void aRemoteWorkerRunsATimer() throws Exception {
    CompletableFuture<String> greeted = new CompletableFuture<>();
    try (Belfry belfry =
        BelfryClient.connect(System.getenv("BELFRY_URL"), System.getenv("BELFRY_TOKEN"))) {
      belfry.handle(
          "greet", context -> greeted.complete(context.getMergedJobDataMap().getString("who")));
      belfry.start();
      belfry.addTimer(Timer.of("first", "greet", belfry.cluster().now()).with("who", "world"));
      assertEquals("world", greeted.get(1, TimeUnit.MINUTES));
    }
  }
}
