package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.repeatHourlyForever;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.spring.TestApplications.BeanSetup;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.SchedulerRepository;
import org.quartz.impl.StdScheduler;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.listeners.JobListenerSupport;
import org.quartz.listeners.SchedulerListenerSupport;
import org.quartz.listeners.TriggerListenerSupport;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.quartz.SchedulerFactoryBean;

/** The setters of {@link SchedulerFactoryBean}, with Quartz's own engine as the oracle. */
class FactoryBeanSettersTest {
  enum Engine {
    QUARTZ,
    BELFRY
  }

  @RegisterExtension final TestApplications apps = new TestApplications();

  private final String name = UUID.randomUUID().toString();

  private ConfigurableApplicationContext start(
      Engine engine, Consumer<SchedulerFactoryBean> customizer) {
    SchedulerFactoryBean factory = new SchedulerFactoryBean();
    factory.setSchedulerName(name);
    customizer.accept(factory);
    BeanSetup setup =
        context -> context.registerBean("scheduler", SchedulerFactoryBean.class, () -> factory);
    ConfigurableApplicationContext context =
        engine == Engine.QUARTZ ? apps.startWithoutStarter(setup) : apps.start(setup);
    Class<?> expectedType = engine == Engine.QUARTZ ? StdScheduler.class : Belfry.class;
    assertThat(context.getBean(Scheduler.class)).isInstanceOf(expectedType);
    return context;
  }

  /** A Spring release that adds a setter fails here, until docs/spring.md says what it does. */
  @Test
  void everySetterIsKnown() {
    assertThat(
            Stream.of(SchedulerFactoryBean.class.getMethods())
                .map(Method::getName)
                .filter(method -> method.startsWith("set"))
                .map(method -> method.substring("set".length())))
        .containsExactlyInAnyOrder(
            """
            ApplicationContext ApplicationContextSchedulerContextKey AutoStartup BeanName Calendars
            ConfigLocation DataSource ExposeSchedulerInRepository GlobalJobListeners
            GlobalTriggerListeners JobDetails JobFactory JobSchedulingDataLocation
            JobSchedulingDataLocations NonTransactionalDataSource OverwriteExistingJobs Phase
            QuartzProperties ResourceLoader SchedulerContextAsMap SchedulerFactory
            SchedulerFactoryClass SchedulerListeners SchedulerName StartupDelay TaskExecutor
            TransactionManager Triggers WaitForJobsToCompleteOnShutdown\
            """
                .split("\\s+"));
  }

  /** Records what created it, and the thread on which it runs. */
  record ProbeJob(String source) implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      EVENTS.add("job from " + source);
      EVENTS.add("thread " + Thread.currentThread().getName().replaceAll("\\d", ""));
    }
  }

  @ParameterizedTest
  @EnumSource
  void settersTakeEffect(Engine engine) throws SchedulerException {
    Properties plugin = new Properties();
    plugin.setProperty(
        "org.quartz.plugin.xml.class", "org.quartz.plugins.xml.XMLSchedulingDataProcessorPlugin");
    plugin.setProperty(
        "org.quartz.plugin.xml.fileNames", "classpath:dev/belfry/spring/plugin-jobs.xml");
    ConfigurableApplicationContext context =
        start(
            engine,
            factory -> {
              factory.setTaskExecutor(new SimpleAsyncTaskExecutor("payouts-"));
              factory.setExposeSchedulerInRepository(true);
              factory.setConfigLocation(
                  new ByteArrayResource(
                      "org.quartz.context.key.region=eu".getBytes(UTF_8), "quartz") {
                    @Override
                    public String getFilename() {
                      return "quartz.properties";
                    }
                  });
              factory.setQuartzProperties(plugin);
              factory.setJobSchedulingDataLocation("classpath:dev/belfry/spring/accessor-jobs.xml");
              factory.setSchedulerContextAsMap(Map.of("book", "savings"));
              factory.setApplicationContextSchedulerContextKey("context");
              factory.setJobFactory((_, _) -> new ProbeJob("factory"));
              factory.setAutoStartup(false);
              factory.setCalendars(Map.of("holidays", new HolidayCalendar()));
              factory.setJobDetails(
                  newJob(ProbeJob.class).withIdentity("probe").storeDurably().build());
              factory.setTriggers(
                  newTrigger().forJob("probe").modifiedByCalendar("holidays").build());
              addListeners(factory);
            });
    Scheduler scheduler = context.getBean(Scheduler.class);
    assertThat(scheduler.isStarted()).isFalse();
    assertThat(SchedulerRepository.getInstance().lookup(name)).isSameAs(scheduler);
    assertThat(scheduler.getContext())
        .containsEntry("region", "eu")
        .containsEntry("book", "savings")
        .containsEntry("context", context);

    context.start();

    Stream.of("job from factory", "thread payouts-", "added probe", "fired", "executed")
        .forEach(event -> awaitEvent(event, 1));
    assertThat(scheduler.checkExists(new JobKey("fromPlugin"))).isTrue();
    assertThat(scheduler.checkExists(new JobKey("fromAccessor"))).isTrue();
    context.close();
    assertThat(SchedulerRepository.getInstance().lookup(name)).isNull();
  }

  private static void addListeners(SchedulerFactoryBean factory) {
    factory.setSchedulerListeners(
        new SchedulerListenerSupport() {
          @Override
          public void jobAdded(JobDetail job) {
            EVENTS.add("added " + job.getKey().getName());
          }
        });
    factory.setGlobalTriggerListeners(
        new TriggerListenerSupport() {
          @Override
          public String getName() {
            return "triggers";
          }

          @Override
          public void triggerFired(Trigger trigger, JobExecutionContext context) {
            EVENTS.add("fired");
          }
        });
    factory.setGlobalJobListeners(
        new JobListenerSupport() {
          @Override
          public String getName() {
            return "jobs";
          }

          @Override
          public void jobWasExecuted(JobExecutionContext context, JobExecutionException failure) {
            EVENTS.add("executed");
          }
        });
  }

  private static Trigger createHourlyTrigger(String job, int hours) {
    return newTrigger()
        .withIdentity("t")
        .forJob(job)
        .withSchedule(repeatHourlyForever(hours))
        .build();
  }

  @ParameterizedTest
  @CsvSource({"QUARTZ, true, 2", "BELFRY, true, 2", "QUARTZ, false, 1", "BELFRY, false, 1"})
  void theLaterOfTwoBeansWithOneKeyWinsOnlyWhenOverwriting(
      Engine engine, boolean overwrite, int expectedBean) throws SchedulerException {
    Scheduler scheduler =
        start(
                engine,
                factory -> {
                  factory.setOverwriteExistingJobs(overwrite);
                  factory.setJobDetails(
                      RecordingJob.createDetail("a").getJobBuilder().withDescription("1").build(),
                      RecordingJob.createDetail("a").getJobBuilder().withDescription("2").build(),
                      RecordingJob.createDetail("b"));
                  factory.setTriggers(createHourlyTrigger("a", 1), createHourlyTrigger("b", 2));
                })
            .getBean(Scheduler.class);

    SimpleTrigger trigger = (SimpleTrigger) scheduler.getTrigger(new TriggerKey("t"));
    assertThat(Duration.ofMillis(trigger.getRepeatInterval())).hasHours(expectedBean);
    assertThat(trigger.getJobKey()).isEqualTo(new JobKey("a"));
    assertThat(scheduler.getJobDetail(new JobKey("a")).getDescription())
        .isEqualTo(Integer.toString(expectedBean));
    assertThat(SchedulerRepository.getInstance().lookup(name)).isNull();
  }

  @Test
  void belfrysFactoryClassWorksWithoutBoot() {
    var dataSource = apps.getDatabase().dataSource();
    SchedulerFactoryBean factory = new SchedulerFactoryBean();
    factory.setSchedulerFactoryClass(BelfrySchedulerFactory.class);
    factory.setDataSource(dataSource);
    factory.setSchedulerName(name);
    Properties properties = new Properties();
    properties.setProperty(SchedulerFactoryBean.PROP_THREAD_COUNT, "3");
    factory.setQuartzProperties(properties);
    factory.setJobDetails(RecordingJob.createDetail("plain"));
    factory.setTriggers(newTrigger().forJob("plain").build());

    Belfry scheduler =
        apps.startWithoutStarter(
                context -> context.registerBean(SchedulerFactoryBean.class, () -> factory))
            .getBean(Belfry.class);

    awaitEvent("plain", 1);
    assertThat(scheduler.cluster().nodes().getFirst().info().workers()).containsEntry("default", 3);
  }
}
