package dev.belfry.internal.metrics;

import dev.belfry.model.Attempt;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Outcome;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The timers of attempts, by queue and handler, of which an application has a fixed number. */
final class RunMeters {
  private static final Duration[] BUCKETS =
      LongStream.of(
              1, 5, 10, 50, 100, 500, 1_000, 5_000, 15_000, 60_000, 300_000, 900_000, 3_600_000)
          .mapToObj(Duration::ofMillis)
          .toArray(Duration[]::new);

  /** {@code outcome} is null for the lateness. */
  private record HandlerSeries(String queue, String handler, @Nullable Outcome outcome) {}

  private final MeterScope scope;
  private final Map<String, Timer> latenessByQueue = new ConcurrentHashMap<>();
  private final Map<Outcome, Timer> durationByOutcome = new ConcurrentHashMap<>();
  private final Map<HandlerSeries, Timer> handlerTimers = new ConcurrentHashMap<>();

  RunMeters(MeterScope scope) {
    this.scope = scope;
    // A series must exist at 0 for increase() to see its first event.
    EnumSet.complementOf(EnumSet.of(Outcome.RUNNING, Outcome.SKIPPED, Outcome.UNKNOWN))
        .forEach(this::getDurationHistogram);
  }

  void recordStart(Attempt attempt, Duration lateness) {
    JobSpec spec = attempt.job().spec();
    getHandlerTimer(new HandlerSeries(spec.options().queue(), spec.handler(), null))
        .record(lateness);
    // Retries, backfills and dependent runs start after their due time by design.
    if (attempt.isFirstFiring()) {
      latenessByQueue
          .computeIfAbsent(
              spec.options().queue(),
              queue ->
                  createHistogram(
                      "belfry.run.lateness",
                      "From the due time to the first attempt",
                      scope.createTags("queue", queue)))
          .record(lateness);
    }
  }

  void recordEnd(RunLabels labels, Outcome outcome, Duration duration) {
    getDurationHistogram(outcome).record(duration);
    getHandlerTimer(new HandlerSeries(labels.queue(), labels.handler(), outcome)).record(duration);
  }

  private Timer getDurationHistogram(Outcome outcome) {
    return durationByOutcome.computeIfAbsent(
        outcome,
        key ->
            createHistogram(
                "belfry.run.duration",
                "How long attempts took",
                scope.createTags("outcome", MeterScope.toTagValue(key))));
  }

  private Timer getHandlerTimer(HandlerSeries series) {
    Timer timer = handlerTimers.get(series);
    return timer != null ? timer : handlerTimers.computeIfAbsent(series, this::createHandlerTimer);
  }

  private Timer createHandlerTimer(HandlerSeries series) {
    Timer.Builder builder =
        series.outcome() == null
            ? Timer.builder("belfry.runs.lateness").description("From the due time to each attempt")
            : Timer.builder("belfry.runs")
                .description("How long each handler's attempts took")
                .tag("outcome", MeterScope.toTagValue(series.outcome()));
    return builder
        .tags(scope.createTags("queue", series.queue(), "handler", series.handler()))
        .register(scope.registry());
  }

  private Timer createHistogram(String name, String description, Iterable<Tag> tags) {
    return Timer.builder(name)
        .description(description)
        .tags(tags)
        .serviceLevelObjectives(BUCKETS)
        .register(scope.registry());
  }
}
