package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.internal.calendar.CalendarMapping;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.CalendarDefinition.Layer;
import dev.belfry.time.Exclusion;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * Converts a calendar to a chain of Quartz's own classes, so that Quartz needs none of Belfry's.
 */
final class CalendarConverter {
  private CalendarConverter() {}

  static byte[] serialize(CalendarDefinition calendar, Consumer<String> onLoss) {
    List<Layer> layers = new ArrayList<>();
    for (Layer layer : calendar.layers()) {
      if (layer.excludes()
          instanceof Exclusion.Business(var weekend, var holidays, var workdays, var lastCovered)) {
        layers.add(new Layer(layer.zone(), new Exclusion.Holidays(holidays), layer.description()));
        layers.add(new Layer(layer.zone(), new Exclusion.Weekly(weekend), null));
        if (lastCovered != null) {
          onLoss.accept("its last covered date " + lastCovered + " is dropped");
        }
        if (!workdays.isEmpty()) {
          onLoss.accept("its working weekend days " + workdays + " become excluded");
        }
      } else {
        layers.add(layer);
      }
    }
    return JobDataSerializer.serializeObject(
        CalendarMapping.toCalendar(new CalendarDefinition(calendar.name(), layers)));
  }
}
