package dev.belfry.jdbc;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.Alert.Type.DEADLINE_MISSED;
import static dev.belfry.model.Alert.Type.NODE_LOST;
import static dev.belfry.model.Alert.Type.NO_NODE_CAN_RUN;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.NodeInfo;
import dev.belfry.spi.Store;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.quartz.SchedulerException;
import org.quartz.impl.matchers.GroupMatcher;

/** The alerts that nodes raise by watching. Their causes are still there after a restart. */
class AlertRestartTest extends Contract {
  private final List<Alert> received = new CopyOnWriteArrayList<>();

  @Test
  void eachIsRaisedOnceAndDeliveredOnceAcrossARestart() throws Exception {
    Belfry client = scheduler();
    client.addAlertListener("pager", received::add); // It is never started, so it only subscribes.
    client.pauseTriggers(GroupMatcher.triggerGroupEquals("DEFAULT"));
    List<Belfry> stopped = List.of(node(), node());
    causeOneOfEach(client, "earlier");
    waitUntilAsserted(() -> assertThat(client.cluster().alerts(null, 10)).hasSize(3));
    stopped.forEach(Belfry::close);
    assertThat(received).isEmpty();

    for (Belfry node : List.of(node(), node())) {
      node.addAlertListener("pager", received::add);
    }
    // A node that has found these has had the same looks at the earlier ones.
    causeOneOfEach(client, "later");

    for (String name : List.of("earlier", "later")) {
      waitUntilAsserted(() ->
          assertThat(received)
              .filteredOn(alert -> alert.message().contains(name))
              .extracting(Alert::type)
              .containsExactlyInAnyOrder(NODE_LOST, NO_NODE_CAN_RUN, DEADLINE_MISSED));
    }
    assertThat(client.cluster().alerts(null, 10))
        .hasSize(6)
        .containsExactlyInAnyOrderElementsOf(received);
  }

  /** A silent node, a handler that no node has and a paused job that is late, all of this name. */
  private void causeOneOfEach(Belfry client, String name) throws SchedulerException {
    try (Store store = PostgresStore.open(TestCluster.dataSource(), cluster.name())) {
      store.dispatch().join(new NodeInfo(name, Map.of(), Duration.ofSeconds(2), true));
    }
    client.addTimer(Timer.of(name, name, now().minusSeconds(5)));
    client.scheduleJob(
        job(name, JobOptions.NONE.withDeadline(Duration.ofHours(1))),
        trigger(name, name).startAt(Date.from(now().minus(Duration.ofHours(2)))).build());
  }
}
