package dev.belfry.examples;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.jdbc.TestCluster;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class UnpaidOrdersTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private static UnpaidOrders shop(Belfry node) {
    return new UnpaidOrders(TestCluster.dataSource(), node);
  }

  private static List<String> states() throws SQLException {
    return Rows.of("SELECT state FROM orders ORDER BY id");
  }

  @Test
  void onlyTheOrderThatIsUnpaidAfterFifteenMinutesIsCancelled() throws Exception {
    TestCluster.sql(UnpaidOrders.SCHEMA);
    Belfry first = cluster.node(Map.of());
    Belfry second = cluster.node(Map.of());
    UnpaidOrders east = shop(first);
    UnpaidOrders west = shop(second);
    east.place(1);
    east.place(2);
    east.place(3);
    cluster.store().advanceClock(Duration.ofMinutes(10));
    assertThat(east.extendDeadline(3)).isTrue();
    first.close();

    assertThat(west.pay(1)).isTrue();
    // Placing an order twice fails, and its second timer is rolled back with it.
    assertThatThrownBy(() -> west.place(1)).isInstanceOf(SQLException.class);
    cluster.store().advanceClock(Duration.ofMinutes(5));

    waitUntilAsserted(() -> assertThat(states()).containsExactly("PAID", "CANCELLED", "UNPAID"));
    assertThat(west.pay(2)).isFalse();
    assertThat(west.extendDeadline(2)).isFalse();
    assertThat(west.pay(3)).isTrue();
    waitUntilAsserted(() -> assertThat(second.getTriggerGroupNames()).isEmpty());
    assertThat(states()).containsExactly("PAID", "CANCELLED", "PAID");
  }
}
