package dev.belfry;

import dev.belfry.model.Alert;

/** Receives alerts, on a thread of its own. */
@FunctionalInterface
public interface AlertListener {
  /** Throw to have the alert delivered again later. */
  void alert(Alert alert) throws Exception;
}
