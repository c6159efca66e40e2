package dev.belfry.jdbc.internal.quartz.export;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.lifecycle.PendingAttempt;
import dev.belfry.jdbc.internal.importer.LockedCluster;
import dev.belfry.jdbc.internal.quartz.table.QuartzTables;
import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerCompletionAction;
import dev.belfry.model.TriggerState;
import dev.belfry.model.Waiting;
import dev.belfry.store.Catalog;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Streams one cluster into the rows of its Quartz scheduler, and reports each loss. */
final class ClusterExporter {
  /** A package and a capitalized simple name. Any other handler was registered by name. */
  private static final Pattern CLASS_NAME =
      Pattern.compile("([\\p{L}_$][\\p{L}\\d_$]*\\.)*\\p{Lu}[\\p{L}\\d_$]*");

  private final LockedCluster cluster;
  private final Catalog catalog;
  private final ExportReport report;
  private final JobDataSerializer serializer;
  private final TriggerConverter converter;
  private final QuartzRowWriter writer;
  private final Set<String> namedHandlers = new HashSet<>();
  private final Set<Key> restoredJobs = new HashSet<>();

  /** Triggers whose last firing is a pending attempt, which is written in their place. */
  private final Set<UUID> replacedTriggers = new HashSet<>();

  private int metadataCount;

  ClusterExporter(
      QuartzExport options,
      LockedCluster cluster,
      QuartzTables tables,
      @Nullable ZoneId zone,
      ExportReport report) {
    this.cluster = cluster;
    this.report = report;
    catalog = cluster.catalog();
    writer = new QuartzRowWriter(tables, cluster.name(), options.dryRun());
    serializer =
        new JobDataSerializer(
            options.dataClasses(), options.useProperties() || writer.hasPropertiesData());
    converter = new TriggerConverter(serializer, zone, cluster.cluster().now());
  }

  QuartzExport.Summary run() {
    writer.deleteRows();
    for (String name : catalog.calendarNames()) {
      report.exportItem(
          "calendar " + name,
          onLoss ->
              writer.addCalendar(
                  name,
                  CalendarConverter.serialize(
                      catalog.calendar(name).orElseThrow().definition(), onLoss)));
    }
    forEachDefinition(catalog::jobs, job -> job.definition().key(), this::exportStoredJob);
    cluster.forEachPendingAttempt(this::exportPendingAttempt);
    forEachDefinition(
        catalog::triggers, trigger -> trigger.definition().key(), this::exportTrigger);
    exportPauses();
    reportQueues();
    for (Map.Entry<Key, Long> count : cluster.countOccurrencesWithSteps()) {
      report.addLoss(
          "job %s: the steps and signals of its pending occurrences (%d) are not written, so Quartz would repeat finished steps"
              .formatted(count.getKey(), count.getValue()));
    }
    reportRuns(RunQuery.ALL.onlyAwaitingOperator(), "awaits an operator; it is not written");
    reportRuns(
        RunQuery.ALL.withOutcome(Outcome.RUNNING),
        "has not ended, and is not written; a started node would recover or record it");
    if (metadataCount > 0) {
      report.addWarning(
          "the metadata of " + metadataCount + " triggers, such as trace context, is not written");
    }
    return writer.finish(namedHandlers);
  }

  private static <T> void forEachDefinition(
      Function<KeyQuery, List<T>> fetchPage, Function<T, Key> toKey, Consumer<T> consumer) {
    List<T> page = fetchPage.apply(KeyQuery.ALL.page(null, Limits.MAX_PAGE_SIZE));
    while (!page.isEmpty()) {
      page.forEach(consumer);
      page = fetchPage.apply(KeyQuery.ALL.page(toKey.apply(page.getLast()), Limits.MAX_PAGE_SIZE));
    }
  }

  private void exportStoredJob(StoredJob stored) {
    JobDefinition job = stored.definition();
    exportJob(job, stored.problem());
    if (!job.spec().options().after().isEmpty()) {
      for (Waiting waiting : cluster.runs().waiting(job.key())) {
        if (waiting.due() == null) {
          report.addLoss(
              "job %s: its occurrence of %s waits for %s; it is not written"
                  .formatted(job.key(), waiting.scheduled(), waiting.waitsFor()));
        }
      }
    }
  }

  private void exportJob(JobDefinition job, @Nullable String problem) {
    report.exportItem(
        "job " + job.key(),
        onLoss -> {
          if (problem != null) {
            throw new IllegalArgumentException(problem);
          }
          JobSpec spec = job.spec();
          if (!CLASS_NAME.matcher(spec.handler()).matches()) {
            namedHandlers.add(spec.handler());
            onLoss.accept(
                "its handler '"
                    + spec.handler()
                    + "' is not a job class; its triggers are written as paused");
          }
          JobOptions options = spec.options();
          if (!options.equals(JobOptions.NONE)
              && !(spec.nonConcurrent()
                  && options.equals(JobOptions.NONE.withOverlap(Overlap.WAIT)))) {
            onLoss.accept("its options " + Json.write(options) + " are not written");
          }
          writer.addJob(job, serializer.serialize(serializer.decode(job.data())), onLoss);
        });
  }

  private void exportPendingAttempt(PendingAttempt pending) {
    Attempt attempt = pending.attempt();
    Key jobKey = attempt.job().key();
    if (attempt.shard() != null || attempt.shardCount() != null) {
      // In Quartz each of these would run the whole job. A running parent is reported as a run.
      if (attempt.shardCount() != null) {
        report.addLoss(
            "job %s: its occurrence of %s has shards to retry; it is not written"
                .formatted(jobKey, attempt.scheduled()));
      }
      return;
    }
    StoredJob job = catalog.job(jobKey).orElse(null);
    if (job == null && restoredJobs.add(jobKey)) {
      exportJob(attempt.job(), null);
    }
    Key triggerKey = attempt.trigger();
    StoredTrigger trigger =
        triggerKey == null
            ? null
            : catalog
                .trigger(triggerKey)
                .filter(found -> found.id().equals(attempt.triggerId()))
                .orElse(null);
    boolean replacesTrigger =
        trigger != null
            && attempt.completionAction() == TriggerCompletionAction.DELETE
            && replacedTriggers.add(trigger.id());
    boolean paused =
        pending.paused()
            || (attempt.cause() != Cause.MANUAL && job != null && job.paused())
            || (attempt.cause() == Cause.SCHEDULE
                && trigger != null
                && trigger.state() == TriggerState.PAUSED);
    report.exportItem(
        "job %s, occurrence of %s".formatted(jobKey, attempt.scheduled()),
        onLoss ->
            writer.addTrigger(
                converter.convertAttempt(
                    pending, replacesTrigger ? triggerKey : null, paused, onLoss),
                onLoss));
  }

  private void exportTrigger(StoredTrigger trigger) {
    if (replacedTriggers.contains(trigger.id())) {
      return;
    }
    if (!trigger.definition().metadata().isEmpty()) {
      metadataCount++;
    }
    report.exportItem(
        "trigger " + trigger.definition().key(),
        onLoss ->
            converter
                .convertTrigger(trigger, onLoss)
                .ifPresent(row -> writer.addTrigger(row, onLoss)));
  }

  private void exportPauses() {
    catalog.pausedGroups(Kind.TRIGGER).forEach(writer::addPausedGroup);
    if (cluster.areAllGroupsPaused()) {
      writer.addPausedGroup(QuartzTables.ALL_GROUPS_PAUSED);
    }
    for (String group : catalog.pausedGroups(Kind.JOB)) {
      report.addLoss(
          "job group "
              + group
              + ": its present triggers are written as paused, but Quartz does not pause new ones");
    }
  }

  private void reportQueues() {
    for (QueueStatus queue : cluster.cluster().queues()) {
      if (queue.paused()) {
        report.addLoss(
            "queue " + queue.name() + ": its pause is not written, so Quartz runs its jobs");
      }
      if (queue.limit() != null) {
        report.addLoss(
            "queue " + queue.name() + ": its limit of " + queue.limit() + " is not written");
      }
      if (queue.rateLimit() != null) {
        report.addLoss(
            "queue "
                + queue.name()
                + ": its rate limit of "
                + queue.rateLimit()
                + " is not written");
      }
    }
  }

  private void reportRuns(RunQuery query, String loss) {
    List<Run> page = cluster.runs().list(query.page(null, Limits.MAX_PAGE_SIZE));
    while (!page.isEmpty()) {
      for (Run run : page) {
        report.addLoss(
            "job %s: run %d, scheduled for %s, %s"
                .formatted(run.job(), run.id(), run.scheduled(), loss));
      }
      page = cluster.runs().list(query.page(page.getLast().id(), Limits.MAX_PAGE_SIZE));
    }
  }
}
