package dev.belfry.client;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.NodeInfo;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import dev.belfry.spi.Lane;
import dev.belfry.spi.ProgressReport;
import dev.belfry.spi.StartReport;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A remote worker's calls. The engine retries failures, so these try each server once, and a claim
 * is sent only once.
 */
final class HttpDispatch implements Dispatch {
  private static final Duration POLL_MARGIN = Duration.ofSeconds(2);

  private final Transport transport;
  private volatile Duration heartbeatTimeout = Duration.ofSeconds(2);

  HttpDispatch(Transport transport) {
    this.transport = transport;
  }

  /** If a reply is lost, the node that it registered owns nothing, and its lease expires. */
  @Override
  public long join(NodeInfo node) {
    // Short enough to fail over from a frozen server with most of the lease remaining.
    heartbeatTimeout = node.lease().dividedBy(Math.max(2, 2L * transport.serverCount()));
    return transport
        .fetch(
            Request.post("/workers").with("protocol", Wire.WORKER_PROTOCOL).body(node),
            Bodies.Joined.class)
        .node();
  }

  @Override
  public HeartbeatResponse heartbeat(long node, HeartbeatRequest heartbeat) {
    return transport.fetch(
        singleRoundRequest("POST", "/workers/{}/heartbeat", node)
            .body(heartbeat)
            .withTimeout(heartbeatTimeout),
        HeartbeatResponse.class);
  }

  @Override
  public void leave(long node) {
    transport.send(singleRoundRequest("DELETE", "/workers/{}", node));
  }

  @Override
  public List<Lane> awaitDue(String queue, Set<Long> ignoredLanes, Duration timeout)
      throws InterruptedException {
    Request request =
        singleRoundRequest("POST", "/work/due")
            .body(new Bodies.Poll(queue, ignoredLanes, timeout))
            .withTimeout(timeout.plus(POLL_MARGIN));
    request.interruptible = true;
    try {
      return transport.list(request, Lane.class);
    } catch (BelfryException e) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      throw e;
    }
  }

  @Override
  public Claims claim(ClaimRequest request) {
    return transport.fetch(
        Request.post("/work/claims").body(request).withRetryPolicy(Request.RetryPolicy.ONCE),
        Claims.class);
  }

  @Override
  public List<Long> confirm(long node, List<Long> runs) {
    return transport.list(
        singleRoundRequest("POST", "/workers/{}/confirmations", node)
            .body(new Bodies.Unstarted(runs)),
        Long.class);
  }

  @Override
  public void markStarted(long node, List<Long> runs) {
    transport.send(
        singleRoundRequest("POST", "/workers/{}/starts", node).body(new Bodies.Unstarted(runs)));
  }

  @Override
  public void reportRateLimitedStarts(long node, List<StartReport> starts) {
    transport.send(
        singleRoundRequest("POST", "/workers/{}/rate-limited-starts", node)
            .body(new Bodies.Starts(starts)));
  }

  @Override
  public List<Long> complete(List<Completion> completions) {
    return transport.list(
        singleRoundRequest("POST", "/work/completions").body(new Bodies.Completions(completions)),
        Long.class);
  }

  @Override
  public void report(long node, List<ProgressReport> reports) {
    transport.send(
        singleRoundRequest("POST", "/workers/{}/reports", node).body(new Bodies.Reports(reports)));
  }

  @Override
  public List<Long> listOwnedRuns(long node) {
    return transport.list(singleRoundRequest("GET", "/workers/{}/runs", node), Long.class);
  }

  @Override
  public void subscribe(String subscriber) {
    transport.send(new Request("PUT", "/subscribers/{}", subscriber));
  }

  @Override
  public Optional<Alert> takeAlert(String subscriber) {
    return transport
        .list(singleRoundRequest("POST", "/subscribers/{}/take", subscriber), Alert.class)
        .stream()
        .findFirst();
  }

  @Override
  public void acknowledgeAlert(String subscriber, long alert) {
    transport.send(
        Request.post("/subscribers/{}/delivered", subscriber).body(new Bodies.Delivery(alert)));
  }

  static Request singleRoundRequest(String method, String path, Object... names) {
    return new Request(method, path, names).withRetryPolicy(Request.RetryPolicy.EACH_SERVER);
  }
}
