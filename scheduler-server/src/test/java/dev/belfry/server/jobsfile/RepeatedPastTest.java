package dev.belfry.server.jobsfile;

import static dev.belfry.server.jobsfile.Samples.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Applied;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.server.document.DocumentException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.SchedulerException;

class RepeatedPastTest {
  private static final String PAST = "at: 2020-01-01";

  @RegisterExtension final TestCluster cluster = new TestCluster();

  @BeforeEach
  void startNode() throws SchedulerException {
    cluster.node(Map.of("h", context -> {}));
  }

  private static String job(String name, String trigger) {
    return "{name: %s, handler: h, triggers: [{%s}]}".formatted(name, trigger);
  }

  private void declare(String origin, String... jobs) {
    apply("origin: %s\njobs: %s".formatted(origin, List.of(jobs)));
  }

  private List<Applied.Diff> apply(String text) {
    return cluster.store().definitions().apply(parse(text).change(cluster.store(), true)).diffs();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          at: 2020-01-01                         | b |           | Remove this trigger
          at: 2020-01-01                         | a | , name: t | Remove this trigger
          every: 1d, times: 1, start: 2020-01-01 | b |           | Move its 'start'
          """)
  void aRenameThatWouldRepeatARunIsRefused(String trigger, String name, String more, String fix) {
    declare("own", job("a", trigger));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);

    assertThatThrownBy(() -> declare("own", job(name, more == null ? trigger : trigger + more)))
        .isInstanceOf(DocumentException.class)
        .hasMessageContainingAll("line 2", "has already run", fix);
  }

  @Test
  void aRenameIsRefusedThoughTheStartWasMovedBefore() {
    declare("own", job("a", "every: 1d, times: 1, start: 2020-01-01"));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);

    assertThatThrownBy(() -> declare("own", job("b", "every: 1d, times: 1, start: 2019-01-01")))
        .hasMessageContaining("has already run");
  }

  @Test
  void aTriggerWithANameOfItsOwnMovesToTheRenamedJobWithoutFiring() {
    declare("own", job("a", PAST + ", name: t"));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);
    declare("own", job("b", PAST + ", name: t"));
    assertThat(cluster.store().catalog().trigger(Key.of("t")).orElseThrow().cursor().due())
        .isNull();
    assertThat(cluster.runs("b")).isEmpty();
  }

  @Test
  void aLateTimeThatReplacesNothingStillFires() {
    declare("own", job("a", PAST));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);

    declare("own", job("a", PAST), job("beside", PAST));
    cluster.awaitOutcomes("beside", Outcome.SUCCEEDED);
    declare("other", job("elsewhere", PAST));
    cluster.awaitOutcomes("elsewhere", Outcome.SUCCEEDED);

    cluster.store().definitions().remove(Kind.JOB, List.of(Key.of("elsewhere")));
    declare("other", job("again", PAST));
    cluster.awaitOutcomes("again", Outcome.SUCCEEDED);
  }

  @Test
  void anExportDoesNotRepeatItsPastWhereItIsNew() {
    declare("own", job("a", PAST));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);
    String export = JobsExport.of(cluster.store(), null).yaml();
    assertThat(apply(export)).isEmpty();

    cluster.store().definitions().clear();

    assertThatThrownBy(() -> apply(export)).hasMessageContaining("fired where it was exported");
    apply(export.replace("fired: true", "fired: false"));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED, Outcome.SUCCEEDED);
  }

  @Test
  void aSingleFiringWithADefaultStartIsNotRepeatedUnderANewName() {
    declare("own", job("a", "every: 1d, times: 1"));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);

    declare("own", job("a", "name: t, every: 1d, times: 1"));

    assertThat(cluster.store().catalog().trigger(Key.of("t")).orElseThrow().cursor().due())
        .isNull();
    assertThat(cluster.runs("a")).hasSize(1);
  }

  @Test
  void aRunThatIsStillOwedGoesWithTheNewName() {
    declare("own", "{name: a, handler: absent, triggers: [{" + PAST + "}]}");
    declare("own", job("b", PAST));
    cluster.awaitOutcomes("b", Outcome.SUCCEEDED);
    assertThat(cluster.store().catalog().job(Key.of("a"))).isEmpty();
  }

  private Instant nextTime(String job) {
    return cluster
        .store()
        .catalog()
        .triggers(KeyQuery.ALL.ofJob(Key.of(job)))
        .get(0)
        .cursor()
        .due();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          name: t, interval: 1 month | name: t, interval: 1 month, zone: Europe/Berlin
          name: t, every: 1d         | name: t, every: 2d
          name: t, delay: 1d         | name: t, delay: 2d
          every: 1d                  | every: 2d
          every: 1d                  | name: t, every: 1d
          every: 1d, times: 2        | every: 1d, times: 3
          """)
  void anEditOrANewNameDoesNotMoveTheDefaultStart(String before, String after) {
    declare("own", job("a", before));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);

    declare("own", job("a", after));

    assertThat(nextTime("a")).isAfter(cluster.store().cluster().now().plus(Duration.ofHours(23)));
    assertThat(cluster.runs("a")).hasSize(1);
  }

  @Test
  void aJobThatIsDeletedAndAppliedAgainGoesOnFromItsHistory() {
    String yearly = "every: 36500d, start: 2020-01-01, misfire: fire-all";
    declare("own", job("a", yearly));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);
    cluster.store().definitions().remove(Kind.JOB, List.of(Key.of("a")));

    declare("own", job("a", yearly));

    assertThat(nextTime("a")).isAfter("2100-01-01T00:00:00Z");
    assertThat(cluster.runs("a")).hasSize(1);
  }

  @Test
  void editingTwoJobsWithOneScheduleIsNoRename() {
    String cron = "cron: '0 0 0 1 1 ? 2020,2099', start: 2019-06-01";
    declare("own", job("a", cron), job("b", cron));
    cluster.awaitOutcomes("a", Outcome.SUCCEEDED);
    cluster.awaitOutcomes("b", Outcome.SUCCEEDED);

    declare(
        "own", job("a", cron + ", zone: Europe/Berlin"), job("b", cron + ", zone: Europe/Berlin"));

    assertThat(nextTime("b")).isEqualTo("2098-12-31T23:00:00Z");
  }

  @Test
  void aCalendarWithNoZoneDoesNotMeetATriggerOfAnotherFile() {
    String zoneless = "origin: days\ncalendars: [{name: cn, weekend: [sat, sun]}]";
    String user = job("a", "cron: '0 7 * * *', zone: Asia/Shanghai, calendars: [cn]");
    apply(zoneless);
    assertThatThrownBy(() -> declare("own", user)).hasMessageContaining("are those of UTC");

    apply("zone: Asia/Shanghai\n" + zoneless);
    declare("own", user);

    assertThatThrownBy(() -> apply(zoneless))
        .hasMessageContaining("stored one is in Asia/Shanghai");
  }

  @Test
  void aCountOfOtherStepsBeginsNow() {
    declare("own", job("a", "name: t, cron: '0 0 0 1 1 ? 2099'"));
    cluster.store().advanceClock(Duration.ofDays(7));

    declare("own", job("a", "name: t, every: 10ms, times: 2"));

    cluster.awaitOutcomes("a", Outcome.SUCCEEDED, Outcome.SUCCEEDED);
  }

  @Test
  void aCalendarWithAZoneOnlyInAFurtherRuleAppliesAgain() {
    String file =
        "origin: days\ncalendars: [{name: c, weekend: [sun], also: [{zone: Asia/Shanghai, exclude-dates: [2027-10-01]}]}]";
    apply(file);

    assertThat(apply(file)).isEmpty();
  }
}
