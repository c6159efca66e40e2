package dev.belfry.store;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.RunStep;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The steps and signals of occurrences. A JSON argument is any JSON value, or null for none. */
public interface Steps {
  /**
   * An occurrence's steps, named snoozes and signals, in the order in which its job reached them.
   */
  List<RunStep> list(UUID occurrence);

  /**
   * Sends a signal to an occurrence that is pending, running or suspended, or awaits an operator.
   *
   * @throws BelfryException NOT_FOUND for an unknown occurrence, and INVALID beyond a limit
   */
  SignalReceipt sendSignal(UUID occurrence, String name, @Nullable String payloadJson);

  /** As {@link #sendSignal(UUID, String, String)}, to a timer, which need not have started. */
  SignalReceipt sendSignal(TimerKey timer, String name, @Nullable String payloadJson);

  /**
   * Records that an at-most-once step with an unknown outcome took effect, and retries its run,
   * which goes on after that step. If it did not take effect, use {@link Runs#retry} instead. This
   * also corrects an earlier settlement, or a signal's payload, that the job could not read.
   *
   * @param run a run that awaits an operator
   * @return the run's job
   * @throws BelfryException CONFLICT if the run awaits no operator, or has no such step
   */
  Key settle(long run, String step, @Nullable String resultJson, @Nullable String note);
}
