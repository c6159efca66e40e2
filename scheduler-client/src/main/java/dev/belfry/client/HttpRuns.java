package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.BulkRunBodies;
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

/** History and the operator's actions, through the REST API. */
record HttpRuns(Transport transport) implements Runs {
  @Override
  public List<Run> list(RunQuery query) {
    return transport.listPages(
        () ->
            Request.get("/runs")
                .withKey("job", query.job())
                .withKey("trigger", query.trigger())
                .with("outcome", query.outcome())
                .with("node", query.node())
                .with("occurrence", query.occurrence())
                .with("from", query.from())
                .with("to", query.to())
                .with("awaitingOperator", query.awaitingOperator()),
        query.before(),
        query.limit(),
        Run.class);
  }

  @Override
  public Optional<Run> find(long id) {
    return transport.find(Request.get("/runs/{}", id), Run.class);
  }

  @Override
  public List<LogLine> log(long id, long after) {
    return transport.list(Request.get("/runs/{}/log", id).with("after", after), LogLine.class);
  }

  @Override
  public List<Waiting> waiting(Key job) {
    return transport.list(
        Request.get("/jobs/{}/{}/waiting", job.group(), job.name()), Waiting.class);
  }

  @Override
  public UUID runNow(Key job, String data, Map<String, String> metadata) {
    Request request =
        Request.write("POST", "/jobs/{}/{}/run", job.group(), job.name())
            .body(new Bodies.RunNow(data, metadata.isEmpty() ? null : metadata));
    return transport.fetch(request, Bodies.Occurrence.class).occurrence();
  }

  @Override
  public List<ShardStatus> shards(Key job, UUID occurrence) {
    return transport.list(
        Request.get("/jobs/{}/{}/occurrences/{}/shards", job.group(), job.name(), occurrence),
        ShardStatus.class);
  }

  @Override
  public List<UUID> runForDate(Key job, LocalDate date, boolean force) {
    Request request =
        Request.write("POST", "/jobs/{}/{}/run-for-date", job.group(), job.name())
            .body(new Bodies.RunForDate(date, force));
    return transport.fetch(request, Bodies.OccurrenceIds.class).occurrences();
  }

  @Override
  public boolean cancel(long id) {
    return postAction("/runs/{}/cancel", id);
  }

  @Override
  public boolean interrupt(long id) {
    return postAction("/runs/{}/interrupt", id);
  }

  @Override
  public boolean cancelWaiting(UUID occurrence) {
    return postAction("/occurrences/{}/cancel", occurrence);
  }

  @Override
  public void retry(long id, @Nullable String reason) {
    transport.send(
        Request.write("POST", "/runs/{}/retry", id).body(new Bodies.RetryReason(reason)));
  }

  @Override
  public void settle(long id, Outcome outcome, @Nullable String note) {
    transport.send(
        Request.write("POST", "/runs/{}/settle", id).body(new Bodies.Settlement(outcome, note)));
  }

  @Override
  public RunBatch retryBatch(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor) {
    return transport.fetch(
        Request.write("POST", "/runs/retry")
            .body(new BulkRunBodies.BulkRetry(runs, reason, dryRun, cursor)),
        RunBatch.class);
  }

  @Override
  public RunBatch settleBatch(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor) {
    return transport.fetch(
        Request.write("POST", "/runs/settle")
            .body(new BulkRunBodies.BulkSettlement(runs, outcome, note, dryRun, cursor)),
        RunBatch.class);
  }

  @Override
  public int backfill(Key trigger, Instant from, Instant to, boolean force) {
    Request request =
        Request.write("POST", "/triggers/{}/{}/backfill", trigger.group(), trigger.name())
            .body(new Bodies.BackfillRange(from, to, force));
    return transport.fetch(request, Bodies.Count.class).count();
  }

  private boolean postAction(String path, Object id) {
    return transport.fetch(Request.write("POST", path, id), Bodies.Done.class).done();
  }
}
