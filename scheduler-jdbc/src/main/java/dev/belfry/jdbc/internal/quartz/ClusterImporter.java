package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.importer.ImportWriter;
import dev.belfry.jdbc.internal.importer.Imported;
import dev.belfry.jdbc.internal.importer.LockedCluster;
import dev.belfry.jdbc.internal.quartz.table.CalendarRowReader;
import dev.belfry.jdbc.internal.quartz.table.DefaultZone;
import dev.belfry.jdbc.internal.quartz.table.LostRunReader;
import dev.belfry.jdbc.internal.quartz.table.QuartzColumns;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.jdbc.internal.quartz.table.SerializedValueReader;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;

/**
 * Streams one Quartz scheduler's rows into its cluster, in the order that ImportWriter requires.
 */
final class ClusterImporter {
  private static final int BATCH_ROWS = 2_000;
  private static final int BATCH_CHARACTERS = 2_000_000;
  private static final int PROGRESS_ROWS = 10_000;

  private static final String JOBS =
      """
      SELECT j.job_group, j.job_name, %s, t.job_name IS NOT NULL AS has_triggers
      FROM {q}job_details j
      LEFT JOIN (SELECT DISTINCT sched_name, job_name, job_group FROM {q}triggers) t
                USING (sched_name, job_name, job_group)
      WHERE j.sched_name = ?
      """
          .formatted(QuartzColumns.JOB);

  private static final String PAUSED_GROUPS =
      "SELECT trigger_group FROM {q}paused_trigger_grps WHERE sched_name = ?";

  /** Buffers rows until there are enough for one write. */
  private final class Batch<T> {
    private final String label;
    private final ToIntFunction<List<T>> write;
    private final List<T> rows = new ArrayList<>();
    private long characters;
    private int read;
    private int added;

    Batch(String label, ToIntFunction<List<T>> write) {
      this.label = label;
      this.write = write;
    }

    void add(T row, String data) {
      rows.add(row);
      characters += data.length();
      if (rows.size() == BATCH_ROWS || characters >= BATCH_CHARACTERS) {
        flush();
      }
      if (++read % PROGRESS_ROWS == 0) {
        listener.onProgress(name + ": read " + read + " " + label);
      }
    }

    void flush() {
      if (!rows.isEmpty()) {
        added += write.applyAsInt(rows);
      }
      rows.clear();
      characters = 0;
    }
  }

  private final boolean comparesFireTimes;
  private final DefaultZone zone;
  private final QuartzTables tables;
  private final LockedCluster cluster;
  private final String name;
  private final ImportWriter writer;
  private final ConversionErrors problems;
  private final QuartzImport.Listener listener;

  private final CalendarRowReader calendars;
  private final SerializedValueReader values;
  private int pausedGroups;
  private int recoveries;
  private int unknown;

  ClusterImporter(
      QuartzImport options,
      QuartzTables tables,
      LockedCluster cluster,
      ConversionErrors problems,
      QuartzImport.Listener listener) {
    comparesFireTimes = options.dryRun();
    zone = new DefaultZone(options.zone());
    this.tables = tables;
    calendars = new CalendarRowReader(tables, zone);
    values = new SerializedValueReader(options.dataClasses());
    this.cluster = cluster;
    name = cluster.name();
    writer = cluster.createWriter();
    this.problems = problems;
    this.listener = listener;
  }

  QuartzImport.Summary run() {
    tables.forEachRow(CalendarRowReader.SELECT, name, this::readCalendar);
    Batch<Imported.Trigger> triggers = copyTriggers();
    int jobs = copyJobs();
    int addedCalendars =
        calendars.definitions().values().stream().mapToInt(writer::addCalendar).sum();
    tables.forEachRow(PAUSED_GROUPS, name, this::copyPause);
    tables.forEachRow(LostRunReader.SELECT, name, this::copyLostRun);
    writer.finish();
    return new QuartzImport.Summary(
        name,
        jobs,
        triggers.added,
        addedCalendars,
        pausedGroups,
        recoveries,
        unknown,
        triggers.read - triggers.added);
  }

  private <T> Optional<T> convert(String label, ConversionErrors.Conversion<T> conversion)
      throws SQLException {
    return problems.convert(name + ", " + label, conversion);
  }

  private void readCalendar(ResultSet row) throws SQLException {
    convert("calendar " + row.getString("calendar_name"), () -> calendars.readCalendar(row));
  }

  private Batch<Imported.Trigger> copyTriggers() {
    TriggerRowReader rows = new TriggerRowReader(tables, zone, calendars, values);
    FireTimeComparison comparison =
        new FireTimeComparison(calendars.originals(), calendars.definitions());
    Batch<Imported.Trigger> batch = new Batch<>("triggers", writer::addTriggers);
    tables.forEachRow(
        TriggerRowReader.SELECT,
        name,
        row -> {
          String label = QuartzColumns.readLabel(row, "trigger");
          convert(label, () -> rows.convert(row))
              .ifPresent(trigger -> {
                batch.add(trigger.imported(), trigger.imported().definition().data());
                if (comparesFireTimes) {
                  comparison
                      .findFirstDifference(trigger)
                      .ifPresent(
                          found -> listener.onDifference(name + ", " + label + ": " + found));
                }
              });
        });
    batch.flush();
    return batch;
  }

  private int copyJobs() {
    Batch<Imported.Job> batch = new Batch<>("jobs", writer::addJobs);
    tables.forEachRow(
        JOBS,
        name,
        row -> {
          boolean standalone = row.getBoolean("is_durable") || !row.getBoolean("has_triggers");
          convert(
                  QuartzColumns.readLabel(row, "job"),
                  () -> QuartzColumns.readJob(tables, values, row))
              .ifPresent(job -> batch.add(new Imported.Job(job, standalone), job.data()));
        });
    batch.flush();
    return batch.added;
  }

  private void copyPause(ResultSet row) throws SQLException {
    String group = row.getString("trigger_group");
    convert("paused group " + group, () -> Limits.checkName("group", group))
        .ifPresent(validGroup ->
            pausedGroups +=
                writer.addPausedGroup(
                    validGroup.equals(QuartzTables.ALL_GROUPS_PAUSED) ? null : validGroup));
  }

  /** History outlives {@code --replace}, and a second record could be retried a second time. */
  private boolean isRecordedAsUnknown(Imported.LostRun run) {
    RunQuery query =
        RunQuery.ALL
            .withJob(run.job().key())
            .withTrigger(run.trigger())
            .withOutcome(Outcome.UNKNOWN);
    return cluster.runs().list(query).stream()
        .anyMatch(recorded ->
            recorded.scheduled().equals(run.scheduled())
                && run.started().equals(recorded.started()));
  }

  private void removeFinishedTrigger(Imported.LostRun run) {
    cluster
        .catalog()
        .trigger(run.trigger())
        .filter(trigger ->
            trigger.cursor().due() == null && run.scheduled().equals(trigger.cursor().previous()))
        .ifPresent(_ -> cluster.definitions().remove(Kind.TRIGGER, List.of(run.trigger())));
  }

  private void copyLostRun(ResultSet row) throws SQLException {
    convert(
            "unfinished run of " + QuartzColumns.readLabel(row, "trigger"),
            () -> LostRunReader.readRun(tables, values, row))
        .ifPresent(run -> {
          if (!run.job().spec().recover() && isRecordedAsUnknown(run)) {
            removeFinishedTrigger(run);
            return;
          }
          int added = writer.addLostRun(run);
          if (run.job().spec().recover()) {
            recoveries += added;
          } else {
            unknown += added;
          }
        });
  }
}
