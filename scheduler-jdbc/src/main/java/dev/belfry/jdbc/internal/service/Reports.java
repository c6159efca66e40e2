package dev.belfry.jdbc.internal.service;

import dev.belfry.jdbc.internal.dates.OccurrenceQueries;
import dev.belfry.jdbc.internal.report.AttentionQueries;
import dev.belfry.jdbc.internal.report.AuditQueries;
import dev.belfry.jdbc.internal.report.BacklogQueries;
import dev.belfry.jdbc.internal.report.BacklogSamples;
import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.report.JobQueries;
import dev.belfry.jdbc.internal.report.ShardQueries;
import dev.belfry.jdbc.internal.run.BackfillPreview;
import dev.belfry.model.Key;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The dashboard's read-only queries. */
public interface Reports {
  JobQueries jobs();

  HistoryQueries history();

  BacklogQueries backlog();

  BacklogSamples backlogSamples();

  AttentionQueries attention();

  AuditQueries audit();

  ShardQueries shards();

  /**
   * The handlers that have work scheduled, by queue, among the pairs that pass {@code laneFilter}.
   */
  Map<String, List<String>> listScheduledHandlers(BiPredicate<String, String> laneFilter);

  /** What {@link dev.belfry.store.Runs#backfill} would do. */
  BackfillPreview previewBackfill(Key trigger, Instant from, Instant to, boolean force);

  /** See {@link OccurrenceQueries#list}. */
  OccurrenceQueries.Page listOccurrences(List<Key> jobs, LocalDate from, LocalDate to);
}
