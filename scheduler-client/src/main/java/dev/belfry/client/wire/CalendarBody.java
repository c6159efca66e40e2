package dev.belfry.client.wire;

import dev.belfry.client.document.Defaults;
import dev.belfry.time.CalendarDefinition;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A calendar, whose name may be left to the request's path. */
public record CalendarBody(@Nullable String name, List<CalendarDefinition.Layer> layers) {
  public CalendarDefinition toModel(String path) {
    return new CalendarDefinition(Defaults.resolveIdentity("name", name, path), layers);
  }
}
