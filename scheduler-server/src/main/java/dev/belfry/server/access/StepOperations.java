package dev.belfry.server.access;

import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.store.Steps;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Signals and step settlements, as {@link Operations} makes every other change. */
public final class StepOperations {
  /** Payloads and results are left out, as they can hold personal data or secrets. */
  private record SentSignal(UUID occurrence, String signal) {}

  private record SettledStep(String step, @Nullable String note) {}

  private final AuditedExecutor auditor;

  StepOperations(AuditedExecutor auditor) {
    this.auditor = auditor;
  }

  public SignalReceipt sendSignal(UUID occurrence, String name, @Nullable String payloadJson) {
    return send(name, steps -> steps.sendSignal(occurrence, name, payloadJson));
  }

  public SignalReceipt sendSignal(TimerKey timer, String name, @Nullable String payloadJson) {
    return send(name, steps -> steps.sendSignal(timer, name, payloadJson));
  }

  private SignalReceipt send(String name, Function<Steps, SignalReceipt> call) {
    return auditor.call(
        Permission.FIRE,
        Target.CHECKED_BY_STORE,
        (view, audit) -> {
          SignalReceipt receipt = call.apply(view.steps());

          if (receipt.status() == SignalReceipt.Status.ACCEPTED) {
            audit.recordForJob(
                receipt.job(),
                "signal",
                Kind.JOB.named(receipt.job()),
                null,
                new SentSignal(receipt.occurrence(), name));
          }
          return receipt;
        });
  }

  public Key settle(long run, String step, @Nullable String resultJson, @Nullable String note) {
    return auditor.call(
        Permission.OPERATE,
        Target.run(run),
        (view, audit) -> {
          Key job = view.steps().settle(run, step, resultJson, note);
          Reasons.require("note", note, () -> true);
          audit.record(
              "settle",
              "Run " + run,
              null,
              new SettledStep(step, Limits.truncate(note, Limits.MAX_DESCRIPTION_LENGTH)));
          return job;
        });
  }
}
