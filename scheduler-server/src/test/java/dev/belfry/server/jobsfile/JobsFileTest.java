package dev.belfry.server.jobsfile;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.server.jobsfile.Samples.parse;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.spi.Change;
import dev.belfry.time.Dialect;
import dev.belfry.time.Exclusion;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;

class JobsFileTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  private Change change(String text) {
    return parse(text).change(cluster.store(), false);
  }

  private List<Applied.Diff> apply(String text) {
    return cluster.store().definitions().apply(change(text)).diffs();
  }

  private List<StoredTrigger> triggers() {
    return cluster.store().catalog().triggers(KeyQuery.ALL);
  }

  private static String job(String triggers) {
    return "jobs:\n- name: a\n  handler: h\n  triggers: [" + triggers + "]";
  }

  @Test
  void everyKeyReachesTheModel() {
    Change change = change(Samples.EVERYTHING);
    JobDefinition accrue = change.jobs().get(0);
    Retry retry = new Retry(5, Duration.ofSeconds(30), 1.5, Duration.ofHours(2), 0.25);
    JobOptions options =
        JobOptions.NONE
            .withQueue("batch")
            .withRetry(retry)
            .withTimeout(Duration.ofMinutes(10))
            .withDeadline(Duration.ofMinutes(90))
            .withOverlap(Overlap.SKIP);
    assertThat(accrue.spec()).isEqualTo(JobSpec.of("com.example.Accrue", false, options));
    assertThat(accrue.data()).contains("\"code\":\"010\"", "\"rate\":1.50", "\"product\":\"no\"");
    assertThat(change.jobs().get(1).spec().recover()).isTrue();
    assertThat(change.jobs().get(1).spec().options().after())
        .containsExactly(new Key("money", "accrue"));
    assertThat(change.jobs().get(4).spec().options().after()).containsExactly(Key.of("back/up"));
    assertThat(change.jobs().get(2).data())
        .isEqualTo("{\"args\":[\"/usr/bin/rsync\",\"-a\",\"010\",\"no\"]}");
    assertThat(change.triggers())
        .extracting(trigger -> trigger.timing().plan().schedule())
        .startsWith(
            new Schedule.Cron("0 0 0 * * ?", Dialect.QUARTZ),
            new Schedule.Cron("0 0 9 ? * 1", Dialect.SPRING),
            new Schedule.Simple(Duration.ofSeconds(90), 2),
            new Schedule.FixedDelay(Duration.ofMinutes(5)),
            new Schedule.Once(),
            new Schedule.CalendarInterval(1, ChronoUnit.MONTHS, false, true),
            new Schedule.DailyInterval(
                30,
                ChronoUnit.MINUTES,
                EnumSet.range(DayOfWeek.MONDAY, DayOfWeek.FRIDAY),
                LocalTime.of(9, 0),
                LocalTime.of(17, 0),
                99));
    assertThat(change.triggers().get(0).timing().plan())
        .extracting(Plan::calendars, Plan::onExcluded, Plan::misfire)
        .containsExactly(List.of("bank"), OnExcluded.NEXT, Misfire.FIRE_ALL);
    assertThat(change.triggers().get(2).timing().start()).isEqualTo("2090-01-01T09:00:00Z");
    assertThat(change.triggers().get(5).timing().start()).isEqualTo("2090-01-31T07:30:00Z");
    assertThat(change.triggers().get(6).timing().end()).isEqualTo("2095-12-31T23:59:59.999Z");
    assertThat(
            ((Exclusion.Business) change.calendars().get(0).layers().get(0).excludes()).holidays())
        .hasSize(3);
    assertThat(change.calendars().get(1).layers().get(4).excludes())
        .isEqualTo(new Exclusion.Daily(LocalTime.of(1, 0), LocalTime.of(2, 30), false));
  }

  @Test
  void anUnchangedFileChangesNothingEvenOnceItsTimesHavePassed() throws Exception {
    String soon = cluster.store().cluster().now().plusSeconds(3_600).toString();
    String file =
        job(
            "{at: 2020-01-01}, {every: 1d, times: 1}, {every: 2d, end: %s}, {at: %s}"
                .formatted(soon, soon));
    assertThat(apply(file)).hasSize(5);
    cluster.node(Map.of("h", context -> {}));
    waitUntilAsserted(() -> assertThat(cluster.runs("a")).hasSize(3));
    cluster.store().advanceClock(Duration.ofHours(2));
    cluster.awaitOutcomes(
        "a", Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED);
    List<StoredTrigger> before = triggers();

    assertThat(apply(file)).isEmpty();
    assertThat(triggers())
        .isEqualTo(before)
        .hasSize(4)
        .allMatch(trigger -> trigger.cursor().due() == null);
  }

  @Test
  void theZoneOfACronPrefixAppliesToTheStart() {
    String trigger = "cron: 'CRON_TZ=Asia/Tokyo 0 9 * * *', start: 2090-01-01";

    assertThat(change(job("{" + trigger + "}")).triggers().getFirst().timing().start())
        .isEqualTo("2089-12-31T15:00:00Z");
    assertThatThrownBy(() -> change(job("{" + trigger + ", zone: Europe/Berlin}")))
        .hasMessageContaining("zone: Europe/Berlin differs from Asia/Tokyo");
  }

  @Test
  void everyStartsAtTheStoresTime() {
    cluster.store().advanceClock(Duration.ofDays(100));
    Instant before = cluster.store().cluster().now().minusMillis(1);
    apply(job("{every: 1h}"));
    assertThat(triggers().get(0).cursor().due()).isBetween(before, cluster.store().cluster().now());
  }

  @Test
  void anUnnamedTriggerKeepsItsIdentityWhateverHappensAroundIt() {
    apply(job("{cron: '0 9 * * mon'}, {every: 1h}"));
    StoredTrigger cron = triggers().get(0);

    apply(job("{delay: 5s}, {every: 2h}, {cron: ' 0  9 * * MON', misfire: skip, priority: 1}"));

    assertThat(triggers()).hasSize(3).extracting(StoredTrigger::id).contains(cron.id());
    assertThat(cron.definition().key().name()).isEqualTo("a-cron-7e7d0083");
  }

  @Test
  void aRenamedFileTakesOverItsJobsWithoutDoublingTheirTriggers() {
    apply(job("{cron: '0 9 * * *'}"));
    apply("origin: renamed\n" + job("{cron: '0 10 * * *'}"));
    assertThat(triggers()).extracting(StoredTrigger::origin).containsExactly("file:renamed");
  }

  @Test
  void pruningTouchesOnlyWhatTheSameOriginDeclared() {
    apply("origin: own\njobs: [{name: a, handler: h}, {name: b, handler: h}]");
    assertThatThrownBy(() -> parse("jobs: []").change(cluster.store(), true))
        .hasMessageContaining("needs the key 'origin'");
    apply("origin: other\njobs: [{name: c, handler: h}]");
    cluster
        .store()
        .definitions()
        .apply(parse("origin: own\njobs: [{name: a, handler: h}]").change(cluster.store(), true));
    assertThat(cluster.store().catalog().keys(Kind.JOB, List.of(Key.DEFAULT_GROUP)))
        .containsExactlyInAnyOrder(Key.of("a"), Key.of("c"));
  }

  @Test
  void aLargeFileLoadsAgainUnchanged() {
    String file =
        IntStream.range(0, 150)
            .mapToObj("- {name: j%d, handler: h, triggers: [{every: 1h, times: 1}]}"::formatted)
            .collect(Collectors.joining("\n", "jobs:\n", ""));
    assertThat(apply(file)).hasSize(300);
    assertThat(apply(file)).isEmpty();
  }

  @Test
  void anExportAppliesWithoutChangeHereAndAlikeElsewhere() {
    apply(Samples.EVERYTHING);
    JobsExport export = JobsExport.of(cluster.store(), null);

    assertThat(export.notes()).isEmpty();
    assertThat(apply(export.yaml())).isEmpty();
    assertThat(apply(export.document().toPrettyString())).isEmpty();
    cluster.store().definitions().clear();
    assertThat(apply(export.yaml())).hasSize(15);
    assertThat(apply(Samples.EVERYTHING)).isEmpty();
  }

  @Test
  void anExportOfQuartzJobsChangesNothingAndNamesWhatItLeavesOut() throws SchedulerException {
    Belfry belfry = cluster.scheduler();
    JobDataMap data =
        new JobDataMap(
            Map.of("n", 5L, "d", 1e30, "s", "tab\t\u0085\u007f\ud800", "<<", List.of(1)));
    belfry.scheduleJob(
        newJob(Exclusive.class).withIdentity("q", "g").usingJobData(data).build(),
        Set.of(
            newTrigger()
                .withSchedule(
                    org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule()
                        .preserveHourOfDayAcrossDaylightSavings(true))
                .build(),
            newTrigger()
                .withSchedule(
                    org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule())
                .build(),
            newTrigger().withSchedule(cronSchedule("0 0 6，18 * * ?")).build(),
            newTrigger().build()),
        false);
    belfry.addJob(newJob(Exclusive.class).withIdentity("spaced ").storeDurably().build(), false);
    belfry.addTimer(dev.belfry.Timer.of("t", "h", Instant.parse("2090-01-01T00:00:00Z")));
    belfry.pauseJob(jobKey("q", "g"));

    JobsExport export = JobsExport.of(cluster.store(), null);

    assertThat(export.complete()).isFalse();
    assertThat(export.notes())
        .filteredOn(note -> note.contains("left out"))
        .singleElement()
        .asString()
        .contains("spaced");
    assertThat(export.yaml()).contains("# Timers", "# Job g/q is paused");
    assertThat(apply(export.yaml())).isEmpty();
  }

  @Test
  void aClassesAnnotationsSurviveAnApplyFromWhereItIsAbsent() {
    String file = "jobs: [{name: a, class: " + Exclusive.class.getName() + "}]";
    Change served =
        parse(file).withClasses(getClass().getClassLoader()).change(cluster.store(), false);
    cluster.store().definitions().apply(served);
    assertThat(served.jobs().get(0).spec().nonConcurrent()).isTrue();
    assertThat(apply(file)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "com.example.Absent,was not found",
    "java.lang.String,does not implement",
    "org.quartz.Job,public constructor"
  })
  void aClassThatCannotRunIsRefused(String name, String why) {
    assertThatThrownBy(() ->
            parse("jobs:\n- name: a\n  class: " + name).withClasses(getClass().getClassLoader()))
        .hasMessageContainingAll("line 3, jobs[0].class", name, why);
  }

  @Test
  void holidaysComeFromAFileBesideItButNeverForTextFromElsewhere(@TempDir Path directory)
      throws IOException {
    Files.writeString(
        directory.resolve("h.ics"),
        """
        BEGIN:VCALENDAR
        VERSION:2.0
        BEGIN:VEVENT
        UID:1
        DTSTART;VALUE=DATE:20901225
        END:VEVENT
        END:VCALENDAR
        """);
    String text = "calendars: [{name: c, ical: h.ics}]";
    Change change =
        JobsFile.read(Files.writeString(directory.resolve("x.yaml"), text))
            .change(cluster.store(), false);

    assertThat(change.origin()).isEqualTo("file:x.yaml");
    assertThat(change.calendars().get(0).includes(Instant.parse("2090-12-25T12:00:00Z"))).isFalse();
    assertThatThrownBy(() -> parse(text)).hasMessageContaining("files cannot be read");
  }

  @Test
  void oneJobOrTriggerIsAnEditWithNoOrigin() {
    Change change =
        JobsFile.parseJob(Document.parse("job", "{name: a, handler: h}"))
            .change(cluster.store(), false);
    TriggerDefinition trigger =
        JobsFile.parseTrigger(
            Document.parse("t", "cron: '@daily'"), change.jobs().get(0), cluster.store());
    assertThat(change.origin()).isNull();
    assertThat(trigger.job()).isEqualTo(Key.of("a"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          handler: h, timout: 5s                               | jobs[0].timout: unknown key 'timout'. Did you mean 'timeout'?
          handler: h, retries: 3                               | Did you mean 'retry'?
          handler: h, retention: 6M                            | jobs[0].retention: '6M' may be minutes or months
          handler: h, rate-limit: 5/M                          | jobs[0].rate-limit: M may be a minute or a month
          handler: h, triggers: [{corn: x}]                    | Did you mean 'cron'?
          handler: h, triggers: [{cron: 0 6,18 * * *}]         | put a value that holds a comma in quotes
          handler: h, triggers: [{cron: */5 * * * *}]          | starts with *
          handler: h, triggers: [{cron: '0 25 * * *'}]         | jobs[0].triggers[0].cron:
          handler: h, triggers: [{cron: '0 0 30 2 *'}]         | can never fire
          handler: h, triggers: [{every: 5s, cron: '@daily'}]  | 'cron' cannot go with 'every'
          handler: h, triggers: [{every: 5}]                   | with its unit
          handler: h, triggers: [{every: 5s, end: 2020-01-01}] | has passed
          handler: h, triggers: [{every: 5s}, {every: 5s}]     | need names
          handler: h, triggers: [{every: 5s, zone: }]          | zone: it has no value
          handler: h, triggers: [{every: 5s, zone: America/NewYork}] | America/New_York
          handler: h, triggers: [{every: 5s, misfire: fire-al}] | Did you mean 'fire-all'?
          handler: h, triggers: [{every: 5s, calendars: [bnak]}] | no calendar 'bnak'
          handler: h, triggers: [{at: 01/02/2090}]             | day or the month first
          handler: h, triggers: [{delay: 5s, times: 2}]        | 'times' cannot go with 'delay'
          handler: h, retry: {attempts: 010}                   | no leading zero
          handler: h, after: [b]                               | no job 'b'
          handler: h, durable: false                           | must be durable
          handler: h, data: {a: {"@long": x}}                  | job data
          handler: h, class: a.B                               | cannot go with
          queue: q                                             | needs one of class, handler, http, command
          command: rm -rf x                                    | a command is a list
          command: [ls, '${secret:a}']                         | is not known here
          handler: command, data: {args: ls}                   | a command is a list
          http: {url: 'ftp://localhost/'}                      | must start with http
          http: {url: 'http://${secret:a}/'}                   | host must be written out
          http: {url: 'http://localhost/', body: x, method: GET} | cannot go with the method
          http: {url: 'http://localhost/', headers: {A: '${B}'}} | Use ${secret:NAME}
          http: {url: 'http://localhost/', headers: {A: "x\\ny"}} | one line of ASCII
          http: {url: 'http://localhost/', success: [99]}      | expected a status
          http: 'http://localhost/', data: {a: 1}              | settings are the job's data
          """)
  void aFaultIsNamedWithItsLine(String job, String message) {
    assertThatThrownBy(() -> change("jobs:\n- {name: a, " + job + "}"))
        .isInstanceOf(DocumentException.class)
        .hasMessageStartingWith("jobs.yaml, line 2")
        .hasMessageContaining(message);
  }

  @Test
  void aCalendarIsNotSilentlyInUtcForATriggerThatIsNot() {
    String file =
        "calendars: [{name: c, weekend: [sun]}]\n"
            + job("{cron: '@daily', zone: Asia/Tokyo, calendars: [c]}");
    assertThatThrownBy(() -> parse(file)).hasMessageContainingAll("line 1", "needs a 'zone'");
    assertThat(change("zone: Asia/Tokyo\n" + file).calendars().get(0).layers().get(0).zone())
        .hasToString("Asia/Tokyo");
  }

  @Test
  void letterCaseSpacesAndLineEndsMakeNoDifference() {
    apply(job("{cron: '0 9 * * *', zone: Asia/Tokyo, misfire: fire-all, misfire-threshold: 5m}"));
    assertThat(
            apply(
                String.join(
                    "\r\n",
                    "\uFEFFJobs:",
                    "- NAME: ' a '",
                    "  Handler: h ",
                    "  triggers:",
                    "  - {Cron: '0\u00a09 ＊ * *', zone: asia/tokyo, misfire: FIRE_ALL, misfireThreshold: 5 Minutes}",
                    "")))
        .isEmpty();
  }

  @DisallowConcurrentExecution
  public static final class Exclusive implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.setResult("ran");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"5/m", "5 per minute", "5 / Mins", "５／ｍ"})
  void limitsAreReadInEachSpelling(String rate) {
    JobsFile file =
        parse("jobs: {name: a, handler: h, limit-key: 'tenant ', rate-limit: %s}".formatted(rate));
    assertThat(file.jobs().getFirst().spec().options())
        .isEqualTo(JobOptions.NONE.withRateLimit(RateLimit.perMinute(5)).withLimitKey("tenant"));
  }
}
