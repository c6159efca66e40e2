package dev.belfry.server.cli.definition;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.server.cli.support.LocalCommand;
import dev.belfry.server.document.Dates;
import dev.belfry.time.Dialect;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Show when a cron expression fires. It needs no server.")
public final class NextCommand extends LocalCommand {
  private static final int MAX_COUNT = 100_000;

  @Parameters(
      arity = "1..*",
      paramLabel = "EXPRESSION",
      hideParamSyntax = true,
      description = "In quotes.")
  private List<String> words = new ArrayList<>();

  @Option(names = "--zone", paramLabel = "ZONE", description = "Default: UTC, as in a jobs file.")
  private @Nullable String zone;

  @Option(
      names = "--after",
      paramLabel = "TIME",
      description = "Show times after this. Default: now.")
  private @Nullable String after;

  @Option(names = "--count", paramLabel = "N", description = "Default: 5.")
  private int count = 5;

  @Option(
      names = "--dialect",
      paramLabel = "NAME",
      description = "quartz, spring or unix. Default: by its shape.")
  private @Nullable String dialect;

  @Override
  public Integer call() {
    if (words.size() > 1) {
      throw usageError(
          "Put the expression in quotes, or the shell reads its * and ? as file names");
    }
    if (count < 1 || count > MAX_COUNT) {
      throw usageError("--count must be from 1 to " + MAX_COUNT + ", not " + count);
    }
    Schedule.Cron cron =
        dialect == null
            ? Schedule.Cron.of(words.get(0))
            : new Schedule.Cron(
                words.get(0),
                parseOption(
                    "--dialect",
                    dialect,
                    text -> TextNormalizer.parseConstant(Dialect.class, text)));
    ZoneId givenZone = zone == null ? Zones.UTC : parseOption("--zone", zone, Zones::parse);
    Plan plan = Plan.of(cron, givenZone);
    if (zone != null && !plan.zone().getRules().equals(givenZone.getRules())) {
      throw usageError(
          "--zone " + zone + " differs from " + plan.zone() + ", the zone in the expression");
    }
    Instant from =
        after == null
            ? Instant.now()
            : parseOption("--after", after, text -> Dates.instant(text, plan.zone()));
    Timing timing = new Timing(plan, from.truncatedTo(ChronoUnit.MILLIS).plusMillis(1), null);
    FireTimeCalculator table = FireTimeCalculator.of(timing, new UUID(0, 0), name -> null);
    List<Instant> times = table.upcoming(table.first(), count);
    String name = cron.dialect().name();
    printNotice(
        name.charAt(0)
            + name.substring(1).toLowerCase(Locale.ROOT)
            + " dialect: "
            + plan.describe());
    times.forEach(time -> getOut().print(Dates.format(time, plan.zone()) + "\n"));
    getOut().flush();
    if (times.size() < count) {
      printNotice("It has no later time.");
    }
    return OK;
  }
}
