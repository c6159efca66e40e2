package dev.belfry.server.dashboard.run;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TimerKey;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.tracing.TraceUrlTemplate;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One attempt with its log, and the timeline of its occurrence. */
public record RunPage(ServerStore store, @Nullable TraceUrlTemplate traceUrl) {
  private static final Set<Outcome> RETRYABLE =
      Set.of(Outcome.FAILED, Outcome.TIMED_OUT, Outcome.CANCELLED, Outcome.UNKNOWN);

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/runs/{id}", this::renderRun);
  }

  private void renderRun(PageContext context) {
    Run run = RunActions.requireRun(context);
    OccurrenceState occurrence = OccurrenceState.load(store, run);
    boolean isLatest =
        occurrence.pending() == null
            && occurrence.attempts().stream().noneMatch(other -> other.id() > run.id());
    int shardOffset =
        Math.clamp(
            requireNonNullElse(context.getInput().getLong("shards"), 0L),
            0,
            Limits.MAX_SHARD_COUNT);
    context
        .with("run", run)
        .with("occurrence", occurrence)
        .with("timeline", Timeline.build(store, occurrence, context.getFormats(), shardOffset))
        .with("shardOffset", shardOffset)
        .with("jobDeleted", store.catalog().job(run.job()).isEmpty())
        .with("log", store.runs().log(run.id(), 0))
        .with(
            "retryable",
            run.awaitsOperator()
                || (isLatest && run.started() != null && RETRYABLE.contains(run.outcome())))
        .with("parent", findParent(run).orElse(null))
        .with("payload", findPayload(run).orElse(null))
        .with(
            "traceLink",
            traceUrl == null || run.traceId() == null ? null : traceUrl.expand(run.traceId()))
        .render("run");
  }

  /** The run of the whole occurrence, which was claimed before its shards. */
  private Optional<Run> findParent(Run run) {
    return Optional.ofNullable(run.shard())
        .flatMap(shard ->
            store
                .runs()
                .list(
                    RunQuery.ALL
                        .withJob(run.job())
                        .withOccurrence(shard.parent())
                        .page(run.id(), 1))
                .stream()
                .findFirst());
  }

  /** A timer's key can be used again, and then names another occurrence. */
  private Optional<String> findPayload(Run run) {
    return Optional.ofNullable(run.trigger())
        .filter(trigger -> TimerKey.isTimerGroup(trigger.group()))
        .flatMap(trigger -> store.timers().find(TimerKey.of(trigger)))
        .filter(timer -> timer.occurrence().equals(run.occurrence()))
        .map(StoredTimer::data);
  }
}
