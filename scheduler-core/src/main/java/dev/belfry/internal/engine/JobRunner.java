package dev.belfry.internal.engine;

import dev.belfry.model.StoredTrigger;
import dev.belfry.spi.AttemptResult;
import org.jspecify.annotations.Nullable;

/** The interface through which the engine invokes user code. */
public interface JobRunner {
  boolean canRun(String handler);

  /** Whether the handler's class, as loaded on this node, disallows concurrent execution. */
  boolean isNonConcurrent(String handler);

  /** Runs an attempt on the calling thread; null if it was stopped before its job could start. */
  @Nullable AttemptResult run(ActiveRun run);

  void notifyMisfire(StoredTrigger trigger);
}
