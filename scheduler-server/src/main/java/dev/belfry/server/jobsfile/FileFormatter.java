package dev.belfry.server.jobsfile;

import dev.belfry.client.document.JobDocument;
import dev.belfry.client.document.Syntax;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.time.CalendarDefinition;
import dev.belfry.time.Exclusion;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.function.Function;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes definitions in the syntax of a jobs file, with defaults omitted. */
public final class FileFormatter {
  private static final Pattern CLASS_NAME = Pattern.compile("[a-z][\\w.]*\\.[A-Z][\\w$]*");

  private FileFormatter() {}

  public static ObjectNode formatQueue(QueueDefinition queue) {
    return DocumentBinder.write(queue, value -> value);
  }

  /** Formats a job without its triggers. */
  public static ObjectNode formatJob(JobDefinition job) {
    String handler = job.spec().handler();
    boolean builtIn = hasBuiltInSettings(job);
    ObjectNode document =
        DocumentBinder.write(
            JobDocument.of(job, Syntax.FILE),
            value -> value instanceof Key key ? formatReference(key) : value);
    ObjectNode tree = formatKey(job.key(), Key.DEFAULT_GROUP);
    document.forEachEntry((key, value) -> {
      if (!key.equals("handler")) {
        tree.set(key, value);
      } else if (builtIn) {
        JsonNode settings = parseData(job.data());
        tree.set(handler, handler.equals(BuiltIns.COMMAND) ? settings.get("args") : settings);
      } else {
        tree.set(CLASS_NAME.matcher(handler).matches() ? "class" : "handler", value);
      }
    });
    return embedData(tree, builtIn ? JobDefinition.NO_DATA : job.data());
  }

  /** A start before {@code now} is omitted if no later fire time depends on it. */
  public static ObjectNode formatTrigger(TriggerDefinition trigger, Instant now) {
    Timing timing = trigger.timing();
    ObjectNode tree =
        formatKey(trigger.key(), trigger.job().group())
            .setAll(
                DocumentBinder.write(
                    TriggerDocument.of(trigger, Syntax.FILE),
                    value ->
                        value instanceof Instant time
                            ? Dates.format(time, timing.plan().zone())
                            : value));
    boolean countsFromStart =
        switch (timing.plan().schedule()) {
          case Schedule.Cron _, Schedule.DailyInterval _, Schedule.FixedDelay _ -> false;
          case Schedule.Once _, Schedule.Simple _, Schedule.CalendarInterval _ -> true;
        };
    if (!countsFromStart && !timing.start().isAfter(now) && timing.nominalAfter(now) != null) {
      tree.remove("start");
    }
    return embedData(tree, trigger.data());
  }

  public static ObjectNode formatCalendar(CalendarDefinition calendar) {
    ObjectNode tree = formatKey(Key.of(calendar.name()), Key.DEFAULT_GROUP);
    writeLayer(tree, calendar.layers().getFirst());
    calendar.layers().stream()
        .skip(1)
        .forEach(layer -> writeLayer(tree.withArrayProperty("also").addObject(), layer));
    return tree;
  }

  private static boolean hasBuiltInSettings(JobDefinition job) {
    String handler = job.spec().handler();
    try {
      return BuiltIns.isBuiltIn(handler)
          && BuiltIns.toJobData(handler, Document.parseJson("", job.data())).equals(job.data());
    } catch (DocumentException _) {
      return false;
    }
  }

  private static void writeLayer(ObjectNode tree, CalendarDefinition.Layer layer) {
    if (layer.description() != null) {
      tree.put("description", layer.description());
    }
    put(tree, "zone", layer.zone());
    switch (layer.excludes()) {
      case Exclusion.Business days -> {
        put(tree, "weekend", days.weekend());
        put(tree, "holidays", days.holidays());
        put(tree, "workdays", days.workdays());
        if (days.lastCoveredDate() != null) {
          tree.put("last-covered-date", days.lastCoveredDate().toString());
        }
      }
      case Exclusion.Holidays days -> put(tree, "exclude-dates", days.dates());
      case Exclusion.Weekly days -> put(tree, "exclude-days-of-week", days.days());
      case Exclusion.Monthly days -> put(tree, "exclude-days-of-month", days.days());
      case Exclusion.Annual days -> put(tree, "exclude-days-of-year", days.days());
      case Exclusion.Daily daily ->
          tree.put(
              daily.inverted() ? "exclude-outside" : "exclude-between",
              daily.from() + "-" + daily.until());
      case Exclusion.Cron cron -> tree.put("exclude-cron", cron.expression());
      case Exclusion.Nothing _ -> tree.put("exclude-nothing", true);
    }
  }

  private static void put(ObjectNode tree, String key, Object value) {
    tree.set(key, DocumentBinder.format(value, Function.identity()));
  }

  private static Object formatReference(Key key) {
    return key.name().contains("/") || key.group().contains("/")
        ? formatKey(key, Key.DEFAULT_GROUP)
        : key.toString();
  }

  private static ObjectNode formatKey(Key key, String defaultGroup) {
    ObjectNode tree = JsonNodeFactory.instance.objectNode().put("name", key.name());
    return key.group().equals(defaultGroup) ? tree : tree.put("group", key.group());
  }

  /** Replaces the text of the job data with its tree. */
  private static ObjectNode embedData(ObjectNode tree, String json) {
    JsonNode data = parseData(json);
    return data.isEmpty() ? tree.without("data") : tree.set("data", data);
  }

  private static JsonNode parseData(String json) {
    return Document.parseJson("Its data", json).tree();
  }
}
