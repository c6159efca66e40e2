package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Applied;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Authorizes, validates and audits one caller's changes of definitions. */
final class AuditedDefinitions implements Definitions {

  private record KeyedDefinition(Kind kind, Key key, Object definition) {}

  private final AuditedExecutor auditor;

  AuditedDefinitions(AuditedExecutor auditor) {
    this.auditor = auditor;
  }

  @Override
  public Applied apply(Change given) {
    return auditor.call(
        ChangeAuthorizer.getRequiredPermission(given),
        ChangeAuthorizer.getTarget(given),
        (view, audit) -> {
          Change change =
              DefinitionValidator.validateChange(
                  new ChangeAuthorizer(auditor.caller(), view.catalog()).authorize(given));
          Supplier<List<Key>> inspection = DefinitionValidator.inspectStoredJobs(view, change);
          Applied applied =
              change.dryRun()
                  ? view.definitions().apply(change)
                  : applyAndRecord(change, view, audit);
          List<Key> absentFallbacks = inspection.get();
          if (!change.dryRun() && change.mode() != Change.Mode.DECLARE) {
            absentFallbacks.forEach(key ->
                view.catalog()
                    .job(key)
                    .ifPresent(
                        job -> audit.recordEdit(Kind.JOB.named(key), null, job.definition())));
          }
          return applied;
        });
  }

  private static Applied applyAndRecord(Change change, ServerStore view, AuditRecorder audit) {
    Supplier<Applied> store = () -> view.definitions().apply(change);
    Applied applied =
        change.mode() == Change.Mode.REPLACE
            ? audit.recordChanges(
                "replace",
                listDefinitions(change),
                each -> AuditSubjects.ofDefinition(view, each.kind(), each.key()),
                store)
            : store.get();
    if (change.mode() == Change.Mode.ADD) {
      List<KeyedDefinition> added = listDefinitions(change);
      added.stream()
          .limit(AuditRecorder.MAX_DETAILED_SUBJECTS)
          .forEach(each -> audit.recordAdd(each.kind().named(each.key()), each.definition()));
      audit.recordRemainder("create", added.size());
    }
    for (Applied.Diff diff : applied.diffs()) {
      audit.recordEdit(
          diff.kind().named(diff.key()),
          AuditSubjects.parseStoredDefinition(diff.kind(), diff.before()),
          AuditSubjects.parseStoredDefinition(diff.kind(), diff.after()));
    }
    return applied;
  }

  @Override
  public Optional<StoredTrigger> reschedule(Key old, TriggerDefinition replacement) {
    return auditor.call(
        replacement.isTimer() ? Permission.PRODUCE : Permission.ADMINISTER,
        Target.trigger(old),
        (view, audit) -> {
          new ChangeAuthorizer(auditor.caller(), view.catalog()).checkTriggerKey(replacement.key());
          DefinitionValidator.checkData(Kind.TRIGGER, replacement.key(), replacement.data());
          if (!DefinitionValidator.isEmpty(replacement.data())) {
            view.catalog()
                .trigger(old)
                .ifPresent(
                    was -> DefinitionValidator.requireAcceptsRunData(view, was.definition().job()));
          }
          return audit.recordChanges(
              "reschedule",
              List.of(old, replacement.key()),
              key -> AuditSubjects.ofDefinition(view, Kind.TRIGGER, key),
              () -> view.definitions().reschedule(old, replacement));
        });
  }

  @Override
  public Removed remove(Kind kind, List<Key> keys) {
    if (kind == Kind.CALENDAR) {
      auditor.caller().requireUnlimited(Permission.ADMINISTER);
    }
    return auditor.call(
        Permission.ADMINISTER,
        getTarget(kind, keys),
        (view, audit) -> {
          Removed removed =
              audit.recordChanges(
                  "delete",
                  keys,
                  key -> AuditSubjects.ofDefinition(view, kind, key),
                  () -> view.definitions().remove(kind, keys));
          Kind other = kind == Kind.JOB ? Kind.TRIGGER : Kind.JOB;
          List<Key> cascaded = kind == Kind.JOB ? removed.triggers() : removed.jobs();
          cascaded.stream()
              .limit(AuditRecorder.MAX_DETAILED_SUBJECTS)
              .forEach(key -> audit.record("delete along", other.named(key), null, null));
          audit.recordRemainder("delete along", cascaded.size());
          return removed;
        });
  }

  @Override
  public List<Cancellation> cancel(List<Key> triggers) {
    return auditor.call(
        Permission.PRODUCE,
        Target.CHECKED_BY_STORE,
        (view, audit) -> {
          List<Key> detailed =
              triggers.stream().limit(AuditRecorder.MAX_DETAILED_SUBJECTS).toList();
          view.auditLog().lock(detailed.stream().map(Kind.TRIGGER::named).toList());
          Supplier<Map<Key, TriggerDefinition>> deferred = view.findTriggersDeferred(detailed);
          List<Cancellation> results = view.definitions().cancel(triggers);
          Map<Key, TriggerDefinition> before = deferred.get();
          for (int i = 0; i < detailed.size(); i++) {
            if (results.get(i) == Cancellation.CANCELLED) {
              Key key = detailed.get(i);
              audit.record("cancel", Kind.TRIGGER.named(key), before.get(key), null);
            }
          }
          audit.recordRemainder("cancel", triggers.size());
          return results;
        });
  }

  @Override
  public void setPaused(Kind kind, List<Key> keys, boolean paused) {
    auditor.run(
        Permission.OPERATE,
        getTarget(kind, keys),
        (view, audit) ->
            audit.recordEachChange(
                getPauseAction(paused),
                keys,
                key -> AuditSubjects.ofPauseState(view, kind, key),
                () ->
                    view.definitions()
                        .setPaused(kind, dropAbsentTriggers(view, kind, keys), paused)));
  }

  private static Target getTarget(Kind kind, List<Key> keys) {
    return kind == Kind.JOB ? Target.jobs(keys) : Target.CHECKED_BY_STORE;
  }

  /** The key of a deleted trigger still selects its pending attempts, which may be of any group. */
  private static List<Key> dropAbsentTriggers(ServerStore view, Kind kind, List<Key> keys) {
    return kind == Kind.TRIGGER && !ScopeContext.getScope().isAll()
        ? List.copyOf(view.findTriggersDeferred(keys).get().keySet())
        : keys;
  }

  /**
   * Resuming a group that is not paused still resumes its members, so it is recorded regardless.
   */
  @Override
  public void setGroupsPaused(Kind kind, List<String> groups, boolean paused) {
    // A trigger group can hold the triggers of any job.
    if (kind != Kind.JOB) {
      auditor.caller().requireUnlimited(Permission.OPERATE);
    }
    auditor.run(
        Permission.OPERATE,
        Target.groups(groups),
        (view, audit) -> {
          Set<String> before = Set.copyOf(view.catalog().pausedGroups(kind));
          view.definitions().setGroupsPaused(kind, groups, paused);
          for (String group :
              groups.subList(0, Math.min(groups.size(), AuditRecorder.MAX_DETAILED_SUBJECTS))) {
            audit.recordForJob(
                kind == Kind.JOB ? Target.getGroupKey(group) : null,
                getPauseAction(paused),
                (kind == Kind.JOB ? "Job group " : "Trigger group ") + group,
                Map.of("paused", before.contains(group)),
                Map.of("paused", paused));
          }
          audit.recordRemainder(getPauseAction(paused), groups.size());
        });
  }

  @Override
  public void setAllPaused(boolean paused) {
    auditor.run(
        Permission.OPERATE,
        (view, audit) -> {
          Supplier<Object> state =
              () -> Map.of("pausedGroups", view.catalog().pausedGroups(Kind.TRIGGER));
          Object before = state.get();
          view.definitions().setAllPaused(paused);
          audit.record(getPauseAction(paused), "All triggers", before, state.get());
        });
  }

  @Override
  public void resetError(Key trigger) {
    auditor.run(
        Permission.OPERATE,
        Target.trigger(trigger),
        (view, audit) ->
            audit.recordChange(
                "reset",
                AuditSubjects.ofPauseState(view, Kind.TRIGGER, trigger),
                () -> view.definitions().resetError(trigger)));
  }

  @Override
  public void clear() {
    auditor.run(
        Permission.ADMINISTER,
        (view, audit) -> {
          Map<String, List<String>> before = new TreeMap<>();
          before.put("calendars", view.catalog().calendarNames());
          before.put("jobGroups", view.catalog().groups(Kind.JOB));
          before.put("triggerGroups", view.catalog().groups(Kind.TRIGGER));
          view.definitions().clear();
          audit.record("clear", "All definitions", before, null);
        });
  }

  static String getPauseAction(boolean paused) {
    return paused ? "pause" : "resume";
  }

  private static List<KeyedDefinition> listDefinitions(Change change) {
    List<KeyedDefinition> all = new ArrayList<>();
    change
        .calendars()
        .forEach(each -> all.add(new KeyedDefinition(Kind.CALENDAR, Key.of(each.name()), each)));
    change.jobs().forEach(each -> all.add(new KeyedDefinition(Kind.JOB, each.key(), each)));
    change.triggers().forEach(each -> all.add(new KeyedDefinition(Kind.TRIGGER, each.key(), each)));
    return all;
  }
}
