package dev.belfry.benchmarks;

import java.math.BigDecimal;
import java.math.MathContext;
import java.text.NumberFormat;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/** Writes results as Markdown. Targets apply to the first scheduler that is not a peer. */
record ResultTable(List<SchedulerAdapter> adapters) {
  String formatHeader() {
    return formatHeader("Work", List.of("Ratio", "Target", "Met"));
  }

  String formatWriteCountersHeader() {
    return formatHeader("Commits / WAL bytes for each job", List.of());
  }

  String formatRow(Row row, Results results) {
    List<String> cells = new ArrayList<>(List.of(row.label()));
    for (SchedulerAdapter adapter : adapters) {
      OptionalDouble value = results.getMedian(adapter.name(), row.metric());
      String formatted = value.isPresent() ? formatNumber(value.getAsDouble()) + row.unit() : "";
      cells.add(results.failed(adapter.name()) ? "FAILED" : formatted);
    }
    Target target = row.target();
    OptionalDouble belfryValue =
        streamMedians(row, results, adapter -> !adapter.isPeer()).findFirst();
    OptionalDouble ratio = computeRatio(belfryValue, getReferenceValue(row, results));
    cells.add(ratio.isPresent() ? formatNumber(ratio.getAsDouble()) + "x" : "");
    cells.add(target == null ? "" : formatTarget(row, target));
    cells.add(
        target == null
            ? ""
            : formatTargetMet(row, target, target.relative() ? ratio : belfryValue));
    return formatLine(cells);
  }

  /** A peer's failure is only shown in its cell; Belfry's also fails the command. */
  boolean hasBelfryFailed(Results results) {
    return adapters.stream()
        .anyMatch(adapter -> !adapter.isPeer() && results.failed(adapter.name()));
  }

  /** Empty if the scenario measured no write counters. */
  Optional<String> formatWriteCountersRow(String scenario, Results results) {
    List<String> cells = new ArrayList<>();
    for (SchedulerAdapter adapter : adapters) {
      cells.add(
          Stream.of(WriteCounters.COMMITS, WriteCounters.WAL_BYTES)
              .flatMapToDouble(metric -> results.getMedian(adapter.name(), metric).stream())
              .mapToObj(ResultTable::formatNumber)
              .collect(Collectors.joining(" / ")));
    }
    if (cells.stream().allMatch(String::isEmpty)) {
      return Optional.empty();
    }
    cells.add(0, scenario);
    return Optional.of(formatLine(cells));
  }

  /** Rounds to three significant digits, which is finer than the variance between runs. */
  static String formatNumber(double value) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    NumberFormat format = NumberFormat.getInstance(Locale.US);
    format.setMaximumFractionDigits(6);
    return format.format(new BigDecimal(value, new MathContext(3)));
  }

  private OptionalDouble getReferenceValue(Row row, Results results) {
    if (row.target() != null && row.target().referenceName() != null) {
      return results.getMedian(row.target().referenceName(), row.metric());
    }
    DoubleStream peers = streamMedians(row, results, SchedulerAdapter::isPeer);
    return row.lowerIsBetter() ? peers.min() : peers.max();
  }

  private DoubleStream streamMedians(Row row, Results results, Predicate<SchedulerAdapter> filter) {
    return adapters.stream()
        .filter(filter)
        .flatMapToDouble(adapter -> results.getMedian(adapter.name(), row.metric()).stream());
  }

  private static OptionalDouble computeRatio(OptionalDouble belfryValue, OptionalDouble peerValue) {
    return belfryValue.isPresent() && peerValue.orElse(0) > 0
        ? OptionalDouble.of(belfryValue.getAsDouble() / peerValue.getAsDouble())
        : OptionalDouble.empty();
  }

  private static String formatTarget(Row row, Target target) {
    String referenceName = Objects.requireNonNullElse(target.referenceName(), "best peer");
    return (row.lowerIsBetter() ? "at most " : "at least ")
        + formatNumber(target.bound())
        + (target.relative() ? "x " + referenceName : row.unit());
  }

  private static String formatTargetMet(Row row, Target target, OptionalDouble judged) {
    if (judged.isEmpty()) {
      return "";
    }
    double value = judged.getAsDouble();
    return (row.lowerIsBetter() ? value <= target.bound() : value >= target.bound()) ? "yes" : "NO";
  }

  private String formatHeader(String first, List<String> last) {
    List<String> cells = new ArrayList<>(List.of(first));
    adapters.forEach(adapter -> cells.add(adapter.name()));
    cells.addAll(last);
    return formatLine(cells) + "\n|---|" + "--:|".repeat(cells.size() - 1);
  }

  private static String formatLine(List<String> cells) {
    return "| " + String.join(" | ", cells) + " |";
  }
}
