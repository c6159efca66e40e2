package dev.belfry.jdbc.internal.definition;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.limit.QueueWriter;
import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.CalendarTable;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.OnConflict;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.table.TriggerRow;
import dev.belfry.jdbc.internal.table.UuidGenerator;
import dev.belfry.model.Applied;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.QueueDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.CalendarDefinition;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The transaction that stores a change: its calendars, then its jobs, then its triggers. */
final class ChangeWriter {
  private static final Sql DECLARED_TRIGGERS =
      new Sql(
          "SELECT key, job_key, origin FROM belfry.trigger WHERE job_key = ANY (:job_keys::text[]) AND origin IS NOT NULL");

  private record Declared(String key, String jobKey, String origin) {}

  private final Tx tx;
  private final Tables tables;
  private final Change change;
  private final List<Applied.Diff> diffs = new ArrayList<>();

  ChangeWriter(Tx tx, Tables tables, Change change) {
    this.tx = tx;
    this.tables = tables;
    this.change = change;
  }

  static BelfryException duplicateKeyError(Kind kind, Key key) {
    return new BelfryException(BelfryException.Reason.EXISTS, kind.named(key) + " is given twice");
  }

  static void requireNoConflicts(Kind kind, Set<String> taken) {
    if (!taken.isEmpty()) {
      throw new BelfryException(
          BelfryException.Reason.EXISTS,
          kind.named(StoredKeys.decode(taken.iterator().next())) + " already exists");
    }
  }

  static Applied.Diff diff(Kind kind, Key key, @Nullable Object before, @Nullable Object after) {
    return new Applied.Diff(
        kind,
        key,
        before == null ? null : Json.write(before),
        after == null ? null : Json.write(after));
  }

  /** {@code onAdd} says how mode ADD finds out that a key is taken. */
  Applied apply(OnConflict onAdd) {
    List<TriggerRow> rows = write(onAdd);
    return new Applied(rows.stream().map(row -> row.state().cursor()).toList(), diffs);
  }

  /** Returns the rows of the change's triggers. */
  List<TriggerRow> write(OnConflict onAdd) {
    if (change.dryRun()) {
      tx.setRollbackOnly();
    }
    if (!change.triggers().isEmpty()) {
      Stream<String> groups =
          change.triggers().stream().flatMap(t -> Stream.of(t.key().group(), t.job().group()));
      AdvisoryLocks.lockShared(
          tx, AdvisoryLocks.GROUPS, AdvisoryLocks.stripes(tables.keys(), groups.distinct()));
    }
    change.expected().forEach(this::check);
    Set<String> names = new HashSet<>();
    for (CalendarDefinition calendar :
        change.calendars().stream()
            .sorted(Comparator.comparing(CalendarDefinition::name))
            .toList()) {
      if (!names.add(calendar.name())) {
        throw duplicateKeyError(Kind.CALENDAR, Key.of(calendar.name()));
      }
      CalendarWriter.write(tx, tables, change, calendar, diffs);
    }
    List<UUID> ids = UuidGenerator.generate(change.triggers().size());
    JobWriter jobWriter = new JobWriter(tx, tables, change, diffs);
    Map<String, JobRow> jobs = jobWriter.write(soleTriggers(ids), onAdd);
    Set<String> undeclared = findUndeclaredTriggers(jobWriter, jobs.keySet());
    List<TriggerRow> rows =
        new TriggerWriter(tx, tables, change, diffs, jobs.values()).write(ids, onAdd, undeclared);
    DefinitionRemover remover = new DefinitionRemover(tx, tables, diffs);
    remover.removeTriggers(undeclared);
    Set<String> queueNames = new HashSet<>();
    for (QueueDefinition queue :
        change.queues().stream().sorted(Comparator.comparing(QueueDefinition::name)).toList()) {
      if (!queueNames.add(queue.name())) {
        throw duplicateKeyError(Kind.QUEUE, Key.of(queue.name()));
      }
      new QueueWriter(tx, tables.lanes()).store(change, queue).ifPresent(diffs::add);
    }
    if (change.prune()) {
      prune(remover, requireNonNull(change.origin()), jobs.keySet(), names);
    }
    return rows;
  }

  private void check(Change.Expected expected) {
    String key = tables.keys().encode(expected.key());
    if (expected.version() == 0) {
      AdvisoryLocks.lockExclusive(tx, AdvisoryLocks.CREATION, List.of((long) key.hashCode()));
    }
    Stream<Long> found =
        switch (expected.kind()) {
          case JOB ->
              tables.jobs().read(tx, List.of(key), JobTable.LockMode.UPDATE).values().stream()
                  .map(job -> job.stored().version());
          case TRIGGER ->
              tables.triggers().lock(tx, List.of(key)).values().stream()
                  .map(trigger -> trigger.state().version());
          case CALENDAR ->
              tables.calendars().lock(tx, expected.key().name()).stream()
                  .map(CalendarTable.CalendarRow::version);
          case QUEUE -> throw BelfryException.invalid("A queue has no version");
        };
    long version = found.findFirst().orElse(0L);
    if (version != expected.version()) {
      String now = version == 0 ? "has been deleted" : "is at version " + version;
      throw new BelfryException(
          BelfryException.Reason.STALE,
          expected.kind().named(expected.key())
              + " "
              + now
              + ", but this edit is of version "
              + expected.version());
    }
  }

  private Map<Key, UUID> soleTriggers(List<UUID> ids) {
    Map<Key, UUID> sole = new HashMap<>();
    if (change.mode() == Change.Mode.ADD && !change.jobs().isEmpty()) {
      Set<Key> shared = new HashSet<>();
      for (int i = 0; i < ids.size(); i++) {
        Key job = change.triggers().get(i).job();
        if (sole.put(job, ids.get(i)) != null) {
          shared.add(job);
        }
      }
      shared.forEach(sole::remove);
    }
    return sole;
  }

  /** The triggers that were declared for the change's jobs, and that it leaves out. */
  private Set<String> findUndeclaredTriggers(JobWriter jobWriter, Set<String> jobKeys) {
    Set<String> keys = new HashSet<>();
    // A timer type declares no triggers, and its job can have millions of timers to scan.
    if (change.origin() != null && !change.origin().equals(Change.TIMER_TYPE_ORIGIN)) {
      for (Declared trigger :
          tx.query(
              DECLARED_TRIGGERS.call().withStrings("job_keys", jobKeys),
              row -> new Declared(row.getString(), row.getString(), row.getString()))) {
        // A job that is taken over from another origin must not keep that one's triggers as well.
        if (trigger.origin().equals(change.origin())
            || jobWriter.hadDeclared(trigger.origin(), trigger.jobKey())) {
          keys.add(trigger.key());
        }
      }
      change.triggers().forEach(trigger -> keys.remove(tables.keys().encode(trigger.key())));
    }
    return keys;
  }

  private void prune(
      DefinitionRemover remover, String origin, Set<String> jobKeys, Set<String> calendarNames) {
    Set<String> jobs = new HashSet<>(tables.jobs().findKeysByOrigin(tx, origin));
    jobs.removeAll(jobKeys);
    // Two teams can give their files the same origin, and a limited caller prunes only its own
    // jobs.
    Scope scope = ScopeContext.getScope();
    jobs.removeIf(key -> !scope.includesJob(StoredKeys.decode(key)));
    remover.removeJobs(jobs);
    for (String key : tables.calendars().findKeysByOrigin(tx, origin)) {
      String name = StoredKeys.decode(key).name();
      if (scope.isAll() && !calendarNames.contains(name)) {
        remover.removeCalendar(name);
      }
    }
  }
}
