package dev.belfry.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.sql.Connection;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Steps and suspensions in Spring's transactions. */
class StepsTest {
  private static final TimerType<String> ORDER = TimerType.atLeastOnce("order", String.class);

  @RegisterExtension final TestApplications apps = new TestApplications();

  static class Orders {
    private final JdbcTemplate jdbc;
    private final DataSource dataSource;
    private final TransactionTemplate transactions;

    Orders(JdbcTemplate jdbc, DataSource dataSource, TransactionTemplate transactions) {
      this.jdbc = jdbc;
      this.dataSource = dataSource;
      this.transactions = transactions;
    }

    @Transactional
    public void process(String order, RunContext run) {
      insertEvent("outside");
      run.executeStep("plain", () -> insertEvent("plain"));
      run.executeStep("nested", () -> reserve(run));
      run.snoozeOnce("delay", Duration.ofMillis(1));
    }

    private void reserve(RunContext run) {
      transactions.executeWithoutResult(_ -> {
        Connection connection = DataSourceUtils.getConnection(dataSource);
        run.executeStepIn(connection, "reserve", Integer.class, () -> insertEvent("reserved"));
      });
    }

    private int insertEvent(String event) {
      return jdbc.update("INSERT INTO order_event VALUES (?)", event);
    }
  }

  @Test
  void suspensionRollsBackTheHandlersWritesAndKeepsThoseOfItsSteps() {
    ConfigurableApplicationContext context = apps.start(Orders.class);
    JdbcTemplate jdbc = context.getBean(JdbcTemplate.class);
    jdbc.execute("CREATE TABLE order_event (name text)");
    Belfry belfry = context.getBean(Belfry.class);
    belfry.handle(ORDER, context.getBean(Orders.class)::process);

    belfry.addTimer(ORDER.newTimer("order-1", "1", Instant.now()));

    TestApplications.awaitCondition()
        .untilAsserted(() ->
            assertThat(belfry.runs().list(RunQuery.ALL))
                .extracting(Run::outcome)
                .containsExactly(Outcome.SUCCEEDED, Outcome.SUSPENDED));
    assertThat(jdbc.queryForList("SELECT name FROM order_event", String.class))
        .containsExactlyInAnyOrder("plain", "reserved", "outside");
  }
}
