package dev.belfry.server.dashboard.chart;

import dev.belfry.model.Outcome;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * The data of one chart, which charts.js draws.
 *
 * @param millis whether the values are durations in milliseconds
 * @param times of each column, in epoch milliseconds
 * @param remark says what is estimated or capped
 * @param partial whether a repeated request will return more buckets
 */
public record Chart(
    Type shape,
    boolean millis,
    List<Long> times,
    List<Series> series,
    String remark,
    boolean partial) {
  public enum Type {
    BARS,
    LINES
  }

  public record Series(String label, String tone, List<@Nullable Double> values) {}

  /** The groups of outcomes that a chart distinguishes. */
  public enum OutcomeCategory {
    SUCCEEDED("Succeeded", "good"),
    FAILED("Failed or timed out", "bad"),
    LOST("Lost", "odd"),
    OTHER("Skipped or stopped", "idle");

    private final String label;
    private final String tone;

    OutcomeCategory(String label, String tone) {
      this.label = label;
      this.tone = tone;
    }

    public static OutcomeCategory of(Outcome outcome) {
      return switch (outcome) {
        case SUCCEEDED -> SUCCEEDED;
        case FAILED, TIMED_OUT -> FAILED;
        case LOST, UNKNOWN -> LOST;
        default -> OTHER;
      };
    }
  }

  /** One series per outcome category, with one value per column. */
  public static <T> List<Series> buildOutcomeSeries(
      List<T> columns, BiFunction<T, OutcomeCategory, @Nullable Double> value) {
    List<Series> all = new ArrayList<>();
    for (OutcomeCategory category : OutcomeCategory.values()) {
      all.add(
          series(category.label, category.tone, columns, column -> value.apply(column, category)));
    }
    return all;
  }

  static <T> Series series(
      String label, String tone, List<T> columns, Function<T, @Nullable Double> value) {
    List<@Nullable Double> values = new ArrayList<>();
    for (T column : columns) {
      values.add(value.apply(column));
    }
    return new Series(label, tone, values);
  }

  /** The start of the bucket of {@code width} that contains {@code time}. */
  static Instant floorToBucket(Instant time, Duration width) {
    return Instant.ofEpochMilli(time.toEpochMilli() / width.toMillis() * width.toMillis());
  }

  static List<Long> listBucketStarts(Instant first, Duration width, int count) {
    return LongStream.range(0, count)
        .mapToObj(i -> first.toEpochMilli() + i * width.toMillis())
        .toList();
  }
}
