package dev.belfry.server.jobsfile;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.TriggerState;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.Value;
import dev.belfry.spi.Store;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes definitions out, and reads each back to be sure that the file says what is stored. */
final class Exporter {
  private final Catalog catalog;
  private final Instant now;
  private final List<QueueStatus> queues;
  private final @Nullable String only;
  private final List<String> notes = new ArrayList<>();
  private final Set<String> origins = new HashSet<>();
  private boolean complete = true;

  Exporter(Store store, @Nullable String only) {
    catalog = store.catalog();
    now = store.cluster().now();
    this.only = only;
    queues = only == null ? store.cluster().queues() : List.of();
  }

  JobsExport export() {
    ArrayNode calendars = JsonNodeFactory.instance.arrayNode();
    for (String name : catalog.calendarNames()) {
      catalog
          .calendar(name)
          .filter(stored -> isSelected(stored.origin()))
          .flatMap(this::calendar)
          .ifPresent(calendars::add);
    }
    Map<Key, List<StoredTrigger>> triggers = StoredTriggers.byJob(catalog);
    if (only == null && catalog.groups(Kind.TRIGGER).stream().anyMatch(TimerKey::isTimerGroup)) {
      notes.add("Timers (the trigger group 'timers') are not exported: they would fire again.");
    }
    ArrayNode jobs = JsonNodeFactory.instance.arrayNode();
    for (StoredJob job : KeyQuery.ALL.all(catalog::jobs, stored -> stored.definition().key())) {
      List<StoredTrigger> own = triggers.getOrDefault(job.definition().key(), List.of());
      if (isSelected(job.origin())) {
        job(job, own).ifPresent(jobs::add);
      }
    }
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    String origin = origins.size() == 1 ? origins.iterator().next() : "";
    if (origin.startsWith(JobsFile.ORIGIN_PREFIX)) {
      document.put("origin", origin.substring(JobsFile.ORIGIN_PREFIX.length()));
    } else if (!origins.isEmpty()) {
      notes.add("Applying this file makes it the origin of all that it holds.");
    }
    if (!calendars.isEmpty()) {
      document.set("calendars", calendars);
    }
    for (QueueStatus queue : queues) {
      if (queue.rateLimit() != null || queue.limit() != null) {
        document
            .withArrayProperty("queues")
            .add(
                FileFormatter.formatQueue(
                    new QueueDefinition(queue.name(), queue.rateLimit(), queue.limit())));
      }
    }
    document.set("jobs", jobs);
    return new JobsExport(document, List.copyOf(notes), complete);
  }

  private boolean isSelected(@Nullable String origin) {
    boolean selected =
        only == null || only.equals(origin) || (JobsFile.ORIGIN_PREFIX + only).equals(origin);
    if (selected) {
      origins.add(requireNonNullElse(origin, ""));
    }
    return selected;
  }

  private Optional<ObjectNode> calendar(StoredCalendar stored) {
    CalendarDefinition calendar = stored.definition();
    return verified(
        Kind.CALENDAR.named(Key.of(calendar.name())),
        null,
        () -> FileFormatter.formatCalendar(calendar),
        back ->
            new CalendarReader(null, Attachments.NONE).read(back).definition().equals(calendar));
  }

  private Optional<ObjectNode> job(StoredJob stored, List<StoredTrigger> triggers) {
    JobDefinition job = stored.definition();
    String name = Kind.JOB.named(job.key());
    if (stored.paused()) {
      notes.add(name + " is paused, which a file does not say.");
    }
    return verified(
        name,
        stored.problem(),
        () -> {
          ObjectNode form = FileFormatter.formatJob(job);
          for (StoredTrigger trigger : triggers) {
            if (isSelected(trigger.origin())) {
              trigger(trigger, stored).ifPresent(form.withArrayProperty("triggers")::add);
            }
          }
          return form;
        },
        back -> DraftJob.read(back, Zones.UTC, Map.of()).define(job, false).equals(job));
  }

  private Optional<ObjectNode> trigger(StoredTrigger stored, StoredJob job) {
    TriggerDefinition trigger = stored.definition();
    String name = Kind.TRIGGER.named(trigger.key());
    if (stored.state() == TriggerState.PAUSED && !job.paused()) {
      notes.add(name + " is paused, which a file does not say.");
    }
    return verified(
        name,
        stored.problem(),
        () -> {
          ObjectNode form = FileFormatter.formatTrigger(trigger, now);
          boolean hasPast =
              stored.cursor().previous() != null && (form.has("start") || form.has("at"));
          return hasPast ? form.put("fired", true) : form;
        },
        back -> {
          TriggerDefinition read =
              TriggerReader.read(back, job.definition(), Zones.UTC)
                  .resolve(trigger.timing().start(), trigger);
          return read.withTiming(read.timing().continuing(trigger.timing())).equals(trigger);
        });
  }

  private Optional<ObjectNode> verified(
      String name, @Nullable String problem, Supplier<ObjectNode> writer, Predicate<Value> same) {
    String reason = problem;
    if (reason == null) {
      try {
        ObjectNode form = writer.get();
        if (same.test(Document.parseJson("in a file", form.toString()))) {
          return Optional.of(form);
        }
        reason = "a file would not give it back unchanged, as with a name that ends in a space";
      } catch (IllegalArgumentException e) {
        reason = e.getMessage();
      }
    }
    complete = false;
    notes.add(name + " is left out: " + reason);
    return Optional.empty();
  }
}
