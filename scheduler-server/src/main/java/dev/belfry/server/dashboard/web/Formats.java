package dev.belfry.server.dashboard.web;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.model.Waiting;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.YamlText;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Formats values for display. Templates call it as {@code f}.
 *
 * @param zone the zone in which times are shown
 */
public record Formats(ZoneId zone, Instant now) {

  private static final DateTimeFormatter DATE_TIME = createFormatter("d MMM uuuu HH:mm:ss");
  private static final DateTimeFormatter WEEKDAY = createFormatter("EEE ");
  private static final DateTimeFormatter DATE = createFormatter("EEE d MMM uuuu");
  private static final DateTimeFormatter CLOCK = createFormatter("HH:mm:ss.SSS");
  private static final DateTimeFormatter OFFSET = createFormatter("O");
  private static final int MAX_LINE_LENGTH = 300;
  private static final Pattern ISO_VALUE =
      Pattern.compile(
          "(?<![\\w/=-])(?:(?<time>\\d{4}-\\d\\d-\\d\\dT[\\d:.]{8,18}Z)|PT(?:[\\d.]{1,18}[HMS]){1,3})(?!\\w)");
  private static final Pattern TERMINAL_ESCAPE =
      Pattern.compile("\\e(?:\\[[0-?]*+[ -/]*+[@-~]|][^\\a\\e]*+(?:\\a|\\e\\\\)|[ -/]*+[0-~])");

  private static DateTimeFormatter createFormatter(String text) {
    return DateTimeFormatter.ofPattern(text, Locale.ENGLISH);
  }

  /** With its offset, as an abbreviation such as CST stands for several zones. */
  public String formatTime(Instant time) {
    return formatWithOffset(time.atZone(zone));
  }

  public String formatTimeInZone(Instant time, ZoneId other) {
    return WEEKDAY.format(time.atZone(other)) + formatWithOffset(time.atZone(other));
  }

  private String formatWithOffset(ZonedDateTime time) {
    return DATE_TIME.format(time) + " " + formatZone(time.getOffset());
  }

  /** A region by its name, and an offset as in a time: UTC+8. */
  public String formatZone(ZoneId id) {
    return id instanceof ZoneOffset offset
        ? OFFSET.format(offset).replace("GMT", "UTC")
        : id.getId();
  }

  /** Rewrites the ISO-8601 times and durations in one of Belfry's messages as pages print them. */
  public String formatMessage(String message) {
    return ISO_VALUE
        .matcher(message)
        .replaceAll(match -> {
          try {
            return match.group("time") == null
                ? formatDuration(Duration.parse(match.group()))
                : formatTime(Instant.parse(match.group()));
          } catch (DateTimeException notAValue) {
            return match.group();
          }
        });
  }

  /** A job's output without its colour codes and other terminal escape sequences. */
  public String stripEscapes(String output) {
    return TERMINAL_ESCAPE.matcher(output).replaceAll("");
  }

  /** The error of a run. Only a failure's is the job's own text; any other is Belfry's message. */
  public String formatError(Outcome outcome, String error) {
    return outcome == Outcome.FAILED ? stripEscapes(error) : formatMessage(error);
  }

  public String formatTimeOfDay(Instant time) {
    return CLOCK.format(time.atZone(zone));
  }

  public String formatDate(LocalDate date) {
    return DATE.format(date);
  }

  public String formatRelative(Instant time) {
    Duration gap = Duration.between(now, time).abs().truncatedTo(ChronoUnit.SECONDS);
    if (gap.isZero()) {
      return "now";
    }
    return time.isAfter(now) ? "in " + formatRounded(gap) : formatRounded(gap) + " ago";
  }

  public String formatElapsed(Instant from, Instant to) {
    return formatRounded(to.isBefore(from) ? Duration.ZERO : Duration.between(from, to));
  }

  /** Exactly, as a setting must be shown: 1 d 30 min. */
  public String formatDuration(Duration duration) {
    return duration.isZero()
        ? "0 s"
        : (formatUnit(duration.toDays(), "d")
                + formatUnit(duration.toHoursPart(), "h")
                + formatUnit(duration.toMinutesPart(), "min")
                + formatUnit(duration.toSecondsPart(), "s")
                + formatUnit(duration.toMillisPart(), "ms"))
            .strip();
  }

  /** In its two largest units. */
  private String formatRounded(Duration duration) {
    if (duration.toDays() > 0) {
      return formatCount(duration.toDays())
          + " d"
          + formatUnit(duration.toDays() < 10 ? duration.toHoursPart() : 0, "h");
    } else if (duration.toHours() > 0) {
      return duration.toHours() + " h" + formatUnit(duration.toMinutesPart(), "min");
    } else if (duration.toMinutes() > 0) {
      return duration.toMinutes() + " min" + formatUnit(duration.toSecondsPart(), "s");
    } else if (duration.toSeconds() > 0) {
      int tenths = duration.toMillisPart() / 100;
      return duration.toSeconds() + (tenths == 0 ? "" : "." + tenths) + " s";
    }
    return duration.toMillis() + " ms";
  }

  private static String formatUnit(long amount, String unit) {
    return amount == 0 ? "" : " " + amount + " " + unit;
  }

  public String formatCount(long number) {
    return String.format(Locale.ENGLISH, "%,d", number);
  }

  public String formatCount(long number, String noun) {
    return formatCount(number) + " " + noun + (number == 1 ? "" : "s");
  }

  /** TIMED_OUT gives "Timed out". */
  public String formatLabel(Object constant) {
    return capitalize(constant.toString().replace('_', ' ').toLowerCase(Locale.ROOT));
  }

  public static String capitalize(String text) {
    return text.substring(0, 1).toUpperCase(Locale.ROOT) + text.substring(1);
  }

  /** The first line of an error, without the wrapper that Quartz puts around the cause. */
  public String getFirstLine(String text) {
    String line =
        requireNonNull(
            Limits.truncate(stripEscapes(text).lines().findFirst().orElse(""), MAX_LINE_LENGTH));
    return line.replaceFirst("^org\\.quartz\\.JobExecutionException: ", "")
        .replaceFirst(" \\[See nested exception: .*", "");
  }

  public String describeSchedule(TriggerDefinition trigger) {
    return isTimer(trigger.key()) ? "Timer" : capitalize(trigger.timing().plan().describe());
  }

  /** Why a pending attempt has not started. */
  public String describeWaiting(Waiting pending) {
    String attempt = formatLabel(pending.cause()) + ": attempt " + pending.attempt();
    if (pending.problem() != null) {
      return attempt + " cannot start. " + getFirstLine(pending.problem());
    } else if (pending.paused()) {
      return attempt + " is paused";
    } else if (pending.reason() != null) {
      return "Waits for " + formatMessage(pending.reason().describe());
    }
    return pending.due() == null
        ? attempt + " is pending"
        : attempt + " is due " + formatRelative(pending.due());
  }

  public boolean isTimer(Key trigger) {
    return TimerKey.isTimerGroup(trigger.group());
  }

  public String buildTimerLink(Key trigger) {
    TimerKey timer = TimerKey.of(trigger);
    return Links.withQuery("/ui/timer", "type", timer.type(), "key", timer.key());
  }

  public String describeExclusions(CalendarDefinition calendar) {
    return capitalize(
        calendar.layers().stream()
            .map(layer -> describeExclusion(layer.excludes()))
            .collect(Collectors.joining("; ")));
  }

  private String describeExclusion(Exclusion rule) {
    return switch (rule) {
      case Exclusion.Business days ->
          (days.weekend().isEmpty() ? "" : formatWeekdays(days.weekend()) + ", ")
              + formatCount(days.holidays().size(), "holiday")
              + (days.workdays().isEmpty()
                  ? ""
                  : ", but not " + formatCount(days.workdays().size(), "worked day"));
      case Exclusion.Holidays days -> formatCount(days.dates().size(), "holiday");
      case Exclusion.Weekly days ->
          days.days().isEmpty() ? "no weekday" : formatWeekdays(days.days());
      case Exclusion.Monthly days -> formatCount(days.days().size(), "day") + " of each month";
      case Exclusion.Annual days -> formatCount(days.days().size(), "day") + " of each year";
      case Exclusion.Daily daily ->
          (daily.inverted() ? "all but " : "")
              + daily.from()
              + " to "
              + daily.until()
              + " each day";
      case Exclusion.Cron cron -> "the times of " + cron.expression();
      case Exclusion.Nothing _ -> "nothing";
    };
  }

  private String formatWeekdays(Set<DayOfWeek> days) {
    return days.stream().map(this::formatLabel).collect(Collectors.joining(", "));
  }

  /** As YAML, or as it is if it cannot be read. */
  public String formatAsYaml(String json) {
    try {
      return YamlText.of(Document.parseJson("", json).tree());
    } catch (IllegalArgumentException unreadable) {
      return json;
    }
  }

  /** {@code parameters} are added to the query of {@code path}, apart from the empty ones. */
  public String buildUrl(String path, Map<String, ?> parameters) {
    return Links.withQuery(
        path,
        parameters.entrySet().stream()
            .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
            .toArray());
  }

  public String buildLink(String path, Key key) {
    return Links.withKey(path, key);
  }

  /** Keys as one value of a form, in characters that a browser sends back unchanged. */
  public String encodeKeys(List<Key> keys) {
    return keys.stream().map(Formats::encodeKey).collect(Collectors.joining(" "));
  }

  public static String encodeKey(Key key) {
    return Links.encode(key.group()) + "*" + Links.encode(key.name()).replace("*", "%2A");
  }

  public static Key decodeKey(String encoded) {
    int split = encoded.lastIndexOf('*');
    return new Key(
        URLDecoder.decode(encoded.substring(0, Math.max(split, 0)), StandardCharsets.UTF_8),
        URLDecoder.decode(encoded.substring(split + 1), StandardCharsets.UTF_8));
  }
}
