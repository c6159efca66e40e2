package dev.belfry.server.cli.definition;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import dev.belfry.model.Waiting;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.cli.support.TextTable;
import dev.belfry.server.document.YamlText;
import dev.belfry.server.jobsfile.FileFormatter;
import dev.belfry.server.jobsfile.StoredTriggers;
import dev.belfry.store.Catalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

@Command(description = "List jobs, or show one with its triggers and waiting runs.")
public final class JobsCommand extends RemoteCommand {
  @Parameters(arity = "0..1", paramLabel = "JOB", description = "NAME or GROUP/NAME.")
  private @Nullable String job;

  @Option(names = "--group", paramLabel = "GROUP", description = "Only this group.")
  private @Nullable String group;

  @Option(names = "--search", paramLabel = "TEXT", description = "Only names that hold this text.")
  private @Nullable String search;

  @Override
  public Integer call() {
    Catalog catalog = store().catalog();
    if (job != null) {
      if (group != null || search != null) {
        throw usageError("Give either a job, or --group and --search");
      }
      Key key = getNames().requireJob(job);
      return printJob(
          catalog.job(key).orElseThrow(() -> BelfryException.notFound(Kind.JOB.named(key))));
    }
    List<StoredJob> jobs =
        KeyQuery.ALL
            .inGroup(group)
            .containing(search)
            .all(catalog::jobs, stored -> stored.definition().key());
    Map<Key, List<StoredTrigger>> byJob = StoredTriggers.byJob(catalog);
    Function<StoredJob, List<StoredTrigger>> triggers =
        stored -> byJob.getOrDefault(stored.definition().key(), List.of());
    if (json) {
      printJson(jobs.stream().map(stored -> toJson(stored, triggers.apply(stored))).toList());
      return OK;
    }
    return printList(
        jobs, "JOB HANDLER STATE NEXT SCHEDULE", stored -> toRow(stored, triggers.apply(stored)));
  }

  private int printJob(StoredJob stored) {
    Key key = stored.definition().key();
    List<StoredTrigger> triggers =
        store().catalog().triggers(KeyQuery.ALL.ofJob(key).page(null, Limits.MAX_PAGE_SIZE));
    List<Waiting> waiting = store().runs().waiting(key);
    if (triggers.size() == Limits.MAX_PAGE_SIZE) {
      printNotice("These are its first " + Limits.MAX_PAGE_SIZE + " triggers.");
    }
    if (json) {
      printJson(toJson(stored, triggers).putPOJO("waiting", waiting));
      return OK;
    }
    ObjectNode form =
        stored.problem() == null
            ? FileFormatter.formatJob(stored.definition())
            : JsonNodeFactory.instance.objectNode().put("problem", stored.problem());
    YamlText.of(form).lines().forEach(this::printLine);
    printLine("");
    printList(
        triggers,
        "TRIGGER STATE PREVIOUS NEXT SCHEDULE",
        t ->
            TextTable.row(
                t.definition().key(),
                t.state(),
                t.cursor().previous(),
                t.cursor().due(),
                requireNonNullElse(t.problem(), describeSchedule(t))));
    if (!waiting.isEmpty()) {
      printLine("");
      printList(
          waiting,
          "WAITING CAUSE SCHEDULED DUE NEEDS",
          w -> TextTable.row(w.occurrence(), w.cause(), w.scheduled(), w.due(), describeWait(w)));
    }
    return OK;
  }

  private static ObjectNode toJson(StoredJob stored, List<StoredTrigger> triggers) {
    JobDefinition job = stored.definition();
    Instant next = getNextFireTime(triggers);
    return JsonNodeFactory.instance
        .objectNode()
        .put("name", job.key().name())
        .put("group", job.key().group())
        .put("handler", job.spec().handler())
        .put("state", getState(stored, triggers))
        .put("next", next == null ? null : next.toString())
        .putPOJO("job", stored)
        .putPOJO("triggers", triggers);
  }

  private static List<?> toRow(StoredJob stored, List<StoredTrigger> triggers) {
    JobDefinition job = stored.definition();
    List<String> schedules =
        new ArrayList<>(triggers.stream().limit(3).map(JobsCommand::describeSchedule).toList());
    if (triggers.size() > 3) {
      schedules.add((triggers.size() - 3) + " more");
    }
    job.spec().options().after().forEach(other -> schedules.add("after " + other));
    return TextTable.row(
        job.key(),
        job.spec().handler(),
        getState(stored, triggers),
        getNextFireTime(triggers),
        String.join("; ", schedules));
  }

  private static String describeSchedule(StoredTrigger trigger) {
    return trigger.definition().timing().plan().describe();
  }

  private static String getState(StoredJob job, List<StoredTrigger> triggers) {
    Set<TriggerState> states =
        triggers.stream().map(StoredTrigger::state).collect(Collectors.toSet());
    if (job.problem() != null || states.contains(TriggerState.ERROR)) {
      return "error";
    } else if (job.paused() || states.equals(Set.of(TriggerState.PAUSED))) {
      return "paused";
    }
    return states.contains(TriggerState.PAUSED) ? "partly-paused" : "active";
  }

  private static @Nullable Instant getNextFireTime(List<StoredTrigger> triggers) {
    return triggers.stream()
        .filter(trigger -> trigger.state() != TriggerState.PAUSED)
        .map(trigger -> trigger.cursor().due())
        .filter(Objects::nonNull)
        .min(Comparator.naturalOrder())
        .orElse(null);
  }

  private static String describeWait(Waiting waiting) {
    String reason = waiting.reason() == null ? "" : waiting.reason().describe();
    return waiting.shard() == null
        ? reason
        : waiting.shard().describe() + (reason.isEmpty() ? "" : ": " + reason);
  }
}
