package dev.belfry.jdbc.format;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.jdbc.format.SpecimenHandlers.PAYOUT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.admin.SessionTable;
import dev.belfry.jdbc.internal.admin.TokenTable;
import dev.belfry.jdbc.internal.importer.CutoverRecord;
import dev.belfry.jdbc.internal.importer.CutoverTable;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.Key;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTimer;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The cluster of {@link LifecycleSpecimens} in format 2's dump opens whole, and its work goes on.
 */
class LifecycleFormatTest {
  @Test
  void everyRowThatFormat2AddedIsReadAndContinued() throws Exception {
    try (TestDatabase database = Dump.load(Dump.readResource("v2", "dump.sql"));
        PostgresStore store = Dump.open(database, LifecycleSpecimens.CLUSTER);
        Belfry belfry =
            new BelfryScheduler(
                store,
                Specimens.settings()
                    .queue("reserved", 1)
                    .queue("crashing", 1)
                    .lease(Duration.ofMinutes(5)),
                false)) {
      StoreClock clock = new StoreClock(store);
      clock.set(Dump.LIFECYCLE_TIME);
      assertThat(Dump.readLifecycleContents(store))
          .isEqualTo(Dump.readResource("v2", "lifecycle.json").strip());
      assertAdminRows(store, database);

      SpecimenHandlers handlers = new SpecimenHandlers(belfry, database.dataSource(), _ -> {});
      assertThat(belfry.cluster().isPausedAfterRestore()).isTrue();
      belfry.cluster().nodes().forEach(node -> store.dispatch().leave(node.id()));
      belfry.cluster().resumeAfterRestore();
      actAsOperator(belfry);
      belfry.start();
      // The longest sequence is a snooze and then a signal's timeout, or two windows of a rate
      // limit.
      for (int hours = 0; hours < 5; hours++) {
        waitUntilAsserted(() -> assertThat(clock.getActivity().isIdle()).isTrue());
        store.advanceClock(Duration.ofHours(1));
      }
      waitUntilAsserted(() -> assertThat(clock.getActivity().isIdle()).isTrue());

      assertEffects(handlers.effects);
      assertThat(belfry.getJobDetail(jobKey("shard-counter")).getJobDataMap().getInt("count"))
          .isEqualTo(1);
      assertThat(belfry.runs().list(RunQuery.ALL.onlyAwaitingOperator()))
          .extracting(run -> run.job().name() + " " + run.outcome())
          .containsExactlyInAnyOrder(
              "payout UNKNOWN",
              "reserved UNKNOWN",
              "limited FAILED",
              "payout FAILED",
              "broadcast FAILED",
              "broadcast-failed FAILED",
              "broadcast-failed FAILED");
    }
  }

  private static void assertAdminRows(PostgresStore store, TestDatabase database) {
    TokenTable tokens = new TokenTable(store);
    assertThat(tokens.find(AdminSpecimens.VALID_DIGEST).orElseThrow().groups())
        .containsExactly("payout");
    // A token expires in real time, and this machine's clock may be behind the one that made the
    // dump.
    Instant expiry = tokens.list().getLast().expires();
    assertThat(tokens.find(AdminSpecimens.EXPIRED_DIGEST).isPresent())
        .isEqualTo(expiry.isAfter(Instant.now()));
    assertThat(new SessionTable(store).findOwner("user")).contains(AdminSpecimens.USER);
    assertThat(store.instances().claimCluster("another")).isEqualTo("shop");
    assertThat(CutoverTable.open(database.dataSource(), store.name()).orElseThrow().findRecord())
        .map(CutoverRecord::state)
        .contains(CutoverRecord.State.IMPORTED);
    for (CutoverRecord.State state : AdminSpecimens.EXPORT_STATES) {
      assertThat(CutoverTable.open(database.dataSource(), state.name()).orElseThrow().findRecord())
          .map(CutoverRecord::state)
          .contains(state);
    }
  }

  private static void actAsOperator(Belfry belfry) {
    belfry.sendSignal(PAYOUT, "awaiting", "confirmed", "late");
    belfry.runs().retry(findPayout(belfry, "failed").run());
    belfry.steps().settle(findPayout(belfry, "unknown").run(), "send", "\"checked\"", null);
    for (String job : List.of("ordered-failed", "shard-failed")) {
      belfry.runs().list(RunQuery.ALL.withJob(Key.of(job)).onlyAwaitingOperator()).stream()
          .filter(run -> run.shard() == null)
          .map(Run::id)
          .forEach(belfry.runs()::retry);
    }
  }

  private static StoredTimer findPayout(Belfry belfry, String key) {
    return belfry.findTimer(PAYOUT, key).details().orElseThrow();
  }

  /** No finished step or shard runs again, nor does a started at-most-once step or run. */
  private static void assertEffects(List<String> effects) {
    for (String job : List.of("ordered-failed", "ordered-running", "downstream")) {
      List<String> expected =
          List.of(5, 6, 7).stream().map(day -> job + " 2030-01-0" + day + " shard 0").toList();
      assertThat(effects).filteredOn(effect -> effect.startsWith(job)).isEqualTo(expected);
      effects.removeAll(expected);
    }
    assertThat(effects)
        .containsExactlyInAnyOrder(
            "awaiting receipt late",
            "failed receipt yes",
            "resumed receipt yes",
            "snoozed receipt timeout",
            "settled by hand timeout",
            "signalled send",
            "signalled notify",
            "signalled book",
            "signalled receipt early",
            "unknown notify",
            "unknown book",
            "unknown checked timeout",
            "adopted 2030-01-07 shard 0",
            "queue-limited 2030-01-07 shard 0",
            "queue-limited 2030-01-07 shard 0",
            "crashing 2030-01-07 shard 0",
            "crashing 2030-01-07 shard 0",
            "limited 2030-01-07 shard 0",
            "limited 2030-01-07 shard 0",
            "limited 2030-01-07 shard 0",
            "limited 2030-01-07 shard 0",
            "limited-recurring 2030-01-07 shard 0",
            "reserved 2030-01-07 shard 0",
            "shards 2030-01-07 shard 1",
            "shards 2030-01-07 shard 2",
            "shard-failed 2030-01-07 shard 1",
            "shard-retried 2030-01-07 shard 1",
            "shard-retried 2030-01-07 shard 1");
  }
}
