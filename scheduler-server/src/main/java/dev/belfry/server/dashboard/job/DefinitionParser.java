package dev.belfry.server.dashboard.job;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Turns the job form into definitions. Each error names the input that it concerns. */
record DefinitionParser(PageContext context, JobForm form) {
  private static final Map<String, String> REQUIRED_INPUTS =
      Map.of(
          "name", "Enter a name",
          "handler", "Enter the job's class, or the name of its handler",
          "url", "Enter the URL to request",
          "command", "Enter the program to run");

  /** {@code stored} is the job that the form edits, or null for a new one. */
  JobDefinition parseJob(@Nullable JobDefinition stored) {
    if (stored != null && JobForm.of(stored).equals(form.job())) {
      return stored;
    }
    for (Inputs.Input input : form.listJobInputs()) {
      if (REQUIRED_INPUTS.containsKey(input.name()) && !form.job().containsKey(input.name())) {
        throw new FieldException(input.name(), REQUIRED_INPUTS.get(input.name()));
      }
    }
    ObjectNode document = form.toJobDocument();
    if (document.has("triggers")) {
      throw new FieldException(
          Inputs.MORE, "Triggers have fields of their own, so leave them out of More settings");
    }
    if (form.job().containsKey("after")) {
      resolveUpstreams(
          document.putArray("after"), stored == null ? List.of() : stored.spec().options().after());
    }
    JobDefinition job;
    try {
      job =
          JobsFile.parseJob(Document.parseJson("The job", document.toString()))
              .change(context.getStore(), false)
              .jobs()
              .getFirst();
    } catch (DocumentException e) {
      throw Inputs.locateError(e, form.listJobInputs(), "", "");
    }
    if (stored == null && context.getStore().catalog().job(job.key()).isPresent()) {
      throw new FieldException("name", Kind.JOB.named(job.key()) + " exists already");
    }
    return new JobDefinition(
        stored == null ? job.key() : stored.key(),
        job.spec(),
        form.job().containsKey("durable"),
        job.description(),
        job.data());
  }

  /** Two jobs can print alike, so a name that is in {@code current} keeps its meaning. */
  private void resolveUpstreams(ArrayNode references, List<Key> current) {
    for (String name : Inputs.listPicked(form.job().getOrDefault("after", ""))) {
      Key key =
          current.stream()
              .filter(upstream -> upstream.toString().equals(name))
              .findFirst()
              .or(() -> FieldException.attributeTo("after", () -> context.getInput().findJob(name)))
              .orElseThrow(() ->
                  new FieldException("after", "There is no job " + TextNormalizer.quote(name)));
      references.addObject().put("group", key.group()).put("name", key.name());
    }
  }

  /** The trigger that the inputs at {@code index} were filled from, if it still exists. */
  Optional<StoredTrigger> findStoredTrigger(int index) {
    return Optional.ofNullable(form.triggers().get(index).get("stored"))
        .map(Formats::decodeKey)
        .flatMap(context.getStore().catalog()::trigger);
  }

  /** Refuses an edit that would leave the trigger nothing to run. */
  TriggerDefinition parseTrigger(int index, JobDefinition job) {
    Map<String, String> inputs = form.triggers().get(index);
    if (!inputs.containsKey("schedule")) {
      throw new FieldException(index + ".schedule", "Enter a schedule, or remove this trigger");
    }
    for (String name : Inputs.listPicked(inputs.getOrDefault("calendars", ""))) {
      if (FieldException.attributeTo(
              index + ".calendars", () -> context.getStore().catalog().calendar(name))
          .isEmpty()) {
        throw new FieldException(
            index + ".calendars", "There is no calendar " + TextNormalizer.quote(name));
      }
    }
    ObjectNode document = form.toTriggerDocument(index);
    TriggerDefinition trigger = readTrigger(index, document, job);
    // A generated name derives from the schedule, and stays with a trigger whose schedule is
    // edited.
    if (!document.has("name")) {
      String generatedName = trigger.key().name();
      for (int suffix = 2; isKeptInForm(trigger.key()); suffix++) {
        trigger = readTrigger(index, document.put("name", generatedName + "-" + suffix), job);
      }
    }
    Timing timing = trigger.timing();
    Timing old = findStoredTrigger(index).map(found -> found.definition().timing()).orElse(null);
    Instant now = context.now();
    if (old != null
        && !trigger.defaultStart()
        && old.start().equals(timing.start())
        && !timing.continues(old, now)
        && timing.nominalAfter(now) == null) {
      throw new FieldException(
          index + ".schedule", "This trigger has no time left, so give it a later start");
    }
    return trigger;
  }

  private boolean isKeptInForm(Key trigger) {
    return form.triggers().stream()
        .anyMatch(inputs -> Formats.encodeKey(trigger).equals(inputs.get("stored")));
  }

  private TriggerDefinition readTrigger(int index, ObjectNode document, JobDefinition job) {
    try {
      return JobsFile.parseTrigger(
          Document.parseJson("Trigger", document.toString()), job, context.getStore());
    } catch (DocumentException e) {
      throw Inputs.locateError(e, form.listTriggerInputs(index), index + ".", "schedule");
    }
  }
}
