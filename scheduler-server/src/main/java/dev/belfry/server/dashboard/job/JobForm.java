package dev.belfry.server.dashboard.job;

import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.dashboard.job.Inputs.Input;
import dev.belfry.server.dashboard.job.Inputs.Style;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.YamlText;
import dev.belfry.server.jobsfile.FileFormatter;
import dev.belfry.server.jobsfile.JobsFile;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** The values of the job form's inputs, by name. One that is blank is absent. */
record JobForm(Map<String, String> job, List<Map<String, String>> triggers) {
  /** The inputs that every kind of job has, beside its name, group and description. */
  private static final List<Input> OPTION_INPUTS =
      Stream.concat(
              Stream.of(
                      "queue",
                      "timeout",
                      "deadline",
                      "overlap",
                      "shards",
                      "rate-limit",
                      "concurrency-limit",
                      "limit-key",
                      "retention")
                  .map(Input::text),
              Stream.of(
                  new Input("attempts", "/retry/attempts", Style.TEXT),
                  new Input("delay", "/retry/delay", Style.TEXT),
                  new Input("after", "/after", Style.PICKED)))
          .toList();

  private static final List<String> CHECKBOXES = List.of("recover", "durable", "broadcast");

  private static final List<String> JOB_NAMES =
      Stream.of(
              Stream.of("handler", BuiltIns.HTTP, BuiltIns.COMMAND)
                  .flatMap(kind -> listJobInputs(kind).stream())
                  .map(Input::name),
              CHECKBOXES.stream(),
              Stream.of("kind", Inputs.MORE))
          .flatMap(Function.identity())
          .distinct()
          .toList();

  private static final List<String> TRIGGER_NAMES =
      List.of("stored", "name", "type", "schedule", "zone", "calendars", "misfire", Inputs.MORE);

  static JobForm createBlank(ZoneId zone) {
    return new JobForm(
        Map.of("kind", "handler", "recover", "on", "durable", "on"),
        List.of(createBlankTrigger(zone)));
  }

  static Map<String, String> createBlankTrigger(ZoneId zone) {
    return Map.of("type", "cron", "zone", zone.getId());
  }

  static JobForm parse(PageContext context) {
    List<Map<String, String>> triggers = new ArrayList<>();
    for (int i = 0; context.getTrimmed(i + ".type") != null; i++) {
      if (i == JobEditor.MAX_TRIGGERS) {
        throw BelfryException.invalid(
            "The form takes at most " + JobEditor.MAX_TRIGGERS + " triggers");
      }
      triggers.add(readValues(context, i + ".", TRIGGER_NAMES));
    }
    return new JobForm(readValues(context, "", JOB_NAMES), triggers);
  }

  /** A picker's blank rows stay, apart from the last ones, so that no row changes its index. */
  private static Map<String, String> readValues(
      PageContext context, String prefix, List<String> names) {
    Map<String, String> values = new HashMap<>();
    for (String name : names) {
      List<String> rows =
          context.getParameters(prefix + name).reversed().stream()
              .dropWhile(String::isBlank)
              .toList()
              .reversed();
      if (!rows.isEmpty()) {
        values.put(name, String.join(Inputs.SEPARATOR, rows).replace("\r\n", "\n").stripTrailing());
      }
    }
    return values;
  }

  static Map<String, String> of(JobDefinition job) {
    ObjectNode document = FileFormatter.formatJob(job);
    String kind =
        Stream.of(BuiltIns.HTTP, BuiltIns.COMMAND)
            .filter(document::has)
            .findFirst()
            .orElse("handler");
    if (document.has("class")) {
      document.set("handler", document.remove("class"));
    }
    document.remove(CHECKBOXES);
    Map<String, String> values = Inputs.fill(document, listJobInputs(kind));
    values.put("kind", kind);
    Map.of(
            "recover",
            job.spec().recover(),
            "durable",
            job.durable(),
            "broadcast",
            job.spec().options().broadcast())
        .forEach((name, on) -> values.compute(name, (_, _) -> on ? "on" : null));
    return values;
  }

  static Map<String, String> of(TriggerDefinition trigger, Instant now) {
    ObjectNode document = FileFormatter.formatTrigger(trigger, now);
    String type = JobsFile.TRIGGER_TYPES.stream().filter(document::has).findFirst().orElseThrow();
    Map<String, String> values = Inputs.fill(document, listTriggerInputs(type));
    values.put("type", type);
    values.put("stored", Formats.encodeKey(trigger.key()));
    return values;
  }

  /** The request or command of a built-in job; null for any other. */
  static @Nullable String describeTarget(JobDefinition job) {
    if (!BuiltIns.isBuiltIn(job.spec().handler())) {
      return null;
    }
    Map<String, String> values = of(job);
    return values.containsKey("url")
        ? (values.getOrDefault("method", "") + " " + values.get("url")).strip()
        : values.get("command");
  }

  /** The job as a jobs file has it, without its triggers and whether it is durable. */
  ObjectNode toJobDocument() {
    ObjectNode document =
        Inputs.read(job, listJobInputs(), "").put("recover", job.containsKey("recover"));
    return job.containsKey("broadcast") ? document.put("broadcast", true) : document;
  }

  ObjectNode toTriggerDocument(int index) {
    return Inputs.read(triggers.get(index), listTriggerInputs(index), index + ".");
  }

  /** A new trigger that was given no schedule is no trigger. */
  boolean isUnused(int index) {
    return !triggers.get(index).containsKey("schedule")
        && !triggers.get(index).containsKey("stored");
  }

  /** The job with its triggers, as a jobs file has it. */
  String toYaml() {
    ObjectNode document = toJobDocument().put("durable", job.containsKey("durable"));
    IntStream.range(0, triggers.size())
        .filter(index -> !isUnused(index))
        .forEach(index -> document.withArrayProperty("triggers").add(toTriggerDocument(index)));
    return YamlText.of(Document.parseJson("", document.toString()).tree());
  }

  List<Input> listJobInputs() {
    return listJobInputs(job.getOrDefault("kind", ""));
  }

  private static List<Input> listJobInputs(String kind) {
    List<Input> inputs =
        new ArrayList<>(Stream.of("name", "group", "description").map(Input::text).toList());
    inputs.addAll(
        switch (kind) {
          case BuiltIns.HTTP ->
              List.of(
                  new Input("url", "/http/url", Style.TEXT),
                  new Input("method", "/http/method", Style.TEXT));
          case BuiltIns.COMMAND -> List.of(new Input("command", "/command", Style.LIST));
          default -> List.of(Input.text("handler"), new Input("data", "/data", Style.YAML));
        });
    inputs.addAll(OPTION_INPUTS);
    return inputs;
  }

  List<Input> listTriggerInputs(int index) {
    return listTriggerInputs(triggers.get(index).getOrDefault("type", ""));
  }

  private static List<Input> listTriggerInputs(String type) {
    if (!JobsFile.TRIGGER_TYPES.contains(type)) {
      throw BelfryException.invalid("A trigger's type must be one of " + JobsFile.TRIGGER_TYPES);
    }
    return List.of(
        Input.text("name"),
        new Input("schedule", "/" + type, type.equals("daily") ? Style.INLINE : Style.TEXT),
        Input.text("zone"),
        new Input("calendars", "/calendars", Style.PICKED),
        Input.text("misfire"));
  }
}
