package dev.belfry.spring;

import static org.awaitility.Awaitility.await;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Starts Boot applications on a cluster of the test's own, and closes them after the test. */
final class TestApplications implements AfterEachCallback {
  /** What jobs have done, across all the applications of a test. */
  static final List<String> EVENTS = new CopyOnWriteArrayList<>();

  @EnableAutoConfiguration
  @EnableScheduling
  @EnableAsync
  static class Base {}

  interface BeanSetup extends Consumer<GenericApplicationContext> {}

  private final List<ConfigurableApplicationContext> started = new ArrayList<>();
  private final Map<String, Object> properties = new HashMap<>();
  private TestDatabase getDatabase = TestDatabase.shared();

  TestApplications() {
    // On Boot 4 these tests share a class path with the sample, whose settings must stay out.
    properties.put("spring.config.name", "none");
    properties.put("spring.application.name", "bank");
    properties.put("spring.main.banner-mode", "off");
    properties.put("spring.main.web-application-type", "none");
    properties.put("logging.level.root", "error");
    properties.put(
        "spring.autoconfigure.exclude",
        "org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration");
    properties.put("spring.data.jpa.repositories.enabled", "false");
    properties.put("spring.datasource.hikari.minimum-idle", "1");
    properties.put("spring.quartz.scheduler-name", UUID.randomUUID().toString());
  }

  /** Gives the test an empty database, and leaves the cluster's name to the default. */
  TestApplications withPrivateDatabase() {
    getDatabase = TestDatabase.create();
    properties.remove("spring.quartz.scheduler-name");
    return this;
  }

  TestDatabase getDatabase() {
    return getDatabase;
  }

  /** Each part is a configuration class, a {@link BeanSetup}, or a setting written as key=value. */
  ConfigurableApplicationContext start(Object... parts) {
    SpringApplicationBuilder builder =
        new SpringApplicationBuilder(Base.class).registerShutdownHook(false).properties(properties);
    builder.properties(Map.of("spring.datasource.url", getDatabase.url()));
    for (Object part : parts) {
      if (part instanceof Class<?> source) {
        builder.sources(source);
      } else if (part instanceof BeanSetup setup) {
        builder.initializers(context -> setup.accept((GenericApplicationContext) context));
      } else {
        builder.properties((String) part);
      }
    }
    ConfigurableApplicationContext context = builder.run();
    started.add(context);
    return context;
  }

  /** Starts a plain Spring context, in which a factory bean runs on Quartz's own engine. */
  ConfigurableApplicationContext startWithoutStarter(BeanSetup setup) {
    GenericApplicationContext context = new AnnotationConfigApplicationContext();
    setup.accept(context);
    context.refresh();
    started.add(context);
    return context;
  }

  Belfry startScheduler(Object... parts) {
    return start(parts).getBean(Belfry.class);
  }

  static ConditionFactory awaitCondition() {
    return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
  }

  static void awaitEvent(String event, int times) {
    awaitCondition().until(() -> Collections.frequency(EVENTS, event) >= times);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    started.forEach(ConfigurableApplicationContext::close);
    getDatabase.close();
    EVENTS.clear();
  }
}
