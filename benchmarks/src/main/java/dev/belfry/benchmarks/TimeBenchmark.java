package dev.belfry.benchmarks;

import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Step;
import dev.belfry.time.Timing;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Date;
import java.util.TimeZone;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.quartz.CronExpression;

/** Belfry's schedule arithmetic against Quartz's. Run it with {@code benchmarks/run time}. */
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
public class TimeBenchmark {
  private static final ZoneId ZONE = ZoneId.of("America/New_York");
  private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");
  private static final Instant A_YEAR_LATER = START.plus(Duration.ofDays(365));
  private static final UUID TRIGGER = new UUID(1, 2);
  private static final String NEVER = "0 0 0 30 2 ?";

  /**
   * One expression in both forms, and a time that cycles through a year, including DST transitions.
   */
  @State(Scope.Thread)
  @SuppressWarnings("NullAway.Init") // JMH calls parse first.
  public static class Cron {
    @Param({"0 * * * * ?", "0 0 2 * * ?", "0 0/15 9-17 ? * MON-FRI", "0 0 0 LW * ?"})
    public String expression = "0 * * * * ?";

    private Timing timing;
    private CronExpression quartz;
    private long offsetSeconds;

    @Setup
    public void parse() throws ParseException {
      timing = parseTiming(expression);
      quartz = parseQuartzCron(expression);
    }

    Instant nextTime() {
      offsetSeconds = (offsetSeconds + 1_000_003) % Duration.ofDays(365).toSeconds();
      return START.plusSeconds(offsetSeconds);
    }
  }

  @Benchmark
  public @Nullable Instant nextTimeBelfry(Cron cron) {
    return cron.timing.nominalAfter(cron.nextTime());
  }

  @Benchmark
  public Date nextTimeQuartz(Cron cron) {
    return cron.quartz.getNextValidTimeAfter(Date.from(cron.nextTime()));
  }

  /** Includes counting the skipped times, for the history row. Quartz keeps no such record. */
  @Benchmark
  public Step skipAYearOfMisfires(Cron cron) {
    FireTimeCalculator calculator = FireTimeCalculator.of(cron.timing, TRIGGER, name -> null);
    return calculator.step(calculator.first(), A_YEAR_LATER, Duration.ofMinutes(1));
  }

  @Benchmark
  public Object rejectNeverFiringBelfry() {
    try {
      Cursor first = FireTimeCalculator.of(parseTiming(NEVER), TRIGGER, name -> null).first();
      throw new IllegalStateException(NEVER + " fires at " + first);
    } catch (IllegalArgumentException rejection) {
      return rejection;
    }
  }

  @Benchmark
  public @Nullable Date rejectNeverFiringQuartz() throws ParseException {
    return parseQuartzCron(NEVER).getNextValidTimeAfter(Date.from(START));
  }

  private static Timing parseTiming(String expression) {
    return new Timing(
        Plan.of(Schedule.Cron.of(expression), ZONE).withMisfire(Misfire.SKIP), START, null);
  }

  private static CronExpression parseQuartzCron(String expression) throws ParseException {
    CronExpression parsed = new CronExpression(expression);
    parsed.setTimeZone(TimeZone.getTimeZone(ZONE));
    return parsed;
  }
}
