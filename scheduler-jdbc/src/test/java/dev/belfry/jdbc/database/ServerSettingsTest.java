package dev.belfry.jdbc.database;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import java.sql.Connection;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.postgresql.PGConnection;
import org.postgresql.ds.PGSimpleDataSource;

/** How Belfry's transactions interact with the server's settings, timeouts and locks. */
class ServerSettingsTest {
  private static final Sql BACKEND_PID = new Sql("SELECT pg_backend_pid()");
  private static final Sql BACKEND_EXISTS =
      new Sql("SELECT EXISTS (SELECT FROM pg_stat_activity WHERE pid = :pid)");

  @RegisterExtension private final TestCluster cluster = new TestCluster();

  private final Database shortIdleTimeout =
      new Database(TestDatabase.shared().dataSource(), () -> null, 0, Duration.ofMillis(200));

  @ParameterizedTest
  @CsvSource({"off,on", "local,on", "remote_write,on", "remote_apply,remote_apply"})
  void synchronousCommitIsRaisedAndNeverLowered(String configured, String expected) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(TestDatabase.shared().url());
    source.setOptions("-c synchronous_commit=" + configured);
    Sql show = new Sql("SELECT current_setting('synchronous_commit')");

    String actual =
        new Database(source, () -> null, 0, Duration.ofMinutes(1))
            .write(tx -> tx.query(show.call(), Row::getString).getFirst());

    assertThat(actual).isEqualTo(expected);
  }

  /** Sends nothing until the server has ended the session, as a process without CPU would. */
  private void stallUntilTerminated(Tx tx) {
    int pid = tx.query(BACKEND_PID.call(), Row::getInt).getFirst();
    Database observer =
        new Database(TestCluster.dataSource(), () -> null, 0, Duration.ofMinutes(1));
    waitUntilAsserted(() ->
        assertThat(observer.query(BACKEND_EXISTS.with("pid", pid), Row::getBoolean))
            .containsExactly(false));
  }

  @Test
  void aTransactionThatHitsTheIdleTimeoutIsRetried() {
    AtomicInteger attemptCount = new AtomicInteger();

    shortIdleTimeout.inTransaction(connection -> {
      shortIdleTimeout
          .on(connection)
          .execute(tx -> {
            if (attemptCount.incrementAndGet() == 1) {
              stallUntilTerminated(tx);
            }
          });
      return true;
    });

    assertThat(attemptCount).hasValueGreaterThan(1);
  }

  @Test
  void aRepeatedIdleTimeoutIsNamed() {
    // A large request fails while it is written, before the server's error can be read.
    Sql large = new Sql("SELECT length(:text)");
    assertThatThrownBy(() ->
            shortIdleTimeout.execute(tx -> {
              stallUntilTerminated(tx);
              tx.run(large.with("text", "x".repeat(5_000_000)));
            }))
        .hasMessageContainingAll("idle_in_transaction_session_timeout", "200 ms");
  }

  @Test
  void aTimerInAnApplicationsTransactionIsNotifiedAfterItsCommitByAnotherBackend()
      throws Exception {
    Belfry client = cluster.scheduler();
    try (Connection listener = TestDatabase.shared().dataSource().getConnection();
        Statement listen = listener.createStatement();
        Connection application = TestCluster.dataSource().getConnection()) {
      listen.execute("LISTEN " + cluster.store().tables().lanes().channel());
      PGConnection notifications = listener.unwrap(PGConnection.class);
      application.setAutoCommit(false);
      client.within(application).addTimer(Timer.of("t", "h", Instant.EPOCH));
      assertThat(notifications.getNotifications(100)).isEmpty();

      application.commit();

      assertThat(notifications.getNotifications(60_000))
          .singleElement()
          .satisfies(notification -> {
            assertThat(notification.getParameter()).matches("-?\\d+ \\d+");
            assertThat(notification.getPID())
                .isNotEqualTo(application.unwrap(PGConnection.class).getBackendPID());
          });
    }
  }
}
