package dev.belfry.internal.facade;

import dev.belfry.internal.execution.Interceptors;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Waiting;
import dev.belfry.store.Runs;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A store's {@link Runs}, with {@code runNow} passed through the interceptors. */
record InterceptedRuns(Runs delegate, Interceptors interceptors) implements Runs {
  @Override
  public UUID runNow(Key job, String data, Map<String, String> metadata) {
    return interceptors.interceptRunNow(
        job, metadata, entries -> delegate.runNow(job, data, entries));
  }

  @Override
  public List<UUID> runForDate(Key job, LocalDate date, boolean force) {
    return delegate.runForDate(job, date, force);
  }

  @Override
  public List<Run> list(RunQuery query) {
    return delegate.list(query);
  }

  @Override
  public Optional<Run> find(long id) {
    return delegate.find(id);
  }

  @Override
  public List<LogLine> log(long id, long after) {
    return delegate.log(id, after);
  }

  @Override
  public List<Waiting> waiting(Key job) {
    return delegate.waiting(job);
  }

  @Override
  public List<ShardStatus> shards(Key job, UUID occurrence) {
    return delegate.shards(job, occurrence);
  }

  @Override
  public boolean cancel(long id) {
    return delegate.cancel(id);
  }

  @Override
  public boolean interrupt(long id) {
    return delegate.interrupt(id);
  }

  @Override
  public boolean cancelWaiting(UUID occurrence) {
    return delegate.cancelWaiting(occurrence);
  }

  @Override
  public void retry(long id, @Nullable String reason) {
    delegate.retry(id, reason);
  }

  @Override
  public void settle(long id, Outcome outcome, @Nullable String note) {
    delegate.settle(id, outcome, note);
  }

  @Override
  public RunBatch retryBatch(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor) {
    return delegate.retryBatch(runs, reason, dryRun, cursor);
  }

  @Override
  public RunBatch settleBatch(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor) {
    return delegate.settleBatch(runs, outcome, note, dryRun, cursor);
  }

  @Override
  public int backfill(Key trigger, Instant from, Instant to, boolean force) {
    return delegate.backfill(trigger, from, to, force);
  }
}
