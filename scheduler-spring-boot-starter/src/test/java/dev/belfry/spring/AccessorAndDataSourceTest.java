package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitCondition;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import java.time.Duration;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.TriggerKey;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.context.annotation.Primary;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.scheduling.quartz.SchedulerAccessorBean;

/** {@code SchedulerAccessorBean} and {@code @QuartzDataSource}. */
class AccessorAndDataSourceTest {
  @RegisterExtension final TestApplications apps = new TestApplications();

  static class Accessor {
    @Bean
    SchedulerAccessorBean sweeps(
        @Value("${spring.quartz.scheduler-name}") String name, @Value("${hours:1}") int hours) {
      SchedulerAccessorBean accessor = new SchedulerAccessorBean();
      accessor.setSchedulerName(name);
      accessor.setJobDetails(RecordingJob.createDetail("sweep"));
      accessor.setTriggers(
          newTrigger()
              .withIdentity("hourly")
              .forJob("sweep")
              .withSchedule(repeatHourlyForever(hours))
              .build());
      return accessor;
    }
  }

  private long startAndGetIntervalHours(int hours, String store) throws SchedulerException {
    try (ConfigurableApplicationContext context =
        apps.start(Accessor.class, "hours=" + hours, "spring.quartz.job-store-type=" + store)) {
      SimpleTrigger trigger =
          (SimpleTrigger) context.getBean(Belfry.class).getTrigger(new TriggerKey("hourly"));
      awaitEvent("sweep", 1);
      return Duration.ofMillis(trigger.getRepeatInterval()).toHours();
    }
  }

  @Test
  void anAccessorsBeansFollowTheRulesOfItsSchedulersStore() throws Exception {
    assertThat(startAndGetIntervalHours(1, "memory")).isEqualTo(1);
    assertThat(startAndGetIntervalHours(2, "jdbc")).isEqualTo(1);
    assertThat(startAndGetIntervalHours(3, "memory")).isEqualTo(3);

    Belfry without = apps.startScheduler("belfry.retire-after=100ms");
    awaitCondition().until(() -> !without.checkExists(new JobKey("sweep")));
  }

  /** Registers a DataSource with Boot's qualifier, whose package differs between Boot 3 and 4. */
  static class QualifiedSource implements ImportBeanDefinitionRegistrar {
    private final Environment environment;

    QualifiedSource(Environment environment) {
      this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata any, BeanDefinitionRegistry registry) {
      String url = environment.getRequiredProperty("spring.datasource.url");
      RootBeanDefinition source =
          new RootBeanDefinition(DataSource.class, () -> new DriverManagerDataSource(url));
      for (String home : List.of("autoconfigure.quartz", "quartz.autoconfigure")) {
        source.addQualifier(
            new AutowireCandidateQualifier(
                "org.springframework.boot." + home + ".QuartzDataSource"));
      }
      registry.registerBeanDefinition("forQuartz", source);
    }
  }

  @Import(QualifiedSource.class)
  static class TwoSources {
    @Bean
    @Primary
    DataSource business(@Value("${business}") String url) {
      return new DriverManagerDataSource(url);
    }
  }

  @Test
  void theQuartzDataSourceWinsOverThePrimaryOne() {
    try (TestDatabase business = TestDatabase.create();
        ConfigurableApplicationContext context =
            apps.start(
                TwoSources.class,
                QuartzBeansTest.Hourly.class,
                "business=" + business.url(),
                "spring.quartz.job-store-type=jdbc")) {
      awaitEvent("sweep", 1);
      assertThat(
              new JdbcTemplate(context.getBean(DataSource.class))
                  .queryForObject("SELECT to_regnamespace('belfry') IS NULL", Boolean.class))
          .isTrue();
    }
  }
}
