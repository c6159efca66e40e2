package dev.belfry.server.api.route;

import static dev.belfry.server.access.Permission.ADMINISTER;
import static dev.belfry.server.access.Permission.LOOK_UP;
import static dev.belfry.server.access.Permission.OPERATE;
import static dev.belfry.server.access.Permission.READ;

import dev.belfry.client.wire.Bodies;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.model.Alert;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;

/** The cluster as a whole: nodes, queues, alerts, tokens and the audit log. */
public final class ClusterRoutes {
  private ClusterRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .get("/cluster", LOOK_UP, "Read the cluster's name, clock and restore status")
        .returns(
            Bodies.ClusterInfo.class,
            call ->
                new Bodies.ClusterInfo(
                    call.store.name(), call.now(), call.store.cluster().isPausedAfterRestore()));
    routes
        .get(
            "/job-metrics",
            READ,
            "List the last success and next fire time of the jobs that have metrics")
        .lists(JobMetrics.class, call -> call.store.cluster().listJobMetrics());
    routes
        .get("/cluster/retention", READ, "Read how long history is kept")
        .returns(
            Bodies.HistoryRetention.class,
            call -> new Bodies.HistoryRetention(call.store.cluster().retention()));
    routes
        .write("PUT", "/cluster/retention", ADMINISTER, "Set how long history is kept")
        .takes(Bodies.HistoryRetention.class)
        .does(call ->
            call.operations.setRetention(call.body(Bodies.HistoryRetention.class).retention()));
    routes.pauseAndResume(
        "/cluster",
        "all triggers, those yet to come included",
        (route, paused) -> route.does(call -> call.operations.definitions().setAllPaused(paused)));
    routes
        .post(
            "/cluster/resume-after-restore",
            OPERATE,
            "Let runs start on a restored or cloned database")
        .does(call -> call.operations.resumeAfterRestore());
    routes
        .post("/cluster/clear", ADMINISTER, "Delete every job, trigger and calendar; history stays")
        .does(call -> call.operations.definitions().clear());
    routes
        .get("/nodes", READ, "List nodes and remote workers")
        .lists(NodeStatus.class, call -> call.store.cluster().nodes());
    routes
        .get("/alerts", READ, "List alerts, newest first")
        .pages(
            Alert.class,
            call ->
                new Slice<>(
                    call.store.cluster().alerts(call.query("cursor", Long::valueOf), call.limit()),
                    false),
            alert -> Long.toString(alert.id()));
    addQueueRoutes(routes);
    addAccessRoutes(routes);
  }

  private static void addQueueRoutes(Routes routes) {
    routes
        .get("/queues", READ, "List queues, with their backlogs")
        .lists(QueueStatus.class, call -> call.store.cluster().queues());
    routes.pauseAndResume(
        "/queues/{name}",
        "a queue",
        (route, paused) ->
            route.does(call -> call.operations.setQueuePaused(call.path("name"), paused)));
    routes
        .write(
            "PUT",
            "/queues/{name}/limit",
            OPERATE,
            "Set or lift the most runs that a queue may have at once")
        .takes(Bodies.QueueLimit.class)
        .does(call ->
            call.operations.setQueueLimit(
                call.path("name"), call.body(Bodies.QueueLimit.class).limit()));
    routes
        .write(
            "PUT",
            "/queues/{name}/rate-limit",
            OPERATE,
            "Set or remove a queue's maximum rate of starts")
        .takes(Bodies.QueueRateLimit.class)
        .does(call ->
            call.operations.setQueueRateLimit(
                call.path("name"), call.body(Bodies.QueueRateLimit.class).rateLimit()));
  }

  private static void addAccessRoutes(Routes routes) {
    routes
        .get("/tokens", ADMINISTER, "List tokens")
        .lists(Token.class, call -> call.operations.tokens().list());
    routes
        .post("/tokens", ADMINISTER, "Create a token; only this reply has its secret")
        .takes(TokenRequest.class)
        .storesReplyAs(reply -> new Bodies.NewToken(((Bodies.NewToken) reply).token(), null))
        .creates(
            Bodies.NewToken.class,
            call -> {
              Token.Issued issued = call.operations.tokens().create(call.body(TokenRequest.class));
              return new Bodies.NewToken(issued.token(), issued.secret());
            });
    routes
        .write("DELETE", "/tokens/{name}", ADMINISTER, "Revoke a token")
        .does(call -> call.operations.tokens().revoke(call.path("name")));
    routes
        .get("/audit", ADMINISTER, "List changes, newest first")
        .pages(
            AuditEntry.class,
            call ->
                call.operations.listAuditEntries(call.query("cursor", Long::valueOf), call.limit()),
            entry -> Long.toString(entry.id()));
  }
}
