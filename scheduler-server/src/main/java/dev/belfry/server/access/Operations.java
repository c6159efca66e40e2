package dev.belfry.server.access;

import dev.belfry.client.wire.RawJson;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RateLimit;
import dev.belfry.model.RunBatch;
import dev.belfry.model.RunSelection;
import dev.belfry.model.Stop;
import dev.belfry.spi.Definitions;
import dev.belfry.store.Runs;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Every change that a caller can make. Each checks the caller's role and scope, throwing with
 * reason DENIED, and commits together with its audit entries. Otherwise they behave as the store's
 * methods of the same names.
 */
public final class Operations {
  private record RunState(
      Key job, Outcome outcome, @Nullable Stop stopping, boolean awaitsOperator) {}

  private record QueueState(
      boolean paused, @Nullable Integer limit, @Nullable RateLimit rateLimit) {}

  private record Started(UUID occurrence, @RawJson String data) {}

  private record StartedForDate(LocalDate date, boolean force, List<UUID> occurrences) {}

  private record Backfilled(Instant from, Instant to, boolean force, int count) {}

  private record Settled(Outcome outcome, @Nullable String note) {}

  private record Retried(@Nullable String reason) {}

  private record ChangedRuns(
      @Nullable Settled settlement, @Nullable String reason, List<String> runs) {}

  private final AuditedExecutor auditor;

  Operations(AuditedExecutor auditor) {
    this.auditor = auditor;
  }

  /** Pausing, resuming and resetting need an operator, and all else an admin. */
  public Definitions definitions() {
    return new AuditedDefinitions(auditor);
  }

  public StepOperations steps() {
    return new StepOperations(auditor);
  }

  public AuditedTimers timers() {
    return new AuditedTimers(auditor);
  }

  public UUID runNow(Key job, String data) {
    return runNow(job, data, Map.of());
  }

  /**
   * With data it needs a producer or an admin, as the data overrides the job's own: a payout's
   * amount, say.
   */
  public UUID runNow(Key job, String data, Map<String, String> metadata) {
    return auditor.call(
        DefinitionValidator.isEmpty(data) ? Permission.FIRE : Permission.PRODUCE,
        Target.job(job),
        (view, audit) -> {
          DefinitionValidator.checkData(Kind.JOB, job, data);
          if (!DefinitionValidator.isEmpty(data)) {
            DefinitionValidator.requireAcceptsRunData(view, job);
          }
          UUID occurrence = view.runs().runNow(job, data, metadata);
          audit.record("run", Kind.JOB.named(job), null, new Started(occurrence, data));
          return occurrence;
        });
  }

  public List<UUID> runForDate(
      Key job, LocalDate date, boolean force, Predicate<Instant> timeFilter) {
    return auditor.call(
        Permission.OPERATE,
        Target.job(job),
        (view, audit) -> {
          List<UUID> occurrences = view.runForDate(job, date, force, timeFilter);
          audit.record(
              "run", Kind.JOB.named(job), null, new StartedForDate(date, force, occurrences));
          return occurrences;
        });
  }

  public boolean cancel(long run) {
    return stopRun("cancel", run, runs -> runs.cancel(run));
  }

  public boolean interrupt(long run) {
    return stopRun("interrupt", run, runs -> runs.interrupt(run));
  }

  private boolean stopRun(String action, long run, Predicate<Runs> stop) {
    return auditor.call(
        Permission.OPERATE,
        Target.run(run),
        (view, audit) -> {
          RunState before = readRunState(view, run);
          boolean running = stop.test(view.runs());
          if (running) {
            audit.record(action, "Run " + run, before, readRunState(view, run));
          }
          return running;
        });
  }

  public boolean cancelWaiting(UUID occurrence) {
    return auditor.call(
        Permission.OPERATE,
        Target.occurrence(occurrence),
        (view, audit) -> {
          boolean waited = view.runs().cancelWaiting(occurrence);
          if (waited) {
            audit.record(
                "cancel",
                "Occurrence " + occurrence,
                Map.of("waiting", true),
                Map.of("waiting", false));
          }
          return waited;
        });
  }

  /** A run with an unknown outcome needs a {@code reason}. */
  public void retry(long run, @Nullable String reason) {
    auditor.run(
        Permission.OPERATE,
        Target.run(run),
        (view, audit) -> {
          RunState before = readRunState(view, run);
          view.runs().retry(run, reason);
          Reasons.require(
              "reason", reason, () -> before != null && before.outcome() == Outcome.UNKNOWN);
          audit.record("retry", "Run " + run, before, new Retried(truncate(reason)));
        });
  }

  /** A run with an unknown outcome needs a {@code note}. */
  public void settle(long run, Outcome outcome, @Nullable String note) {
    auditor.run(
        Permission.OPERATE,
        Target.run(run),
        (view, audit) -> {
          RunState before = readRunState(view, run);
          view.runs().settle(run, outcome, note);
          Reasons.require(
              "note", note, () -> before != null && before.outcome() == Outcome.UNKNOWN);
          audit.record("settle", "Run " + run, before, new Settled(outcome, truncate(note)));
        });
  }

  /** A filter retries unknown outcomes only if it names that outcome. */
  public RunBatch retryBatch(
      RunSelection runs, @Nullable String reason, boolean dryRun, @Nullable String cursor) {
    return changeRuns(
        "retry",
        ids -> new ChangedRuns(null, truncate(reason), ids),
        dryRun,
        view -> {
          Reasons.require(
              "reason",
              reason,
              () ->
                  !dryRun
                      && (runs.ids() == null
                          ? runs.outcome() == Outcome.UNKNOWN
                          : hasUnknownOutcome(view, runs)));
          return view.runs().retryBatch(runs, reason, dryRun, cursor);
        });
  }

  public RunBatch settleBatch(
      RunSelection runs,
      Outcome outcome,
      @Nullable String note,
      boolean dryRun,
      @Nullable String cursor) {
    return changeRuns(
        "settle",
        ids -> new ChangedRuns(new Settled(outcome, truncate(note)), null, ids),
        dryRun,
        view -> {
          Reasons.require("note", note, () -> !dryRun && hasUnknownOutcome(view, runs));
          return view.runs().settleBatch(runs, outcome, note, dryRun, cursor);
        });
  }

  /** It covers the whole selection, so that a missing reason stops the first batch. */
  private static boolean hasUnknownOutcome(ServerStore view, RunSelection runs) {
    return ScopeContext.callFiltered(
        ScopeContext.getScope(), () -> view.runDirectory().hasUnknownOutcome(runs));
  }

  private static @Nullable String truncate(@Nullable String text) {
    return Limits.truncate(text, Limits.MAX_DESCRIPTION_LENGTH);
  }

  /** A batch gets one audit entry for each job, which lists the id of each run that it changed. */
  private RunBatch changeRuns(
      String action,
      Function<List<String>, ChangedRuns> describe,
      boolean dryRun,
      Function<ServerStore, RunBatch> change) {
    return auditor.call(
        Permission.OPERATE,
        Target.CHECKED_BY_STORE,
        (view, audit) -> {
          RunBatch batch = change.apply(view);
          if (!dryRun) {
            batch.changed().stream()
                .collect(
                    Collectors.groupingBy(
                        RunBatch.Changed::job,
                        TreeMap::new,
                        Collectors.mapping(run -> Long.toString(run.id()), Collectors.toList())))
                .forEach((job, ids) -> {
                  String subject = ids.size() == 1 ? "Run " + ids.getFirst() : ids.size() + " runs";
                  audit.recordForJob(job, action, subject, null, describe.apply(ids));
                });
          }
          return batch;
        });
  }

  public int backfill(Key trigger, Instant from, Instant to, boolean force) {
    return auditor.call(
        Permission.OPERATE,
        Target.trigger(trigger),
        (view, audit) -> {
          int count = view.runs().backfill(trigger, from, to, force);
          audit.record(
              "backfill",
              Kind.TRIGGER.named(trigger),
              null,
              new Backfilled(from, to, force, count));
          return count;
        });
  }

  public void setQueuePaused(String queue, boolean paused) {
    auditor.run(
        Permission.OPERATE,
        (view, audit) ->
            audit.recordChange(
                AuditedDefinitions.getPauseAction(paused),
                queueSubject(view, queue),
                () -> view.cluster().setQueuePaused(queue, paused)));
  }

  public void setQueueLimit(String queue, @Nullable Integer limit) {
    auditor.run(
        Permission.OPERATE,
        (view, audit) ->
            audit.recordChange(
                "limit",
                queueSubject(view, queue),
                () -> view.cluster().setQueueLimit(queue, limit)));
  }

  public void setQueueRateLimit(String queue, @Nullable RateLimit limit) {
    auditor.run(
        Permission.OPERATE,
        (view, audit) ->
            audit.recordChange(
                "limit",
                queueSubject(view, queue),
                () -> view.cluster().setQueueRateLimit(queue, limit)));
  }

  public void resumeAfterRestore() {
    auditor.run(
        Permission.OPERATE,
        (view, audit) ->
            audit.recordChange(
                "resume",
                new AuditRecorder.Subject(
                    "Restored database",
                    () -> Map.of("paused", view.cluster().isPausedAfterRestore())),
                () -> view.cluster().resumeAfterRestore()));
  }

  /** Needs an admin. */
  public void setRetention(Duration retention) {
    auditor.run(
        Permission.ADMINISTER,
        (view, audit) ->
            audit.recordChange(
                "edit",
                new AuditRecorder.Subject(
                    "Retention", () -> Map.of("retention", view.cluster().retention())),
                () -> view.cluster().setRetention(retention)));
  }

  public TokenOperations tokens() {
    return new TokenOperations(auditor);
  }

  /** Needs an admin. Newest first; for the next page, pass the last id as {@code before}. */
  public Slice<AuditEntry> listAuditEntries(@Nullable Long before, int limit) {
    return auditor
        .caller()
        .callFiltered(
            Permission.ADMINISTER, () -> auditor.store().pages().listAuditEntries(before, limit));
  }

  private static @Nullable RunState readRunState(ServerStore view, long id) {
    return view.runs()
        .find(id)
        .map(run -> new RunState(run.job(), run.outcome(), run.stopping(), run.awaitsOperator()))
        .orElse(null);
  }

  private static AuditRecorder.Subject queueSubject(ServerStore view, String name) {
    return new AuditRecorder.Subject(
        "Queue " + name,
        () ->
            view.cluster().queues().stream()
                .filter(queue -> queue.name().equals(name))
                .map(queue -> new QueueState(queue.paused(), queue.limit(), queue.rateLimit()))
                .findFirst()
                .orElse(new QueueState(false, null, null)));
  }
}
