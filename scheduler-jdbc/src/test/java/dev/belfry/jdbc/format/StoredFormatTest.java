package dev.belfry.jdbc.format;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.Alert;
import dev.belfry.model.Attempt;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.SchedulerException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** What a release stored must open, whole, in this one. The dumps are never edited. */
class StoredFormatTest {
  /** The dump holds the checksum of each migration that had been released with it. */
  @Test
  void noReleasedMigrationWasEdited() throws Exception {
    String sql = Dump.readResource("v2", "dump.sql");
    try (TestDatabase released = Dump.load(sql)) {
      String query =
          "SELECT string_agg(version || ': ' || checksum, ', ' ORDER BY version) FROM belfry.schema_history WHERE version IN ('1', '2')";
      Dump.open(TestDatabase.shared()).close();
      assertThat(TestDatabase.shared().execute(query))
          .contains("2: ")
          .isEqualTo(released.execute(query));
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"v1", "v2"})
  void aReleasedFormatIsMigratedReadWholeAndRun(String format) throws Exception {
    try (TestDatabase database = Dump.load(Dump.readResource(format, "dump.sql"))) {
      PostgresStore store = Dump.open(database);
      try (Belfry belfry =
          new BelfryScheduler(
              store, Specimens.settings().misfireThreshold(Duration.ofDays(7)), false)) {
        new StoreClock(store).set(Dump.SPECIMENS_TIME);
        JsonNode contents = Dump.contents(store);
        if (format.equals("v1")) {
          // The API of format 1 had no business dates and no wait reasons.
          contents.get("waiting").forEach(waiting -> ((ObjectNode) waiting).remove("reason"));
          contents.get("runs").forEach(run -> ((ObjectNode) run).remove("businessDate"));
        }
        assertThat(contents.toPrettyString())
            .isEqualTo(Dump.readResource(format, "contents.json").strip());
        Map<String, Object> data = belfry.getJobDetail(jobKey("值/%", "odd names")).getJobDataMap();
        assertThat(data.keySet()).hasSameElementsAs(Specimens.values().keySet());
        Specimens.values()
            .forEach((name, value) -> {
              assertThat(data.get(name)).as(name).isEqualTo(value);
              if (value != null) {
                assertThat(data.get(name)).as(name).hasSameClassAs(value);
              }
            });
        // Format 1 did not record the identity of its database.
        assertThat(belfry.cluster().isPausedAfterRestore()).isEqualTo(!format.equals("v1"));
        belfry.cluster().resumeAfterRestore();
        runAll(store, belfry);
      }
    }
  }

  private static void runAll(PostgresStore store, Belfry belfry) throws SchedulerException {
    List<StoredTrigger> due =
        belfry.catalog().triggers(KeyQuery.ALL).stream()
            .filter(t -> t.cursor().due() != null && t.state() != TriggerState.PAUSED)
            .toList();
    List<UUID> expected = new ArrayList<>();
    due.forEach(
        trigger -> expected.add(Attempt.occurrence(trigger.id(), trigger.cursor().nominal())));
    Stream.of("retrying", "dependent")
        .forEach(job -> expected.add(belfry.runs().waiting(Key.of(job)).get(0).occurrence()));
    expected.add(only(belfry, RunQuery.ALL.withJob(Key.of("running"))).occurrence());
    List<Alert.Type> alerts = new CopyOnWriteArrayList<>();
    belfry.addAlertListener("pager", alert -> alerts.add(alert.type()));
    belfry.handle(Specimens.HANDLER, context -> {});

    store.advanceClock(Duration.ofHours(36));
    store.dispatch().leave(belfry.cluster().nodes().get(0).id());
    belfry.runs().retry(only(belfry, RunQuery.ALL.withJob(Key.of("out-of-attempts"))).id());
    belfry.start();

    waitUntilAsserted(() ->
        assertThat(belfry.runs().list(RunQuery.ALL.withOutcome(Outcome.SUCCEEDED)))
            .extracting(Run::occurrence)
            .containsAll(expected));
    waitUntilAsserted(() -> assertThat(alerts).contains(Alert.Type.OUTCOME_UNKNOWN));
    assertThat(only(belfry, RunQuery.ALL.withJob(Key.of("running-at-most-once"))).outcome())
        .isEqualTo(Outcome.UNKNOWN);
    assertThat(belfry.getJobDetail(jobKey("counter")).getJobDataMap().getInt("count")).isEqualTo(2);
    assertThat(belfry.runs().list(RunQuery.ALL.withJob(Key.of("paused")))).isEmpty();
  }

  private static Run only(Belfry belfry, RunQuery query) {
    List<Run> runs = belfry.runs().list(query);
    assertThat(runs).hasSize(1);
    return runs.get(0);
  }

  @Test
  void runsFromFormatOneGetTheDateInTheZoneOfTheirTrigger() throws Exception {
    try (TestDatabase database = Dump.load(Dump.readResource("v1", "dump.sql"))) {
      database.execute(
          """
          UPDATE belfry.history SET scheduled_at = extract(epoch FROM timestamptz '2030-01-06 16:00Z') * 1000,
              trigger_key = (SELECT min(key) FROM belfry.trigger WHERE plan LIKE '%"zone":"Asia/Shanghai"%')
          """);
      try (PostgresStore store = Dump.open(database)) {
        assertThat(store.runs().list(RunQuery.ALL.withOutcome(Outcome.SUCCEEDED)))
            .extracting(Run::businessDate)
            .containsOnly(LocalDate.of(2030, 1, 7));
      }
    }
  }

  @Test
  void aSchemaThatIsTooNewIsRefused() throws Exception {
    try (TestDatabase database = TestDatabase.create()) {
      Dump.open(database).close();
      database.execute("UPDATE belfry.schema_history SET version = '99' WHERE version = '1'");
      assertThatThrownBy(() -> Dump.open(database))
          .hasMessageContaining("version 99")
          .hasMessageContaining("Upgrade this node");
    }
  }
}
