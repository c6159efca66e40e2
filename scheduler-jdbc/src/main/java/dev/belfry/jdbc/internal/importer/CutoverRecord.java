package dev.belfry.jdbc.internal.importer;

import java.time.Instant;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * A cluster's latest import from, or export to, Quartz's tables.
 *
 * @param source identifies the server, the database and the tables
 * @param fingerprint of the scheduler's rows in those tables, when the record was written
 * @param zone the default zone of the JVMs that run Quartz, if it was given
 */
public record CutoverRecord(
    State state, String source, String fingerprint, @Nullable ZoneId zone, Instant recordedAt) {
  /** Which scheduler holds the current state. Nodes can join only in IMPORTED. */
  public enum State {
    IMPORTED,
    /** An export has begun to commit, and Quartz's tables may not have its rows. */
    EXPORTING,
    EXPORTED
  }
}
