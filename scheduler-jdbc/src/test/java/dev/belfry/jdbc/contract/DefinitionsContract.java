package dev.belfry.jdbc.contract;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static dev.belfry.model.BelfryException.Reason.STALE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.TriggerBuilder.newTrigger;
import static org.quartz.TriggerKey.triggerKey;

import dev.belfry.Belfry;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredTrigger;
import dev.belfry.spi.Change;
import dev.belfry.trigger.BelfrySchedule;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.CronTrigger;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobPersistenceException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.matchers.GroupMatcher;

/** Adding, reading, replacing and removing jobs and triggers. */
public abstract class DefinitionsContract extends Contract {
  private Belfry a;
  private Belfry b;

  @BeforeEach
  void connect() throws SchedulerException {
    a = scheduler();
    b = scheduler();
  }

  @Test
  void anotherSchedulerReadsBackWhatWasStored() throws Exception {
    Map<String, Object> data =
        Map.of("rate", new BigDecimal("1.50"), "day", LocalDate.of(2026, 1, 31), "text", "a\0é😀");
    JobDetail job =
        newJob(Scripted.Stateful.class)
            .withIdentity("利息 / 1%", "bank's")
            .withDescription("Daily")
            .requestRecovery()
            .usingJobData(new JobDataMap(data))
            .build();
    Trigger trigger =
        newTrigger()
            .withIdentity("t", "g")
            .withDescription("At noon")
            .withPriority(9)
            .usingJobData("n", 7L)
            .startAt(Date.from(at("2090-01-01T00:00Z")))
            .endAt(Date.from(at("2091-01-01T00:00Z")))
            .withSchedule(
                cronSchedule("0 0 12 * * ?").inTimeZone(TimeZone.getTimeZone("Asia/Tokyo")))
            .build();

    assertThat(a.scheduleJob(job, trigger)).isEqualTo(at("2090-01-01T03:00Z"));

    JobDetail read = b.getJobDetail(job.getKey());
    assertThat(read.getJobClass()).isEqualTo(Scripted.Stateful.class);
    assertThat(read.getDescription()).isEqualTo("Daily");
    assertThat(read.requestsRecovery()).isTrue();
    assertThat(read.isDurable()).isFalse();
    assertThat(read.getJobDataMap().getWrappedMap()).isEqualTo(data);
    CronTrigger cron = (CronTrigger) b.getTrigger(trigger.getKey());
    assertThat(cron.getJobKey()).isEqualTo(job.getKey());
    assertThat(cron.getCronExpression()).isEqualTo("0 0 12 * * ?");
    assertThat(cron.getTimeZone().getID()).isEqualTo("Asia/Tokyo");
    assertThat(cron.getDescription()).isEqualTo("At noon");
    assertThat(cron.getPriority()).isEqualTo(9);
    assertThat(cron.getEndTime()).isEqualTo(trigger.getEndTime());
    assertThat(cron.getJobDataMap().get("n")).isEqualTo(7L);
    assertThat(cron.getNextFireTime()).isEqualTo(trigger.getNextFireTime());
    assertThat(b.getTriggersOfJob(job.getKey())).hasSize(1);
    assertThat(b.getJobGroupNames()).containsExactly("bank's");
    assertThat(b.getTriggerGroupNames()).containsExactly("g");
    assertThat(b.getJobDetails(GroupMatcher.anyJobGroup())).containsExactly(job);
  }

  @Test
  void absentKeysGetQuartzsAnswers() throws Exception {
    assertThat(a.getJobDetail(jobKey("x"))).isNull();
    assertThat(a.getTrigger(triggerKey("x"))).isNull();
    assertThat(a.getCalendar("x")).isNull();
    assertThat(getTriggerState(a, "x")).isEqualTo(Trigger.TriggerState.NONE);
    assertThat(a.getTriggersOfJob(jobKey("x"))).isEmpty();
    assertThat(a.checkExists(jobKey("x"))).isFalse();
    assertThat(a.checkExists(triggerKey("x"))).isFalse();
    assertThat(a.deleteJob(jobKey("x"))).isFalse();
    assertThat(a.unscheduleJob(triggerKey("x"))).isFalse();
    assertThat(a.deleteCalendar("x")).isFalse();
    assertThat(a.rescheduleJob(triggerKey("x"), tomorrow("x", "x").build())).isNull();
    assertThat(a.interrupt(jobKey("x"))).isFalse();
    assertThat(a.interrupt("x")).isFalse();
    assertThatThrownBy(() -> a.triggerJob(jobKey("x")))
        .isInstanceOf(JobPersistenceException.class)
        .hasMessageContaining("Job x does not exist");
  }

  @Test
  void aTakenKeyRefusesTheWholeCall() throws Exception {
    a.scheduleJob(job("old"), tomorrow("taken", "old").build());

    Map<JobDetail, Set<? extends Trigger>> batch =
        Map.of(
            job("one"), Set.of(tomorrow("free", "one").build()),
            job("two"), Set.of(tomorrow("taken", "two").build()));
    assertThatThrownBy(() -> b.scheduleJobs(batch, false))
        .isInstanceOf(ObjectAlreadyExistsException.class)
        .hasMessageContaining("taken");
    assertThatThrownBy(() -> b.addJob(job("old"), false))
        .isInstanceOf(ObjectAlreadyExistsException.class);
    assertThat(a.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(jobKey("old"));

    b.scheduleJobs(batch, true);
    assertThat(a.getTrigger(triggerKey("taken")).getJobKey()).isEqualTo(jobKey("two"));
  }

  @Test
  void badInputIsRefusedByNameAndStoresNothing() throws Exception {
    JobDetail unstorable = job("j");
    unstorable.getJobDataMap().put("lock", new ReentrantLock());
    assertThatThrownBy(() -> a.addJob(unstorable, false))
        .isInstanceOf(SchedulerException.class)
        .hasMessageContaining("ReentrantLock");
    assertThatThrownBy(() -> a.addJob(nonDurable("j"), false)).hasMessageContaining("durable");
    assertThatThrownBy(() -> a.addJob(job("j".repeat(251)), false)).hasMessageContaining("250");
    assertThatThrownBy(() -> a.addJob(job("j\0"), false)).hasMessageContaining("U+0000");
    assertThatThrownBy(() -> a.scheduleJob(job("j"), tomorrow("t", "other").build()))
        .hasMessageContaining("does not reference");
    assertThatThrownBy(() -> a.scheduleJob(null, tomorrow("t", "j").build()))
        .isInstanceOf(SchedulerException.class);
    Trigger never = trigger("t", "j").withSchedule(cronSchedule("0 0 0 30 2 ?")).build();
    assertThatThrownBy(() -> a.scheduleJob(job("j"), never)).hasMessageContaining("never fire");

    assertThat(a.getJobGroupNames()).isEmpty();
  }

  @Test
  void theLongestKeysFitTheIndexes() throws Exception {
    String longest =
        IntStream.range(0, 250)
            .mapToObj(i -> Character.toString(0x4E00 + i * 71))
            .collect(Collectors.joining());
    JobDetail job = newJob(Scripted.class).withIdentity(longest, longest).build();
    b.scheduleJob(job, newTrigger().withIdentity(longest, longest).build());

    a.start();

    awaitStarts(longest, 1);
    waitUntilAsserted(() -> assertThat(b.checkExists(job.getKey())).isFalse());
  }

  @Test
  void matchersTakeWildcardsLiterally() throws Exception {
    for (String group : List.of("a_c", "abc", "a%", "ABC")) {
      a.scheduleJob(
          newJob(Scripted.class).withIdentity("j", group).build(),
          tomorrow("t", "j").withIdentity("t", group).forJob("j", group).build());
    }

    assertThat(a.getJobKeys(GroupMatcher.jobGroupStartsWith("a_")))
        .containsExactly(jobKey("j", "a_c"));
    assertThat(a.getJobKeys(GroupMatcher.jobGroupEquals("a%"))).containsExactly(jobKey("j", "a%"));
    assertThat(a.getTriggerKeys(GroupMatcher.triggerGroupContains("%")))
        .containsExactly(triggerKey("t", "a%"));
    assertThat(a.getTriggerKeys(GroupMatcher.triggerGroupEndsWith("bc")))
        .containsExactly(triggerKey("t", "abc"));
    assertThat(a.catalog().jobs(KeyQuery.ALL.containing("B"))).hasSize(2);
  }

  @Test
  void listsLongerThanAPageAreWhole() throws Exception {
    Date later = tomorrow("t", "j").build().getStartTime();
    Set<Trigger> triggers = new HashSet<>();
    for (int i = 0; i <= Limits.MAX_PAGE_SIZE; i++) {
      triggers.add(newTrigger().withIdentity("t" + i, "g" + i % 3).startAt(later).build());
    }
    a.scheduleJob(job("j"), triggers, false);

    assertThat(new HashSet<Trigger>(b.getTriggersOfJob(jobKey("j")))).isEqualTo(triggers);
    assertThat(b.getTriggerKeys(GroupMatcher.anyTriggerGroup())).hasSameSizeAs(triggers);
  }

  @Test
  void aNonDurableJobGoesWithItsLastTrigger() throws Exception {
    a.scheduleJob(nonDurable("j"), tomorrow("t1", "j").build());
    a.scheduleJob(tomorrow("t2", "j").build());
    a.scheduleJob(job("durable"), tomorrow("t3", "durable").build());

    assertThat(a.unscheduleJob(triggerKey("t1"))).isTrue();
    assertThat(a.checkExists(jobKey("j"))).isTrue();
    assertThat(a.unscheduleJobs(List.of(triggerKey("t2"), triggerKey("t3")))).isTrue();

    assertThat(a.getJobKeys(GroupMatcher.anyJobGroup())).containsExactly(jobKey("durable"));
  }

  @Test
  void aNonDurableJobGoesWhenItsLastTwoTriggersAreRemovedAtOnce() throws Exception {
    for (int i = 0; i < 10; i++) {
      a.scheduleJob(
          nonDurable("j"), Set.of(tomorrow("t1", "j").build(), tomorrow("t2", "j").build()), false);

      callConcurrently(
          List.of(
              () -> a.unscheduleJob(triggerKey("t1")), () -> b.unscheduleJob(triggerKey("t2"))));

      assertThat(a.checkExists(jobKey("j"))).isFalse();
    }
  }

  @Test
  void noTriggerOutlivesAJobThatIsDeletedAsItIsAdded() throws Exception {
    Trigger trigger = tomorrow("t", "j").build();
    for (int i = 0; i < 10; i++) {
      a.addJob(job("j"), false);

      Callable<Object> add =
          () -> {
            try {
              return b.scheduleJob(trigger);
            } catch (JobPersistenceException tooLate) {
              return tooLate;
            }
          };
      callConcurrently(List.of(add, () -> a.deleteJob(jobKey("j"))));

      assertThat(a.checkExists(trigger.getKey())).isFalse();
    }
  }

  @Test
  void reschedulingKeepsTheJob() throws Exception {
    a.scheduleJob(nonDurable("j"), tomorrow("old", "j").build());
    Date later = Date.from(at("2090-01-01T00:00Z"));

    Date first =
        b.rescheduleJob(triggerKey("old"), newTrigger().withIdentity("new").startAt(later).build());

    assertThat(first).isEqualTo(later);
    assertThat(a.checkExists(triggerKey("old"))).isFalse();
    assertThat(a.getTrigger(triggerKey("new")).getJobKey()).isEqualTo(jobKey("j"));
    assertThat(a.checkExists(jobKey("j"))).isTrue();
  }

  @Test
  void deletingAJobTakesItsTriggersAndClearTakesEverything() throws Exception {
    a.addCalendar("c", new HolidayCalendar(), false, false);
    for (String name : List.of("one", "two", "three")) {
      a.scheduleJob(job(name), tomorrow(name, name).modifiedByCalendar("c").build());
    }

    assertThat(b.deleteJobs(List.of(jobKey("one"), jobKey("absent")))).isFalse();
    assertThat(b.deleteJob(jobKey("two"))).isTrue();
    assertThat(a.getTriggerKeys(GroupMatcher.anyTriggerGroup()))
        .containsExactly(triggerKey("three"));

    a.pauseAll();
    b.clear();
    assertThat(a.getJobGroupNames()).isEmpty();
    assertThat(a.getTriggerGroupNames()).isEmpty();
    assertThat(a.getCalendarNames()).isEmpty();
    assertThat(a.getPausedTriggerGroups()).isEmpty();
  }

  @Test
  void editingAJobWhoseClassIsAbsentKeepsItsClassAndFlags() throws Exception {
    JobSpec spec =
        new JobSpec("com.example.Absent", true, true, true, JobOptions.NONE.withQueue("q"));
    JobDefinition stored = new JobDefinition(Key.of("j"), spec, true, null, "{}");
    BelfryScheduler.unwrap(a)
        .definitions()
        .apply(Change.of(Change.Mode.ADD, List.of(stored), List.of()));

    JobDetail read = b.getJobDetail(jobKey("j"));
    assertThat(read.isConcurrentExecutionDisallowed()).isTrue();
    b.addJob(read.getJobBuilder().withDescription("edited").build(), true);
    b.addJob(job("j", read.getJobClass()).getJobBuilder().requestRecovery().build(), true);

    assertThat(a.catalog().job(Key.of("j")).orElseThrow().definition().spec()).isEqualTo(spec);
  }

  @Test
  void readersSeeAWholeTriggerWhileThreeSchedulersReplaceIt() throws Exception {
    List<Trigger> kinds =
        List.of(
            tomorrow("t", "j")
                .withDescription("Cron")
                .withSchedule(cronSchedule("0 0 0 * * ?"))
                .build(),
            tomorrow("t", "j")
                .withDescription("Simple")
                .withSchedule(SimpleScheduleBuilder.repeatHourlyForever())
                .build(),
            tomorrow("t", "j")
                .withDescription("CalendarInterval")
                .withSchedule(CalendarIntervalScheduleBuilder.calendarIntervalSchedule())
                .build());
    a.addJob(job("j"), false);
    List<Callable<Object>> calls = new ArrayList<>();
    for (Trigger kind : kinds) {
      Belfry own = scheduler();
      calls.add(() -> {
        for (int i = 0; i < 8; i++) {
          own.scheduleJob(job("j"), Set.of(kind), true);
          assertThat(own.rescheduleJob(kind.getKey(), kind)).isNotNull();
          Trigger read = own.getTrigger(kind.getKey());
          assertThat(read)
              .isInstanceOf(Class.forName("org.quartz." + read.getDescription() + "Trigger"));
        }
        return kind;
      });
    }

    callConcurrently(calls);

    assertThat(a.getTriggersOfJob(jobKey("j"))).hasSize(1);
  }

  @Test
  void ofManyAddsOfOneKeyOnlyOneSucceeds() throws Exception {
    List<Callable<Boolean>> adds = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      Belfry scheduler = i % 2 == 0 ? a : b;
      JobDetail job = job("j" + i);
      Trigger trigger = tomorrow("t", "j" + i).build();
      adds.add(() -> {
        try {
          return scheduler.scheduleJob(job, trigger) != null;
        } catch (ObjectAlreadyExistsException e) {
          return false;
        }
      });
    }

    assertThat(callConcurrently(adds)).containsOnlyOnce(true);
    assertThat(a.getJobKeys(GroupMatcher.anyJobGroup())).hasSize(1);
  }

  @Test
  void anEditOfAStaleVersionIsRefused() throws Exception {
    a.addCalendar("c", new HolidayCalendar(), false, false);
    a.scheduleJob(job("j"), tomorrow("t", "j").build());
    JobDetail job = job("j").getJobBuilder().withDescription("first").build();
    Trigger trigger = tomorrow("t", "j").withDescription("first").build();

    long jobVersion = getJobVersion("j");
    long triggerVersion = a.catalog().trigger(Key.of("t")).orElseThrow().version();
    long calendarVersion = a.catalog().calendar("c").orElseThrow().version();
    a.updateJob(job, jobVersion);
    a.updateTrigger(trigger, triggerVersion);
    a.updateCalendar("c", new WeeklyCalendar(), calendarVersion);

    assertRefused(
        STALE, "is at version " + getJobVersion("j"), () -> b.updateJob(job("j"), jobVersion));
    assertRefused(
        STALE, "is at version", () -> b.updateTrigger(tomorrow("t", "j").build(), triggerVersion));
    assertRefused(
        STALE,
        "is at version",
        () -> b.updateCalendar("c", new HolidayCalendar(), calendarVersion));
    assertThat(b.getJobDetail(jobKey("j")).getDescription()).isEqualTo("first");
    assertThat(b.getTrigger(triggerKey("t")).getDescription()).isEqualTo("first");
    assertThat(b.getCalendar("c")).isInstanceOf(WeeklyCalendar.class);
    a.deleteJob(jobKey("j"));
    assertRefused(STALE, "deleted", () -> b.updateJob(job, jobVersion));
    a.addJob(job("j"), false);
    assertRefused(STALE, "is at version", () -> b.updateJob(job, jobVersion));
  }

  @Test
  void declaringAgainChangesOnlyWhatDiffers() throws Exception {
    Trigger hourly =
        trigger("hourly", "j").withSchedule(BelfrySchedule.every(Duration.ofHours(1))).build();
    a.declare("app", Map.of(job("j"), Set.of(hourly, tomorrow("dropped", "j").build())));
    a.scheduleJob(tomorrow("by-hand", "j").build());
    a.pauseTrigger(hourly.getKey());
    StoredTrigger before = a.catalog().trigger(Key.of("hourly")).orElseThrow();

    Trigger again = hourly.getTriggerBuilder().startAt(Date.from(now())).build();
    Applied applied = b.declare("app", Map.of(job("j"), Set.of(again)));

    assertThat(applied.diffs()).extracting(Applied.Diff::key).containsExactly(Key.of("dropped"));
    assertThat(a.catalog().trigger(Key.of("hourly"))).contains(before);
    assertThat(a.getTriggerKeys(GroupMatcher.anyTriggerGroup()))
        .containsExactlyInAnyOrder(triggerKey("hourly"), triggerKey("by-hand"));
  }

  @Test
  void aTriggerThatReplacedNothingCanBeScheduledInstead() throws Exception {
    Trigger trigger = newTrigger().withIdentity("t").build();

    assertThat(a.rescheduleJob(trigger.getKey(), trigger)).isNull();
    a.scheduleJob(job("j"), trigger);

    assertThat(b.getTrigger(trigger.getKey()).getJobKey()).isEqualTo(jobKey("j"));
  }

  /** A job that keeps its place in its own data. */
  @PersistJobDataAfterExecution
  public static final class Reader implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      context.getJobDetail().getJobDataMap().put("cursor", 9_000);
    }
  }

  @Test
  void anEditBetweenTwoDeclarationsKeepsWhatTheJobHasSaved() throws Exception {
    Belfry node = node();
    JobDetail declared = job("j", Reader.class).getJobBuilder().usingJobData("cursor", 0).build();
    node.declare("file", Map.of(declared, Set.of()));
    long versionBeforeRun = getJobVersion("j");
    node.triggerJob(jobKey("j"));
    awaitSuccesses("j", 1);

    JobDetail edited =
        node.getJobDetail(jobKey("j")).getJobBuilder().withDescription("edited").build();
    assertRefused(
        BelfryException.Reason.STALE,
        "is at version",
        () -> node.updateJob(edited, versionBeforeRun));
    node.updateJob(edited, getJobVersion("j"));
    JobDefinition indented =
        node.catalog()
            .job(Key.of("j"))
            .orElseThrow()
            .definition()
            .withData("{\n  \"cursor\": 9000\n}");
    BelfryScheduler.unwrap(node)
        .definitions()
        .apply(Change.of(Change.Mode.DECLARE, List.of(indented), List.of()));
    node.declare("file", Map.of(declared, Set.of()));

    assertThat(node.getJobDetail(jobKey("j")).getJobDataMap().getInt("cursor")).isEqualTo(9_000);
  }

  @Test
  void resettingAnAbsentTriggerDoesNothing() throws Exception {
    Belfry scheduler = scheduler();

    scheduler.resetTriggerFromErrorState(triggerKey("absent"));

    assertThat(getTriggerState(scheduler, "absent")).isEqualTo(Trigger.TriggerState.NONE);
  }
}
