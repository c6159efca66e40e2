package dev.belfry.server.dashboard.cluster;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.server.access.Permission;
import dev.belfry.server.dashboard.calendar.OwedRuns;
import dev.belfry.server.dashboard.web.DashboardRouter;
import dev.belfry.server.dashboard.web.FieldException;
import dev.belfry.server.dashboard.web.PageContext;
import dev.belfry.server.dashboard.web.Redirect;
import java.util.Comparator;

/** Nodes and queues. */
public record ClusterPages(ServerStore store) {

  public void registerRoutes(DashboardRouter router) {
    router.get("/ui/nodes", this::renderNodes);

    router.addAction("/ui/queue/pause", Permission.OPERATE, ClusterPages::setQueuePaused);
    router.addAction("/ui/cluster/resume", Permission.OPERATE, ClusterPages::resumeAfterRestore);
    router.addAction("/ui/queue/rate", Permission.OPERATE, ClusterPages::setQueueRate);
    router.addAction("/ui/queue/limit", Permission.OPERATE, ClusterPages::setQueueLimit);
  }

  private void renderNodes(PageContext context) {
    context
        .with(
            "nodes",
            store.cluster().nodes().stream()
                .sorted(Comparator.comparing(NodeStatus::state))
                .toList())
        .with("queues", store.cluster().queues())
        .with("owed", OwedRuns.countByQueue(store, context.now()))
        .with("restored", store.cluster().isPausedAfterRestore())
        .with("dueCap", QueueStatus.DUE_CAP)
        .render("nodes");
  }

  private static Redirect setQueuePaused(PageContext context) {
    boolean paused = Boolean.parseBoolean(context.getParameter("paused"));
    context.getOperations().setQueuePaused(context.getParameter("name"), paused);
    return context.returnWithNotice(
        (paused ? "Paused" : "Resumed") + " the queue " + context.getParameter("name") + ".");
  }

  private static Redirect setQueueLimit(PageContext context) {
    Long limit = context.getInput().getLong("limit");
    if (limit != null && (limit < 1 || limit > Integer.MAX_VALUE)) {
      throw new FieldException("limit", "The limit must be from 1 to " + Integer.MAX_VALUE);
    }
    context
        .getOperations()
        .setQueueLimit(
            context.getParameter("name"), limit == null ? null : (Integer) limit.intValue());
    return context.returnWithNotice(
        "The queue "
            + context.getParameter("name")
            + (limit == null ? " has no limit." : " runs at most " + limit + " at once."));
  }

  private static Redirect setQueueRate(PageContext context) {
    RateLimit rate = context.getInput().find("rate", RateLimit::parse).orElse(null);
    context.getOperations().setQueueRateLimit(context.getParameter("name"), rate);
    return context.returnWithNotice(
        "The queue "
            + context.getParameter("name")
            + (rate == null ? " has no rate limit." : " starts at most " + rate + "."));
  }

  private static Redirect resumeAfterRestore(PageContext context) {
    context.getOperations().resumeAfterRestore();
    return context.returnWithNotice("Resumed the cluster on this database.");
  }
}
