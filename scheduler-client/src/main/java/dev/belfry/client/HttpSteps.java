package dev.belfry.client;

import dev.belfry.client.wire.StepBodies;
import dev.belfry.internal.step.StepCodec;
import dev.belfry.model.Key;
import dev.belfry.model.RunStep;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.store.Steps;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Steps and signals, through the REST API. */
record HttpSteps(Transport transport) implements Steps {
  @Override
  public List<RunStep> list(UUID occurrence) {
    return transport.list(Request.get("/occurrences/{}/steps", occurrence), RunStep.class);
  }

  @Override
  public SignalReceipt sendSignal(UUID occurrence, String name, @Nullable String payloadJson) {
    return send(Request.write("POST", "/occurrences/{}/signals/{}", occurrence, name), payloadJson);
  }

  @Override
  public SignalReceipt sendSignal(TimerKey timer, String name, @Nullable String payloadJson) {
    return send(
        Request.write("POST", "/timers/{}/signals/{}", timer.key(), name)
            .with("type", timer.type()),
        payloadJson);
  }

  private SignalReceipt send(Request request, @Nullable String payloadJson) {
    return transport.fetch(
        request.body(new StepBodies.Signal(StepCodec.check("signal's payload", payloadJson))),
        SignalReceipt.class);
  }

  @Override
  public Key settle(long run, String step, @Nullable String resultJson, @Nullable String note) {
    Request request =
        Request.write("POST", "/runs/{}/steps/{}/settle", run, step)
            .body(
                new StepBodies.StepSettlement(StepCodec.check("step's result", resultJson), note));
    return transport.fetch(request, StepBodies.SettledStep.class).job();
  }
}
