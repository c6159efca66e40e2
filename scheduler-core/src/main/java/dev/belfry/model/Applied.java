package dev.belfry.model;

import dev.belfry.time.Cursor;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of a {@link dev.belfry.spi.Change}.
 *
 * @param cursors the resulting cursor of each trigger, in the change's order
 * @param diffs the differences from the previous definitions; only for mode DECLARE
 */
public record Applied(List<Cursor> cursors, List<Diff> diffs) {
  /** A definition's JSON before and after; null where it is absent. */
  public record Diff(Kind kind, Key key, @Nullable String before, @Nullable String after) {}
}
