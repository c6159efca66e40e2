package dev.belfry.server.dashboard.job;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.access.Operations;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.spi.Change;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a form into a change. A job or trigger whose inputs were left alone is not written.
 *
 * @param stored the job as it is now, or null for a new one
 * @param versions of the job and its triggers when the form was opened
 */
record JobEdit(
    PageContext context, JobForm form, @Nullable StoredJob stored, List<Change.Expected> versions) {
  /** Stores it, and returns the job's key. */
  Key apply() {
    ServerStore view = context.getStore();
    Operations operations = context.getOperations();
    DefinitionParser parser = new DefinitionParser(context, form);
    JobDefinition job = parser.parseJob(stored == null ? null : stored.definition());
    Instant now = view.cluster().now();
    Map<Key, Long> shown = new HashMap<>();
    versions.stream()
        .filter(one -> one.kind() == Kind.TRIGGER)
        .forEach(one -> shown.put(one.key(), one.version()));
    List<TriggerDefinition> written = new ArrayList<>();
    Set<Key> dropped = new TreeSet<>(shown.keySet());
    Map<Integer, TriggerDefinition> triggersByIndex = new TreeMap<>();
    for (int i = 0; i < form.triggers().size(); i++) {
      Optional<TriggerDefinition> before =
          parser.findStoredTrigger(i).map(StoredTrigger::definition);
      if (before.isPresent() && JobForm.of(before.get(), now).equals(form.triggers().get(i))) {
        triggersByIndex.put(i, before.get());
      } else if (!form.isUnused(i)) {
        written.add(parser.parseTrigger(i, job));
        triggersByIndex.put(i, written.getLast());
      }
    }
    triggersByIndex.forEach((index, trigger) -> {
      dropped.remove(trigger.key());
      if (!form.triggers().get(index).containsKey("stored")) {
        requireDistinct(index, trigger, triggersByIndex);
      }
    });
    for (TriggerDefinition trigger : written) {
      if (!dropped.isEmpty()
          && !shown.containsKey(trigger.key())
          && trigger.timing().start().isBefore(now.truncatedTo(ChronoUnit.MILLIS))) {
        throw BelfryException.invalid(
            Kind.TRIGGER.named(trigger.key())
                + " takes the place of another, and would run its past again. Keep the name and group, or give it a later start");
      }
    }
    boolean same = stored != null && job.equals(stored.definition());
    if (!job.durable()
        && written.isEmpty()
        && (stored == null || (!shown.isEmpty() && dropped.size() == shown.size()))) {
      throw new FieldException("durable", "A job without a trigger must be kept when it has none");
    }
    Change change =
        Change.of(Change.Mode.DECLARE, same ? List.of() : List.of(job), written)
            .expecting(Kind.JOB, job.key(), stored == null ? 0 : versions.get(0).version());
    for (Key key :
        Stream.concat(written.stream().map(TriggerDefinition::key), dropped.stream()).toList()) {
      if (!shown.containsKey(key) && view.catalog().trigger(key).isPresent()) {
        throw BelfryException.conflict(
            Kind.TRIGGER.named(key) + " exists already, so give this one another name");
      }
      change = change.expecting(Kind.TRIGGER, key, shown.getOrDefault(key, 0L));
    }
    operations.definitions().apply(change);
    if (!dropped.isEmpty()) {
      operations.definitions().remove(Kind.TRIGGER, List.copyOf(dropped));
    }
    return job.key();
  }

  /** A new trigger that equals another would run each occurrence twice, or overwrite it. */
  private static void requireDistinct(
      int index, TriggerDefinition added, Map<Integer, TriggerDefinition> all) {
    all.forEach((otherIndex, other) -> {
      boolean sameTimes =
          other.timing().plan().equals(added.timing().plan())
              && (added.defaultStart() || other.timing().start().equals(added.timing().start()))
              && other.data().equals(added.data());
      if (otherIndex != index && (sameTimes || other.key().equals(added.key()))) {
        throw new FieldException(
            index + ".schedule",
            "Trigger "
                + (otherIndex + 1)
                + " has this "
                + (sameTimes ? "schedule" : "name")
                + " already");
      }
    });
  }
}
