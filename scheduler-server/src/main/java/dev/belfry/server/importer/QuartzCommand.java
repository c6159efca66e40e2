package dev.belfry.server.importer;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.quartz.CutoverGuard;
import dev.belfry.model.BelfryException;
import dev.belfry.server.cli.support.LocalCommand;
import dev.belfry.server.serve.Environment;
import dev.belfry.time.Zones;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options and connections that the commands on Quartz's tables share. */
abstract class QuartzCommand extends LocalCommand {
  @Option(
      names = "--prefix",
      paramLabel = "PREFIX",
      description = "Quartz's tablePrefix, such as myschema.QRTZ_. Default: QRTZ_.")
  String prefix = CutoverGuard.DEFAULT_PREFIX;

  @Option(
      names = "--zone",
      paramLabel = "ZONE",
      description = "The default zone of the JVMs that run Quartz. Needed if a row has no zone.")
  private @Nullable String zone;

  final @Nullable ZoneId parseZone() {
    return zone == null ? null : parseOption("--zone", zone, Zones::parse);
  }

  final HikariDataSource connectToQuartz(String option, @Nullable String url) {
    return connect(option, url, "BELFRY_QUARTZ_");
  }

  final HikariDataSource connectToBelfry(@Nullable String url) {
    return connect("--db", url, "BELFRY_DB_");
  }

  private HikariDataSource connect(String option, @Nullable String url, String variablePrefix) {
    Environment environment = getContext().getEnvironment();
    String resolvedUrl = url != null ? url : environment.get(variablePrefix + "URL").orElse(null);
    if (resolvedUrl == null) {
      throw usageError("Give a JDBC URL with " + option + ", or set " + variablePrefix + "URL");
    }
    try {
      return ConnectionPool.open(
          resolvedUrl,
          environment.get(variablePrefix + "USER").orElse(null),
          environment.get(variablePrefix + "PASSWORD").orElse(null),
          2);
    } catch (BelfryException e) {
      throw new BelfryException(e.reason(), option + ": " + e.getMessage(), e);
    }
  }
}
