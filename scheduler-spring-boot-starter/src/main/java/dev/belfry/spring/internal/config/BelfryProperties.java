package dev.belfry.spring.internal.config;

import dev.belfry.model.Limits;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.RateLimit;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.StringUtils;

/**
 * The settings under {@code belfry}, which add to those under {@code spring.quartz}. An unknown key
 * fails the start.
 *
 * @param application Name that identifies this application on a shared database. Defaults to
 *     spring.application.name, or else the application's package.
 * @param lease Time without a heartbeat after which an instance's runs are taken over, from 2s to
 *     1h. Defaults to 10s.
 * @param queues Workers for each queue that this instance serves, besides the default queue.
 * @param queueLimits Limits of queues across the cluster, by queue.
 * @param dataPackages Packages whose classes may be job data, besides the application's own.
 * @param virtualThreads Whether jobs run on virtual threads.
 * @param retentionDays Days for which the cluster keeps history. A new cluster keeps 30.
 * @param skipImport Whether to start although Quartz's tables hold triggers that were never
 *     imported.
 * @param ignoreTablePrefix Whether to join a cluster whose first scheduler had another table prefix
 *     or current schema.
 * @param temporaryDatabase Whether to keep jobs in a private temporary PostgreSQL database, which
 *     is deleted at exit. For tests. Needs dev.belfry:db-embedded.
 * @param captureLogs Whether what a job logs through SLF4J is also added to its run's log. Needs
 *     Logback.
 * @param secrets Values that are redacted in runs' logs, errors and spans, besides
 *     belfry.remote.token and spring.datasource.password.
 * @param tracing Whether adds and runs get spans if the application has a Micrometer Tracer or an
 *     OpenTelemetry bean.
 * @param metricsInterval How often the gauges of queues, nodes and jobs are read from the store.
 * @param shutdownTimeout How long running jobs may take to end when the application closes, unless
 *     spring.quartz.wait-for-jobs-to-complete-on-shutdown lifts the limit.
 * @param retireAfter How long no running instance must have had a Scheduled method, or a job or
 *     trigger bean of the memory store, before it is deleted.
 */
@ConfigurationProperties(prefix = "belfry", ignoreUnknownFields = false)
public record BelfryProperties(
    @Nullable String application,
    @Nullable Duration lease,
    @DefaultValue Map<String, Integer> queues,
    @DefaultValue Map<String, QueueLimits> queueLimits,
    @DefaultValue List<String> dataPackages,
    @DefaultValue("false") boolean virtualThreads,
    @Nullable Integer retentionDays,
    @DefaultValue("false") boolean skipImport,
    @DefaultValue("false") boolean ignoreTablePrefix,
    @DefaultValue("false") boolean temporaryDatabase,
    @DefaultValue("false") boolean captureLogs,
    @DefaultValue List<String> secrets,
    @DefaultValue("true") boolean tracing,
    @DefaultValue("15s") Duration metricsInterval,
    @DefaultValue("20s") Duration shutdownTimeout,
    @DefaultValue("10m") Duration retireAfter,
    @DefaultValue Remote remote,
    @DefaultValue ScheduledMethods scheduled) {
  public BelfryProperties {
    Limits.checkDuration("belfry.shutdown-timeout", shutdownTimeout);
    Limits.checkDuration("belfry.retire-after", retireAfter);
    if (temporaryDatabase && StringUtils.hasText(remote.url())) {
      throw new IllegalArgumentException(
          "Set either belfry.temporary-database or belfry.remote.url, not both");
    }
    if (lease != null) {
      NodeInfo.checkLease(lease);
    }
  }

  /**
   * The limits of one queue.
   *
   * @param rateLimit Maximum rate of starts, such as 5/s, 100/m or 1000/h.
   * @param concurrencyLimit Maximum number of runs in progress.
   */
  public record QueueLimits(@Nullable String rateLimit, @Nullable Integer concurrencyLimit) {
    public QueueLimits {
      if (rateLimit != null) {
        RateLimit.parse(rateLimit);
      }
    }

    public QueueDefinition toDefinition(String queue) {
      return new QueueDefinition(
          queue, rateLimit == null ? null : RateLimit.parse(rateLimit), concurrencyLimit);
    }
  }

  /**
   * Where a remote worker finds its cluster.
   *
   * @param url Belfry servers, comma-separated. If set, the application is a remote worker and
   *     needs no DataSource.
   * @param token Token for those servers.
   */
  public record Remote(@Nullable String url, @Nullable String token) {
    public Remote {
      if (StringUtils.hasText(url) != StringUtils.hasText(token)) {
        throw new IllegalArgumentException(
            "Set both belfry.remote.url and belfry.remote.token, or neither");
      }
    }

    @Override
    public String toString() {
      return "Remote[url=" + url + "]";
    }
  }

  /**
   * How methods with Spring's Scheduled annotation run.
   *
   * @param enabled Whether Scheduled methods run once per cluster instead of on every instance.
   * @param local Beans, or methods written as bean.method, that still run on every instance.
   */
  public record ScheduledMethods(
      @DefaultValue("false") boolean enabled, @DefaultValue List<String> local) {}
}
