package dev.belfry.server.jobsfile;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.mapping.JobClassValidator;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.RateLimit;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.spi.Change;
import dev.belfry.spi.Store;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Zones;
import dev.belfry.trigger.ImportedDay;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Jobs, triggers and calendars as a file declares them. Reading needs no store and no clock; {@link
 * #change} brings in both. A fault in the text is a {@link DocumentException}.
 */
public final class JobsFile {
  /** What the origin of every jobs file starts with. */
  public static final String ORIGIN_PREFIX = "file:";

  /** The keys of which each trigger has one. */
  public static final List<String> TRIGGER_TYPES = TriggerReader.TYPES;

  private static final List<String> KEYS = List.of("jobs", "calendars", "queues", "zone", "origin");

  private final @Nullable String origin;
  private final boolean namesOrigin;
  private final Map<String, CalendarReader.Read> calendars;
  private final List<DraftJob> jobs;
  private final List<QueueDefinition> queues;
  private final boolean classesKnown;

  private JobsFile(
      @Nullable String origin,
      boolean namesOrigin,
      Map<String, CalendarReader.Read> calendars,
      List<DraftJob> jobs,
      List<QueueDefinition> queues,
      boolean classesKnown) {
    this.origin = origin;
    this.namesOrigin = namesOrigin;
    this.calendars = calendars;
    this.jobs = jobs;
    this.queues = queues;
    this.classesKnown = classesKnown;
  }

  /** Reads a file. Its name is its default origin, and the paths in it start at its directory. */
  public static JobsFile read(Path file) {
    return parse(Document.read(file), String.valueOf(file.getFileName()), file::resolveSibling);
  }

  /**
   * Reads a document, which {@link Document#parse} makes of text.
   *
   * @param name the origin, without its prefix, if the document names none. With neither, the
   *     change is an edit: it removes nothing, and keeps the origins that are stored.
   */
  public static JobsFile parse(Value document, @Nullable String name, Attachments attachments) {
    Fields fields = document.fields(KEYS);
    if (!fields.has("jobs") && !fields.has("calendars") && !fields.has("queues")) {
      throw document.error("it needs the key 'jobs', 'calendars' or 'queues'");
    }
    ZoneId zone = fields.find("zone").map(given -> given.as(Zones::parse)).orElse(null);
    Map<String, CalendarReader.Read> calendars = new LinkedHashMap<>();
    Map<Key, Value> seen = new HashMap<>();
    CalendarReader reader = new CalendarReader(zone, attachments);
    for (Value item : fields.items("calendars")) {
      CalendarReader.Read calendar = reader.read(item);
      requireUnique(seen, Kind.CALENDAR, Key.of(calendar.definition().name()), item);
      calendars.put(calendar.definition().name(), calendar);
    }
    List<DraftJob> jobs = jobs(fields.items("jobs"), requireNonNullElse(zone, Zones.UTC));
    jobs.forEach(job -> job.triggers().forEach(trigger -> requireZones(trigger, calendars)));
    String own = fields.find("origin").map(Value::name).orElse(name);
    String origin =
        own == null
            ? null
            : document.checked(() -> Limits.checkName("origin", ORIGIN_PREFIX + own));
    return new JobsFile(
        origin,
        fields.find("origin").isPresent(),
        calendars,
        jobs,
        readQueues(fields.items("queues")),
        false);
  }

  /** Reads one entry of 'jobs', with its triggers. Its change is an edit, with no origin. */
  public static JobsFile parseJob(Value job) {
    return new JobsFile(null, false, Map.of(), jobs(List.of(job), Zones.UTC), List.of(), false);
  }

  /** Reads one entry of a job's 'triggers', as an edit of that job. */
  public static TriggerDefinition parseTrigger(Value trigger, JobDefinition job, Store store) {
    DraftTrigger draft = TriggerReader.read(trigger, job, Zones.UTC);
    return new Resolver(store, null, Map.of(), List.of()).trigger(draft);
  }

  public @Nullable String origin() {
    return origin;
  }

  /**
   * Throws {@link IllegalArgumentException} unless the text itself names its origin. Files in two
   * directories can share a default origin, and pruning one would remove the other's jobs.
   */
  public void requireOwnOrigin() {
    if (!namesOrigin) {
      throw new IllegalArgumentException(
          "To prune, the jobs file needs the key 'origin', with a name that no other file uses");
    }
  }

  /** The days that a calendar of this file took from iCalendar files. */
  public List<ImportedDay> getImportedDays(String calendarName) {
    CalendarReader.Read calendar = calendars.get(calendarName);
    return calendar == null ? List.of() : calendar.importedDays();
  }

  /** The jobs, as the file alone gives them. */
  public List<JobDefinition> jobs() {
    return jobs.stream().map(DraftJob::definition).toList();
  }

  /** Checks that each 'class' is a job that this loader can make, and reads its annotations. */
  public JobsFile withClasses(ClassLoader loader) {
    JobClassValidator classes = new JobClassValidator(loader);
    List<DraftJob> described = new ArrayList<>();
    for (DraftJob job : jobs) {
      Value source = job.classSource();
      try {
        described.add(
            source == null ? job : job.withSpec(classes.describe(job.definition().spec())));
      } catch (IllegalArgumentException e) {
        throw requireNonNull(source)
            .error(
                e.getMessage()
                    + ". Classes come from --lib; for a job that other nodes or remote workers run,"
                    + " write 'handler' in place of 'class'");
      }
    }
    return new JobsFile(origin, namesOrigin, calendars, described, queues, true);
  }

  /**
   * The declaration to apply. A trigger without a start starts at the store's time, unless it is
   * stored already. Nothing is written. Pruning is subject to {@link #requireOwnOrigin}.
   */
  public Change change(Store store, boolean prune) {
    if (prune) {
      requireOwnOrigin();
    }
    Map<String, CalendarDefinition> own = new LinkedHashMap<>();
    calendars.forEach((name, calendar) -> own.put(name, calendar.definition()));
    calendars.values().forEach(calendar -> requireZone(calendar, store));
    Resolver resolver = new Resolver(store, origin, own, jobs);
    return new Change(
        Change.Mode.DECLARE,
        List.copyOf(own.values()),
        jobs.stream().map(job -> resolver.job(job, classesKnown)).toList(),
        jobs.stream().flatMap(job -> job.triggers().stream()).map(resolver::trigger).toList(),
        List.of(),
        List.of(),
        origin,
        prune,
        false,
        false,
        null,
        queues);
  }

  private static List<DraftJob> jobs(List<Value> items, ZoneId zone) {
    Map<Key, Value> seenJobs = new HashMap<>();
    Map<String, Key> written = new HashMap<>();
    for (Value item : items) {
      Key key = DraftJob.key(item);
      requireUnique(seenJobs, Kind.JOB, key, item);
      written.putIfAbsent(key.toString(), key);
    }
    List<DraftJob> jobs = items.stream().map(item -> DraftJob.read(item, zone, written)).toList();
    Map<Key, Value> seen = new HashMap<>();
    jobs.forEach(
        job -> job.triggers().forEach(t -> requireUnique(seen, Kind.TRIGGER, t.key(), t.source())));
    return jobs;
  }

  private static List<QueueDefinition> readQueues(List<Value> items) {
    Map<Key, Value> seen = new HashMap<>();
    List<QueueDefinition> queues = new ArrayList<>();
    for (Value item : items) {
      Fields fields = item.fields(List.of("name", "rate-limit", "concurrency-limit"));
      String name = fields.get("name").name();
      requireUnique(seen, Kind.QUEUE, Key.of(name), item);
      queues.add(
          new QueueDefinition(
              name,
              fields.find("rate-limit").map(value -> value.as(RateLimit::parse)).orElse(null),
              fields
                  .find("concurrency-limit")
                  .map(value -> value.integer(1, Integer.MAX_VALUE))
                  .orElse(null)));
    }
    return queues;
  }

  private static void requireUnique(Map<Key, Value> seen, Kind kind, Key key, Value source) {
    Value first = seen.put(key, source);
    if (first != null) {
      throw source.error(
          kind.named(key)
              + " is given twice, first on line "
              + first.line()
              + (kind == Kind.TRIGGER
                  ? ". Triggers of a job that share a schedule need names, each unique in its group"
                  : ""));
    }
  }

  /** Triggers of other files may depend on the zone that it has now. */
  private static void requireZone(CalendarReader.Read calendar, Store store) {
    if (!calendar.zoned()) {
      store.catalog().calendar(calendar.definition().name()).stream()
          .map(stored -> stored.definition().layers().get(0))
          .map(CalendarDefinition.Layer::zone)
          .filter(zone -> !zone.equals(Zones.UTC))
          .findAny()
          .ifPresent(zone -> {
            throw calendar.source().error("it needs a 'zone', as the stored one is in " + zone);
          });
    }
  }

  /** Midnight in Shanghai is the day before in UTC, so the default would exclude the wrong days. */
  private static void requireZones(
      DraftTrigger trigger, Map<String, CalendarReader.Read> calendars) {
    ZoneId zone = trigger.plan().zone();
    for (String name : trigger.plan().calendars()) {
      CalendarReader.Read calendar = calendars.get(name);
      if (calendar != null && !calendar.zoned() && !zone.equals(Zones.UTC)) {
        throw calendar
            .source()
            .error(
                "it needs a 'zone', as the trigger on line %d that uses it is in %s"
                    .formatted(trigger.source().line(), zone));
      }
    }
  }
}
