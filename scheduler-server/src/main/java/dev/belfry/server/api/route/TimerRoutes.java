package dev.belfry.server.api.route;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.PageCursor;
import dev.belfry.client.wire.TimerBodies;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.server.access.Command;
import dev.belfry.server.access.Permission;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Typed and plain timers by key. */
public final class TimerRoutes {
  /** {@code timer} is its state after the call, and is omitted if no timer has the key. */
  record Cancelled(Cancellation result, @Nullable StoredTimer timer) {
    static Cancelled of(TimerChange change) {
      return new Cancelled(change.toCancellation(), change.timer());
    }
  }

  private static final String TIMER = "/timers/{key}";

  private TimerRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .get(
            "/timers", Permission.READ, "Search pending and ended timers, in order of type and key")
        .query("search", String.class, "The start of their keys; letter case matters")
        .query("type", String.class, "Only those of this timer type")
        .pages(
            StoredTimer.class,
            call -> call.store.pages().listTimers(readQuery(call)),
            timer -> PageCursor.of(timer.timerKey().toTriggerKey()));
    acceptType(routes.get(TIMER, Permission.LOOK_UP, "Read a timer, also after it has ended"))
        .returns(
            StoredTimer.class,
            call ->
                call.store
                    .timers()
                    .find(readKey(call))
                    .orElseThrow(() -> BelfryException.notFound("Timer " + readKey(call))));
    acceptType(
            routes.post(
                TIMER + "/reschedule",
                Permission.PRODUCE,
                "Move a pending timer, or its next retry"))
        .takes(TimerBodies.DueTime.class)
        .returns(
            TimerChange.class,
            call ->
                call.operations
                    .timers()
                    .reschedule(readKey(call), call.body(TimerBodies.DueTime.class).due()));
    acceptType(
            routes.write(
                "DELETE", TIMER, Permission.PRODUCE, "Cancel a timer, unless it has started"))
        .submits(call -> new Command.CancelTimers(List.of(readKey(call))))
        .returns(Cancelled.class, results -> Cancelled.of(results.getFirst()));
    routes
        .post(
            "/timers/cancel",
            Permission.PRODUCE,
            "Cancel timers that have not started; answers for each in order")
        .takes(TimerBodies.TimerKeyList.class)
        .submits(
            call -> new Command.CancelTimers(call.body(TimerBodies.TimerKeyList.class).timers()))
        .lists(TimerChange.class, results -> results);
  }

  /** Declares the parameter that {@link #readKey} reads. */
  static Route acceptType(Route route) {
    return route.query("type", String.class, "The timer's type. Omit it for a plain timer");
  }

  static TimerKey readKey(ApiCall call) {
    return new TimerKey(call.query("type"), call.path("key"));
  }

  private static TimerQuery readQuery(ApiCall call) {
    return new TimerQuery(
        requireNonNullElse(call.query("search"), ""),
        call.query("type"),
        call.query("cursor", cursor -> TimerKey.of(PageCursor.read(cursor))),
        call.limit());
  }
}
