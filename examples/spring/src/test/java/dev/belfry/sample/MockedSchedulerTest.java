package dev.belfry.sample;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.quartz.Scheduler;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.ApplicationContext;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/** Runs unchanged on both starters and both Boots, with no database. */
@SpringBootTest(
    classes = MockedSchedulerTest.Application.class,
    properties = {
      "spring.config.name=none",
      "spring.main.banner-mode=off",
      "belfry.scheduled.enabled=true",
      "spring.autoconfigure.exclude="
          + "org.springframework.boot.autoconfigure.jdbc.DataSourceAutoConfiguration,"
          + "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration"
    })
class MockedSchedulerTest {
  @EnableAutoConfiguration
  @EnableScheduling
  static class Application {}

  @MockitoBean Scheduler scheduler;
  @Autowired ApplicationContext context;

  @Test
  void theMockIsTheOnlySchedulerBean() {
    assertThat(context.getBeansOfType(Scheduler.class).values()).containsExactly(scheduler);
  }
}
