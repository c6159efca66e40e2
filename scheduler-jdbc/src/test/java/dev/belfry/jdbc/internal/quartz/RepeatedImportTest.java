package dev.belfry.jdbc.internal.quartz;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.impl.matchers.GroupMatcher;

class RepeatedImportTest extends ImportTestBase {
  private static final String FUTURE = "2090-01-01T00:00:00Z";

  private Scheduler quartz;

  @BeforeEach
  void createQuartz() throws SchedulerException {
    quartz = tables.scheduler(cluster.name());
  }

  @Test
  void anImportAfterQuartzRanAgainIsRefusedUntilItReplaces() throws Exception {
    scheduleOnce(quartz, "paid", false);
    quartz.scheduleJob(
        newRecordedJob("cancelled").build(), newTriggerAt("cancelled", FUTURE).build());
    quartz.scheduleJob(newRecordedJob("kept").build(), newTriggerAt("kept", FUTURE).build());
    assertThatThrownBy(() -> checkGuard(false)).hasMessageContaining("never imported");
    checkGuard(true);
    runImport();
    checkGuard(false);

    StockQuartz.getJobStore(quartz).fireAndComplete(HOUR);
    quartz.unscheduleJob(triggerKey("cancelled"));

    assertThatThrownBy(() -> checkGuard(false))
        .hasMessageContainingAll("Quartz has run again", "--replace", "belfry.skipImport=true");
    assertThatThrownBy(this::runImport)
        .hasMessageContaining("trigger DEFAULT/cancelled (removed), trigger DEFAULT/paid (removed)")
        .hasMessageNotContaining("kept");
    assertThat(runReplacingImport().triggers()).isOne();
    checkGuard(false);
    Belfry belfry = cluster.scheduler();
    assertThat(belfry.getTriggerKeys(GroupMatcher.anyGroup())).containsExactly(triggerKey("kept"));
    assertThat(belfry.getJobKeys(GroupMatcher.anyGroup())).containsExactly(jobKey("kept"));

    quartz.pauseTrigger(triggerKey("kept"));
    assertThatThrownBy(this::runImport).hasMessageContaining("trigger DEFAULT/kept (changed)");
  }

  @Test
  void tablesThatQuartzHasEmptiedAreAChange() throws Exception {
    scheduleOnce(quartz, "paid", false);
    runImport();

    StockQuartz.getJobStore(quartz).fireAndComplete(HOUR);

    assertThatThrownBy(() -> checkGuard(false)).hasMessageContaining("Quartz has run again");
    assertThatThrownBy(this::runImport).hasMessageContaining("trigger DEFAULT/paid (removed)");
    runReplacingImport();
    assertThat(cluster.scheduler().getJobGroupNames()).isEmpty();
  }

  @Test
  void replaceKeepsEachRecoveryAndRecordsAnUnknownOutcomeOnce() throws Exception {
    scheduleOnce(quartz, "recovered", true);
    scheduleOnce(quartz, "unknown", false);
    StockQuartz.getJobStore(quartz).fire(HOUR);
    runImport();

    runReplacingImport();

    assertThat(cluster.store().runs().waiting(Key.of("recovered"))).hasSize(1);
    cluster.awaitOutcomes("unknown", Outcome.UNKNOWN);
    assertThat(cluster.store().catalog().trigger(Key.of("unknown"))).isEmpty();
  }

  @Test
  void replaceIsRefusedWhileANodeIsLive() throws Exception {
    scheduleOnce(quartz, "payout", false);
    runImport();
    cluster.node(Map.of());
    cluster.awaitOutcomes("payout", Outcome.SUCCEEDED);

    assertThatThrownBy(this::runReplacingImport).hasMessageContaining("has live nodes");
    assertThat(progress)
        .singleElement()
        .asString()
        .contains("Belfry has run jobs since the import");
  }
}
