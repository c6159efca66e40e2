package dev.belfry.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.ObjectAlreadyExistsException;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

class TransactionsTest {
  @RegisterExtension final TestApplications apps = new TestApplications();

  private Belfry scheduler;
  private TransactionTemplate transaction;
  private JdbcTemplate jdbc;

  @BeforeEach
  void start() {
    // Without auto-commit, a write that nothing commits is lost when its connection goes back.
    ConfigurableApplicationContext context =
        apps.start("spring.datasource.hikari.auto-commit=false");
    scheduler = context.getBean(Belfry.class);
    transaction = context.getBean(TransactionTemplate.class);
    jdbc = context.getBean(JdbcTemplate.class);
  }

  private void addTimer(String key) {
    scheduler.addTimer(Timer.of(key, RecordingJob.class, Instant.now().plus(Duration.ofDays(1))));
  }

  private List<String> listTimerKeys() {
    return scheduler.catalog().keys(Kind.TRIGGER, List.of(Timer.GROUP)).stream()
        .map(Key::name)
        .toList();
  }

  @Test
  void anInnerTransactionCommitsThoughTheOuterRollsBack() {
    addTimer("first");
    TransactionTemplate inner = new TransactionTemplate(transaction.getTransactionManager());
    inner.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
    transaction.executeWithoutResult(status -> {
      inner.executeWithoutResult(_ -> addTimer("inner"));
      addTimer("outer");
      assertThat(listTimerKeys()).contains("outer");
      status.setRollbackOnly();
    });
    assertThat(listTimerKeys()).containsExactlyInAnyOrder("first", "inner");
  }

  @Test
  void aCaughtDuplicateLeavesTheTransactionUsable() throws Exception {
    scheduler.addJob(RecordingJob.createDetail("taken"), false);
    transaction.executeWithoutResult(status -> {
      addTimer("before");
      assertThatThrownBy(() -> scheduler.addJob(RecordingJob.createDetail("taken"), false))
          .isInstanceOf(ObjectAlreadyExistsException.class);
      addTimer("after");
    });
    assertThat(listTimerKeys()).containsExactlyInAnyOrder("before", "after");
  }

  @Test
  void callsAfterTheCommitAreCommittedByThemselves() {
    transaction.executeWithoutResult(status ->
        TransactionSynchronizationManager.registerSynchronization(
            new TransactionSynchronization() {
              @Override
              public void afterCommit() {
                addTimer("afterCommit");
              }

              @Override
              public void afterCompletion(int outcome) {
                addTimer("afterCompletion");
              }
            }));
    assertThat(listTimerKeys()).containsExactlyInAnyOrder("afterCommit", "afterCompletion");
  }

  @Test
  void aReadOnlyTransactionCanReadAndIsRefusedAWrite() {
    addTimer("first");
    transaction.setReadOnly(true);
    transaction.executeWithoutResult(status -> {
      assertThatThrownBy(() -> addTimer("second")).hasStackTraceContaining("read-only");
      assertThat(listTimerKeys()).containsExactly("first");
    });
  }

  @Test
  void aCallInATransactionOnAnotherSourceCommitsByItself() {
    new TransactionTemplate(new DataSourceTransactionManager(apps.getDatabase().dataSource()))
        .executeWithoutResult(status -> {
          jdbc.execute("SELECT 1");
          addTimer("elsewhere");
        });
    assertThat(listTimerKeys()).containsExactly("elsewhere");
  }
}
