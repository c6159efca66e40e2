package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.ADMINISTER;
import static dev.belfry.server.access.Permission.LOOK_UP;
import static dev.belfry.server.access.Permission.OPERATE;
import static dev.belfry.server.access.Permission.PRODUCE;
import static dev.belfry.server.access.Permission.READ;

import dev.belfry.client.document.JobDocument;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.CalendarBody;
import dev.belfry.client.wire.PageCursor;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.access.Command;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Jobs, triggers and calendars, and their groups. */
public final class DefinitionRoutes {
  private static final String JOB = "/jobs/{group}/{name}";
  private static final String TRIGGER = "/triggers/{group}/{name}";
  private static final String CALENDAR = "/calendars/{name}";

  private DefinitionRoutes() {}

  public static void addTo(Routes routes) {
    jobs(routes);
    triggers(routes);
    calendars(routes);
    pausesAndGroups(routes, Kind.JOB, "job", JOB);
    pausesAndGroups(routes, Kind.TRIGGER, "trigger", TRIGGER);
    deletions(routes, Kind.JOB, "job", JOB);
    deletions(routes, Kind.TRIGGER, "trigger", TRIGGER);
    deletions(routes, Kind.CALENDAR, "calendar", CALENDAR);
  }

  private static void jobs(Routes routes) {
    searchable(routes.get("/jobs", READ, "List jobs, in order of group and name"))
        .pages(
            StoredJob.class,
            call -> call.store.pages().listJobs(keyQuery(call)),
            job -> PageCursor.of(job.definition().key()));
    routes
        .post("/jobs", ADMINISTER, "Add a job whose key is free")
        .takes(JobDocument.class)
        .creates(StoredJob.class, call -> storeJob(call, Change.Mode.ADD, null));
    routes
        .get(JOB, LOOK_UP, "Read a job")
        .versioned()
        .returns(StoredJob.class, call -> job(call, call.key()));
    routes
        .write("PUT", JOB, ADMINISTER, "Add or edit a job")
        .versioned()
        .takes(JobDocument.class)
        .returns(StoredJob.class, call -> storeJob(call, Change.Mode.DECLARE, call.key()));
    routes
        .get(JOB + "/dependents", READ, "List the jobs that run after a job")
        .lists(Key.class, call -> call.store.catalog().dependents(call.key()));
  }

  private static void triggers(Routes routes) {
    searchable(routes.get("/triggers", READ, "List triggers, in order of group and name"))
        .queryKey("job")
        .pages(
            StoredTrigger.class,
            call -> call.store.pages().listTriggers(keyQuery(call)),
            trigger -> PageCursor.of(trigger.definition().key()));
    routes
        .post("/triggers", ADMINISTER, "Add a trigger whose key is free")
        .takes(TriggerDocument.class)
        .creates(StoredTrigger.class, call -> storeTrigger(call, Change.Mode.ADD, null));
    routes
        .get(TRIGGER, LOOK_UP, "Read a trigger")
        .versioned()
        .returns(StoredTrigger.class, call -> trigger(call, call.key()));
    routes
        .write(
            "PUT",
            TRIGGER,
            ADMINISTER,
            "Add or edit a trigger; an unchanged schedule keeps its next time")
        .versioned()
        .takes(TriggerDocument.class)
        .returns(StoredTrigger.class, call -> storeTrigger(call, Change.Mode.DECLARE, call.key()));
    routes
        .post(
            TRIGGER + "/reschedule",
            PRODUCE,
            "Put a new trigger in a trigger's place, for the same job")
        .takes(TriggerDocument.class)
        .returns(Bodies.Rescheduled.class, DefinitionRoutes::reschedule);
    routes
        .post(TRIGGER + "/reset", OPERATE, "Take a trigger out of the ERROR state")
        .does(call -> call.operations.definitions().resetError(existing(call, Kind.TRIGGER)));
    routes
        .post(
            "/triggers/cancel",
            PRODUCE,
            "Remove triggers that have not started; answers for each in order")
        .takes(Bodies.KeyList.class)
        .submits(call -> new Command.Cancel(keys(call)))
        .lists(Cancellation.class, results -> results);
  }

  private static void calendars(Routes routes) {
    routes
        .get("/calendars", READ, "List the names of calendars")
        .lists(String.class, call -> call.store.catalog().calendarNames());
    routes
        .get(CALENDAR, LOOK_UP, "Read a calendar")
        .versioned()
        .returns(StoredCalendar.class, DefinitionRoutes::calendar);
    routes
        .write("PUT", CALENDAR, ADMINISTER, "Add or edit a calendar, and recompute its triggers")
        .versioned()
        .takes(CalendarBody.class)
        .returns(
            StoredCalendar.class,
            call -> {
              CalendarDefinition calendar =
                  call.body(CalendarBody.class).toModel(call.path("name"));
              apply(call, Kind.CALENDAR, call.key(), nothing().withCalendars(List.of(calendar)));
              return calendar(call);
            });
  }

  private static void pausesAndGroups(Routes routes, Kind kind, String noun, String one) {
    routes.pauseAndResume(
        one,
        "a " + noun,
        (route, paused) ->
            route.does(call ->
                call.operations
                    .definitions()
                    .setPaused(kind, List.of(existing(call, kind)), paused)));
    routes.pauseAndResume(
        "/" + noun + "s",
        "many " + noun + "s; unknown keys are passed over",
        (route, paused) ->
            route
                .takes(Bodies.KeyList.class)
                .does(call -> call.operations.definitions().setPaused(kind, keys(call), paused)));
    String groups = "/" + noun + "-groups";
    routes
        .get(groups, READ, "List the groups that hold a " + noun)
        .lists(String.class, call -> call.store.catalog().groups(kind));
    routes
        .get(groups + "/paused", READ, "List the paused " + noun + " groups")
        .lists(String.class, call -> call.store.catalog().pausedGroups(kind));
    routes
        .add(
            "POST",
            groups + "/keys",
            Route.Mode.READ,
            READ,
            "List the keys of all " + noun + "s in some groups")
        .takes(Bodies.GroupList.class)
        .pagesByBytes(
            Key.class,
            call ->
                call.store
                    .pages()
                    .listKeys(kind, groups(call), call.query("cursor", PageCursor::read)),
            PageCursor::of);
    routes.pauseAndResume(
        groups,
        noun + " groups, with what joins them later",
        (route, paused) ->
            route
                .takes(Bodies.GroupList.class)
                .does(call ->
                    call.operations.definitions().setGroupsPaused(kind, groups(call), paused)));
  }

  private static void deletions(Routes routes, Kind kind, String noun, String one) {
    routes
        .write("DELETE", one, ADMINISTER, "Delete a " + noun + "; answers with all that went")
        .versioned()
        .returns(Definitions.Removed.class, call -> delete(call, kind));
    routes
        .post(
            "/" + noun + "s/delete",
            ADMINISTER,
            "Delete many " + noun + "s; unknown keys are passed over")
        .takes(Bodies.KeyList.class)
        .returns(
            Definitions.Removed.class,
            call -> call.operations.definitions().remove(kind, keys(call)));
  }

  private static Definitions.Removed delete(ApiCall call, Kind kind) {
    if (call.expectedVersion() != null) {
      apply(call, kind, call.key(), nothing());
    }
    Definitions.Removed removed = call.operations.definitions().remove(kind, List.of(call.key()));
    if (removed.jobs().isEmpty() && removed.triggers().isEmpty() && removed.calendars().isEmpty()) {
      throw BelfryException.notFound(kind.named(call.key()));
    }
    return removed;
  }

  private static StoredJob storeJob(ApiCall call, Change.Mode mode, @Nullable Key path) {
    JobDefinition job = call.body(JobDocument.class).toModel(path);
    apply(call, Kind.JOB, job.key(), Change.of(mode, List.of(job), List.of()));
    return job(call, job.key());
  }

  private static StoredTrigger storeTrigger(ApiCall call, Change.Mode mode, @Nullable Key path) {
    TriggerDefinition trigger = call.body(TriggerDocument.class).toModel(path, call::now);
    apply(
        call,
        Kind.TRIGGER,
        trigger.key(),
        Change.of(mode, List.of(), List.of(call.request.addTrace(trigger))));
    return trigger(call, trigger.key());
  }

  private static Bodies.Rescheduled reschedule(ApiCall call) {
    TriggerDocument body = call.body(TriggerDocument.class);
    TriggerDefinition replacement = body.toModel(body.key() == null ? call.key() : null, call::now);
    Optional<StoredTrigger> stored =
        call.operations.definitions().reschedule(call.key(), call.request.addTrace(replacement));
    return new Bodies.Rescheduled(stored.isPresent(), stored.orElse(null));
  }

  private static void apply(ApiCall call, Kind kind, Key key, Change change) {
    Long expected = call.expectedVersion();
    call.operations
        .definitions()
        .apply(expected == null ? change : change.expecting(kind, key, expected));
  }

  private static Change nothing() {
    return Change.of(Change.Mode.DECLARE, List.of(), List.of());
  }

  /**
   * The path's key. In the store, pausing what does not exist succeeds, which would hide a typo.
   */
  private static Key existing(ApiCall call, Kind kind) {
    Catalog catalog = call.store.catalog();
    Key key = call.key();
    if (kind == Kind.JOB ? catalog.job(key).isEmpty() : catalog.trigger(key).isEmpty()) {
      throw BelfryException.notFound(kind.named(key));
    }
    return key;
  }

  private static StoredJob job(ApiCall call, Key key) {
    return tagged(call, Kind.JOB.named(key), call.store.catalog().job(key), StoredJob::version);
  }

  private static StoredTrigger trigger(ApiCall call, Key key) {
    return tagged(
        call, Kind.TRIGGER.named(key), call.store.catalog().trigger(key), StoredTrigger::version);
  }

  private static StoredCalendar calendar(ApiCall call) {
    Key key = call.key();
    return tagged(
        call,
        Kind.CALENDAR.named(key),
        call.store.catalog().calendar(key.name()),
        StoredCalendar::version);
  }

  private static <T> T tagged(
      ApiCall call, String name, Optional<T> found, ToLongFunction<T> version) {
    T stored = found.orElseThrow(() -> BelfryException.notFound(name));
    call.version = version.applyAsLong(stored);
    return stored;
  }

  private static Route searchable(Route route) {
    return route
        .query("group", String.class, "Only those of this group")
        .query("search", String.class, "Text that the group or name contains, in any letter case");
  }

  private static KeyQuery keyQuery(ApiCall call) {
    return new KeyQuery(
        call.query("group"),
        call.query("search"),
        call.queryKey("job"),
        call.query("cursor", PageCursor::read),
        call.limit());
  }

  private static List<Key> keys(ApiCall call) {
    return call.body(Bodies.KeyList.class).keys();
  }

  private static List<String> groups(ApiCall call) {
    return call.body(Bodies.GroupList.class).groups();
  }
}
