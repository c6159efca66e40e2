package dev.belfry.server.dashboard.run;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.report.ShardQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunStep;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Waiting;
import dev.belfry.server.dashboard.web.Formats;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The attempts, steps and shards of an occurrence on one time axis.
 *
 * @param shardCounts the number of shards in each state
 * @param nextShardOffset where the next page of shards starts; null after the last
 */
public record Timeline(
    List<Span> spans,
    Instant start,
    Instant end,
    Map<String, Long> shardCounts,
    @Nullable Integer nextShardOffset) {
  private static final int SHARD_PAGE_SIZE = 25;
  private static final String PENDING = ShardQueries.PENDING;

  /**
   * One row.
   *
   * @param state the name of an {@link Outcome}, or PENDING
   * @param start null if it has not started
   * @param json the step's result or the signal's payload
   */
  public record Span(
      String label,
      String state,
      String detail,
      @Nullable Instant start,
      Instant end,
      @Nullable Long run,
      @Nullable String json,
      boolean nested) {}

  /** Includes one page of shards, from {@code shardOffset}. */
  public static Timeline build(
      ServerStore store, OccurrenceState occurrence, Formats formats, int shardOffset) {
    List<Span> spans = new ArrayList<>();
    occurrence.attempts().reversed().forEach(run -> spans.add(describeRun(run, formats)));
    occurrence.steps().forEach(step -> spans.add(describeStep(step, formats)));
    spans.sort(Comparator.comparing(span -> requireNonNullElse(span.start(), span.end())));
    Run parent = occurrence.parent();
    Map<String, Long> shardCounts = Map.of();
    if (parent != null) {
      ShardQueries shards = store.reports().shards();
      shardCounts = shards.countByState(parent.job(), parent.occurrence());
      shards
          .listPage(parent.job(), parent.occurrence(), shardOffset, SHARD_PAGE_SIZE)
          .forEach(shard -> spans.add(describeShard(shard, formats)));
    }
    Waiting pending = occurrence.pending();
    if (pending != null
        && occurrence.steps().stream().noneMatch(step -> step.state() == RunStep.State.WAITING)) {
      spans.add(
          new Span(
              "Next",
              PENDING,
              formats.describeWaiting(pending),
              null,
              formats.now(),
              null,
              null,
              false));
    }
    List<Instant> times =
        spans.stream()
            .filter(span -> span.start() != null)
            .flatMap(span -> Stream.of(span.start(), span.end()))
            .sorted()
            .toList();
    return new Timeline(
        spans,
        times.isEmpty() ? formats.now() : times.getFirst(),
        times.isEmpty() ? formats.now() : times.getLast(),
        shardCounts,
        shardOffset + SHARD_PAGE_SIZE < ShardQueries.sumCounts(shardCounts)
            ? (Integer) (shardOffset + SHARD_PAGE_SIZE)
            : null);
  }

  /** The position of {@code time} on the axis, in percent. */
  public double getPosition(Instant time) {
    return Math.rint(
            9_900.0
                * Duration.between(start, time).toMillis()
                / Math.max(1, Duration.between(start, end).toMillis()))
        / 100;
  }

  private static Span describeRun(Run run, Formats formats) {
    return new Span(
        "Attempt " + run.attempt(),
        run.outcome().name(),
        formatDetail(run.outcome(), run.error(), run.node(), formats),
        run.started(),
        requireNonNullElse(run.ended(), formats.now()),
        run.id(),
        null,
        false);
  }

  private static Span describeShard(ShardQueries.ShardSummary summary, Formats formats) {
    ShardStatus shard = summary.status();
    Outcome outcome = shard.outcome();
    return new Span(
        Formats.capitalize(shard.shard().describe())
            + (shard.attempt() > 1 ? ", attempt " + shard.attempt() : ""),
        Objects.toString(outcome, PENDING),
        outcome == null ? "" : formatDetail(outcome, summary.error(), shard.node(), formats),
        shard.started(),
        requireNonNullElse(summary.ended(), formats.now()),
        shard.run(),
        null,
        true);
  }

  private static String formatDetail(
      Outcome outcome, @Nullable String error, @Nullable String node, Formats formats) {
    if (error != null) {
      return formats.getFirstLine(formats.formatError(outcome, error));
    }
    return node == null ? "" : "on " + node;
  }

  private static Span describeStep(RunStep step, Formats formats) {
    String due = step.due() == null ? "" : formats.formatTime(step.due());
    String detail =
        switch (step.kind()) {
          case PLAIN -> "Step";
          case TRANSACTIONAL -> "Step, in the job's transaction";
          case AT_MOST_ONCE -> "Step, at most once";
          case SNOOZE -> "Snooze until " + due;
          case SIGNAL ->
              step.state() == RunStep.State.WAITING
                  ? "Waits for this signal until " + due
                  : step.run() == null ? "Signal, which arrived early" : "Signal";
        };
    String state =
        switch (step.state()) {
          case RUNNING, TIMED_OUT, UNKNOWN -> step.state().name();
          case WAITING -> PENDING;
          case FINISHED -> Outcome.SUCCEEDED.name();
        };
    Instant end =
        requireNonNullElse(
            step.ended(), step.state() == RunStep.State.UNKNOWN ? step.started() : formats.now());
    return new Span(
        step.name(),
        state,
        step.settlement() == null ? detail : detail + ". Settled: " + step.settlement(),
        step.started(),
        end,
        null,
        step.result(),
        true);
  }
}
