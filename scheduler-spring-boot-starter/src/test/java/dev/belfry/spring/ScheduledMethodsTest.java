package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitCondition;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import dev.belfry.time.Dialect;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.ObjectFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.context.support.SimpleThreadScope;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.scheduling.support.CronExpression;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class ScheduledMethodsTest {
  private static final String ENABLED = "belfry.scheduled.enabled=true";
  private static final String SHORT_GRACE_PERIOD = "belfry.retire-after=200ms";
  private static final String GROUP = "scheduled:bank";
  private static final Key ACCRUE = new Key(GROUP, "interest.accrue");

  @RegisterExtension final TestApplications apps = new TestApplications();

  private static List<String> listJobNames(Belfry scheduler) {
    return scheduler.catalog().keys(Kind.JOB, List.of(GROUP)).stream().map(Key::name).toList();
  }

  private static StoredTrigger getTrigger(Belfry scheduler, String name) {
    return scheduler.catalog().trigger(new Key(GROUP, name)).orElseThrow();
  }

  private static Plan getPlan(Belfry scheduler, String name) {
    return getTrigger(scheduler, name).definition().timing().plan();
  }

  @Component("kinds")
  static class Kinds implements SchedulingConfigurer {
    @Scheduled(cron = "${nightly}", zone = "${zone}")
    @Scheduled(cron = "@yearly")
    void cron() {}

    @Scheduled(fixedRateString = "${rate:2}", initialDelay = 3, timeUnit = TimeUnit.HOURS)
    void rate() {}

    @Scheduled(fixedDelayString = "50ms")
    void delay() {
      EVENTS.add("delay");
    }

    @Scheduled(initialDelay = 10)
    void once() {
      EVENTS.add("once");
    }

    @Scheduled(cron = "-")
    void off() {}

    @LocalScheduled
    @Scheduled(fixedRate = 3_600_000)
    void marked() {
      EVENTS.add("marked");
    }

    @Scheduled(fixedRate = 3_600_000)
    void listed() {
      EVENTS.add("listed");
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar registrar) {
      registrar.addFixedRateTask(() -> EVENTS.add("configured"), Duration.ofHours(1));
    }
  }

  @Test
  void eachKindOfScheduleIsStoredAndLocalOnesRunOnEveryInstance() {
    Object[] parts = {
      Kinds.class,
      ENABLED,
      "nightly=0 0 2 * * MON-FRI",
      "zone=Asia/Shanghai",
      "belfry.scheduled.local=kinds.listed"
    };
    Belfry first = apps.startScheduler(parts);
    assertThat(listJobNames(first))
        .containsExactlyInAnyOrder("kinds.cron", "kinds.rate", "kinds.delay", "kinds.once");
    assertThat(getPlan(first, "kinds.cron").schedule())
        .isEqualTo(new Schedule.Cron("0 0 2 * * MON-FRI", Dialect.SPRING));
    assertThat(getPlan(first, "kinds.cron").zone()).isEqualTo(ZoneId.of("Asia/Shanghai"));
    assertThat(getPlan(first, "kinds.cron#2").schedule())
        .isEqualTo(new Schedule.Cron("0 0 0 1 1 *", Dialect.SPRING));
    assertThat(getPlan(first, "kinds.rate").schedule())
        .isEqualTo(new Schedule.Simple(Duration.ofHours(2), Schedule.FOREVER));
    Instant due = getTrigger(first, "kinds.rate").cursor().due();
    assertThat(Duration.between(Instant.now(), due))
        .isBetween(Duration.ofMinutes(170), Duration.ofHours(3));
    awaitEvent("delay", 3);
    awaitEvent("once", 1);

    Belfry second = apps.startScheduler(parts);

    assertThat(getTrigger(second, "kinds.rate").cursor().due()).isEqualTo(due);
    Stream.of("marked", "listed", "configured", "once").forEach(event -> awaitEvent(event, 2));
  }

  @Component("interest")
  static class Interest {
    @Scheduled(fixedRateString = "${rate:1h}")
    void accrue() {
      EVENTS.add("accrue");
    }
  }

  @Test
  void withoutTheOptInSpringRunsThem() {
    Belfry scheduler = apps.startScheduler(Interest.class);
    awaitEvent("accrue", 1);
    assertThat(listJobNames(scheduler)).isEmpty();
  }

  @Test
  void aPauseSurvivesARedeployThatChangesTheSchedule() {
    ConfigurableApplicationContext old = apps.start(Interest.class, ENABLED);
    awaitEvent("accrue", 1);
    BelfryScheduler.unwrap(old.getBean(Belfry.class))
        .definitions()
        .setPaused(Kind.JOB, List.of(ACCRUE), true);
    old.close();

    Belfry scheduler = apps.startScheduler(Interest.class, ENABLED, "rate=2h");

    assertThat(getTrigger(scheduler, ACCRUE.name()).state()).isEqualTo(TriggerState.PAUSED);
    assertThat(EVENTS).containsExactly("accrue");
  }

  @Component("fees")
  static class Fees {
    @Scheduled(fixedDelay = 50)
    void charge() {
      EVENTS.add("charge");
    }
  }

  @Test
  void aRemovedMethodRunsWhileAnOldInstanceLivesAndIsThenRetired() {
    ConfigurableApplicationContext old = apps.start(Fees.class, ENABLED, SHORT_GRACE_PERIOD);
    Belfry next = apps.startScheduler(Interest.class, ENABLED, "belfry.retire-after=1s");
    // Forty runs outlast both grace periods.
    awaitEvent("charge", Collections.frequency(EVENTS, "charge") + 40);
    assertThat(listJobNames(next)).containsExactlyInAnyOrder("fees.charge", "interest.accrue");
    assertThat(next.runs().list(RunQuery.ALL.withOutcome(Outcome.FAILED))).isEmpty();

    old.close();

    awaitCondition()
        .untilAsserted(() -> assertThat(listJobNames(next)).containsExactly("interest.accrue"));
  }

  @Test
  void aRemovedMethodIsRetiredAlthoughItsInstancesNamesLiveOn() {
    String name = "spring.quartz.properties.org.quartz.scheduler.instanceId=pod-";
    ConfigurableApplicationContext first = apps.start(Fees.class, ENABLED, name + 0);
    apps.start(Fees.class, ENABLED, name + 1).close();
    apps.start(ENABLED, SHORT_GRACE_PERIOD, name + 1);
    first.close();

    Belfry next = apps.startScheduler(ENABLED, SHORT_GRACE_PERIOD, name + 0);

    awaitCondition().untilAsserted(() -> assertThat(listJobNames(next)).isEmpty());
  }

  @Component("warmUp")
  static class WarmUp {
    @Scheduled(initialDelay = 10, fixedDelay = Long.MAX_VALUE)
    void load() {
      EVENTS.add("load");
    }
  }

  @Test
  void anEndlessDelayRunsOnceAfterEachStart() {
    ConfigurableApplicationContext first = apps.start(WarmUp.class, ENABLED);
    awaitEvent("load", 1);
    first.close();

    apps.start(WarmUp.class, ENABLED);

    awaitEvent("load", 2);
  }

  @Test
  void anOldInstanceThatStartsLastDoesNotLeaveItsScheduleBehind() {
    Belfry next = apps.startScheduler(Interest.class, ENABLED, SHORT_GRACE_PERIOD, "rate=2h");
    apps.start(Interest.class, ENABLED, "rate=1h").close();
    awaitCondition()
        .until(() ->
            getPlan(next, ACCRUE.name())
                .schedule()
                .equals(new Schedule.Simple(Duration.ofHours(2), Schedule.FOREVER)));
  }

  @Test
  void neitherAnotherApplicationsJobNorAPausedOneIsRetired() {
    apps.start(Interest.class, ENABLED, "spring.application.name=shop").close();
    try (ConfigurableApplicationContext old = apps.start(Interest.class, Fees.class, ENABLED)) {
      BelfryScheduler.unwrap(old.getBean(Belfry.class))
          .definitions()
          .setPaused(Kind.JOB, List.of(ACCRUE), true);
    }
    Belfry next = apps.startScheduler(ENABLED, SHORT_GRACE_PERIOD);
    awaitCondition()
        .untilAsserted(() -> assertThat(listJobNames(next)).containsExactly("interest.accrue"));
    assertThat(next.catalog().job(new Key("scheduled:shop", "interest.accrue"))).isPresent();
  }

  @Component("report")
  static class Report {
    static final Semaphore GO = new Semaphore(0);

    @Async
    @Transactional
    @Scheduled(fixedRate = 20)
    public void send() throws InterruptedException {
      EVENTS.add("transaction " + TransactionSynchronizationManager.isActualTransactionActive());
      GO.acquire();
      throw new IllegalStateException("The printer is out of paper");
    }
  }

  @Test
  void anAsyncMethodKeepsItsRunUntilItEndsAndDoesNotOverlapItself() {
    Object[] parts = {Report.class, ENABLED, "belfry.shutdown-timeout=1ms"};
    Belfry scheduler = apps.startScheduler(parts);
    awaitEvent("transaction true", 1);
    apps.start(parts);
    assertThat(scheduler.runs().list(RunQuery.ALL))
        .extracting(Run::outcome)
        .containsExactly(Outcome.RUNNING);
    assertThat(EVENTS).hasSize(1);

    Report.GO.release();

    awaitEvent("transaction true", 2);
    assertThat(scheduler.runs().list(RunQuery.ALL.withOutcome(Outcome.FAILED)))
        .singleElement()
        .satisfies(run -> assertThat(run.error()).contains("out of paper"));
  }

  @Component("each")
  @Scope("prototype")
  static class Prototype {
    @Scheduled(fixedRate = 3_600_000)
    void tick() {
      EVENTS.add("tick");
    }
  }

  @Component("rates")
  @Scope(value = "refresh", proxyMode = ScopedProxyMode.TARGET_CLASS)
  static class Refreshable {
    @Value("${source}")
    String source;

    @Scheduled(cron = "${refreshCron}")
    void load() {
      EVENTS.add("load " + source);
    }
  }

  /** Keeps one object for each name until it is removed, as Spring Cloud's refresh scope does. */
  static class RefreshScope extends SimpleThreadScope implements BeanFactoryPostProcessor {
    private final Map<String, Object> objects = new ConcurrentHashMap<>();

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
      beans.registerScope("refresh", this);
    }

    @Override
    public Object get(String name, ObjectFactory<?> factory) {
      return objects.computeIfAbsent(name, _ -> factory.getObject());
    }
  }

  private static void refresh(ConfigurableApplicationContext context, Map<String, Object> values) {
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource("refreshed", values));
    context.getBean(RefreshScope.class).objects.clear();
  }

  @Test
  void aRefreshScopedBeanRunsOncePerClusterAndAPrototypeRunsLocally() {
    ConfigurableApplicationContext context =
        apps.start(
            RefreshScope.class,
            Refreshable.class,
            Prototype.class,
            ENABLED,
            SHORT_GRACE_PERIOD,
            "source=old",
            "refreshCron=* * * * * *");
    Belfry scheduler = context.getBean(Belfry.class);
    context.getBean("scopedTarget.rates");
    context.getBean("each");
    context.getBean("each");
    awaitEvent("tick", 2);
    awaitEvent("load old", 1);
    assertThat(listJobNames(scheduler)).containsExactly("rates.load");

    refresh(context, Map.of("source", "new", "refreshCron", "0 0 0 1 1 *"));
    awaitEvent("load new", 1);
    assertThat(getPlan(scheduler, "rates.load").schedule())
        .isEqualTo(new Schedule.Cron("0 0 0 1 1 *", Dialect.SPRING));

    refresh(context, Map.of("refreshCron", "-"));
    context.getBean("scopedTarget.rates");
    awaitCondition().until(() -> listJobNames(scheduler).isEmpty());
  }

  @Component("lenient")
  static class LenientCrons {
    static final String OVERSIZED_STEP = "0 0/90 * * * ?";

    @Scheduled(cron = OVERSIZED_STEP, zone = "UTC")
    void hourly() {}

    @Scheduled(cron = "0 0 0 30 2 ?")
    void never() {}
  }

  @Test
  void aCronThatSpringAcceptsFiresAsOnSpring() {
    Belfry scheduler = apps.startScheduler(LenientCrons.class, ENABLED);

    assertThat(listJobNames(scheduler)).containsExactly("lenient.hourly");
    Timing timing = getTrigger(scheduler, "lenient.hourly").definition().timing();
    ZonedDateTime time = timing.start().atZone(ZoneOffset.UTC);
    for (int i = 0; i < 3; i++) {
      Instant actual = timing.nominalAfter(time.toInstant());
      time = CronExpression.parse(LenientCrons.OVERSIZED_STEP).next(time);
      assertThat(actual).isEqualTo(time.toInstant());
    }
  }

  @Test
  void anInvalidAnnotationIsRefusedByName() {
    assertThatThrownBy(() -> apps.start(Interest.class, ENABLED, "rate=soon"))
        .hasStackTraceContaining("invalid @Scheduled method 'accrue'");
  }

  @Test
  void withoutAZoneTheStoredOneStays() {
    String nightly = "nightly=0 0 2 * * *";
    Belfry first = apps.startScheduler(Kinds.class, ENABLED, nightly, "zone=Pacific/Chatham");
    Instant due = getTrigger(first, "kinds.cron").cursor().due();

    Belfry second = apps.startScheduler(Kinds.class, ENABLED, nightly, "zone=");
    assertThat(getPlan(second, "kinds.cron").zone()).isEqualTo(ZoneId.of("Pacific/Chatham"));
    assertThat(getTrigger(second, "kinds.cron").cursor().due()).isEqualTo(due);

    Belfry third = apps.startScheduler(Kinds.class, ENABLED, nightly, "zone=Asia/Tokyo");
    assertThat(getPlan(third, "kinds.cron").zone()).isEqualTo(ZoneId.of("Asia/Tokyo"));
  }
}
