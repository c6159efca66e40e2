package dev.belfry.jdbc.format;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.jdbc.contract.Scripted;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.Lane;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.impl.calendar.HolidayCalendar;

/** A node leaves alone the work that only a newer release can read. */
class NewerFormatTest extends Contract {
  private void addUnknownField(String table, String column) throws SQLException {
    TestCluster.sql(
        "UPDATE belfry.%1$s SET %2$s = '{\"fromTheFuture\":8,' || substr(%2$s, 2) WHERE key = (SELECT id FROM belfry.cluster WHERE name = ?) || ?"
            .formatted(table, column),
        cluster.name(),
        "\1DEFAULT\1new");
  }

  @ParameterizedTest
  @CsvSource({"job, spec", "trigger, plan", "calendar, definition"})
  void anOlderNodeRunsTheRestAndANewerOneGetsTheUnreadableJob(String table, String column)
      throws Exception {
    Belfry older = scheduler();
    older.addCalendar("new", new HolidayCalendar(), false, false);
    older.scheduleJob(job("new"), trigger("new", "new").modifiedByCalendar("new").build());
    older.scheduleJob(job("old"), trigger("old", "old").build());
    addUnknownField(table, column);

    older.start();
    awaitSuccesses("old", 1);
    waitUntilAsserted(() ->
        assertThat(older.cluster().queues().getFirst().unserved())
            .containsExactly(Scripted.class.getName()));
    assertThat(getStarts("new")).isEmpty();
    assertThat(older.cluster().alerts(null, 10))
        .extracting(Alert::type)
        .doesNotContain(Alert.Type.TRIGGER_ERROR);
    older.standby();

    // A newer node serves the lanes of its format, and understands the field.
    TestCluster.sql(
        "UPDATE belfry.%1$s SET %2$s = replace(%2$s, '\"fromTheFuture\":8,', '') WHERE key = (SELECT id FROM belfry.cluster WHERE name = ?) || ?"
            .formatted(table, column),
        cluster.name(),
        "\1DEFAULT\1new");
    Dispatch dispatch = cluster.store().dispatch();
    long newer =
        dispatch.join(new NodeInfo("newer", Map.of("default", 1), Duration.ofMinutes(1), true));
    List<Lane> due = dispatch.awaitDue("default", Set.of(), Duration.ofMinutes(1));
    assertThat(due).extracting(Lane::format).containsExactly(Dispatch.FORMAT + 1);
    waitUntilAsserted(() -> {
      List<Long> lanes =
          dispatch.awaitDue("default", Set.of(), Duration.ofSeconds(1)).stream()
              .map(Lane::id)
              .toList();
      assertThat(
              dispatch
                  .claim(
                      new ClaimRequest(newer, "default", lanes, Set.of(), 1, 0, Duration.ofDays(1)))
                  .runs())
          .extracting(run -> run.attempt().job().key())
          .containsExactly(Key.of("new"));
    });
  }
}
