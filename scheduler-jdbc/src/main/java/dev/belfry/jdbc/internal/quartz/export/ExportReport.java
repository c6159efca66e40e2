package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.model.BelfryException;
import java.util.function.Consumer;

/** Reports and counts an export's losses and conversion errors. */
final class ExportReport {
  private final QuartzExport.Listener listener;
  private String cluster = "";
  private long lossCount;
  private long errorCount;

  ExportReport(QuartzExport.Listener listener) {
    this.listener = listener;
  }

  void setCluster(String name) {
    cluster = name;
  }

  void addWarning(String message) {
    listener.onWarning(cluster + ": " + message);
  }

  void addLoss(String message) {
    lossCount++;
    listener.onLoss(cluster + ", " + message);
  }

  /** Runs the export of one item, which receives a consumer for its losses. */
  void exportItem(String label, Consumer<Consumer<String>> export) {
    try {
      export.accept(loss -> addLoss(label + ": " + loss));
    } catch (IllegalArgumentException e) {
      errorCount++;
      listener.onConversionError(cluster + ", " + label + ": " + e.getMessage());
    }
  }

  void throwIfIncomplete(boolean allowLoss) {
    if (errorCount > 0) {
      throw BelfryException.invalid(
          "Nothing was exported. Rows that cannot be converted: %d. Job data that holds your own classes needs --lib and --data-package."
              .formatted(errorCount));
    }
    if (lossCount > 0 && !allowLoss) {
      throw BelfryException.invalid(
          "Nothing was exported. Items that Quartz cannot express: %d. Resolve them, or accept each stated result with --allow-loss."
              .formatted(lossCount));
    }
  }
}
