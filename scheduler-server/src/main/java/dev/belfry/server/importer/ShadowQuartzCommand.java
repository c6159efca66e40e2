package dev.belfry.server.importer;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.client.document.Durations;
import dev.belfry.jdbc.internal.quartz.shadow.QuartzShadow;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** {@code belfry shadow-quartz}. It prints its summary at exit, also after SIGINT or SIGTERM. */
@Command(
    name = "shadow-quartz",
    description =
        "Follow a live Quartz read-only, and report each firing on which Belfry would differ.")
public final class ShadowQuartzCommand extends QuartzCommand implements QuartzShadow.Listener {
  private static final int MAX_TRACKED_TRIGGERS = 50_000;
  private static final Duration STATUS_INTERVAL = Duration.ofHours(1);

  @Option(
      names = "--from",
      paramLabel = "JDBC_URL",
      description =
          "The database with Quartz's tables, which are only read. Default: BELFRY_QUARTZ_URL.")
  private @Nullable String quartzUrl;

  @Option(
      names = "--duration",
      paramLabel = "DURATION",
      description = "Stop after this time, such as 7d. Default: run until interrupted.")
  private @Nullable String duration;

  @Option(
      names = "--interval",
      paramLabel = "DURATION",
      description = "The time between polls. Default: 5s.")
  private String interval = "5s";

  @Option(
      names = "--misfire-threshold",
      paramLabel = "DURATION",
      description = "Quartz's misfireThreshold. Default: 60s.")
  private String misfireThreshold = "60s";

  @Override
  public Integer call() throws InterruptedException {
    Duration pollInterval = parsePositiveDuration("--interval", interval);
    Duration runTime = duration == null ? null : parsePositiveDuration("--duration", duration);
    QuartzShadow.Settings settings =
        new QuartzShadow.Settings(
            prefix,
            parseZone(),
            pollInterval,
            parsePositiveDuration("--misfire-threshold", misfireThreshold),
            MAX_TRACKED_TRIGGERS);
    try (HikariDataSource quartz = connectToQuartz("--from", quartzUrl)) {
      QuartzShadow shadow = new QuartzShadow(quartz, settings, this);
      shadow.poll();
      Thread summaryHook = new Thread(() -> printSummary(shadow), "belfry-shadow-summary");
      Runtime.getRuntime().addShutdownHook(summaryHook);
      try {
        onStatus("Following Quartz's tables. Triggers due soon: " + shadow.getTrackedCount() + ".");
        pollUntilEnd(shadow, pollInterval, runTime);
      } finally {
        Runtime.getRuntime().removeShutdownHook(summaryHook);
        printSummary(shadow);
      }
      return shadow.getStatistics().isInAgreement() ? OK : FAILED;
    }
  }

  private void pollUntilEnd(QuartzShadow shadow, Duration pollInterval, @Nullable Duration runTime)
      throws InterruptedException {
    long startNanos = System.nanoTime();
    Duration nextStatus = STATUS_INTERVAL;
    Duration elapsed = Duration.ZERO;
    while (runTime == null || elapsed.compareTo(runTime) < 0) {
      Thread.sleep(
          runTime == null
              ? pollInterval
              : Collections.min(List.of(pollInterval, runTime.minus(elapsed))));
      shadow.poll();
      elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
      if (elapsed.compareTo(nextStatus) >= 0) {
        onStatus(shadow.getStatistics().formatSummary());
        nextStatus = elapsed.plus(STATUS_INTERVAL);
      }
    }
  }

  private Duration parsePositiveDuration(String option, String text) {
    Duration parsed = parseOption(option, text, Durations::parse);
    if (!parsed.isPositive()) {
      throw usageError(option + " must be positive, but was " + text);
    }
    return parsed;
  }

  private void printSummary(QuartzShadow shadow) {
    printLine(shadow.getStatistics().formatSummary());
    getOut().flush();
  }

  @Override
  public void onDisagreement(String message) {
    printLine(message);
    getOut().flush();
  }

  @Override
  public void onStatus(String message) {
    printNotice(message);
    spec().commandLine().getErr().flush();
  }
}
