package dev.belfry.benchmarks;

import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.function.IntFunction;

/** One scheduler on one database: a client, and nodes that run jobs once started. */
interface Deployment extends AutoCloseable {
  /** Adds one job that is due now, in one call. */
  void add(int id) throws Exception;

  /** Requests one immediate run. */
  default void runNow(int id) throws Exception {
    add(id);
  }

  /** Adds one-shot jobs in one call. */
  void addAll(List<Integer> ids, IntFunction<Instant> due) throws Exception;

  /** As {@link #addAll}, with the scheduler's cheapest kind of job. */
  default void addTimers(List<Integer> ids, IntFunction<Instant> due) throws Exception {
    addAll(ids, due);
  }

  /** Adds jobs that are due at {@code first}, a whole second, and daily from then on. */
  void addDaily(List<Integer> ids, Instant first, boolean asCron) throws Exception;

  /** Creates the nodes, then starts them concurrently. */
  void start() throws Exception;

  /** Stops the nodes once their running jobs are recorded. Idempotent. */
  @Override
  void close();

  /** The cron expression, in UTC, for the time of day of {@code first}. */
  static String formatDailyCron(Instant first) {
    ZonedDateTime time = first.atZone(ZoneOffset.UTC);
    return time.getSecond() + " " + time.getMinute() + " " + time.getHour() + " * * ?";
  }
}
