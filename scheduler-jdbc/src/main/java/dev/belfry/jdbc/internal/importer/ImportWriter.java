package dev.belfry.jdbc.internal.importer;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.Phase;
import dev.belfry.internal.lifecycle.Snapshot;
import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.internal.lifecycle.VersionFence;
import dev.belfry.jdbc.internal.metrics.JobMetricsTable;
import dev.belfry.jdbc.internal.run.CompletionWriter;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.UuidGenerator;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.FireTimeCalculator;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Writes one cluster's part of an import. Nothing that exists is changed, and nothing that an
 * earlier import saw is added again. Each method returns how many it added.
 *
 * <p>Triggers come first, since they decide which jobs and calendars are needed after all. Paused
 * groups follow them, so that a trigger which was resumed within a paused group stays so. Lost runs
 * come last, since their end can remove a trigger and its job.
 */
public final class ImportWriter {
  /** No node has this id, and no other transaction sees the runs that it owns. */
  private static final long NO_NODE = 0;

  private static final Sql RECORD_ITEMS =
      new Sql(
          "INSERT INTO belfry.imported (item) SELECT unnest(:items::text[]) ON CONFLICT DO NOTHING RETURNING item");

  private static final Sql WITH_TRIGGERS =
      new Sql(
          """
          SELECT j.key FROM unnest(:keys::text[]) j(key)
          WHERE EXISTS (SELECT FROM belfry.trigger t WHERE t.job_key = j.key AND t.kind = 'TRIGGER' OFFSET 0)
          """);

  private static final Sql PAUSE_GROUP =
      new Sql(
          """
          INSERT INTO belfry.paused_group (cluster, kind, name) VALUES (:cluster, :kind, :name)
          ON CONFLICT DO NOTHING RETURNING name
          """);

  private static final Sql NEW_RUN_ID = new Sql("SELECT belfry.run_id(:at)");

  private static final Sql START_HISTORY =
      new Sql(
          """
          WITH jobs AS (UPDATE belfry.job_retention SET history_since = greatest(history_since, belfry.now_us(:cluster) / 1000)
              WHERE cluster = :cluster)
          UPDATE belfry.cluster SET history_since = greatest(history_since, belfry.now_us(id) / 1000)
          WHERE id = :cluster
          """);

  private final Database database;
  private final Tables tables;
  private final StoredKeys keys;
  private boolean addedTriggers;

  ImportWriter(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
    keys = tables.keys();
  }

  public int addTriggers(List<Imported.Trigger> batch) {
    return database.write(tx -> insertTriggers(tx, recordNewItems(tx, batch, this::formatItem)));
  }

  /** A key that is used again with another start is another trigger. */
  private String formatItem(Imported.Trigger trigger) {
    TriggerDefinition definition = trigger.definition();
    return formatItem(
        definition.key(), Kind.TRIGGER + " " + definition.timing().start().toEpochMilli());
  }

  private String formatItem(Key key, String kind) {
    return keys.encode(key) + StoredKeys.SEPARATOR + kind;
  }

  private int insertTriggers(Tx tx, List<Imported.Trigger> triggers) {
    List<String> jobKeys = triggers.stream().map(t -> keys.encode(t.definition().job())).toList();
    Map<String, JobRow> jobs = tables.jobs().read(tx, jobKeys, JobTable.LockMode.KEY_SHARE);
    tables.jobs().noteNewTriggers(tx, jobs.values(), Set.of());
    Iterator<UUID> ids = UuidGenerator.generate(triggers.size()).iterator();
    List<TriggerRow> rows = new ArrayList<>();

    for (Imported.Trigger trigger : triggers) {
      TriggerDefinition definition = trigger.definition();
      JobRow job = jobs.get(keys.encode(definition.job()));
      long lane =
          job == null
              ? tables.lanes().register(tx, trigger.spec(), false)
              : tables.lanes().selectSubLane(tx, job.requireDefinition(), definition);
      boolean paused =
          trigger.status() == Imported.Status.PAUSED || (job != null && job.state().paused());
      Phase phase = getPhase(trigger);
      TriggerSnapshot state =
          new TriggerSnapshot(
              definition,
              ids.next(),
              Snapshot.NEXT_VERSION,
              phase,
              paused,
              trigger.cursor(),
              trigger.cursor().previous(),
              null,
              null,
              phase == Phase.ERROR ? "It was in the ERROR state when it was imported" : null,
              true);
      rows.add(
          TriggerRow.create(
              keys.encode(definition.key()), lane, keys.encode(definition.job()), state));
    }
    Set<String> existingKeys = tables.triggers().insert(tx, rows, OnConflict.REPORT, true);
    JobMetricsTable.markRecurringJobs(tx, rows);
    addedTriggers |= rows.size() > existingKeys.size();
    return rows.size() - existingKeys.size();
  }

  private static Phase getPhase(Imported.Trigger trigger) {
    return switch (trigger.status()) {
      case ACTIVE, PAUSED -> trigger.cursor().due() == null ? Phase.EXHAUSTED : Phase.READY;
      case FINISHING -> Phase.FINISHING;
      case STOPPED -> Phase.STOPPED;
      case ERROR -> Phase.ERROR;
    };
  }

  public int addJobs(List<Imported.Job> batch) {
    return database.write(tx -> {
      Set<String> required = new HashSet<>();
      for (Imported.Job job :
          recordNewItems(tx, batch, job -> formatItem(job.definition().key(), Kind.JOB.name()))) {
        if (job.isStandalone()) {
          required.add(keys.encode(job.definition().key()));
        }
      }
      List<String> all = batch.stream().map(job -> keys.encode(job.definition().key())).toList();
      required.addAll(tx.query(WITH_TRIGGERS.call().withStrings("keys", all), Row::getString));
      List<JobRow> rows =
          batch.stream()
              .map(job ->
                  JobRow.create(keys.encode(job.definition().key()), job.definition(), null, null))
              .filter(row -> required.contains(row.key()))
              .toList();
      return rows.size() - tables.jobs().insert(tx, rows, OnConflict.REPORT).size();
    });
  }

  public int addCalendar(CalendarDefinition calendar) {
    String name = calendar.name();
    return database.write(tx -> {
      boolean required =
          recordIfNew(tx, formatItem(Key.of(name), Kind.CALENDAR.name()))
              || !tables.calendars().findTriggerKeys(tx, name).isEmpty();
      return required && tables.calendars().insert(tx, name, Json.write(calendar), null) ? 1 : 0;
    });
  }

  /** Pauses a group for new triggers. Null stands for all groups, as after {@code pauseAll}. */
  public int addPausedGroup(@Nullable String group) {
    String kind = group == null ? "ALL" : Kind.TRIGGER.name();
    String name = requireNonNullElse(group, "");
    return database.write(tx ->
        recordIfNew(tx, keys.prefix() + name + StoredKeys.SEPARATOR + "PAUSED")
            ? tx.query(PAUSE_GROUP.with("kind", kind).with("name", name), Row::getString).size()
            : 0);
  }

  /** Records a run, and ends it just as if a node of this cluster had been lost with it. */
  public int addLostRun(Imported.LostRun run) {
    String times = run.scheduled().toEpochMilli() + " " + run.started().toEpochMilli();
    return database.write(tx -> {
      if (!recordIfNew(tx, formatItem(run.trigger(), "RUN " + times))) {
        return 0;
      }
      Attempt attempt = createAttempt(tx, run);
      long id = tx.query(NEW_RUN_ID.with("at", tx.now()), Row::getLong).get(0);
      Claims.Claim claim =
          new Claims.Claim(id, tx.now(), attempt, null, false, false, false, false);
      tables
          .runs()
          .insert(
              tx,
              NO_NODE,
              run.node(),
              JobOptions.DEFAULT_QUEUE,
              List.of(new RunTable.NewRun(claim, VersionFence.NONE, true)));
      AttemptResult lost =
          AttemptResult.of(Outcome.LOST, "The run was interrupted before the import");
      new CompletionWriter(database, tables)
          .end(tx, List.of(new Completion(NO_NODE, id, lost, run.started(), null, null)));
      if (run.paused()) {
        tables
            .attempts()
            .update(
                tx,
                tables.attempts().lock(tx, List.of(attempt.occurrence())).stream()
                    .map(row -> row.withState(row.state().withPaused(true)))
                    .toList());
      }
      return 1;
    });
  }

  private Attempt createAttempt(Tx tx, Imported.LostRun run) {
    String key = keys.encode(run.trigger());
    TriggerRow row = tables.triggers().read(tx, List.of(key)).get(key);
    TriggerSnapshot trigger = row == null ? null : row.state();
    UUID triggerId = trigger == null ? UUID.randomUUID() : trigger.id();
    boolean last =
        trigger != null
            && trigger.phase() == Phase.FINISHING
            && run.scheduled().equals(trigger.cursor().previous());
    return new Attempt(
        Attempt.occurrence(triggerId, run.scheduled()),
        run.job(),
        run.trigger(),
        triggerId,
        run.data(),
        run.priority(),
        run.scheduled(),
        run.scheduled(),
        Cause.SCHEDULE,
        last ? TriggerCompletionAction.DELETE : TriggerCompletionAction.NONE,
        1,
        0,
        0,
        null,
        null,
        trigger == null
            ? null
            : FireTimeCalculator.of(
                    trigger.definition().timing(),
                    triggerId,
                    tables.calendars().read(tx, trigger.definition().timing().plan().calendars()))
                .getBusinessDates(run.scheduled()),
        Map.of(),
        null,
        null,
        null);
  }

  /** The new triggers' earlier runs are in no history, so a backfill of those needs force. */
  public void finish() {
    if (addedTriggers) {
      database.execute(tx -> tx.run(START_HISTORY.call()));
    }
  }

  /** Records all of these items, and returns those that no import had recorded. */
  private static <T> List<T> recordNewItems(Tx tx, List<T> all, Function<T, String> item) {
    List<String> items = all.stream().map(item).toList();
    Set<String> added =
        new HashSet<>(tx.query(RECORD_ITEMS.call().withStrings("items", items), Row::getString));
    return all.stream().filter(one -> added.contains(item.apply(one))).toList();
  }

  private static boolean recordIfNew(Tx tx, String item) {
    return !recordNewItems(tx, List.of(item), same -> same).isEmpty();
  }
}
