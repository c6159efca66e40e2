package dev.belfry.server.jobsfile;

import dev.belfry.client.document.JobDocument;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A job as a file gives it.
 *
 * @param classSource where its class is named, if it has one
 * @param after where each job that it runs after is named
 */
record DraftJob(
    JobDefinition definition,
    List<DraftTrigger> triggers,
    @Nullable Value classSource,
    Map<Key, Value> after,
    Value source) {
  private static final List<String> KINDS =
      List.of("class", "handler", BuiltIns.HTTP, BuiltIns.COMMAND);
  private static final DocumentBinder<JobDocument> BINDER = new DocumentBinder<>(JobDocument.class);
  private static final List<String> KEYS =
      BINDER.listKeys("name", "group", "class", BuiltIns.HTTP, BuiltIns.COMMAND, "triggers");

  static Key key(Value job) {
    return key(job.fields(KEYS));
  }

  /** {@code others} holds the keys of the file's jobs, by how they are written in 'after'. */
  static DraftJob read(Value value, ZoneId fileZone, Map<String, Key> others) {
    Fields fields = value.fields(KEYS);
    Key key = key(fields);
    String kind = fields.oneOf(KINDS);
    String handler = BuiltIns.isBuiltIn(kind) ? kind : fields.get(kind).text().strip();
    Map<Key, Value> after = new LinkedHashMap<>();
    fields.items("after").forEach(item -> after.put(reference(item, others), item));
    JobDocument document =
        BINDER.read(
            fields,
            new DocumentBinder.Overrides()
                .withValue("handler", handler)
                .withValue("description", fields.description("description"))
                .withValue("data", data(fields, kind, handler))
                .withValue("after", List.copyOf(after.keySet()))
                .withParser("queue", Value::name)
                .withParser("limit-key", Value::name)
                .withParser("retention", Value::period));
    JobDefinition job = DocumentBinder.convert(value, fields, () -> document.toModel(key));
    if (!job.durable() && (fields.items("triggers").isEmpty() || !after.isEmpty())) {
      throw fields.get("durable").error("a job without triggers, or with 'after', must be durable");
    }
    return new DraftJob(
        job,
        fields.items("triggers").stream()
            .map(item -> TriggerReader.read(item, job, fileZone))
            .toList(),
        fields.find("class").orElse(null),
        after,
        value);
  }

  DraftJob withSpec(JobSpec spec) {
    return new DraftJob(with(spec, definition.data()), triggers, classSource, after, source);
  }

  /** The definition to store. What only the job's class can say is kept from the stored one. */
  JobDefinition define(@Nullable JobDefinition stored, boolean classesKnown) {
    JobSpec spec = definition.spec();
    if (stored == null || !stored.spec().handler().equals(spec.handler())) {
      return definition;
    }
    JobSpec flags = classesKnown && classSource != null ? spec : stored.spec();
    return with(
        new JobSpec(
            spec.handler(),
            spec.recover(),
            flags.nonConcurrent(),
            flags.persistData(),
            spec.options()),
        JobData.keeping(stored.data(), definition.data()));
  }

  private JobDefinition with(JobSpec spec, String data) {
    return new JobDefinition(
        definition.key(), spec, definition.durable(), definition.description(), data);
  }

  private static Key key(Fields fields) {
    return new Key(
        fields.find("group").map(Value::name).orElse(Key.DEFAULT_GROUP), fields.get("name").name());
  }

  private static Key reference(Value item, Map<String, Key> others) {
    if (item.isMap()) {
      return key(item.fields(List.of("name", "group")));
    }
    String text = item.text().strip();
    String[] parts = text.split("/", 2);
    return item.checked(() ->
        others.containsKey(text)
            ? others.get(text)
            : parts.length == 1 ? Key.of(text) : new Key(parts[0], parts[1]));
  }

  private static String data(Fields fields, String kind, String handler) {
    if (BuiltIns.isBuiltIn(kind)) {
      fields.refuse(
          "cannot go with '" + kind + "', whose settings are the job's data", List.of("data"));
      return JobData.checked(fields.get(kind), BuiltIns.toJobData(kind, fields.get(kind)));
    }
    if (BuiltIns.isBuiltIn(handler)) {
      BuiltIns.toJobData(handler, fields.get("data"));
    }
    return fields.find("data").map(JobData::read).orElse(JobDefinition.NO_DATA);
  }
}
