package dev.belfry.jdbc.format;

import static org.quartz.CalendarIntervalScheduleBuilder.calendarIntervalSchedule;
import static org.quartz.CronScheduleBuilder.cronSchedule;
import static org.quartz.DailyTimeIntervalScheduleBuilder.dailyTimeIntervalSchedule;
import static org.quartz.JobBuilder.newJob;
import static org.quartz.JobKey.jobKey;
import static org.quartz.SimpleScheduleBuilder.simpleSchedule;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.jdbc.internal.admin.TokenTable;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.store.StoreClock;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Role;
import dev.belfry.model.TokenRequest;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Lane;
import dev.belfry.spi.ProgressReport;
import dev.belfry.time.Misfire;
import dev.belfry.time.OnExcluded;
import dev.belfry.trigger.BelfrySchedule;
import dev.belfry.trigger.BusinessCalendar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.GregorianCalendar;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.ScheduleBuilder;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.TimeOfDay;
import org.quartz.Trigger;
import org.quartz.impl.calendar.AnnualCalendar;
import org.quartz.impl.calendar.CronCalendar;
import org.quartz.impl.calendar.DailyCalendar;
import org.quartz.impl.calendar.HolidayCalendar;
import org.quartz.impl.calendar.MonthlyCalendar;
import org.quartz.impl.calendar.WeeklyCalendar;
import org.quartz.impl.matchers.GroupMatcher;

/** Fills a cluster with one of every kind of thing that format 1 could hold. */
final class Specimens {
  static final String CLUSTER = "specimens";

  /** The store's time when it is filled: a Monday. */
  static final Instant NOW = Instant.parse("2030-01-07T00:00:00Z");

  /** The handler of every job but the one that is named by its class. */
  static final String HANDLER = "specimen";

  private static final TimeZone BERLIN = TimeZone.getTimeZone("Europe/Berlin");

  /** A user's own class, as job data. */
  public record Payment(String payee, BigDecimal amount) {}

  /** A job with both of Quartz's annotations. */
  @DisallowConcurrentExecution
  @PersistJobDataAfterExecution
  public static final class Counter implements Job {
    @Override
    public void execute(JobExecutionContext context) {
      JobDataMap data = context.getJobDetail().getJobDataMap();
      data.put("count", data.getInt("count") + 1);
    }
  }

  private final PostgresStore store;
  private final Belfry belfry;
  private final long node;

  private Specimens(PostgresStore store) {
    this.store = store;
    belfry = new BelfryScheduler(store, settings(), false);
    node =
        store
            .dispatch()
            .join(new NodeInfo("crashed", Map.of("default", 1), Duration.ofMinutes(1), true));
  }

  static NodeSettings settings() {
    return new NodeSettings()
        .queue("night", 2)
        .dataPackages(List.of(Specimens.class.getPackageName()));
  }

  static Map<String, Object> values() {
    Map<String, Object> values = new TreeMap<>();
    ZonedDateTime time = NOW.plusNanos(123_456_789).atZone(BERLIN.toZoneId());
    List.of(
            "text \0 文",
            'c',
            true,
            (byte) 1,
            (short) 2,
            3,
            4L,
            5.5f,
            Double.NaN,
            BigInteger.TEN.pow(30),
            new BigDecimal("10.10"),
            new UUID(1, 2),
            new byte[] {0, -1},
            new int[] {1, 2},
            new String[] {"a"},
            Date.from(NOW),
            new java.sql.Date(86_400_000),
            new java.sql.Time(1_000),
            java.sql.Timestamp.from(time.toInstant()),
            time,
            time.toInstant(),
            LocalDate.from(time),
            LocalTime.from(time),
            LocalDateTime.from(time),
            OffsetDateTime.from(time),
            OffsetTime.from(time),
            Year.from(time),
            YearMonth.from(time),
            MonthDay.from(time),
            time.getZone(),
            time.getOffset(),
            Duration.ofSeconds(90),
            Period.ofMonths(3),
            DayOfWeek.MONDAY,
            EnumSet.of(DayOfWeek.FRIDAY),
            new EnumMap<>(Map.of(DayOfWeek.FRIDAY, 1)),
            new ArrayList<>(List.of(1, 2L)),
            List.of("a"),
            Set.of("a"),
            Map.of("@long", 1),
            new HashSet<>(Set.of(1)),
            new TreeSet<>(Set.of(1, 2)),
            new LinkedHashSet<>(List.of(2, 1)),
            new HashMap<>(Map.of(1, "a")),
            new TreeMap<>(Map.of("a", 1)),
            new LinkedHashMap<>(Map.of("a", 1)),
            new Payment("Example Ltd", new BigDecimal("0.50")))
        .forEach(
            value -> values.put(String.format(Locale.ROOT, "value %02d", values.size()), value));
    values.put("nothing", null);
    return values;
  }

  static void fill(PostgresStore store) throws Exception {
    new StoreClock(store).set(NOW);
    Specimens specimens = new Specimens(store);
    specimens.runs();
    specimens.calendars();
    specimens.triggers();
    specimens.pausesAndSettings();
  }

  private void job(String name, boolean recover, JobOptions options) throws SchedulerException {
    belfry.addJob(
        BelfryJob.of(HANDLER, options)
            .withIdentity(name)
            .requestRecovery(recover)
            .storeDurably()
            .build(),
        false);
  }

  /** Claims what is due as a node would, and returns the one run that this gives. */
  private long claim() throws InterruptedException {
    return claim(store, node, "default", 1, 0).getFirst().id();
  }

  static List<Claims.Claim> claim(PostgresStore store, long node, String queue, int free, int ahead)
      throws InterruptedException {
    List<Claims.Claim> runs = List.of();
    while (runs.isEmpty()) {
      List<Long> lanes =
          store.dispatch().awaitDue(queue, Set.of(), Duration.ofSeconds(1)).stream()
              .map(Lane::id)
              .toList();
      runs =
          store
              .dispatch()
              .claim(
                  new ClaimRequest(
                      node, queue, lanes, Set.of(), free, ahead, Duration.ofMinutes(1)))
              .runs();
    }
    return runs;
  }

  private long start(String job) throws Exception {
    belfry.scheduleJob(
        newTrigger().withIdentity(job, "started").forJob(job).startAt(Date.from(NOW)).build());
    return claim();
  }

  private void end(long run, AttemptResult result) {
    ProgressReport report =
        new ProgressReport(
            run, 0.5, List.of(new LogLine(1, NOW, "a line")), "4bf92f3577b34da6a3ce929d0e0e4736");
    store
        .dispatch()
        .complete(List.of(new Completion(node, run, result, NOW, NOW.plusMillis(5), report)));
  }

  private void runs() throws Exception {
    belfry.addAlertListener("pager", alert -> {});
    for (Outcome outcome :
        List.of(
            Outcome.SUCCEEDED,
            Outcome.FAILED,
            Outcome.TIMED_OUT,
            Outcome.CANCELLED,
            Outcome.VETOED,
            Outcome.LOST)) {
      job(outcome.name(), false, JobOptions.NONE);
      end(
          start(outcome.name()),
          new AttemptResult(outcome, "why", "result", AttemptResult.Instruction.NONE, null));
    }
    job("out-of-attempts", true, JobOptions.NONE.withRetry(Retry.of(1, Duration.ofHours(1))));
    job("retrying", true, JobOptions.NONE.withRetry(Retry.of(3, Duration.ofHours(1))));
    job(
        "dependent",
        true,
        JobOptions.NONE
            .withAfter(Key.of("out-of-attempts"), Key.of("retrying"))
            .withQueue("night")
            .withTimeout(Duration.ofMinutes(10))
            .withDeadline(Duration.ofHours(6)));
    end(start("out-of-attempts"), AttemptResult.of(Outcome.FAILED, "why"));
    end(start("retrying"), AttemptResult.of(Outcome.FAILED, "why"));
    job("unscheduled", false, JobOptions.NONE);
    end(
        start("unscheduled"),
        new AttemptResult(
            Outcome.FAILED, "why", null, AttemptResult.Instruction.UNSCHEDULE_TRIGGER, null));

    belfry.scheduleJob(
        newJob(Counter.class).withIdentity("counter").usingJobData("count", 0).build(),
        newTrigger()
            .withIdentity("counter")
            .startAt(Date.from(NOW))
            .withSchedule(SimpleScheduleBuilder.repeatHourlyForever(24))
            .build());
    end(
        claim(),
        new AttemptResult(
            Outcome.SUCCEEDED, null, null, AttemptResult.Instruction.NONE, "{\"count\":1}"));

    job("missed", true, JobOptions.NONE);
    belfry.scheduleJob(
        newTrigger()
            .withIdentity("missed")
            .forJob("missed")
            .startAt(Date.from(NOW.minus(Duration.ofHours(60))))
            .withSchedule(BelfrySchedule.every(Duration.ofDays(1)))
            .build());
    end(claim(), AttemptResult.of(Outcome.SUCCEEDED, null));

    job("running", true, JobOptions.NONE.withOverlap(Overlap.WAIT));
    job("running-at-most-once", false, JobOptions.NONE);
    long running = start("running");
    store
        .dispatch()
        .report(
            node,
            List.of(
                new ProgressReport(running, 0.25, List.of(new LogLine(1, NOW, "so far")), null)));
    belfry.triggerJob(jobKey("running"));
    belfry.scheduleJob(
        newTrigger()
            .withIdentity("last")
            .forJob("running-at-most-once")
            .startAt(Date.from(NOW.plusSeconds(60)))
            .build());
    store.advanceClock(Duration.ofSeconds(61));
    claim();
  }

  private void calendars() throws Exception {
    AnnualCalendar annual = new AnnualCalendar(BERLIN);
    GregorianCalendar christmas = new GregorianCalendar(BERLIN);
    christmas.setTime(Date.from(Instant.parse("2030-12-25T12:00:00Z")));
    annual.setDayExcluded(christmas, true);
    HolidayCalendar holiday = new HolidayCalendar(annual, BERLIN);
    holiday.addExcludedDate(Date.from(Instant.parse("2030-05-01T12:00:00Z")));
    MonthlyCalendar monthly = new MonthlyCalendar(holiday, BERLIN);
    monthly.setDayExcluded(13, true);
    DailyCalendar daily = new DailyCalendar(new WeeklyCalendar(monthly, BERLIN), "03:00", "04:00");
    daily.setTimeZone(BERLIN);
    belfry.addCalendar("all-six", new CronCalendar(daily, "* * 5 * * ?", BERLIN), false, false);
    belfry.addCalendar(
        "bank",
        new BusinessCalendar(ZoneId.of("Asia/Shanghai"))
            .holidays(LocalDate.of(2030, 1, 7))
            .workdays(LocalDate.of(2030, 1, 12)),
        false,
        false);
  }

  private void triggers() throws Exception {
    Map<String, ScheduleBuilder<?>> schedules = new TreeMap<>();
    schedules.put("once", BelfrySchedule.once());
    schedules.put(
        "counted",
        simpleSchedule()
            .withIntervalInHours(20)
            .withRepeatCount(9)
            .withMisfireHandlingInstructionNowWithExistingCount());
    schedules.put("delay", BelfrySchedule.fixedDelay(Duration.ofHours(20)));
    schedules.put(
        "quartz",
        cronSchedule("0 0 12 ? * MON-FRI")
            .inTimeZone(BERLIN)
            .withMisfireHandlingInstructionIgnoreMisfires());
    schedules.put(
        "spring", BelfrySchedule.cron("0 0 12 * * 1").inZone("UTC").jitter(Duration.ofMinutes(5)));
    schedules.put(
        "unix",
        BelfrySchedule.cron("0 9 * * 1")
            .inZone("Asia/Shanghai")
            .calendars("bank")
            .onExcluded(OnExcluded.NEXT));
    schedules.put(
        "calendars",
        BelfrySchedule.cron("@daily")
            .inZone("UTC")
            .calendars("bank", "all-six")
            .misfire(Misfire.SKIP)
            .misfireThreshold(Duration.ofDays(7)));
    schedules.put("monthly", calendarIntervalSchedule().withIntervalInMonths(1).inTimeZone(BERLIN));
    schedules.put(
        "window",
        dailyTimeIntervalSchedule()
            .onMondayThroughFriday()
            .startingDailyAt(TimeOfDay.hourAndMinuteOfDay(9, 0))
            .endingDailyAt(TimeOfDay.hourAndMinuteOfDay(17, 0))
            .withIntervalInHours(4));
    Date start = Date.from(NOW.plus(Duration.ofMinutes(30)));
    Set<Trigger> triggers = new LinkedHashSet<>();
    schedules.forEach((name, schedule) ->
        triggers.add(
            newTrigger()
                .withIdentity(name, "schedules")
                .withDescription("A " + name + " trigger")
                .withPriority(7)
                .usingJobData("kind", name)
                .startAt(start)
                .endAt(Date.from(NOW.plus(Duration.ofDays(400))))
                .withSchedule(schedule)
                .build()));
    JobDetail job =
        BelfryJob.of(HANDLER, JobOptions.NONE)
            .withIdentity("值/%", "odd names")
            .withDescription("It holds every kind of value")
            .usingJobData(new JobDataMap(values()))
            .storeDurably()
            .build();
    belfry.declare("file:jobs.yaml", Map.of(job, triggers));
    belfry.addTimer(dev.belfry.Timer.of("order-1", HANDLER, start.toInstant()).with("order", 1L));
  }

  private void pausesAndSettings() throws SchedulerException {
    job("paused", true, JobOptions.NONE.withOverlap(Overlap.SKIP));
    belfry.scheduleJob(
        newTrigger()
            .withIdentity("paused", "held")
            .forJob("paused")
            .startAt(Date.from(NOW))
            .build());
    belfry.pauseJob(jobKey("paused"));
    belfry.pauseTriggers(GroupMatcher.triggerGroupEquals("held"));
    belfry.pauseJobs(GroupMatcher.jobGroupEquals("to come"));
    belfry.cluster().setQueueLimit("night", 1);
    belfry.cluster().setQueuePaused("shut", true);
    belfry.cluster().setRetention(Duration.ofDays(90));
    new TokenTable(store).add(TokenRequest.of("viewer", Role.VIEWER), new byte[32], "admin");
    new AuditTable(store)
        .add("admin", List.of(new AuditLog.Entry("token.create", "viewer", null, null, "{}")));
  }
}
