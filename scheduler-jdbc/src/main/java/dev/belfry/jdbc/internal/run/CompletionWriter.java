package dev.belfry.jdbc.internal.run;

import static dev.belfry.jdbc.internal.sql.Call.nullIfDefault;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.json.UnknownFormatException;
import dev.belfry.internal.lifecycle.CompletionPolicy;
import dev.belfry.internal.lifecycle.Effect;
import dev.belfry.internal.lifecycle.Event;
import dev.belfry.internal.lifecycle.RetryPolicy;
import dev.belfry.jdbc.internal.dates.OrderQueries;
import dev.belfry.jdbc.internal.limit.PermitWriter;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.JobRow;
import dev.belfry.jdbc.internal.table.JobTable;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.jdbc.internal.table.StepTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.jdbc.internal.transition.TransitionBatch;
import dev.belfry.model.Attempt;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Completion;
import dev.belfry.spi.ProgressReport;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The transaction that ends runs. Plain successes take one statement, which deletes each run as its
 * owner (that is the fence), writes its history, and deletes a trigger and a job that were waiting
 * for it. All other runs are locked and go through the state machine.
 */
public final class CompletionWriter {
  private static final Logger LOG = LoggerFactory.getLogger(CompletionWriter.class);

  /** How long a batch may spend on finding the completions that make it fail. */
  private static final long BISECTION_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

  /**
   * The arrays are in the order of the ids, so a binary search finds each run's index in them. Each
   * table is then visited in one pass over its index, with no join for the planner to get wrong.
   * Unless {@code :decided} is set, it leaves out the runs that need the state machine.
   */
  private static final Sql END =
      new Sql(
          """
          WITH deleted AS (
              DELETE FROM belfry.run r WHERE id = ANY (:id::bigint[]) AND node = :node AND cluster = :cluster
                  AND (:decided OR NOT (needs_follow_up OR ((SELECT EXISTS (SELECT FROM belfry.dependency)) AND parent IS NULL
                      AND EXISTS (SELECT FROM belfry.dependency WHERE upstream = r.job_key OFFSET 0))))
              RETURNING width_bucket(id, :id::bigint[]) AS i, id, trigger_id, durable, scheduled_at, occurrence, attempt,
                  business_date, previous_business_date,
                  job_key, trigger_key, cause, node_name, progress, log, trace_id, NOT :decided AND completion_action = 'DELETE' AS retires,
                  nullif(suspension IS NOT NULL, false) AS resumed, limiters, delayed_by, parent, shard_index, shard_count, shard_node,
                  belfry.get_timer_payload(trigger_key, data) AS timer_data),
          recorded AS (
              INSERT INTO belfry.history (business_date, previous_business_date,
                  id, scheduled_at, started_at, ended_at, occurrence, cluster, attempt, job_key,
                  trigger_key, cause, outcome, node_name, error, result, progress, log, trace_id, attempt_json, resumed, delayed_by,
                  parent, shard_index, shard_count, shard_node, timer_data)
              SELECT business_date, previous_business_date,
                  id, scheduled_at, (:started_at::bigint[])[i], (:ended_at::bigint[])[i], occurrence, :cluster, attempt,
                  job_key, trigger_key, cause, coalesce((:outcome::varchar[])[i], 'SUCCEEDED'), node_name,
                  (:error::varchar[])[i], (:result::varchar[])[i],
                  coalesce((:progress::varchar[])[i]::double precision, progress), coalesce((:log::varchar[])[i], log),
                  coalesce((:trace_id::varchar[])[i], trace_id), (:attempt_json::varchar[])[i], resumed, delayed_by, parent, shard_index, shard_count, shard_node,
                  CASE WHEN (:outcome::varchar[])[i] IS NULL AND parent IS NULL THEN timer_data END
              FROM deleted WHERE (:recorded::boolean[])[i]),
          retired AS (
              DELETE FROM belfry.trigger WHERE key = ANY (ARRAY(SELECT trigger_key FROM deleted WHERE retires))
                  AND state = 'FINISHING' AND (id IN (SELECT trigger_id FROM deleted WHERE retires)) IS TRUE
              RETURNING id),
          dropped AS (
              DELETE FROM belfry.job WHERE key = ANY (ARRAY(SELECT job_key FROM deleted WHERE retires AND NOT durable))
                  AND (sole_trigger IN (SELECT id FROM retired)) IS TRUE
              RETURNING sole_trigger)
          SELECT (SELECT count(*) FROM deleted), ARRAY(
              SELECT DISTINCT job_key FROM deleted WHERE retires AND NOT durable
                  AND trigger_id NOT IN (SELECT sole_trigger FROM dropped) AND (trigger_id IN (SELECT id FROM retired)) IS TRUE),
              ARRAY(SELECT unnest(ARRAY[id, limiter]) FROM deleted, unnest(limiters) limiter WHERE limiters IS NOT NULL)
          """);

  private static final Effect.EndRun PLAIN_SUCCESS =
      new Effect.EndRun(Outcome.SUCCEEDED, null, null, false, List.of());

  /** A completion, with what history is to say of it. */
  private record Ending(Completion completion, Instant ended, Effect.EndRun end) {
    @Nullable Instant getStarted() {
      return completion.result() == null ? null : getStart(completion);
    }

    @Nullable String getError() {
      AttemptResult result = completion.result();
      return end.reason() != null || result == null ? end.reason() : result.error();
    }

    @Nullable String encodeLog() {
      ProgressReport report = completion.report();
      List<LogLine> log = report == null ? List.of() : report.log();
      if (!end.notes().isEmpty()) {
        log = new ArrayList<>(log);
        for (String note : end.notes()) {
          log.add(new LogLine(log.isEmpty() ? 1 : log.getLast().number() + 1, ended, note));
        }
      }
      return RunTable.encodeLog(log);
    }
  }

  private record Deleted(
      int runCount, List<String> possibleOrphans, List<PermitWriter.Permit> permits) {
    static Deleted read(Row row) throws SQLException {
      return new Deleted(
          row.getInt(),
          row.getStrings(),
          row.getLongs().stream()
              .gather(Gatherers.windowFixed(2))
              .map(pair -> new PermitWriter.Permit(pair.getFirst(), pair.getLast()))
              .toList());
    }
  }

  private final Database database;
  private final Tables tables;

  public CompletionWriter(Database database, Tables tables) {
    this.database = database;
    this.tables = tables;
  }

  /** Ends runs in transactions of its own, and returns those that must be sent again. */
  public List<Long> end(List<Completion> batch) {
    List<Long> deferred = new ArrayList<>();
    endOrSplit(batch, deferred, System.nanoTime());
    return deferred;
  }

  /** One row that is locked or damaged must not keep the others from ending. */
  private void endOrSplit(List<Completion> batch, List<Long> deferred, long startNanos) {
    try {
      database.write(Database.TimeoutProfile.FAIL_FAST, tx -> end(tx, batch));
    } catch (RuntimeException e) {
      if (!SqlErrors.isRefusal(e)) {
        throw e;
      }
      if (batch.size() == 1
          && !SqlErrors.isLockTimeout(e)
          && !(e instanceof UnknownFormatException)) {
        LOG.warn("Run {} cannot be completed now, and will be tried again", batch.get(0).run(), e);
      }
      if (batch.size() == 1 || System.nanoTime() - startNanos > BISECTION_NANOS) {
        batch.forEach(completion -> deferred.add(completion.run()));
      } else {
        // Shuffled, so that those left over at the timeout are not the same each round.
        List<Completion> shuffled = new ArrayList<>(batch);
        Collections.shuffle(shuffled);
        endOrSplit(shuffled.subList(0, shuffled.size() / 2), deferred, startNanos);
        endOrSplit(shuffled.subList(shuffled.size() / 2, shuffled.size()), deferred, startNanos);
      }
    }
  }

  /** Ends runs in a transaction, and returns how many of them their nodes still owned. */
  public int end(Tx tx, List<Completion> batch) {
    List<Ending> plain = new ArrayList<>(batch.size());
    List<Completion> undecided = new ArrayList<>();
    for (Completion completion : batch) {
      if (CompletionPolicy.isPlainSuccess(completion.result())) {
        plain.add(new Ending(completion, getEnd(tx, completion), PLAIN_SUCCESS));
      } else {
        undecided.add(completion);
      }
    }
    int endedCount = 0;
    List<PermitWriter.Permit> permits = new ArrayList<>();
    for (Tx.Deferred<Deleted> result : deleteRuns(tx, plain, false)) {
      endedCount += result.get().getFirst().runCount();
      permits.addAll(result.get().getFirst().permits());
      tables.jobs().deleteOrphans(tx, result.get().getFirst().possibleOrphans());
    }
    if (endedCount < plain.size()) {
      plain.forEach(ending -> undecided.add(ending.completion()));
    }
    Map<Long, Completion> decided = new HashMap<>();
    if (!undecided.isEmpty()) {
      endedCount += decideAndEnd(tx, undecided, decided, permits);
    }
    if (!permits.isEmpty()) {
      batch.forEach(completion -> decided.putIfAbsent(completion.run(), completion));
      // Limiters are locked last and together, in one order, because many runs share each.
      new PermitWriter(tx, tables).release(permits, decided);
    }
    return endedCount;
  }

  /** Adds each completion as it was applied to {@code byRun}, and the runs' {@code permits}. */
  private int decideAndEnd(
      Tx tx,
      List<Completion> completions,
      Map<Long, Completion> byRun,
      List<PermitWriter.Permit> permits) {
    tx.prefetchTime();
    completions.forEach(completion -> byRun.put(completion.run(), completion));
    List<RunTable.RunRow> runs =
        new ArrayList<>(tables.runs().read(tx, List.copyOf(byRun.keySet()), true));
    runs.removeIf(run -> run.node() != requireNonNull(byRun.get(run.state().id())).node());
    StepTable.reconcile(tx, runs, byRun);
    // Releases go newest first, so that several firings of one trigger can each be undone.
    LinkedHashMap<RunTable.RunRow, Event> events = new LinkedHashMap<>();
    for (RunTable.RunRow run : runs) {
      if (run.state().reserved()) {
        // Its node was lost before it recorded the start.
        byRun.put(run.state().id(), Completion.unstarted(run.node(), run.state().id()));
      }
      Completion completion = requireNonNull(byRun.get(run.state().id()));
      AttemptResult result = completion.result();
      if (result != null) {
        events.putLast(
            run,
            new Event.RunEnded(run.state(), result, getStart(completion), getEnd(tx, completion)));
      } else {
        events.putFirst(run, new Event.RunReleased(run.state(), getStart(completion)));
      }
    }
    TransitionBatch batch = lockState(tx, events);
    List<Ending> endings = new ArrayList<>();
    events.forEach((run, event) -> {
      Completion completion = requireNonNull(byRun.get(run.state().id()));
      for (Effect effect :
          batch.apply(batch.getSnapshot(run.state().attempt()), event).getEffects()) {
        if (effect instanceof Effect.EndRun end) {
          endings.add(new Ending(completion, getEnd(tx, completion), end));
        }
      }
    });
    List<Tx.Deferred<Deleted>> deleted = deleteRuns(tx, endings, true);
    tables
        .history()
        .copyToAttention(
            tx,
            endings.stream()
                .filter(e -> e.end().awaitsOperator())
                .map(e -> e.completion().run())
                .toList());
    batch.write();
    runs.forEach(run -> tables.lanes().notifyCapacity(tx, run.queue()));
    tables
        .triggers()
        .unblock(
            tx, runs.stream().filter(RunTable.RunRow::exclusive).map(this::getJobKey).toList());
    OrderQueries.releaseHeldAttempts(
        tx,
        tables,
        runs.stream()
            .filter(run ->
                run.exclusive()
                    && RetryPolicy.isOrdered(
                        run.state().attempt(), batch.getSnapshot(run.state().attempt()).job()))
            .map(this::getJobKey)
            .toList());
    if (runs.stream().anyMatch(RunTable.RunRow::hasPermits)) {
      deleted.forEach(result -> permits.addAll(result.get().getFirst().permits()));
    }
    return runs.size();
  }

  /**
   * Locks only what an event can change, so that runs of a shared job do not wait for each other.
   */
  private TransitionBatch lockState(Tx tx, Map<RunTable.RunRow, Event> events) {
    Set<String> jobsToLock = new HashSet<>();
    Set<String> jobsToRead = new HashSet<>();
    events.forEach((run, event) ->
        (run.exclusive() || CompletionPolicy.mayChangeJob(event) ? jobsToLock : jobsToRead)
            .add(getJobKey(run)));
    jobsToRead.removeAll(jobsToLock);
    TransitionBatch batch = new TransitionBatch(tx, tables);
    Tx.Deferred<JobRow> locked =
        tx.defer(JobTable.select(jobsToLock, JobTable.LockMode.NO_KEY_UPDATE), JobRow::read);
    tx.query(JobTable.select(jobsToRead, JobTable.LockMode.NONE), JobRow::read).forEach(batch::add);
    locked.get().forEach(batch::add);
    List<Attempt> withTrigger = new ArrayList<>();
    events.forEach((run, event) -> {
      Attempt attempt = run.state().attempt();
      if (CompletionPolicy.mayChangeTrigger(event, batch.getSnapshot(attempt).job())) {
        withTrigger.add(attempt);
      }
    });
    batch.loadTriggers(withTrigger, true);
    batch.loadCalendars();
    return batch;
  }

  private String getJobKey(RunTable.RunRow run) {
    return tables.keys().encode(run.state().attempt().job().key());
  }

  private static Instant getStart(Completion completion) {
    return requireNonNullElse(completion.started(), RunTable.timeOf(completion.run()));
  }

  private static Instant getEnd(Tx tx, Completion completion) {
    return completion.ended() != null ? completion.ended() : tx.now();
  }

  /** Queues one statement for each node. */
  private static List<Tx.Deferred<Deleted>> deleteRuns(
      Tx tx, List<Ending> endings, boolean decided) {
    List<Tx.Deferred<Deleted>> results = new ArrayList<>();
    endings.stream()
        .sorted(Comparator.comparingLong(e -> e.completion().run()))
        .collect(Collectors.groupingBy(e -> e.completion().node()))
        .forEach((node, own) ->
            results.add(
                tx.defer(bind(own).with("node", node).with("decided", decided), Deleted::read)));
    return results;
  }

  private static Call bind(List<Ending> sorted) {
    return END.over(sorted)
        .longColumn("id", e -> e.completion().run())
        .booleanColumn("recorded", e -> e.end().outcome() != null)
        .stringColumn("outcome", e -> nullIfDefault(e.end().outcome(), Outcome.SUCCEEDED))
        .instantColumn("started_at", Ending::getStarted)
        .longColumn("ended_at", e -> e.ended().toEpochMilli())
        .stringColumn("error", Ending::getError)
        .stringColumn(
            "result", e -> e.completion().result() == null ? null : e.completion().result().value())
        .stringColumn(
            "progress",
            e -> e.completion().report() == null ? null : e.completion().report().progress())
        .stringColumn("log", Ending::encodeLog)
        .stringColumn(
            "trace_id",
            e -> e.completion().report() == null ? null : e.completion().report().traceId())
        .stringColumn(
            "attempt_json",
            e -> e.end().retryable() == null ? null : Json.write(e.end().retryable()));
  }
}
