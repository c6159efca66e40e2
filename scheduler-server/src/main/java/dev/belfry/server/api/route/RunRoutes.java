package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.FIRE;
import static dev.belfry.server.access.Permission.LOOK_UP;
import static dev.belfry.server.access.Permission.OPERATE;
import static dev.belfry.server.access.Permission.READ;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.Bodies;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Limits;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.ShardStatus;
import dev.belfry.model.Waiting;
import dev.belfry.server.access.Command;
import java.time.Instant;
import java.util.UUID;

/** History, and what an operator does to runs. */
public final class RunRoutes {
  private RunRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .get("/runs", READ, "List running and finished attempts, newest first")
        .queryKey("job")
        .queryKey("trigger")
        .query("outcome", Outcome.class, "Only those with this outcome")
        .query("node", String.class, "Only those of the node with this name")
        .query("occurrence", UUID.class, "Only the attempts at this occurrence")
        .query("from", Instant.class, "Claimed or recorded at this time or later")
        .query("to", Instant.class, "Claimed or recorded before this time")
        .query("awaitingOperator", Boolean.class, "Only those to retry or settle")
        .pages(
            Run.class,
            call -> call.store.pages().listRuns(parseRunQuery(call)),
            run -> Long.toString(run.id()));
    routes
        .get("/runs/{id}", LOOK_UP, "Read a run")
        .returns(
            Run.class,
            call ->
                call.store
                    .runs()
                    .find(getRunId(call))
                    .orElseThrow(() -> BelfryException.notFound("Run " + getRunId(call))));
    routes
        .get("/runs/{id}/log", READ, "Read a run's log, also while it runs")
        .query("after", Long.class, "Only lines with higher numbers")
        .lists(
            LogLine.class,
            call ->
                call.store
                    .runs()
                    .log(
                        getRunId(call),
                        requireNonNullElse(call.query("after", Long::valueOf), 0L)));
    routes
        .get(
            "/jobs/{group}/{name}/waiting",
            READ,
            "List a job's occurrences that wait for an attempt")
        .lists(Waiting.class, call -> call.store.runs().waiting(call.key()));
    routes
        .get(
            "/jobs/{group}/{name}/occurrences/{occurrence}/shards",
            READ,
            "List the latest attempt of each shard of an occurrence")
        .lists(
            ShardStatus.class,
            call ->
                call.store.runs().shards(call.key(), call.path("occurrence", UUID::fromString)));
    addActionRoutes(routes);
  }

  private static void addActionRoutes(Routes routes) {
    routes
        .post("/jobs/{group}/{name}/run", FIRE, "Run a job once, now, even if it is paused")
        .takes(Bodies.RunNow.class)
        .submits(call -> {
          Bodies.RunNow body = call.body(Bodies.RunNow.class);
          String data = requireNonNullElse(body.data(), JobDefinition.NO_DATA);
          return new Command.RunNow(
              call.key(), data, call.request.addTrace(Limits.checkMetadata(body.metadata())));
        })
        .returns(Bodies.Occurrence.class, Bodies.Occurrence::new);
    routes
        .post(
            "/jobs/{group}/{name}/run-for-date",
            OPERATE,
            "Run a job's own occurrences of a business date")
        .takes(Bodies.RunForDate.class)
        .returns(
            Bodies.OccurrenceIds.class,
            call -> {
              Bodies.RunForDate body = call.body(Bodies.RunForDate.class);
              return new Bodies.OccurrenceIds(
                  call.operations.runForDate(call.key(), body.date(), body.force(), _ -> true));
            });
    routes
        .post("/runs/{id}/cancel", OPERATE, "Tell a running attempt to stop; it is not retried")
        .returns(
            Bodies.Done.class, call -> new Bodies.Done(call.operations.cancel(getRunId(call))));
    routes
        .post(
            "/runs/{id}/interrupt", OPERATE, "Interrupt a running InterruptableJob, as Quartz does")
        .returns(
            Bodies.Done.class, call -> new Bodies.Done(call.operations.interrupt(getRunId(call))));
    routes
        .post("/runs/{id}/retry", OPERATE, "Give an occurrence that did not succeed a new attempt")
        .takes(Bodies.RetryReason.class)
        .does(call ->
            call.operations.retry(getRunId(call), call.body(Bodies.RetryReason.class).reason()));
    routes
        .post("/runs/{id}/settle", OPERATE, "Record what became of a run that awaits an operator")
        .takes(Bodies.Settlement.class)
        .does(call -> {
          Bodies.Settlement settlement = call.body(Bodies.Settlement.class);
          call.operations.settle(getRunId(call), settlement.outcome(), settlement.note());
        });
    routes
        .post(
            "/occurrences/{occurrence}/cancel",
            OPERATE,
            "Drop the waiting attempt of an occurrence")
        .returns(
            Bodies.Done.class,
            call ->
                new Bodies.Done(
                    call.operations.cancelWaiting(call.path("occurrence", UUID::fromString))));
    routes
        .post(
            "/triggers/{group}/{name}/backfill",
            OPERATE,
            "Run a trigger's past occurrences that have not succeeded")
        .takes(Bodies.BackfillRange.class)
        .returns(
            Bodies.Count.class,
            call -> {
              Bodies.BackfillRange range = call.body(Bodies.BackfillRange.class);
              return new Bodies.Count(
                  call.operations.backfill(call.key(), range.from(), range.to(), range.force()));
            });
  }

  private static RunQuery parseRunQuery(ApiCall call) {
    return new RunQuery(
        call.queryKey("job"),
        call.queryKey("trigger"),
        call.queryAs("outcome", Outcome.class),
        call.query("node"),
        call.query("occurrence", UUID::fromString),
        call.queryAs("from", Instant.class),
        call.queryAs("to", Instant.class),
        call.flag("awaitingOperator"),
        call.query("cursor", Long::valueOf),
        call.limit());
  }

  private static long getRunId(ApiCall call) {
    return call.path("id", Long::valueOf);
  }
}
