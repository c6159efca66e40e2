package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.FIRE;
import static dev.belfry.server.access.Permission.OPERATE;
import static dev.belfry.server.access.Permission.READ;

import dev.belfry.client.wire.StepBodies;
import dev.belfry.model.RunStep;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.StepWrite;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The steps of occurrences, and signals. */
public final class StepRoutes {
  private StepRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .get(
            "/occurrences/{occurrence}/steps",
            READ,
            "List an occurrence's steps, snoozes and signals")
        .lists(RunStep.class, call -> call.store.steps().list(getOccurrence(call)));
    routes
        .post("/occurrences/{occurrence}/signals/{signal}", FIRE, "Send a signal to an occurrence")
        .takes(StepBodies.Signal.class)
        .returns(
            SignalReceipt.class,
            call ->
                call.operations
                    .steps()
                    .sendSignal(getOccurrence(call), call.path("signal"), getPayload(call)));
    routes
        .post(
            "/timers/{key}/signals/{signal}",
            FIRE,
            "Send a signal to a timer, which need not have started")
        .query("type", String.class, "The timer's type. Default: a plain timer")
        .takes(StepBodies.Signal.class)
        .returns(
            SignalReceipt.class,
            call ->
                call.operations
                    .steps()
                    .sendSignal(
                        new TimerKey(call.query("type"), call.path("key")),
                        call.path("signal"),
                        getPayload(call)));
    routes
        .post(
            "/runs/{id}/steps/{step}/settle",
            OPERATE,
            "Give a step with an unknown outcome its result, and continue its job")
        .takes(StepBodies.StepSettlement.class)
        .returns(
            StepBodies.SettledStep.class,
            call -> {
              StepBodies.StepSettlement body = call.body(StepBodies.StepSettlement.class);
              return new StepBodies.SettledStep(
                  call.operations
                      .steps()
                      .settle(
                          call.path("id", Long::valueOf),
                          call.path("step"),
                          body.result(),
                          body.note()));
            });
  }

  /** {@code requireWorker} returns the id of the call's node, if that is a remote worker. */
  static void addWorkerRoutes(
      Routes routes, StepJournal journal, Function<ApiCall, Long> requireWorker) {
    routes
        .dispatch(
            "GET",
            "/workers/{node}/runs/{id}/steps",
            "List the stored steps of a run that the worker owns")
        .lists(
            RunStep.class,
            call -> journal.load(requireWorker.apply(call), call.path("id", Long::valueOf)));
    routes
        .dispatch(
            "POST",
            "/workers/{node}/steps",
            "Store a step's new state; answers with its stored state")
        .takes(StepWrite.class)
        .returns(
            RunStep.class,
            call -> journal.write(requireWorker.apply(call), call.body(StepWrite.class)));
    routes
        .dispatch("POST", "/workers/{node}/steps/discard", "Delete a step that had no effect")
        .takes(StepWrite.class)
        .does(call -> journal.discard(requireWorker.apply(call), call.body(StepWrite.class)));
  }

  private static UUID getOccurrence(ApiCall call) {
    return call.path("occurrence", UUID::fromString);
  }

  private static @Nullable String getPayload(ApiCall call) {
    return call.body(StepBodies.Signal.class).payload();
  }
}
