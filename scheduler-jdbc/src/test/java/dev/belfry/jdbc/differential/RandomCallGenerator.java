package dev.belfry.jdbc.differential;

import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.jdbc.contract.Scripted;
import java.time.Duration;
import java.time.Instant;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.CalendarIntervalScheduleBuilder;
import org.quartz.DailyTimeIntervalScheduleBuilder;
import org.quartz.JobDetail;
import org.quartz.JobKey;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.OperableTrigger;
import org.quartz.utils.Key;

/** Generates random calls over a few keys, so that they often collide. */
final class RandomCallGenerator {
  /** A call, which builds new arguments for each scheduler, as schedulers change them. */
  record Call(String name, List<Object> arguments, Body body) {
    <T> List<T> getArguments(Class<T> type) {
      return arguments.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @Override
    public String toString() {
      return name + arguments;
    }
  }

  interface Body {
    Object invoke(Scheduler scheduler) throws SchedulerException;
  }

  private interface Action {
    void invoke(Scheduler scheduler) throws SchedulerException;
  }

  static final List<String> CALENDARS = List.of("weekend", "long-weekend");
  private static final List<String> GROUPS = List.of("DEFAULT", "ab", "abc");
  private static final Instant START = Instant.parse("2090-01-02T03:04:05Z");

  private final Random random;

  RandomCallGenerator(long seed) {
    random = new Random(seed);
  }

  Call next() {
    JobDetail job = createJob();
    JobKey jobKey = job.getKey();
    JobKey otherJob = createJob().getKey();
    Trigger trigger = createTrigger(jobKey);
    Trigger second = createTrigger(jobKey);
    TriggerKey key = createTrigger(jobKey).getKey();
    boolean flag = random.nextBoolean();
    String calendar = pickCalendarName();
    GroupMatcher<JobKey> jobs = createMatcher();
    GroupMatcher<TriggerKey> triggers = createMatcher();
    Set<Trigger> both = new LinkedHashSet<>(List.of(trigger, second));
    return switch (random.nextInt(36)) {
      case 0, 1, 2, 3 ->
          createCall("scheduleJob", s -> s.scheduleJob(job, copy(trigger)), job, trigger);
      case 4, 5, 6 -> createCall("scheduleJob", s -> s.scheduleJob(copy(trigger)), trigger);
      case 7, 8, 9, 10 ->
          createVoidCall(
              "scheduleJobs",
              s ->
                  s.scheduleJob(
                      job,
                      both.stream().map(RandomCallGenerator::copy).collect(Collectors.toSet()),
                      flag),
              Stream.concat(Stream.of(job, flag), both.stream()).toArray());
      case 11 -> createVoidCall("addJob", s -> s.addJob(job, flag), job, flag);
      case 12 -> createVoidCall("addJobAwaiting", s -> s.addJob(job, flag, true), job, flag);
      case 13, 14, 15 ->
          createCall("rescheduleJob", s -> s.rescheduleJob(key, copy(trigger)), key, trigger);
      case 16 ->
          createCall(
              "rescheduleJob", s -> s.rescheduleJob(trigger.getKey(), copy(trigger)), trigger);
      case 17 -> createCall("unscheduleJob", s -> s.unscheduleJob(key), key);
      case 18 ->
          createCall(
              "unscheduleJobs",
              s -> s.unscheduleJobs(List.of(key, second.getKey())),
              key,
              second.getKey());
      case 19 -> createCall("deleteJob", s -> s.deleteJob(jobKey), jobKey);
      case 20 ->
          createCall("deleteJobs", s -> s.deleteJobs(List.of(jobKey, otherJob)), jobKey, otherJob);
      case 21 -> createVoidCall("pauseTrigger", s -> s.pauseTrigger(key), key);
      case 22 -> createVoidCall("resumeTrigger", s -> s.resumeTrigger(key), key);
      case 23 -> createVoidCall("pauseJob", s -> s.pauseJob(jobKey), jobKey);
      case 24 -> createVoidCall("resumeJob", s -> s.resumeJob(jobKey), jobKey);
      case 25 -> createVoidCall("pauseTriggers", s -> s.pauseTriggers(triggers), triggers);
      case 26 -> createVoidCall("resumeTriggers", s -> s.resumeTriggers(triggers), triggers);
      case 27 -> createVoidCall("pauseJobs", s -> s.pauseJobs(jobs), jobs);
      case 28 -> createVoidCall("resumeJobs", s -> s.resumeJobs(jobs), jobs);
      case 29 ->
          flag
              ? createVoidCall("pauseAll", Scheduler::pauseAll)
              : createVoidCall("resumeAll", Scheduler::resumeAll);
      case 30, 31 -> addCalendar(calendar, flag);
      case 32 -> createCall("deleteCalendar", s -> s.deleteCalendar(calendar), calendar);
      case 33 ->
          createCall(
              "keys", s -> List.of(s.getJobKeys(jobs), s.getTriggerKeys(triggers)), jobs, triggers);
      case 34 ->
          createCall(
              "exists",
              s -> List.of(s.checkExists(jobKey), s.checkExists(key), s.getTriggerState(key)),
              jobKey,
              key);
      default ->
          random.nextInt(4) == 0
              ? createVoidCall("clear", Scheduler::clear)
              : createVoidCall(
                  "resetTriggerFromErrorState", s -> s.resetTriggerFromErrorState(key), key);
    };
  }

  /** A name always excludes the same days: what a change does to triggers is meant to differ. */
  private Call addCalendar(String name, boolean replace) {
    WeeklyCalendar calendar = new WeeklyCalendar();
    calendar.setDayExcluded(java.util.Calendar.MONDAY, name.equals("long-weekend"));
    calendar.setDescription("edition " + random.nextInt(100));
    return createVoidCall(
        "addCalendar", s -> s.addCalendar(name, calendar, replace, false), name, replace);
  }

  private static Call createCall(String name, Body body, Object... arguments) {
    return new Call(name, List.of(arguments), body);
  }

  private static Call createVoidCall(String name, Action action, Object... arguments) {
    Body body =
        scheduler -> {
          action.invoke(scheduler);
          return "done";
        };
    return createCall(name, body, arguments);
  }

  private static Trigger copy(Trigger trigger) {
    return (Trigger) ((OperableTrigger) trigger).clone();
  }

  private <T> T pickOne(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private String pickCalendarName() {
    return pickOne(CALENDARS);
  }

  private JobDetail createJob() {
    return newJob(
            pickOne(List.of(Scripted.class, Scripted.NonConcurrent.class, Scripted.Stateful.class)))
        .withIdentity("j" + random.nextInt(2), pickOne(GROUPS))
        .storeDurably(random.nextBoolean())
        .requestRecovery(random.nextBoolean())
        .withDescription(random.nextBoolean() ? null : "job " + random.nextInt(9))
        .usingJobData("n", random.nextInt(3))
        .build();
  }

  private Trigger createTrigger(JobKey job) {
    Instant start = START.plus(Duration.ofDays(random.nextInt(7)));
    ScheduleBuilder<?> schedule = createSchedule();
    // Quartz lets a daily interval fire after its end.
    boolean ends =
        random.nextInt(4) == 0 && !(schedule instanceof DailyTimeIntervalScheduleBuilder);
    return newTrigger()
        .withIdentity("t" + random.nextInt(3), pickOne(GROUPS))
        .forJob(job)
        .startAt(Date.from(start))
        .endAt(ends ? Date.from(start.plus(Duration.ofHours(20))) : null)
        .modifiedByCalendar(random.nextInt(4) == 0 ? pickCalendarName() : null)
        .withPriority(random.nextInt(10))
        .withDescription(random.nextBoolean() ? null : "trigger " + random.nextInt(9))
        .usingJobData("n", (long) random.nextInt(3))
        .withSchedule(schedule)
        .build();
  }

  private ScheduleBuilder<?> createSchedule() {
    return switch (random.nextInt(6)) {
      case 0 -> simpleSchedule();
      case 1 ->
          SimpleScheduleBuilder.repeatHourlyForTotalCount(30)
              .withMisfireHandlingInstructionNextWithExistingCount();
      case 2 -> cronSchedule("0 0 12 * * ?");
      case 3 -> cronSchedule("0 30 6 ? * MON,THU").withMisfireHandlingInstructionDoNothing();
      case 4 -> CalendarIntervalScheduleBuilder.calendarIntervalSchedule().withIntervalInDays(2);
      default ->
          DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule()
              .startingDailyAt(TimeOfDay.hourAndMinuteOfDay(9, 0))
              .withIntervalInHours(2);
    };
  }

  private <K extends Key<K>> GroupMatcher<K> createMatcher() {
    return switch (random.nextInt(7)) {
      case 0 -> GroupMatcher.anyGroup();
      case 1 -> GroupMatcher.groupStartsWith("ab");
      case 2 -> GroupMatcher.groupEndsWith("b");
      case 3 -> GroupMatcher.groupContains("c");
      default -> GroupMatcher.groupEquals(pickOne(GROUPS));
    };
  }
}
