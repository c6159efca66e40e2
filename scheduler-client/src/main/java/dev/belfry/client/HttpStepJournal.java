package dev.belfry.client;

import dev.belfry.model.RunStep;
import dev.belfry.spi.StepJournal;
import dev.belfry.spi.StepWrite;
import java.sql.Connection;
import java.util.List;

/** A remote worker's steps. The caller retries failures, so these try each server once. */
record HttpStepJournal(Transport transport) implements StepJournal {
  @Override
  public List<RunStep> load(long node, long run) {
    return transport.list(
        HttpDispatch.singleRoundRequest("GET", "/workers/{}/runs/{}/steps", node, run),
        RunStep.class);
  }

  @Override
  public RunStep write(long node, StepWrite step) {
    return transport.fetch(
        HttpDispatch.singleRoundRequest("POST", "/workers/{}/steps", node).body(step),
        RunStep.class);
  }

  @Override
  public void requireTransaction(Connection connection) {
    throw HttpStore.noTransactionError();
  }

  @Override
  public RunStep writeIn(Connection connection, long node, StepWrite step) {
    throw HttpStore.noTransactionError();
  }

  @Override
  public void discard(long node, StepWrite step) {
    transport.send(
        HttpDispatch.singleRoundRequest("POST", "/workers/{}/steps/discard", node).body(step));
  }
}
