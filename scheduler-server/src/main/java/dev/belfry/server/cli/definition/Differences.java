package dev.belfry.server.cli.definition;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.json.Json;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Kind;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.YamlText;
import dev.belfry.server.jobsfile.FileFormatter;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.trigger.ImportedDay;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Shows what a change did, in the words of a jobs file. */
final class Differences {
  /** A definition before and after; null where it is absent. */
  record Entry(
      String action,
      String kind,
      String name,
      @Nullable ObjectNode before,
      @Nullable ObjectNode after,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<ImportedDay> importedDays) {
    List<String> lines() {
      String sign = before == null ? "+" : after == null ? "-" : "~";
      List<String> lines = new ArrayList<>(List.of(sign + " " + kind + " " + name));
      if (after == null) {
        return lines;
      }
      Set<String> keys = new LinkedHashSet<>();
      keys.addAll(after.propertyNames());
      if (before != null) {
        keys.addAll(before.propertyNames());
      }
      for (String key : keys) {
        String now = shown(after.get(key));
        if (before == null) {
          lines.add("    " + key + ": " + now);
        } else if (!now.equals(shown(before.get(key)))) {
          lines.add("    " + key + ": " + shown(before.get(key)) + " -> " + now);
        }
      }
      for (ImportedDay day : importedDays) {
        lines.add(
            "    imported %s %s: %s"
                .formatted(
                    day.isWorkday() ? "workday" : "holiday",
                    day.date(),
                    TextNormalizer.toSingleLine(day.summary())));
      }
      return lines;
    }

    private static String shown(@Nullable JsonNode value) {
      return value == null ? "(none)" : YamlText.inline(value);
    }
  }

  private final Instant began;
  private final Instant now;

  /** A start between these two times is the "now" of a trigger that gave none, and is not shown. */
  Differences(Instant began, Instant now) {
    this.began = began;
    this.now = now;
  }

  List<Entry> of(Applied applied, JobsFile file) {
    List<Kind> order = List.of(Kind.QUEUE, Kind.CALENDAR, Kind.JOB, Kind.TRIGGER);
    return applied.diffs().stream()
        .sorted(
            Comparator.comparingInt((Applied.Diff diff) -> order.indexOf(diff.kind()))
                .thenComparing(Applied.Diff::key))
        .map(diff ->
            new Entry(
                diff.before() == null ? "add" : diff.after() == null ? "remove" : "change",
                TextNormalizer.formatConstant(diff.kind()),
                diff.key().toString(),
                form(diff.kind(), diff.before()),
                form(diff.kind(), diff.after()),
                diff.kind() == Kind.CALENDAR ? file.getImportedDays(diff.key().name()) : List.of()))
        .toList();
  }

  static String summary(List<Entry> entries) {
    Function<String, Long> count =
        action -> entries.stream().filter(entry -> entry.action.equals(action)).count();
    return entries.isEmpty()
        ? "No changes."
        : "%d added, %d changed, %d removed."
            .formatted(count.apply("add"), count.apply("change"), count.apply("remove"));
  }

  private @Nullable ObjectNode form(Kind kind, @Nullable String json) {
    if (json == null) {
      return null;
    }
    try {
      ObjectNode form =
          switch (kind) {
            case JOB -> FileFormatter.formatJob(Json.read(json, JobDefinition.class));
            case CALENDAR ->
                FileFormatter.formatCalendar(Json.read(json, CalendarDefinition.class));
            case QUEUE -> FileFormatter.formatQueue(Json.read(json, QueueDefinition.class));
            case TRIGGER -> trigger(Json.read(json, TriggerDefinition.class));
          };
      return form.remove(List.of("name", "group"));
    } catch (IllegalArgumentException e) {
      // The change is stored by now, and may be the repair of a row that could not be read.
      return JsonNodeFactory.instance.objectNode().put("unreadable", e.getMessage());
    }
  }

  private ObjectNode trigger(TriggerDefinition trigger) {
    ObjectNode form = JsonNodeFactory.instance.objectNode().put("job", trigger.job().toString());
    form.setAll(FileFormatter.formatTrigger(trigger, now));
    Instant start = trigger.timing().start();
    if (start.isBefore(began) || start.isAfter(now)) {
      if (!form.has("at")) {
        form.put("start", Dates.format(start, trigger.timing().plan().zone()));
      }
    } else {
      form.remove("start");
    }
    return form;
  }
}
