package dev.belfry.server.access;

import dev.belfry.client.wire.Wire;
import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import dev.belfry.store.Catalog;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the states of jobs, triggers and calendars that audit entries show. */
final class AuditSubjects {
  private AuditSubjects() {}

  static @Nullable Object parseStoredDefinition(Kind kind, @Nullable String stored) {
    return stored == null
        ? null
        : readOrMarkUnreadable(() -> Json.read(stored, Wire.definitionOf(kind)));
  }

  static AuditRecorder.Subject ofDefinition(ServerStore view, Kind kind, Key key) {
    Catalog catalog = view.catalog();
    return new AuditRecorder.Subject(
        kind.named(key),
        () ->
            switch (kind) {
              case JOB -> catalog.job(key).map(StoredJob::definition).orElse(null);
              case TRIGGER -> catalog.trigger(key).map(StoredTrigger::definition).orElse(null);
              case CALENDAR ->
                  readOrMarkUnreadable(() ->
                      catalog.calendar(key.name()).map(StoredCalendar::definition).orElse(null));
              case QUEUE -> null;
            });
  }

  /** A corrupt definition must not prevent the edit that repairs it. */
  private static @Nullable Object readOrMarkUnreadable(Supplier<@Nullable Object> reader) {
    try {
      return reader.get();
    } catch (IllegalArgumentException | BelfryException e) {
      if (e instanceof BelfryException failure
          && failure.reason() == BelfryException.Reason.UNAVAILABLE) {
        throw e;
      }
      return Map.of("unreadable", true);
    }
  }

  static AuditRecorder.Subject ofPauseState(ServerStore view, Kind kind, Key key) {
    Catalog catalog = view.catalog();
    return new AuditRecorder.Subject(
        kind.named(key),
        kind == Kind.JOB
            ? key
            : catalog.trigger(key).map(found -> found.definition().job()).orElse(null),
        () ->
            kind == Kind.JOB
                ? catalog.job(key).map(job -> getJobPauseState(catalog, job)).orElse(null)
                : catalog
                    .trigger(key)
                    .map(trigger -> Map.of("state", trigger.state()))
                    .orElse(null));
  }

  /** A job's triggers can be paused while it is not, and resuming it resumes them. */
  private static Map<String, Object> getJobPauseState(Catalog catalog, StoredJob job) {
    List<Key> paused =
        catalog.triggers(KeyQuery.ALL.ofJob(job.definition().key())).stream()
            .filter(trigger -> trigger.state() == TriggerState.PAUSED)
            .map(trigger -> trigger.definition().key())
            .toList();
    return new TreeMap<>(Map.of("paused", job.paused(), "pausedTriggers", paused));
  }
}
