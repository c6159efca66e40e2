package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.quartz.table.DefaultZone;
import dev.belfry.model.BelfryException;
import java.sql.SQLException;
import java.util.Optional;

/** Names and counts the rows that cannot be converted. */
final class ConversionErrors {
  /** Converts one row. */
  interface Conversion<T> {
    T run() throws SQLException;
  }

  private final QuartzImport.Listener listener;
  private long failedCount;
  private long missingZoneCount;
  private String firstMissingZone = "";

  ConversionErrors(QuartzImport.Listener listener) {
    this.listener = listener;
  }

  /** Returns nothing if the row that {@code label} names is invalid. */
  <T> Optional<T> convert(String label, Conversion<T> conversion) throws SQLException {
    try {
      return Optional.of(conversion.run());
    } catch (DefaultZone.MissingZoneException e) {
      // These rows share one remedy, so only the first is named.
      if (missingZoneCount++ == 0) {
        firstMissingZone = label;
      }
    } catch (BelfryException e) {
      throw e;
    } catch (RuntimeException e) {
      // Quartz's classes throw arbitrary exceptions when their fields are corrupt.
      failedCount++;
      listener.onConversionError(
          label + ": " + (e instanceof IllegalArgumentException ? e.getMessage() : e));
    }
    return Optional.empty();
  }

  void throwIfAny() {
    if (failedCount + missingZoneCount == 0) {
      return;
    }
    String message = "Nothing was imported.";
    if (failedCount > 0) {
      message +=
          " Rows that cannot be converted: "
              + failedCount
              + ". Job data that holds your own classes needs --lib and --data-package.";
    }
    if (missingZoneCount > 0) {
      message +=
          " Rows with no time zone: %d (the first is %s). Give --zone, the default zone of the JVMs that ran Quartz."
              .formatted(missingZoneCount, firstMissingZone);
    }
    throw BelfryException.invalid(message);
  }
}
