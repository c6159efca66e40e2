package dev.belfry.server.api.route;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.NodeInfo;
import dev.belfry.server.access.Permission;
import dev.belfry.server.metrics.Metrics;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import dev.belfry.spi.Lane;
import dev.belfry.spi.StepJournal;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What remote workers call: the store's {@link Dispatch}, but only ever for remote nodes. */
public final class WorkerRoutes {

  private static final Duration MAX_POLL_TIMEOUT = Duration.ofSeconds(20);

  private final Dispatch dispatch;
  private final StepJournal stepJournal;
  private final WorkerAuthorizer authorizer;
  private final WorkerRestrictions restrictions;
  private final Metrics metrics;

  public WorkerRoutes(ServerStore store, WorkerAuthorizer authorizer, Metrics metrics) {
    dispatch = store.dispatch();
    stepJournal = store.stepJournal();
    this.authorizer = authorizer;
    restrictions = new WorkerRestrictions(store);
    this.metrics = metrics;
  }

  public void addTo(Routes routes) {
    StepRoutes.addWorkerRoutes(
        routes, stepJournal, call -> authorizer.requireWorker(getNodeId(call)));
    routes
        .dispatch("POST", "/workers", "Join as a remote worker")
        .query("protocol", Integer.class, "Required: " + Wire.WORKER_PROTOCOL)
        .takes(NodeInfo.class)
        .authorizesWorker(call ->
            WorkerAuthorizer.requireQueues(
                call.caller, call.body(NodeInfo.class).workers().keySet()))
        .creates(Bodies.Joined.class, this::join);
    routes
        .dispatch(
            "POST",
            "/workers/{node}/heartbeat",
            "Renew a lease; FENCED means that the worker must join again")
        .takes(HeartbeatRequest.class)
        .returns(
            HeartbeatResponse.class,
            call ->
                restrictions.heartbeat(
                    authorizer.requireWorker(getNodeId(call)),
                    call.body(HeartbeatRequest.class),
                    call.caller.getScope(Permission.WORK)));
    routes
        .dispatch(
            "DELETE", "/workers/{node}", "End a lease; runs that are still owned count as lost")
        .does(call -> {
          if (authorizer.isWorker(getNodeId(call))) {
            dispatch.leave(getNodeId(call));
          }
        });
    routes
        .dispatch("GET", "/workers/{node}/runs", "List the ids of the runs that a worker owns")
        .lists(
            Long.class,
            call ->
                authorizer.isWorker(getNodeId(call))
                    ? dispatch.listOwnedRuns(getNodeId(call))
                    : List.of());
    routes
        .dispatch(
            "POST", "/workers/{node}/reports", "Store the progress and logs of running attempts")
        .takes(Bodies.Reports.class)
        .does(call ->
            dispatch.report(
                authorizer.requireWorker(getNodeId(call)),
                call.body(Bodies.Reports.class).reports()));
    routes
        .add(
            "POST",
            "/work/due",
            Route.Mode.LONG_POLL,
            Permission.WORK,
            "Wait, for at most 20 s, until lanes of a queue have due work")
        .takes(Bodies.Poll.class)
        .authorizesWorker(call ->
            WorkerAuthorizer.requireQueues(
                call.caller, List.of(call.body(Bodies.Poll.class).queue())))
        .lists(Lane.class, call -> awaitDue(call.body(Bodies.Poll.class)));
    routes
        .dispatch("POST", "/work/claims", "Claim due work; never repeat this blindly")
        .takes(ClaimRequest.class)
        .authorizesWorker(call -> {
          ClaimRequest request = call.body(ClaimRequest.class);
          WorkerAuthorizer.requireQueues(call.caller, List.of(request.queue()));
          authorizer.requireNodes(call.caller, Stream.of(request.node()));
        })
        .returns(Claims.class, call -> claim(call.body(ClaimRequest.class)));
    routes
        .dispatch(
            "POST",
            "/workers/{node}/confirmations",
            "Of a worker's unstarted runs, list those that may still start")
        .takes(Bodies.Unstarted.class)
        .lists(
            Long.class,
            call ->
                dispatch.confirm(
                    authorizer.requireWorker(getNodeId(call)),
                    call.body(Bodies.Unstarted.class).runs()));
    routes
        .dispatch(
            "POST",
            "/workers/{node}/rate-limited-starts",
            "Record that rate-limited runs have started")
        .takes(Bodies.Starts.class)
        .does(call ->
            dispatch.reportRateLimitedStarts(
                authorizer.requireWorker(getNodeId(call)),
                call.body(Bodies.Starts.class).starts()));
    routes
        .dispatch("POST", "/workers/{node}/starts", "Record that reserved runs start")
        .takes(Bodies.Unstarted.class)
        .does(call ->
            dispatch.markStarted(
                authorizer.requireWorker(getNodeId(call)),
                call.body(Bodies.Unstarted.class).runs()));
    routes
        .dispatch("POST", "/work/completions", "End runs; answers with those to send again")
        .takes(Bodies.Completions.class)
        .authorizesWorker(call ->
            authorizer.requireNodes(
                call.caller,
                call.body(Bodies.Completions.class).completions().stream().map(Completion::node)))
        .lists(Long.class, call -> complete(call.body(Bodies.Completions.class).completions()));
    routes
        .dispatch("PUT", "/subscribers/{name}", "Have alerts kept for a subscriber")
        .does(call -> dispatch.subscribe(call.path("name")));
    routes
        .dispatch(
            "POST", "/subscribers/{name}/take", "Take a subscriber's next alert, if there is one")
        .lists(Alert.class, call -> dispatch.takeAlert(call.path("name")).stream().toList());
    routes
        .dispatch(
            "POST",
            "/subscribers/{name}/delivered",
            "Confirm an alert, so that it does not come again")
        .takes(Bodies.Delivery.class)
        .does(call ->
            dispatch.acknowledgeAlert(call.path("name"), call.body(Bodies.Delivery.class).alert()));
  }

  /** A worker of another protocol could claim runs and then be unable to complete them. */
  private Bodies.Joined join(ApiCall call) {
    int protocol = requireNonNullElse(call.query("protocol", Integer::valueOf), 1);
    if (protocol != Wire.WORKER_PROTOCOL) {
      throw BelfryException.invalid(
          "The worker uses protocol %d, but this server needs %d. Upgrade scheduler-client to the server's version"
              .formatted(protocol, Wire.WORKER_PROTOCOL));
    }
    NodeInfo given = call.body(NodeInfo.class);
    return new Bodies.Joined(
        dispatch.join(new NodeInfo(given.name(), given.workers(), given.lease(), true)));
  }

  private List<Lane> awaitDue(Bodies.Poll poll) {
    if (poll.timeout().isNegative() || poll.timeout().compareTo(MAX_POLL_TIMEOUT) > 0) {
      throw new IllegalArgumentException(
          "The poll's timeout must be between PT0S and "
              + MAX_POLL_TIMEOUT
              + ", but was "
              + poll.timeout());
    }
    try {
      return restrictions.awaitDue(
          Limits.checkName("queue", poll.queue()),
          requireNonNullElse(poll.ignoredLanes(), Set.of()),
          poll.timeout());
    } catch (InterruptedException e) {
      throw Bulkhead.shutdownError(e);
    }
  }

  private Claims claim(ClaimRequest request) {
    authorizer.requireWorker(request.node());
    Limits.checkName("queue", request.queue());
    Limits.checkDuration("misfire threshold", request.misfireThreshold());
    Claims claims = restrictions.claim(request);
    metrics.recordClaims(request.node(), claims);
    return claims;
  }

  private List<Long> complete(List<Completion> all) {
    Set<Long> workers =
        all.stream()
            .map(Completion::node)
            .distinct()
            .filter(authorizer::isWorker)
            .collect(Collectors.toSet());
    List<Completion> completions =
        all.stream()
            .filter(each -> workers.contains(each.node()))
            .map(restrictions::validateCompletion)
            .toList();
    return completions.isEmpty()
        ? List.of()
        : metrics.recordCompletions(completions, dispatch::complete);
  }

  private static long getNodeId(ApiCall call) {
    return call.path("node", Long::valueOf);
  }
}
