package dev.belfry.jdbc.internal.quartz.shadow;

import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.BelfryException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Follows a live Quartz through its tables, and reports each firing on which Belfry would differ.
 * Each poll is one short read-only transaction. It writes nothing and loads no job class.
 *
 * <p>Like an import, it changes the JVM's default zone temporarily. Only one thread may poll.
 */
public final class QuartzShadow {
  /**
   * What to follow.
   *
   * @param prefix Quartz's {@code tablePrefix}
   * @param zone the default zone of the JVMs that run Quartz; needed only if a row has no zone
   * @param misfireThreshold Quartz's {@code misfireThreshold}
   * @param maxTrackedTriggers for each scheduler; this bounds the memory
   */
  public record Settings(
      String prefix,
      @Nullable ZoneId zone,
      Duration pollInterval,
      Duration misfireThreshold,
      int maxTrackedTriggers) {
    /** A trigger is tracked from this long before it is due. The minute allows for clock skew. */
    Duration getLookahead() {
      return pollInterval.multipliedBy(2).plusMinutes(1);
    }
  }

  /** Receives the events of a shadow run. Each message is one line. */
  public interface Listener {
    void onDisagreement(String message);

    /** The start or end of a database outage. */
    void onStatus(String message);
  }

  private static final String NOW =
      "SELECT floor(date_part('epoch', clock_timestamp()) * 1000)::bigint";

  private final DataSource source;
  private final Settings settings;
  private final Listener listener;
  private final ShadowStatistics statistics = new ShadowStatistics();
  private final Map<String, SchedulerShadow> schedulers = new TreeMap<>();
  private boolean hasPolled;
  private boolean isInOutage;

  public QuartzShadow(DataSource source, Settings settings, Listener listener) {
    this.source = source;
    this.settings = settings;
    this.listener = listener;
  }

  public ShadowStatistics getStatistics() {
    return statistics;
  }

  /**
   * Compares the firings since the last successful poll. A database error is reported and counted.
   *
   * @throws BelfryException only if no poll has succeeded yet, which suggests a wrong setting
   */
  public void poll() {
    statistics.polls.increment();
    try (QuartzTables tables = QuartzTables.open(source, settings.prefix())) {
      List<String> names = tables.listSchedulers();
      Instant now = Instant.ofEpochMilli(Long.parseLong(tables.queryStrings(NOW, null).getFirst()));
      for (String name : names) {
        schedulers.computeIfAbsent(
            name, _ -> new SchedulerShadow(name, settings, listener, statistics));
      }
      schedulers.values().forEach(scheduler -> scheduler.poll(tables, now));
      schedulers.keySet().retainAll(names);
    } catch (BelfryException e) {
      if (!hasPolled) {
        throw e;
      }
      statistics.failedPolls.increment();
      if (!isInOutage) {
        listener.onStatus("A poll failed, and is retried until it succeeds. " + e.getMessage());
      }
      isInOutage = true;
      return;
    }
    if (isInOutage) {
      listener.onStatus("The database answers again.");
    }
    hasPolled = true;
    isInOutage = false;
  }

  /** The number of triggers in memory. */
  public int getTrackedCount() {
    return schedulers.values().stream().mapToInt(SchedulerShadow::getTrackedCount).sum();
  }
}
