package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of one transaction of a bulk retry or settlement: at most 250 runs, oldest first.
 *
 * @param changed the runs that were retried or settled or, in a dry run, would be
 * @param next the cursor of the next batch, or null after the last
 */
public record RunBatch(List<Changed> changed, List<Skipped> skipped, @Nullable String next) {
  /** A run that was retried or settled. */
  public record Changed(@JsonFormat(shape = JsonFormat.Shape.STRING) long id, Key job) {}

  /** A selected run that was not changed. {@code reason} completes "Run 7 ...". */
  public record Skipped(@JsonFormat(shape = JsonFormat.Shape.STRING) long id, String reason) {}

  public RunBatch {
    changed = List.copyOf(changed);
    skipped = List.copyOf(skipped);
  }
}
