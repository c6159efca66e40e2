package com.example;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.belfry.Belfry;
import dev.belfry.embedded.EmbeddedDatabase;
import dev.belfry.model.RunQuery;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

class StarterTest {
  private static final CountDownLatch RAN = new CountDownLatch(1);

  @SpringBootApplication
  @EnableScheduling
  static class Application {
    @Scheduled(fixedRate = 1_000)
    void tick() {
      RAN.countDown();
    }
  }

  @Test
  void aScheduledMethodRunsOnBelfry() throws InterruptedException {
    try (EmbeddedDatabase database = EmbeddedDatabase.temporary();
        ConfigurableApplicationContext context =
            SpringApplication.run(
                Application.class,
                "--belfry.scheduled.enabled=true",
                "--spring.datasource.url=" + database.jdbcUrl(),
                "--spring.datasource.username=" + database.user(),
                "--spring.datasource.password=" + database.password())) {
      assertTrue(RAN.await(1, TimeUnit.MINUTES));
      assertFalse(context.getBean(Belfry.class).runs().list(RunQuery.ALL).isEmpty());
    }
  }
}
