package dev.belfry.spring.internal.boot;

import dev.belfry.internal.json.Json;
import dev.belfry.time.Plan;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * Fails at start-up, naming the remedy, if jackson-annotations is too old for Jackson 3. Boot 3.5
 * manages that artifact as part of Jackson 2.
 */
final class JacksonVersionCheck
    implements ApplicationContextInitializer<ConfigurableApplicationContext> {
  @Override
  public void initialize(ConfigurableApplicationContext context) {
    requireLinkage(() -> Json.read(Json.write(Plan.TIMER), Plan.class));
  }

  static void requireLinkage(Runnable jsonRoundTrip) {
    try {
      jsonRoundTrip.run();
    } catch (LinkageError e) {
      throw new IllegalStateException(
          "Belfry uses Jackson 3, which needs a newer jackson-annotations than this application has."
              + " With Spring Boot 3.5, set the build property jackson-bom.version to 2.23.1 or later",
          e);
    }
  }
}
