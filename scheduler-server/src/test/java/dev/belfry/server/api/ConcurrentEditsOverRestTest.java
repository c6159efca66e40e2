package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.contract.Gate;
import dev.belfry.jdbc.contract.Scripted;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.Statement;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.quartz.Trigger;

/** REST calls that meet a running job or an open transaction. */
class ConcurrentEditsOverRestTest extends Contract {
  @Override
  protected TestCluster newCluster() {
    return new TestService();
  }

  private TestService.Answer call(String method, String path, String body) {
    return ((TestService) cluster).call(method, path, body);
  }

  @Test
  void aRunDoesNotRevertAPutOfItsData() throws Exception {
    Belfry node = node();
    Gate gate = new Gate();
    scripts.put(
        "j",
        context -> {
          gate.execute(context);
          context.getJobDetail().getJobDataMap().put("cursor", 5);
        });
    node.scheduleJob(job("j", Scripted.Stateful.class), trigger("t", "j").build());
    gate.awaitRunning(1);

    String body = "{'handler':'" + Scripted.Stateful.class.getName() + "','data':{'cursor':100}}";
    assertThat(call("PUT", "/jobs/DEFAULT/j", body).status()).isEqualTo(200);
    gate.open();

    awaitSuccesses("j", 1);
    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getInt("cursor")).isEqualTo(100);
  }

  @Test
  void addsGoOnWhileAPauseWaitsForAnOpenTransaction() throws Exception {
    TestService service = (TestService) cluster;
    Belfry client = service.ownNode();
    client.addTimer(Timer.of("first", "absent", now().plusSeconds(3_600)));
    try (Connection connection = TestCluster.dataSource().getConnection()) {
      connection.setAutoCommit(false);
      client.within(connection).addTimer(Timer.of("open", "absent", now().plusSeconds(3_600)));
      CompletableFuture<Void> pause =
          CompletableFuture.runAsync(() -> service.admin().definitions().setAllPaused(true));
      waitUntilAsserted(() -> {
        try (Statement statement = connection.createStatement();
            ResultSet waiting =
                statement.executeQuery(
                    "SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))")) {
          assertThat(waiting.next()).isTrue();
        }
      });

      CompletableFuture.runAsync(
              () -> client.addTimer(Timer.of("other", "absent", now().plusSeconds(3_600))))
          .get(20, TimeUnit.SECONDS);

      assertThat(pause).isNotDone();
      connection.commit();
      pause.get(1, TimeUnit.MINUTES);
    }
    assertThat(client.getTriggerState(triggerKey("open", Timer.GROUP)))
        .isEqualTo(Trigger.TriggerState.PAUSED);
  }
}
