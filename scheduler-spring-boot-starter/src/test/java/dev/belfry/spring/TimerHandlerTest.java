package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitCondition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.model.TimerState;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import dev.belfry.spring.internal.timer.TimerHandlerRegistrar;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.scheduling.annotation.Async;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.interceptor.TransactionAspectSupport;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

class TimerHandlerTest {
  @RegisterExtension final TestApplications apps = new TestApplications();

  record Refund(long order, long cents) {}

  static class Refunds {
    static final TimerType<Refund> REFUND = TimerType.atLeastOnce("refund", Refund.class);

    private final JdbcTemplate jdbc;

    Refunds(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @TimerHandler("refund")
    @Transactional
    public void refund(Refund refund, RunContext run) {
      jdbc.update("INSERT INTO refunds VALUES (?, ?)", refund.order(), refund.cents());
    }
  }

  static final class Types {
    static final TimerType<Long> REMINDER = TimerType.atMostOnce("reminder", Long.class);
  }

  @Lazy
  static class Failures {
    static final TimerType<String> FAILURE =
        TimerType.atLeastOnce("failure", String.class)
            .withOptions(JobOptions.NONE.withRetry(Retry.of(1, Duration.ofHours(1))));

    private final JdbcTemplate jdbc;

    Failures(JdbcTemplate jdbc) {
      this.jdbc = jdbc;
    }

    @TimerHandler
    @Transactional(noRollbackFor = TimeoutException.class)
    public void fail(String mode) throws IOException, TimeoutException {
      switch (mode) {
        case "checked" -> {
          jdbc.update("INSERT INTO refunds VALUES (18, 1)");
          throw new IOException("The bank is down");
        }
        case "exempt" -> {
          jdbc.update("INSERT INTO refunds VALUES (19, 2)");
          throw new TimeoutException("The bank is slow");
        }
        case "rollback" -> TransactionAspectSupport.currentTransactionStatus().setRollbackOnly();
        default ->
            TransactionSynchronizationManager.registerSynchronization(
                new TransactionSynchronization() {
                  @Override
                  public void afterCommit() {
                    throw new IllegalStateException("As if the node had died after the commit");
                  }
                });
      }
    }

    @TimerHandler(declaredIn = Types.class)
    @Async
    public void remind(long order) {
      EVENTS.add("reminded " + order);
      throw new IllegalStateException("The mail server is down");
    }
  }

  private static <P> Outcome runTimer(Belfry belfry, TimerType<P> type, P payload) {
    String key = payload.toString();
    belfry.addTimer(type.newTimer(key, payload, Instant.now()));
    awaitCondition().until(() -> belfry.findTimer(type, key).state() == TimerState.FINISHED);
    return belfry.findTimer(type, key).outcome().orElseThrow();
  }

  @Test
  void aTransactionalHandlerCompletesInItsTransactionOnlyIfItReturnsAndCommits() {
    ConfigurableApplicationContext context = apps.start(Refunds.class, Failures.class);
    Belfry belfry = context.getBean(Belfry.class);
    JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
    jdbc.execute(
        "DROP TABLE IF EXISTS refunds; CREATE TABLE refunds (order_id bigint, cents bigint)");

    assertThat(runTimer(belfry, Refunds.REFUND, new Refund(17, 250))).isEqualTo(Outcome.SUCCEEDED);
    assertThat(runTimer(belfry, Failures.FAILURE, "checked")).isEqualTo(Outcome.FAILED);
    assertThat(runTimer(belfry, Failures.FAILURE, "exempt")).isEqualTo(Outcome.FAILED);
    assertThat(runTimer(belfry, Failures.FAILURE, "rollback")).isEqualTo(Outcome.FAILED);
    assertThat(runTimer(belfry, Failures.FAILURE, "after commit")).isEqualTo(Outcome.SUCCEEDED);
    assertThat(runTimer(belfry, Types.REMINDER, 5L)).isEqualTo(Outcome.FAILED);

    assertThat(jdbc.queryForList("SELECT cents FROM refunds", Long.class))
        .containsExactlyInAnyOrder(250L, 2L);
    assertThat(EVENTS).containsExactly("reminded 5");
  }

  static class UnknownType {
    @TimerHandler("absent")
    void run(String payload) {}
  }

  static class WrongPayload {
    @TimerHandler(value = "reminder", declaredIn = Types.class)
    void run(String payload) {}
  }

  static class WrongSignature {
    @TimerHandler
    String run(RunContext run) {
      return "";
    }
  }

  static class TwoHandlers {
    @TimerHandler(declaredIn = Types.class)
    void first(Long order) {}

    @TimerHandler(declaredIn = Types.class)
    void second(Long order) {}
  }

  @Test
  void anInvalidHandlerFailsTheStartAndNamesItsMethod() {
    assertInvalid(
        UnknownType.class, "bean.run cannot be registered: no TimerType is named 'absent'");
    assertInvalid(
        WrongPayload.class,
        "takes a java.lang.String, but the payload class of timer type reminder");
    assertInvalid(WrongSignature.class, "bean.run must be an instance method that returns void");
    assertInvalid(TwoHandlers.class, "handles timer type reminder too");
  }

  private static void assertInvalid(Class<?> beanClass, String expectedMessage) {
    try (GenericApplicationContext context = new GenericApplicationContext()) {
      context.registerBeanDefinition("bean", new RootBeanDefinition(beanClass));
      context.registerBean(
          TimerHandlerRegistrar.class,
          () ->
              new TimerHandlerRegistrar(
                  context.getBeanFactory(),
                  new SchedulerLifecycle(context, Duration.ZERO),
                  TimerHandler.class));
      assertThatThrownBy(context::refresh).hasMessageContaining(expectedMessage);
    }
  }
}
