package dev.belfry.server.dashboard.calendar;

import dev.belfry.server.document.Dates;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.CalendarDefinition.Layer;
import dev.belfry.time.Exclusion;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A calendar as single days that can be toggled. Changes go in its first layer that lists dates or,
 * if it has none, in a new last layer, so that the calendar keeps its Quartz class.
 */
record CalendarDays(CalendarDefinition calendar) {
  /** The classification of a day. */
  public enum DayKind {
    OPEN("working day"),
    WORKED("worked weekend day"),
    OFF("day off"),
    HOLIDAY("holiday");

    private final String label;

    DayKind(String label) {
      this.label = label;
    }

    public String label() {
      return label;
    }
  }

  /** The target state of a day. It is not a toggle, so it means the same on a newer version. */
  public record DayChange(LocalDate date, boolean off) {
    private static final String OFF = "off.";
    private static final String ON = "on.";

    static DayChange parse(String text) {
      boolean off = text.startsWith(OFF);
      return new DayChange(Dates.date(text.replaceFirst(Pattern.quote(off ? OFF : ON), "")), off);
    }

    @Override
    public String toString() {
      return (off ? OFF : ON) + date;
    }
  }

  private int getEditableLayerIndex() {
    List<Layer> layers = calendar.layers();
    return IntStream.range(0, layers.size())
        .filter(i ->
            layers.get(i).excludes() instanceof Exclusion.Business
                || layers.get(i).excludes() instanceof Exclusion.Holidays)
        .findFirst()
        .orElse(layers.size());
  }

  private Layer getEditableLayer() {
    return getEditableLayerIndex() < calendar.layers().size()
        ? calendar.layers().get(getEditableLayerIndex())
        : new Layer(calendar.layers().get(0).zone(), new Exclusion.Holidays(Set.of()), null);
  }

  private Exclusion.Business getBusinessDays() {
    Exclusion rule = getEditableLayer().excludes();
    return rule instanceof Exclusion.Holidays listed
        ? new Exclusion.Business(Set.of(), listed.dates(), Set.of())
        : (Exclusion.Business) rule;
  }

  ZoneId zone() {
    return getEditableLayer().zone();
  }

  /** Whether another layer excludes it, so that no click can make it a working day. */
  boolean isFixed(LocalDate date) {
    int editableIndex = getEditableLayerIndex();
    return IntStream.range(0, calendar.layers().size())
        .anyMatch(i ->
            i != editableIndex
                && calendar.layers().get(i).excludes() instanceof Exclusion.Days rule
                && rule.excludes(date));
  }

  /** Returns a function that classifies any date. */
  Function<LocalDate, DayKind> getClassifier() {
    Exclusion.Business days = getBusinessDays();
    return date -> {
      if (days.holidays().contains(date)) {
        return DayKind.HOLIDAY;
      } else if (days.excludes(date) || isFixed(date)) {
        return DayKind.OFF;
      }
      return days.workdays().contains(date) ? DayKind.WORKED : DayKind.OPEN;
    };
  }

  /** Those of the choices that would change a day, in order of date. */
  List<DayChange> filterEffective(Stream<DayChange> choices) {
    Exclusion.Business days = getBusinessDays();
    return choices
        .filter(choice -> !isFixed(choice.date()) && days.excludes(choice.date()) != choice.off())
        .distinct()
        .sorted(Comparator.comparing(DayChange::date))
        .toList();
  }

  CalendarDefinition withChanges(List<DayChange> choices) {
    Exclusion.Business days = getBusinessDays();
    Set<LocalDate> holidays = new TreeSet<>(days.holidays());
    Set<LocalDate> workdays = new TreeSet<>(days.workdays());
    for (DayChange choice : choices) {
      holidays.remove(choice.date());
      workdays.remove(choice.date());
      if (days.weekend().contains(choice.date().getDayOfWeek()) != choice.off()) {
        (choice.off() ? holidays : workdays).add(choice.date());
      }
    }
    Layer old = getEditableLayer();
    Exclusion rule =
        old.excludes() instanceof Exclusion.Holidays
            ? new Exclusion.Holidays(holidays)
            : new Exclusion.Business(days.weekend(), holidays, workdays, days.lastCoveredDate());
    List<Layer> layers = new ArrayList<>(calendar.layers());
    layers
        .subList(getEditableLayerIndex(), Math.min(getEditableLayerIndex() + 1, layers.size()))
        .clear();
    layers.add(getEditableLayerIndex(), new Layer(old.zone(), rule, old.description()));
    return new CalendarDefinition(calendar.name(), layers);
  }
}
