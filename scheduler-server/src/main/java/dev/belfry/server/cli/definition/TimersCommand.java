package dev.belfry.server.cli.definition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TimerQuery;
import dev.belfry.model.TimerState;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.cli.support.TextTable;
import dev.belfry.server.document.Dates;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "List pending and ended timers, or reschedule or cancel one.")
public final class TimersCommand extends RemoteCommand {
  private static final int DEFAULT_LIMIT = 100;

  @Option(names = "--search", paramLabel = "KEY", description = "Only keys that start with this.")
  private @Nullable String search;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "The timer's type. Omit it to change a plain timer.")
  private @Nullable String type;

  @Option(names = "--limit", paramLabel = "N", description = "Default: " + DEFAULT_LIMIT + ".")
  private @Nullable Integer limit;

  @Option(names = "--cancel", paramLabel = "KEY", description = "Cancel this timer.")
  private @Nullable String cancelKey;

  @Option(names = "--reschedule", paramLabel = "KEY", description = "Move this timer to --at.")
  private @Nullable String rescheduleKey;

  @Option(
      names = "--at",
      paramLabel = "TIME",
      description = "The new time, or now; UTC if it has no offset.")
  private @Nullable String at;

  @Override
  public Integer call() {
    if ((rescheduleKey == null) != (at == null)) {
      throw usageError("Give --reschedule and --at together");
    }
    if (cancelKey == null && rescheduleKey == null) {
      return printTimers(requireNonNullElse(limit, DEFAULT_LIMIT));
    }
    if (search != null || limit != null || (cancelKey != null && rescheduleKey != null)) {
      throw usageError("Give only one of --cancel, --reschedule, or --search and --limit");
    }
    TimerKey key =
        new TimerKey(type, cancelKey != null ? cancelKey : requireNonNull(rescheduleKey));
    if (at == null) {
      return printChange(key, store().timers().cancel(List.of(key)).getFirst(), "cancelled");
    }
    Instant due =
        at.equals("now")
            ? store().cluster().now()
            : parseOption("--at", at, text -> Dates.instant(text, Zones.UTC));
    return printChange(key, store().timers().reschedule(key, due), "rescheduled to " + due);
  }

  private int printChange(TimerKey key, TimerChange result, String action) {
    StoredTimer timer = result.timer();
    if (timer == null) {
      List<String> otherTypes =
          store().timers().search(TimerQuery.ALL.withPrefix(key.key())).stream()
              .filter(other -> other.key().equals(key.key()))
              .map(other -> other.type() == null ? "no --type" : "--type " + other.type())
              .toList();
      throw new BelfryException(
          BelfryException.Reason.NOT_FOUND,
          "Timer %s does not exist%s"
              .formatted(
                  key, otherTypes.isEmpty() ? "" : ". Give " + String.join(" or ", otherTypes)));
    }
    if (!result.changed()) {
      throw BelfryException.conflict(
          "Timer " + key + " was not changed: it is " + describeState(timer));
    }
    return printResult(timer, "Timer " + key + " was " + action);
  }

  private int printTimers(int maxCount) {

    TimerQuery query = TimerQuery.ALL.withPrefix(requireNonNullElse(search, "")).withType(type);
    List<StoredTimer> timers =
        fetchPages(
            maxCount,
            "first",
            (last, size) ->
                store().timers().search(query.page(last == null ? null : last.timerKey(), size)));
    return printList(
        timers,
        "TYPE KEY STATE DUE ATTEMPT NEXT RUN PAYLOAD",
        timer ->
            TextTable.row(
                timer.type(),
                timer.key(),
                describeState(timer),
                timer.due(),
                timer.attempt(),
                timer.nextAttempt(),
                timer.run(),
                Limits.truncate(timer.data(), 60)));
  }

  private static String describeState(StoredTimer timer) {
    List<String> details = new ArrayList<>();
    if (timer.state() == TimerState.FINISHED && timer.outcome() != null) {
      details.add(TextNormalizer.formatConstant(timer.outcome()));
    }
    if (timer.awaitsOperator()) {
      details.add("awaits you");
    }
    if (timer.paused()) {
      details.add("paused");
    }
    if (timer.problem() != null) {
      details.add(timer.problem());
    }
    return TextNormalizer.formatConstant(timer.state())
        + (details.isEmpty() ? "" : " (" + String.join(", ", details) + ")");
  }
}
