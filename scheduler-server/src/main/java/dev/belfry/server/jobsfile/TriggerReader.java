package dev.belfry.server.jobsfile;

import dev.belfry.client.document.Syntax;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.server.document.Dates;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import dev.belfry.time.Plan;
import dev.belfry.time.Zones;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;

/** Reads one trigger of a jobs file. */
final class TriggerReader {
  static final List<String> TYPES = List.of("cron", "every", "delay", "at", "interval", "daily");

  private static final DocumentBinder<TriggerDocument> BINDER =
      new DocumentBinder<>(TriggerDocument.class);
  private static final List<String> KEYS = BINDER.listKeys("name", "group", "fired");

  private TriggerReader() {}

  static DraftTrigger read(Value value, JobDefinition job, ZoneId fileZone) {
    Fields fields = value.fields(KEYS);
    String type = fields.oneOf(TYPES);
    ZoneId zone = fields.find("zone").map(given -> given.as(Zones::parse)).orElse(fileZone);
    var overrides =
        new DocumentBinder.Overrides()
            .withValue("job", job.key())
            .withValue("description", fields.description("description"))
            .withParser("cron", cron -> TextNormalizer.normalize(cron.text()))
            .withParser("every", Value::period)
            .withParser("delay", Value::period)
            .withParser("calendars", names -> names.items().stream().map(Value::name).toList())
            .withParser("data", data -> readData(data, job));
    // A cron expression can name the zone of the times, so the plan is read first.
    TriggerDocument provisional =
        BINDER.read(fields, withTimes(overrides, type.equals("cron") ? Zones.UTC : zone));
    Plan plan = DocumentBinder.convert(value, fields, () -> provisional.toPlan(Syntax.FILE, zone));
    TriggerDocument document = BINDER.read(fields, withTimes(overrides, plan.zone()));
    Key key =
        new Key(
            fields.find("group").map(Value::name).orElse(job.key().group()),
            fields
                .find("name")
                .map(Value::name)
                .orElseGet(() -> TriggerNames.of(job.key(), type, plan, document.at())));
    TriggerDefinition definition =
        DocumentBinder.convert(
            value, fields, () -> document.toModel(key, plan, () -> Instant.EPOCH));
    return new DraftTrigger(definition, fields.find("fired").map(Value::bool).orElse(false), value);
  }

  private static DocumentBinder.Overrides withTimes(
      DocumentBinder.Overrides overrides, ZoneId zone) {
    return overrides
        .withParser("at", time -> time.as(text -> Dates.instant(text, zone)))
        .withParser("start", time -> time.as(text -> Dates.instant(text, zone)))
        .withParser("end", time -> time.as(text -> Dates.end(text, zone)));
  }

  private static String readData(Value value, JobDefinition job) {
    String data = JobData.read(value);
    if (BuiltIns.isBuiltIn(job.spec().handler()) && !data.equals(JobDefinition.NO_DATA)) {
      throw value.error("a built-in job takes no data from its triggers");
    }
    return data;
  }
}
