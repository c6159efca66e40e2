package dev.belfry.server.access;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import java.time.Instant;
import java.util.List;
import java.util.Objects;

/** Authorizes and audits one caller's changes of timers by key. They behave as the store's. */
public final class AuditedTimers {
  private final AuditedExecutor auditor;

  AuditedTimers(AuditedExecutor auditor) {
    this.auditor = auditor;
  }

  public TimerChange reschedule(TimerKey key, Instant due) {
    return auditor.call(
        Permission.PRODUCE,
        Target.CHECKED_BY_STORE,
        (view, audit) -> {
          view.auditLog().lock(List.of(getSubject(key)));
          StoredTimer before = view.timers().find(key).orElse(null);
          TimerChange result = view.timers().reschedule(key, due);

          if (result.changed()) {
            audit.recordForJob(
                requireNonNull(result.timer()).job(),
                "reschedule",
                getSubject(key),
                before,
                result.timer());
          }
          return result;
        });
  }

  public List<TimerChange> cancel(List<TimerKey> keys) {
    return auditor.call(
        Permission.PRODUCE,
        Target.CHECKED_BY_STORE,
        (view, audit) -> {
          List<TimerChange> results = view.timers().cancel(keys);

          List<StoredTimer> cancelled =
              results.stream()
                  .filter(TimerChange::changed)
                  .map(TimerChange::timer)
                  .filter(Objects::nonNull)
                  .toList();
          cancelled.stream()
              .limit(AuditRecorder.MAX_DETAILED_SUBJECTS)
              .forEach(timer ->
                  audit.recordForJob(
                      timer.job(),
                      "cancel",
                      getSubject(timer.timerKey()),
                      new Cancelled(timer.job(), timer.due()),
                      null));
          audit.recordRemainder("cancel", cancelled.size());
          return results;
        });
  }

  private record Cancelled(Key job, Instant at) {}

  private static String getSubject(TimerKey key) {
    return Kind.TRIGGER.named(key.toTriggerKey());
  }
}
