package dev.belfry.server.jobsfile;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import dev.belfry.time.Zones;
import dev.belfry.trigger.ImportedDay;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one calendar. */
final class CalendarReader {
  private static final int MAX_RANGE_DAYS = 366;
  private static final int MAX_DATES = 100_000;
  private static final List<String> BUSINESS =
      List.of("weekend", "holidays", "workdays", "ical", "last-covered-date");
  private static final List<String> OTHERS =
      List.of(
          "exclude-dates",
          "exclude-days-of-week",
          "exclude-days-of-month",
          "exclude-days-of-year",
          "exclude-between",
          "exclude-outside",
          "exclude-cron",
          "exclude-nothing");
  private static final List<String> RULES = join(BUSINESS, OTHERS);
  private static final List<String> LAYER_KEYS = join(List.of("zone", "description"), RULES);
  private static final List<String> KEYS = join(List.of("name", "also"), LAYER_KEYS);

  /** {@code zoned} is false if neither the calendar nor its file gives a zone. */
  record Read(
      CalendarDefinition definition, boolean zoned, List<ImportedDay> importedDays, Value source) {}

  private final @Nullable ZoneId fileZone;
  private final Attachments attachments;
  private int datesRead;

  CalendarReader(@Nullable ZoneId fileZone, Attachments attachments) {
    this.fileZone = fileZone;
    this.attachments = attachments;
  }

  Read read(Value value) {
    Fields fields = value.fields(KEYS);
    String name = fields.get("name").name();
    List<CalendarDefinition.Layer> layers = new ArrayList<>();
    List<ImportedDay> imported = new ArrayList<>();
    layers.add(layer(value, fields, requireNonNullElse(fileZone, Zones.UTC), imported));
    for (Value more : fields.items("also")) {
      layers.add(layer(more, more.fields(LAYER_KEYS), layers.get(0).zone(), imported));
    }
    return new Read(
        value.checked(() -> new CalendarDefinition(name, layers)),
        fileZone != null || fields.has("zone"),
        List.copyOf(imported),
        value);
  }

  /** Days of the week, from a list or from text such as "sat, sun". */
  static Set<DayOfWeek> weekdays(List<Value> items) {
    Set<DayOfWeek> days = EnumSet.noneOf(DayOfWeek.class);
    for (Value item : items) {
      for (String part : TextNormalizer.normalize(item.text()).split("[,、]", -1)) {
        days.addAll(item.checked(() -> Dates.weekdays(part)));
      }
    }
    return days;
  }

  private CalendarDefinition.Layer layer(
      Value value, Fields fields, ZoneId fallback, List<ImportedDay> imported) {
    ZoneId zone = fields.find("zone").map(given -> given.as(Zones::parse)).orElse(fallback);
    List<String> given = OTHERS.stream().filter(fields::has).toList();
    boolean business = BUSINESS.stream().anyMatch(fields::has);
    fields.refuse(
        "is a second rule. Put each further rule under 'also'",
        business || given.isEmpty() ? given : given.subList(1, given.size()));
    Exclusion exclusion;
    if (business) {
      exclusion = value.checked(() -> business(fields, zone, imported));
    } else {
      String key = fields.oneOf(RULES);
      exclusion = fields.get(key).checked(() -> other(key, fields.get(key)));
    }
    return new CalendarDefinition.Layer(zone, exclusion, fields.description("description"));
  }

  private Exclusion business(Fields fields, ZoneId zone, List<ImportedDay> imported) {
    Set<LocalDate> holidays = dates(fields.items("holidays"));
    Set<LocalDate> workdays = dates(fields.items("workdays"));
    Set<LocalDate> listedWorkdays = Set.copyOf(workdays);
    for (Value feed : fields.items("ical")) {
      List<ImportedDay> days = HolidayFeedReader.read(feed, zone, listedWorkdays, attachments);
      count(feed, days.size());
      days.forEach(day -> (day.isWorkday() ? workdays : holidays).add(day.date()));
      imported.addAll(days);
    }
    return new Exclusion.Business(
        weekdays(fields.items("weekend")),
        holidays,
        workdays,
        fields.find("last-covered-date").map(date -> date.as(Dates::date)).orElse(null));
  }

  private Exclusion other(String key, Value value) {
    return switch (key) {
      case "exclude-dates" -> new Exclusion.Holidays(dates(value.items()));
      case "exclude-days-of-week" -> new Exclusion.Weekly(weekdays(value.items()));
      case "exclude-days-of-month" -> new Exclusion.Monthly(each(value, day -> day.integer(1, 31)));
      case "exclude-days-of-year" ->
          new Exclusion.Annual(each(value, day -> day.as(Dates::monthDay)));
      case "exclude-cron" -> new Exclusion.Cron(value.text());
      case "exclude-nothing" -> {
        if (!value.bool()) {
          throw value.error("it can only be true");
        }
        yield new Exclusion.Nothing();
      }
      default -> {
        String[] ends = TextNormalizer.normalize(value.text()).split("-|–|\\.\\.", -1);
        if (ends.length != 2) {
          throw value.error("expected two times of day, such as 01:00-05:00");
        }
        yield new Exclusion.Daily(
            Dates.time(ends[0]), Dates.time(ends[1]), key.equals("exclude-outside"));
      }
    };
  }

  private Set<LocalDate> dates(List<Value> items) {
    Set<LocalDate> dates = new HashSet<>();
    for (Value item : items) {
      String[] ends = item.text().split("\\.\\.", 2);
      LocalDate first = item.checked(() -> Dates.date(ends[0]));
      LocalDate last = item.checked(() -> Dates.date(ends[ends.length - 1]));
      long days = ChronoUnit.DAYS.between(first, last) + 1;
      if (days < 1 || days > MAX_RANGE_DAYS) {
        throw item.error("a range must run forwards, for at most " + MAX_RANGE_DAYS + " days");
      }
      count(item, (int) days);
      first.datesUntil(last.plusDays(1)).forEach(dates::add);
    }
    return dates;
  }

  private void count(Value source, int dates) {
    datesRead += dates;
    if (datesRead > MAX_DATES) {
      throw source.error("the file's calendars hold more than " + MAX_DATES + " dates");
    }
  }

  private static <T> Set<T> each(Value list, Function<Value, T> reader) {
    return list.items().stream().map(reader).collect(Collectors.toSet());
  }

  private static List<String> join(List<String> some, List<String> more) {
    return Stream.concat(some.stream(), more.stream()).toList();
  }
}
