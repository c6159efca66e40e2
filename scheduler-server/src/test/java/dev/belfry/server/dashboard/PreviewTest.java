package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.model.Key;
import dev.belfry.model.Waiting;
import dev.belfry.server.api.TestService;
import dev.belfry.server.dashboard.TestDashboard.User;
import dev.belfry.store.Runs;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.SchedulerException;

/** The grid and the backfill page queue exactly what their previews show. */
class PreviewTest {
  @RegisterExtension final TestDashboard cluster = new TestDashboard();
  private User admin;
  private LocalDate day;

  /** The job "up" has missed 22:00 and 23:00 of its first day, and "down" runs after it. */
  @BeforeEach
  void declareJobs() throws SchedulerException {
    admin = cluster.signIn(TestService.ADMIN_TOKEN);
    day = LocalDate.ofInstant(cluster.store().cluster().now(), ZoneOffset.UTC).minusDays(3);
    cluster.declare(
        """
        jobs:
          - {name: up, handler: h, triggers: [{name: t, cron: '0 0 20-23 * * ?', start: '%sT21:30:00Z', misfire: skip}]}
          - {name: down, handler: h, after: [up]}
        """
            .formatted(day));
    Belfry node = cluster.node(Map.of("h", _ -> {}));
    waitUntilAsserted(() -> assertThat(cluster.runs("up")).isNotEmpty());
    node.shutdown(true);
  }

  private List<Instant> listQueuedTimes() {
    return cluster.store().runs().waiting(Key.of("up")).stream().map(Waiting::scheduled).toList();
  }

  private Instant getTime(int hour) {
    return day.atTime(hour, 0).toInstant(ZoneOffset.UTC);
  }

  @Test
  void aCellRunsNoOccurrenceBeforeItsTriggersStartAndNamesItsDependents() {
    String cell = day + ".DEFAULT*up";
    String preview = admin.getPage("/ui/grid?cell=" + cell);
    assertThat(preview).contains("2 occurrences will run", "run for the same dates: down");

    admin.submit(
        "/ui/grid/run", "cell", cell, "plan", TestDashboard.getInputValue(preview, "plan"));

    assertThat(listQueuedTimes()).containsExactly(getTime(22), getTime(23));
  }

  @Test
  void aDependentIsLeftOutWhileAnUpstreamJobThatIsNotShownHasNotSucceeded() {
    assertThat(admin.getPage("/ui/grid?search=down&cell=" + day + ".DEFAULT*down"))
        .contains("0 occurrences will run", "Left out until its upstream jobs have succeeded");
  }

  @Test
  void aBackfillIsRefusedIfItsOccurrencesHaveChangedSinceThePreview() {
    Runs runs = cluster.store().runs();
    runs.backfill(Key.of("t"), getTime(22), getTime(22), false);
    String preview =
        admin.getPage("/ui/job/backfill?keys=DEFAULT*t&from=" + getTime(22) + "&to=" + getTime(23));
    assertThat(preview).contains("1 occurrence will run");
    runs.cancelWaiting(runs.waiting(Key.of("up")).getFirst().occurrence());

    assertThat(
            admin
                .post(
                    "/ui/job/backfill",
                    "keys",
                    "DEFAULT*t",
                    "from",
                    getTime(22),
                    "to",
                    getTime(23),
                    "plan",
                    TestDashboard.getInputValue(preview, "plan"))
                .text())
        .contains("changed since this preview");

    assertThat(listQueuedTimes()).isEmpty();
  }
}
