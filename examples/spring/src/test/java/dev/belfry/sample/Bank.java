package dev.belfry.sample;

import static org.awaitility.Awaitility.await;

import dev.belfry.embedded.TestDatabase;
import java.time.Duration;
import java.util.stream.Stream;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;

/** Starts the sample, and waits for it. */
final class Bank {
  private Bank() {}

  static String[] arguments(TestDatabase database, String... more) {
    return Stream.concat(
            Stream.of(
                "spring.datasource.url=" + database.url(),
                "spring.main.banner-mode=off",
                "logging.level.root=warn"),
            Stream.of(more))
        .map(setting -> "--" + setting)
        .toArray(String[]::new);
  }

  static ConfigurableApplicationContext start(TestDatabase database, String... more) {
    return SpringApplication.run(BankApplication.class, arguments(database, more));
  }

  static void awaitEntries(ApplicationContext bank, String start, int count) {
    await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> bank.getBean(Ledger.class).count(start) >= count);
  }
}
