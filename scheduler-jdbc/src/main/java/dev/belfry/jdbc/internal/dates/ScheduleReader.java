package dev.belfry.jdbc.internal.dates;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.dates.JobSchedule;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.DueRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.time.CalendarDefinition;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads jobs with their recurring triggers, calendars and upstream jobs. */
public final class ScheduleReader {
  private static final int MAX_TRIGGERS_PER_JOB = 1_000;

  private static final Sql RECURRING_TRIGGERS =
      new Sql(
          """
          SELECT t.* FROM unnest(:job_keys::text[]) j(key),
          LATERAL (SELECT %s FROM belfry.trigger t
                   WHERE t.job_key = j.key AND belfry.is_recurring(t.plan) LIMIT :limit) t
          ORDER BY t.key
          """
              .formatted(DueRow.COLUMNS));

  private final Tx tx;
  private final Tables tables;
  private final Map<Key, JobDefinition> jobs = new HashMap<>();
  private final Map<Key, List<TriggerSchedule>> triggers = new HashMap<>();
  private final Map<Key, JobSchedule> schedules = new HashMap<>();

  private ScheduleReader(Tx tx, Tables tables) {
    this.tx = tx;
    this.tables = tables;
  }

  /** The schedules of those of the jobs that exist. Each level of upstream jobs is a round trip. */
  public static List<JobSchedule> readSchedules(Tx tx, Tables tables, List<Key> keys) {
    ScheduleReader reader = new ScheduleReader(tx, tables);
    reader.readWithUpstreams(keys, reader::readJobs);
    return keys.stream().filter(reader.jobs::containsKey).map(reader::buildSchedule).toList();
  }

  /** The schedule of a job that must exist and be readable. The job is locked against edits. */
  public static JobSchedule lockSchedule(Tx tx, Tables tables, Key job) {
    ScheduleReader reader = new ScheduleReader(tx, tables);
    reader.readWithUpstreams(List.of(job), _ -> List.of(tables.jobs().lockDefinition(tx, job)));
    return reader.buildSchedule(job);
  }

  private void readWithUpstreams(
      List<Key> keys, Function<List<String>, List<JobDefinition>> jobReader) {
    List<Key> upstreams = readLevel(keys, jobReader);
    while (!upstreams.isEmpty()) {
      upstreams = readLevel(upstreams, this::readJobs);
    }
  }

  private List<JobDefinition> readJobs(List<String> jobKeys) {
    return tables.jobs().read(tx, jobKeys, JobTable.LockMode.NONE).values().stream()
        .map(row -> row.state().getEffectiveDefinition())
        .toList();
  }

  /** Returns the upstream jobs that have yet to be read. */
  private List<Key> readLevel(
      List<Key> keys, Function<List<String>, List<JobDefinition>> jobReader) {
    List<String> jobKeys = tables.keys().encode(keys);
    Tx.Deferred<TriggerRow> rows =
        tx.defer(
            RECURRING_TRIGGERS.with("limit", MAX_TRIGGERS_PER_JOB).withStrings("job_keys", jobKeys),
            TriggerRow::read);
    List<JobDefinition> found = jobReader.apply(jobKeys);
    found.forEach(job -> jobs.put(job.key(), job));

    List<TriggerSnapshot> recurring =
        rows.get().stream()
            .map(TriggerRow::state)
            .filter(trigger -> trigger.readable() && !trigger.definition().timing().firesOnce())
            .toList();
    Function<String, @Nullable CalendarDefinition> calendars =
        tables
            .calendars()
            .read(
                tx,
                CalendarTable.getCalendarNames(
                    recurring.stream().map(TriggerSnapshot::definition).toList()));
    for (TriggerSnapshot trigger : recurring) {
      triggers
          .computeIfAbsent(trigger.definition().job(), _ -> new ArrayList<>())
          .add(
              new TriggerSchedule(trigger.definition(), trigger.id(), trigger.cursor(), calendars));
    }
    return found.stream()
        .flatMap(job -> job.spec().options().after().stream())
        .distinct()
        .filter(key -> !jobs.containsKey(key))
        .toList();
  }

  private JobSchedule buildSchedule(Key key) {
    JobSchedule schedule = schedules.get(key);
    if (schedule == null) {
      JobDefinition job = requireNonNull(jobs.get(key));
      List<JobSchedule> upstreams =
          job.spec().options().after().stream()
              .filter(jobs::containsKey)
              .map(this::buildSchedule)
              .toList();
      schedule = new JobSchedule(job, triggers.getOrDefault(key, List.of()), upstreams);
      schedules.put(key, schedule);
    }
    return schedule;
  }
}
