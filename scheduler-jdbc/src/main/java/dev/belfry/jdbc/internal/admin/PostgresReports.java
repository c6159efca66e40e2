package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.cluster.PostgresCluster;
import dev.belfry.jdbc.internal.dates.OccurrenceQueries;
import dev.belfry.jdbc.internal.report.AttentionQueries;
import dev.belfry.jdbc.internal.report.AuditQueries;
import dev.belfry.jdbc.internal.report.BacklogQueries;
import dev.belfry.jdbc.internal.report.BacklogSamples;
import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.report.JobQueries;
import dev.belfry.jdbc.internal.report.ShardQueries;
import dev.belfry.jdbc.internal.run.BackfillPreview;
import dev.belfry.jdbc.internal.run.BackfillWriter;
import dev.belfry.jdbc.internal.service.Reports;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Key;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;

/** The dashboard's queries over one store, or over a view of one. */
record PostgresReports(PostgresStore store) implements Reports {
  @Override
  public JobQueries jobs() {
    return new JobQueries(store);
  }

  @Override
  public HistoryQueries history() {
    return new HistoryQueries(store);
  }

  @Override
  public BacklogQueries backlog() {
    return new BacklogQueries(store);
  }

  @Override
  public BacklogSamples backlogSamples() {
    return new BacklogSamples(store);
  }

  @Override
  public AttentionQueries attention() {
    return new AttentionQueries(store);
  }

  @Override
  public AuditQueries audit() {
    return new AuditQueries(store);
  }

  @Override
  public ShardQueries shards() {
    return new ShardQueries(store);
  }

  @Override
  public BackfillPreview previewBackfill(Key trigger, Instant from, Instant to, boolean force) {
    return store
        .database()
        .write(tx -> new BackfillWriter(tx, store.tables()).preview(trigger, from, to, force));
  }

  @Override
  public OccurrenceQueries.Page listOccurrences(List<Key> jobs, LocalDate from, LocalDate to) {
    return new OccurrenceQueries(store.database(), store.tables()).list(jobs, from, to);
  }

  @Override
  public Map<String, List<String>> listScheduledHandlers(BiPredicate<String, String> laneFilter) {
    return new PostgresCluster(store.database(), store.tables()).listScheduledHandlers(laneFilter);
  }
}
