package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static java.time.DayOfWeek.SATURDAY;
import static java.time.DayOfWeek.SUNDAY;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.JobKey.jobKey;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Alert;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Outcome;
import dev.belfry.model.Retry;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.quartz.SchedulerException;
import org.quartz.impl.matchers.GroupMatcher;

/** Alerts: each is raised once, and reaches each subscriber on one of its nodes. */
public abstract class AlertContract extends Contract {
  private static final JobOptions ONE_TRY =
      JobOptions.NONE.withRetry(Retry.of(1, Duration.ofSeconds(1)));

  private final List<Alert> received = new CopyOnWriteArrayList<>();

  private Belfry listeningNode() throws SchedulerException {
    Belfry node = node();
    node.addAlertListener("pager", received::add);
    return node;
  }

  private Alert awaitOnly(Alert.Type type) {
    waitUntilAsserted(() -> assertThat(received).isNotEmpty());
    assertThat(received).extracting(Alert::type).containsExactly(type);
    assertThat(cluster.store().cluster().alerts(null, 10)).isEqualTo(received);
    return received.get(0);
  }

  @Test
  void runningOutOfAttemptsAlertsEachSubscriberOnce() throws Exception {
    List<Alert> mailed = new CopyOnWriteArrayList<>();
    listeningNode().addAlertListener("mail", mailed::add);
    scripts.put("j", Scripted.FAILING);

    listeningNode().scheduleJob(job("j", ONE_TRY), trigger("t", "j").build());

    Alert alert = awaitOnly(Alert.Type.OUT_OF_ATTEMPTS);
    assertThat(alert.job()).isEqualTo(Key.of("j"));
    assertThat(alert.run()).isEqualTo(cluster.runs("j").get(0).id());
    waitUntilAsserted(() -> assertThat(mailed).containsExactly(alert));
  }

  @Test
  void timersThatFailTogetherGiveOneAlertWithTheirCount() throws Exception {
    scheduler().addAlertListener("pager", received::add);
    // An open window, as after an earlier failure, holds the events until the test closes it.
    TestCluster.sql(
        "INSERT INTO belfry.alert_window SELECT id, 'OUT_OF_ATTEMPTS', belfry.real_ms(), 300000 FROM belfry.cluster WHERE name = ?",
        cluster.name());
    Belfry node = listeningNode();
    node.handle("pay", Scripted.FAILING);
    Instant due = now();
    node.addTimers(IntStream.range(0, 20).mapToObj(i -> Timer.of("t" + i, "pay", due)).toList());
    waitUntilAsserted(() ->
        assertThat(node.cluster().alerts(null, 10)).extracting(Alert::count).containsExactly(20L));
    assertThat(received).isEmpty();

    TestCluster.sql(
        "UPDATE belfry.alert_window SET opened_at = 0 WHERE cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
        cluster.name());

    assertThat(awaitOnly(Alert.Type.OUT_OF_ATTEMPTS).group().jobs())
        .extracting(Alert.JobCount::count)
        .containsExactly(20L);
  }

  @Test
  void anUnknownOutcomeIsDeliveredAfterARestart() throws Exception {
    scheduler().addAlertListener("pager", received::add);
    Belfry first = node();
    Gate gate = gate("j");
    first.scheduleJob(job("j"), trigger("t", "j").build());
    gate.awaitRunning(1);
    first.drain(Duration.ofMillis(1));

    listeningNode();

    assertThat(awaitOnly(Alert.Type.OUTCOME_UNKNOWN).message()).contains("Job j");
  }

  @Test
  void anAlertWhoseListenerThrowsComesAgain() throws Exception {
    Belfry node = node();
    AtomicInteger tries = new AtomicInteger();
    node.addAlertListener(
        cluster.name(),
        alert -> {
          if (tries.incrementAndGet() == 1) {
            throw new IOException("The pager is down");
          }
          received.add(alert);
        });
    scripts.put("j", Scripted.FAILING);
    node.scheduleJob(job("j", ONE_TRY), trigger("t", "j").build());
    waitUntilAsserted(() -> assertThat(tries).hasPositiveValue());

    // Spares the test the wait before the second try, which is in database time.
    TestCluster.sql(
        "UPDATE belfry.delivery SET due_at = 0 WHERE subscriber = ? AND tries = 1", cluster.name());

    awaitOnly(Alert.Type.OUT_OF_ATTEMPTS);
  }

  @Test
  void aNodeThatFallsSilentIsReportedLost() throws Exception {
    listeningNode();
    Belfry node = listeningNode();

    cluster.store().dispatch().join(new NodeInfo("silent", Map.of(), Duration.ofSeconds(2), true));

    assertThat(awaitOnly(Alert.Type.NODE_LOST).message()).contains("silent");
    assertThat(node.cluster().nodes())
        .last()
        .extracting(NodeStatus::state)
        .isEqualTo(NodeStatus.State.LOST);
  }

  @Test
  void dueWorkThatNoNodeCanRunIsReported() throws Exception {
    listeningNode();

    listeningNode().addTimer(Timer.of("t", "com.example.Absent", now().minusSeconds(5)));

    assertThat(awaitOnly(Alert.Type.NO_NODE_CAN_RUN).message()).contains("com.example.Absent");
  }

  @Test
  void deadlinesAreMissedByJobsThatRunLongOrNeverStart() throws Exception {
    listeningNode();
    Belfry node = listeningNode();
    JobOptions deadline = JobOptions.NONE.withDeadline(Duration.ofHours(1));
    Gate gate = gate("slow");
    node.scheduleJob(job("quick", deadline), trigger("quick", "quick").build());
    node.scheduleJob(job("slow", deadline), trigger("slow", "slow").build());
    node.addJob(job("dependent", deadline.withAfter(Key.of("slow"))), false);
    node.pauseTriggers(GroupMatcher.triggerGroupEquals("held"));
    node.scheduleJob(
        job("paused", deadline), trigger("t", "paused").withIdentity("t", "held").build());
    gate.awaitRunning(1);
    awaitSuccesses("quick", 1);

    cluster.store().advanceClock(Duration.ofMinutes(61));

    waitUntilAsserted(() -> assertThat(received).hasSize(3));
    gate.open();
    awaitSuccesses("dependent", 1);
    assertThat(node.cluster().alerts(null, 10))
        .allMatch(alert -> alert.type() == Alert.Type.DEADLINE_MISSED)
        .extracting(alert -> alert.job().name())
        .containsExactlyInAnyOrder("slow", "dependent", "paused");
  }

  /** 1 May 2026 is a Friday. */
  @Test
  void aDeadlineCountsFromWhenAMovedOccurrenceIsDueAndNotForABackfill() throws Exception {
    setClock("2026-05-01T08:00Z");
    Belfry node = listeningNode();
    node.addCalendar(
        "bank", new BusinessCalendar(ZoneOffset.UTC).weekend(SATURDAY, SUNDAY), false, false);
    JobOptions deadline = JobOptions.NONE.withDeadline(Duration.ofHours(2));
    scripts.put("later", Scripted.FAILING);
    node.scheduleJob(
        job("later", deadline.withRetry(Retry.of(2, Duration.ofMinutes(30)))),
        trigger("later", "later").withSchedule(moved("0 9 2,20 * *", OnExcluded.NEXT)).build());
    node.addJob(job("dependent", deadline.withAfter(Key.of("later"))), false);
    node.runs().backfill(Key.of("later"), at("2026-04-20T00:00Z"), now(), false);
    cluster.awaitOutcomes("later", Outcome.FAILED);
    scripts.remove("later");
    node.scheduleJob(
        job("sooner", deadline),
        trigger("sooner", "sooner").withSchedule(moved("0 9 3 * *", OnExcluded.PREVIOUS)).build());
    node.pauseJob(jobKey("sooner"));

    setClock("2026-05-01T11:01Z");
    assertThat(awaitOnly(Alert.Type.DEADLINE_MISSED).job()).isEqualTo(Key.of("sooner"));
    awaitSuccesses("dependent", 1);

    scripts.put("later", Scripted.FAILING);
    setClock("2026-05-04T09:00Z");
    cluster.awaitOutcomes("later", Outcome.FAILED, Outcome.SUCCEEDED, Outcome.FAILED);
    scripts.remove("later");
    // The watch that finds this one has also seen the waiting retry.
    node.addJob(job("witness", deadline.withQueue("paused")), false);
    node.cluster().setQueuePaused("paused", true);
    node.addTimer(Timer.forJob("witness", jobKey("witness"), now().minus(Duration.ofHours(3))));
    waitUntilAsserted(() -> assertThat(received).hasSize(2));
    setClock("2026-05-04T10:00Z");
    awaitSuccesses("dependent", 2);

    assertThat(node.cluster().alerts(null, 10))
        .extracting(alert -> alert.job().name())
        .containsExactly("witness", "sooner");
  }

  private static BelfrySchedule<?> moved(String expression, OnExcluded rule) {
    return cron(expression, Misfire.FIRE_ALL).calendars("bank").onExcluded(rule);
  }

  @Test
  void aFailedRetryByHandLeavesTheDeadlineOfWhatWaitsForIt() throws Exception {
    Belfry node = listeningNode();
    scripts.put("a", Scripted.FAILING);
    node.addJob(job("a"), false);
    node.addJob(
        job("j", JobOptions.NONE.withAfter(Key.of("a")).withDeadline(Duration.ofHours(1))), false);
    node.triggerJob(jobKey("a"));
    node.runs().retry(cluster.awaitOutcomes("a", Outcome.FAILED).get(0).id());
    cluster.awaitOutcomes("a", Outcome.FAILED, Outcome.FAILED);

    cluster.store().advanceClock(Duration.ofMinutes(61));

    waitUntilAsserted(() ->
        assertThat(received)
            .filteredOn(alert -> alert.type() == Alert.Type.DEADLINE_MISSED)
            .extracting(Alert::job)
            .containsExactly(Key.of("j")));
  }
}
