package dev.belfry.server.dashboard.attention;

import dev.belfry.model.Outcome;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunSelection;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.PageContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of retrying or settling runs in a form's transaction, with the form's reason. */
public record BulkRunResult(long changedCount, List<RunBatch.Skipped> skipped) {
  private static final String REASON = "reason";

  public static BulkRunResult retry(PageContext context, RunSelection runs) {
    return applyBatches(cursor ->
        context.getOperations().retryBatch(runs, context.getTrimmed(REASON), false, cursor));
  }

  static BulkRunResult settle(PageContext context, RunSelection runs) {
    Outcome outcome = context.getInput().requireEnum("outcome", Outcome.class);
    return applyBatches(cursor ->
        context
            .getOperations()
            .settleBatch(runs, outcome, context.getTrimmed(REASON), false, cursor));
  }

  private static BulkRunResult applyBatches(Function<@Nullable String, RunBatch> step) {
    long changedCount = 0;
    List<RunBatch.Skipped> skipped = new ArrayList<>();
    String cursor = null;
    do {
      String start = cursor;
      RunBatch batch = FieldException.attributeTo(REASON, () -> step.apply(start));
      changedCount += batch.changed().size();
      skipped.addAll(batch.skipped());
      cursor = batch.next();
    } while (cursor != null);
    return new BulkRunResult(changedCount, skipped);
  }

  /** Such as "Retried 3 runs." */
  public String describe(Formats formats, String pastTense) {
    String changed = pastTense + " " + formats.formatCount(changedCount, "run") + ".";
    return skipped.isEmpty()
        ? changed
        : "%s Left out %s: run %d %s."
            .formatted(
                changed,
                formats.formatCount(skipped.size()),
                skipped.getFirst().id(),
                skipped.getFirst().reason());
  }
}
