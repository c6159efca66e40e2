package dev.belfry.server.jobsfile;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.trigger.EventSelector;
import dev.belfry.trigger.HolidaySelection;
import dev.belfry.trigger.ICalendarHolidays;
import dev.belfry.trigger.ImportedDay;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads one entry of a calendar's 'ical': a file name, or a file with selectors of its events. */
final class HolidayFeedReader {
  private static final List<String> KEYS = List.of("file", "holidays", "workdays");
  private static final String SELECTOR_HINT =
      ". To select events, write ical: {file: NAME, holidays: {PROPERTY: TEXT}, workdays: {PROPERTY: TEXT}}";

  private HolidayFeedReader() {}

  /** {@code workedDates} are the calendar's own 'workdays', which override a feed's holidays. */
  static List<ImportedDay> read(
      Value entry, ZoneId zone, Set<LocalDate> workedDates, Attachments attachments) {
    Value name = entry;
    HolidaySelection selection = HolidaySelection.DEFAULT.withWorkedDates(workedDates);
    if (entry.isMap()) {
      Fields fields = entry.fields(KEYS);
      name = fields.get("file");
      selection =
          new HolidaySelection(
              readSelectors(fields.items("holidays")),
              readSelectors(fields.items("workdays")),
              workedDates);
    }
    Path file = name.as(attachments::find);
    try {
      return ICalendarHolidays.readDays(file, zone, selection);
    } catch (IOException e) {
      throw name.error("cannot read " + file + ": " + TextNormalizer.describeFailure(e));
    } catch (IllegalArgumentException e) {
      throw entry.error(
          TextNormalizer.toSingleLine(String.valueOf(e.getMessage()))
              + (entry.isMap() ? "" : SELECTOR_HINT));
    }
  }

  private static List<EventSelector> readSelectors(List<Value> mappings) {
    List<EventSelector> selectors = new ArrayList<>();
    for (Value mapping : mappings) {
      if (!mapping.isMap() || mapping.entries().isEmpty()) {
        throw mapping.error("expected a property and its text, such as {category: Holiday}");
      }
      mapping
          .entries()
          .forEach((property, patterns) -> {
            if (patterns.items().isEmpty()) {
              throw patterns.error("it has no value");
            }
            for (Value pattern : patterns.items()) {
              selectors.add(
                  pattern.as(text ->
                      property.equalsIgnoreCase("category")
                          ? EventSelector.category(text)
                          : new EventSelector(property, text)));
            }
          });
    }
    return selectors;
  }
}
