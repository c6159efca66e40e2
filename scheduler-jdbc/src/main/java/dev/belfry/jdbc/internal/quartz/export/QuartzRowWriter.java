package dev.belfry.jdbc.internal.quartz.export;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.belfry.internal.trigger.TimeZones;
import dev.belfry.internal.trigger.TriggerMapping;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Schedule;
import java.time.Instant;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.quartz.CalendarIntervalTrigger;
import org.quartz.DailyTimeIntervalTrigger;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;

/** Replaces one scheduler's rows in Quartz's tables, in batches. A dry run only counts them. */
final class QuartzRowWriter {
  /** In the order that the foreign keys require. Each first parameter is the scheduler's name. */
  private enum Insert {
    CALENDAR("INSERT INTO {q}calendars (sched_name, calendar_name, calendar) VALUES (?, ?, ?)"),
    PAUSED_GROUP("INSERT INTO {q}paused_trigger_grps (sched_name, trigger_group) VALUES (?, ?)"),
    JOB(
        """
        INSERT INTO {q}job_details (sched_name, job_group, job_name, description, job_class_name, is_durable,
            is_nonconcurrent, is_update_data, requests_recovery, job_data)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """),
    TRIGGER(
        """
        INSERT INTO {q}triggers (sched_name, trigger_group, trigger_name, job_group, job_name, description,
            next_fire_time, prev_fire_time, priority, trigger_state, trigger_type, start_time, end_time,
            calendar_name, misfire_instr, job_data)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """),
    SIMPLE(
        """
        INSERT INTO {q}simple_triggers (sched_name, trigger_group, trigger_name, repeat_count, repeat_interval,
            times_triggered)
        VALUES (?, ?, ?, ?, ?, ?)
        """),
    CRON(
        """
        INSERT INTO {q}cron_triggers (sched_name, trigger_group, trigger_name, cron_expression, time_zone_id)
        VALUES (?, ?, ?, ?, ?)
        """),
    SIMPROP(
        """
        INSERT INTO {q}simprop_triggers (sched_name, trigger_group, trigger_name, int_prop_1, int_prop_2,
            str_prop_1, str_prop_2, str_prop_3, long_prop_1, bool_prop_1, bool_prop_2)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
        """);

    private final String sql;

    Insert(String sql) {
      this.sql = sql;
    }
  }

  private static final List<String> TABLES_IN_DELETE_ORDER =
      List.of(
          "fired_triggers",
          "simple_triggers",
          "cron_triggers",
          "simprop_triggers",
          "blob_triggers",
          "triggers",
          "job_details",
          "calendars",
          "paused_trigger_grps");

  /** Java serialization starts with the bytes AC ED. */
  private static final String ANY_PROPERTIES_DATA =
      """
      SELECT 1 FROM {q}job_details
      WHERE sched_name = ? AND octet_length(job_data) > 0 AND substring(job_data FOR 2) <> decode('aced', 'hex') LIMIT 1
      """;

  private static final String PAUSE_TRIGGERS_OF_CLASS =
      """
      UPDATE {q}triggers t SET trigger_state = 'PAUSED' FROM {q}job_details j
      WHERE (j.sched_name, j.job_group, j.job_name) = (t.sched_name, t.job_group, t.job_name)
        AND t.sched_name = ? AND t.trigger_state = 'WAITING' AND j.job_class_name = ANY (?)
      """;

  private static final int BATCH_ROWS = 2_000;
  private static final int BATCH_BYTES = 4 << 20;
  private static final int MAX_TEXT_LENGTH = 250;
  private static final int MAX_CRON_LENGTH = 120;

  private final QuartzTables tables;
  private final String scheduler;
  private final boolean dryRun;
  private final Map<Insert, List<List<@Nullable Object>>> batches = new EnumMap<>(Insert.class);
  private final Map<Insert, Integer> rowCounts = new EnumMap<>(Insert.class);
  private int bufferedRows;
  private long bufferedBytes;

  QuartzRowWriter(QuartzTables tables, String scheduler, boolean dryRun) {
    this.tables = tables;
    this.scheduler = scheduler;
    this.dryRun = dryRun;
  }

  /** Whether the existing rows show that Quartz runs with {@code useProperties}. */
  boolean hasPropertiesData() {
    return tables.hasRow(ANY_PROPERTIES_DATA, scheduler);
  }

  void deleteRows() {
    for (String table : TABLES_IN_DELETE_ORDER) {
      execute("DELETE FROM {q}" + table + " WHERE sched_name = ?", List.of(List.of(scheduler)));
    }
  }

  void addCalendar(String name, byte[] calendar) {
    addRow(Insert.CALENDAR, name, calendar);
  }

  void addPausedGroup(String group) {
    addRow(Insert.PAUSED_GROUP, group);
  }

  void addJob(JobDefinition job, byte[] data, Consumer<String> onLoss) {
    addRow(
        Insert.JOB,
        job.key().group(),
        job.key().name(),
        truncateDescription(job.description(), onLoss),
        checkLength("class name", job.spec().handler(), MAX_TEXT_LENGTH),
        job.durable(),
        job.spec().nonConcurrent(),
        job.spec().persistData(),
        job.spec().recover(),
        data);
  }

  void addTrigger(TriggerConverter.QuartzTrigger row, Consumer<String> onLoss) {
    TriggerDefinition definition = row.definition();
    Key key = definition.key();
    Trigger trigger = TriggerMapping.toTrigger(definition.timing(), row.cursor());
    String zone = TimeZones.toTimeZone(definition.timing().plan().zone()).getID();
    switch (definition.timing().plan().schedule()) {
      case Schedule.Cron cron -> {
        String expression =
            checkLength(
                "cron expression",
                requireNonNullElse(cron.declaredExpression(), cron.expression()),
                MAX_CRON_LENGTH);
        addTriggerRow(row, trigger, "CRON", onLoss);
        addRow(Insert.CRON, key.group(), key.name(), expression, zone);
      }
      case Schedule.CalendarInterval schedule -> {
        CalendarIntervalTrigger interval = (CalendarIntervalTrigger) trigger;
        addTriggerRow(row, trigger, "CAL_INT", onLoss);
        addRow(
            Insert.SIMPROP,
            key.group(),
            key.name(),
            schedule.interval(),
            interval.getTimesTriggered(),
            interval.getRepeatIntervalUnit().name(),
            zone,
            null,
            0L,
            schedule.preserveHour(),
            schedule.skipMissingHour());
      }
      case Schedule.DailyInterval schedule -> {
        DailyTimeIntervalTrigger daily = (DailyTimeIntervalTrigger) trigger;
        addTriggerRow(row, trigger, "DAILY_I", onLoss);
        addRow(
            Insert.SIMPROP,
            key.group(),
            key.name(),
            schedule.interval(),
            daily.getTimesTriggered(),
            daily.getRepeatIntervalUnit().name(),
            daily.getDaysOfWeek().stream().sorted().map(String::valueOf).collect(joining(",")),
            formatTime(schedule.from()) + "," + formatTime(schedule.until()),
            (long) daily.getRepeatCount(),
            false,
            false);
      }
      case Schedule.Once _, Schedule.Simple _, Schedule.FixedDelay _ -> {
        SimpleTrigger simple = (SimpleTrigger) trigger;
        addTriggerRow(row, trigger, "SIMPLE", onLoss);
        addRow(
            Insert.SIMPLE,
            key.group(),
            key.name(),
            simple.getRepeatCount(),
            simple.getRepeatInterval(),
            simple.getTimesTriggered());
      }
    }
  }

  /** Quartz writes -1 for a missing fire time, and 0 for a missing end. */
  private void addTriggerRow(
      TriggerConverter.QuartzTrigger row, Trigger trigger, String type, Consumer<String> onLoss) {
    TriggerDefinition definition = row.definition();
    addRow(
        Insert.TRIGGER,
        definition.key().group(),
        definition.key().name(),
        definition.job().group(),
        definition.job().name(),
        truncateDescription(definition.description(), onLoss),
        toMillis(row.cursor().due(), -1),
        toMillis(row.cursor().previous(), -1),
        definition.priority(),
        row.state(),
        type,
        definition.timing().start().toEpochMilli(),
        toMillis(definition.timing().end(), 0),
        trigger.getCalendarName(),
        trigger.getMisfireInstruction(),
        row.data());
  }

  /** Writes the remaining rows, and pauses the triggers of jobs with these class names. */
  QuartzExport.Summary finish(Set<String> pausedClasses) {
    flush();
    if (!pausedClasses.isEmpty()) {
      execute(
          PAUSE_TRIGGERS_OF_CLASS,
          List.of(List.of(scheduler, pausedClasses.toArray(String[]::new))));
    }
    return new QuartzExport.Summary(
        scheduler,
        rowCounts.getOrDefault(Insert.JOB, 0),
        rowCounts.getOrDefault(Insert.TRIGGER, 0),
        rowCounts.getOrDefault(Insert.CALENDAR, 0),
        rowCounts.getOrDefault(Insert.PAUSED_GROUP, 0));
  }

  private void addRow(Insert insert, @Nullable Object... values) {
    List<@Nullable Object> row = new ArrayList<>(Arrays.asList(values));
    row.addFirst(scheduler);
    batches.computeIfAbsent(insert, _ -> new ArrayList<>()).add(row);
    rowCounts.merge(insert, 1, Integer::sum);
    bufferedBytes += row.getLast() instanceof byte[] data ? data.length : 0;
    if (++bufferedRows == BATCH_ROWS || bufferedBytes >= BATCH_BYTES) {
      flush();
    }
  }

  private void flush() {
    batches.forEach((insert, rows) -> {
      execute(insert.sql, rows);
      int rowCount = rowCounts.getOrDefault(insert, 0);
      boolean isFirstLargeBatch =
          rowCount >= BATCH_ROWS / 2 && rowCount - rows.size() < BATCH_ROWS / 2;
      if (isFirstLargeBatch && (insert == Insert.JOB || insert == Insert.TRIGGER)) {
        // With the statistics of an empty table, each foreign key check would scan a whole group.
        execute(
            insert == Insert.JOB ? "ANALYZE {q}job_details" : "ANALYZE {q}triggers",
            List.of(List.of()));
      }
    });
    batches.clear();
    bufferedRows = 0;
    bufferedBytes = 0;
  }

  private void execute(String sql, List<? extends List<? extends @Nullable Object>> rows) {
    if (!dryRun) {
      tables.executeBatch(sql, rows);
    }
  }

  private static long toMillis(@Nullable Instant time, long defaultValue) {
    return time == null ? defaultValue : time.toEpochMilli();
  }

  private static String formatTime(LocalTime time) {
    return time.getHour() + "," + time.getMinute() + "," + time.getSecond();
  }

  private static @Nullable String truncateDescription(
      @Nullable String description, Consumer<String> onLoss) {
    if (description == null || description.codePoints().count() <= MAX_TEXT_LENGTH) {
      return description;
    }
    onLoss.accept("its description is truncated to " + MAX_TEXT_LENGTH + " characters");
    return description.substring(0, description.offsetByCodePoints(0, MAX_TEXT_LENGTH));
  }

  private static String checkLength(String label, String text, int maxLength) {
    if (text.length() > maxLength) {
      throw new IllegalArgumentException(
          "Its %s has %d characters, but Quartz's column holds %d"
              .formatted(label, text.length(), maxLength));
    }
    return text;
  }
}
