package dev.belfry.server.api;

import dev.belfry.client.wire.Wire;
import dev.belfry.internal.metrics.SchedulerMeters;
import dev.belfry.model.BelfryException;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.access.Permission;
import dev.belfry.server.api.route.ApiCall;
import dev.belfry.server.api.route.ApiRequest;
import dev.belfry.server.api.route.Bulkhead;
import dev.belfry.server.api.route.Route;
import dev.belfry.server.api.route.WorkerAuthorizer;
import io.javalin.http.Context;
import io.javalin.http.Handler;
import io.javalin.http.UnauthorizedResponse;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;

/**
 * Takes a request from authentication to its response.
 *
 * <p>Reads, pages and writes pass bulkheads that together admit fewer calls than the pool has
 * connections, and workers' calls pass none. So no number of slow calls can delay a heartbeat.
 */
final class RequestPipeline implements AutoCloseable {
  private static final String BEARER = "Bearer ";

  private final Access access;
  private final WorkerAuthorizer workerAuthorizer;
  private final IdempotentWriteHandler writeHandler;
  private final BatchedWriteHandler batchedWriteHandler;
  private final MemoryBudget memory = new MemoryBudget(Runtime.getRuntime().maxMemory());
  private final Bulkhead readBulkhead = new Bulkhead("reads", 3);
  private final Bulkhead writeBulkhead = new Bulkhead("writes", 3);

  /** These wait for the identity provider, and need no token, so they must not delay reads. */
  private final Bulkhead signInBulkhead = new Bulkhead("sign-ins", 2);

  private final Bulkhead longPollBulkhead = new Bulkhead("workers", memory.getMaxLongPolls());

  /**
   * Only long polls run on virtual threads. Those are not preempted, so a few requests that parse
   * large bodies would occupy every carrier thread and delay heartbeats.
   */
  private final ExecutorService longPollExecutor =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("belfry-long-poll").factory());

  RequestPipeline(
      Access access, WorkerAuthorizer workerAuthorizer, BatchedWriteHandler batchedWriteHandler) {
    this.workerAuthorizer = workerAuthorizer;
    this.access = access;
    this.batchedWriteHandler = batchedWriteHandler;
    writeHandler = new IdempotentWriteHandler(access);
  }

  private static String getToken(Context http) {
    String header = http.header("Authorization");
    if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
      throw new UnauthorizedResponse("Send a token, in the header \"Authorization: Bearer TOKEN\"");
    }
    return header.substring(BEARER.length()).strip();
  }

  /** As {@link #authenticate}, but empty if the token needs the store, and that is down or slow. */
  Optional<Caller> authenticateScrape(Context http) throws InterruptedException {
    return access.isJwt(getToken(http))
        ? Optional.of(authenticate(http))
        : SchedulerMeters.queryStore(() -> authenticate(http));
  }

  Caller authenticate(Context http) {
    try {
      return access
          .authenticateBearer(getToken(http))
          .orElseThrow(() -> new UnauthorizedResponse("The token is unknown, revoked or expired"));
    } catch (BelfryException e) {
      throw e.reason() == BelfryException.Reason.DENIED
          ? new UnauthorizedResponse(String.valueOf(e.getMessage()))
          : e;
    }
  }

  Handler createHandler(Route route) {
    Handler handler = ProblemResponses.wrap(http -> serve(route, http));
    if (route.mode != Route.Mode.LONG_POLL) {
      return handler;
    }
    return http -> {
      if (longPollExecutor.isShutdown()) {
        http.status(503);
      } else {
        http.async(config -> config.executor = longPollExecutor, () -> handler.handle(http));
      }
    };
  }

  /**
   * Puts an extension's route behind a bulkhead. A form is received first, so that a slow sender,
   * who needs no token, holds no permit. A form above {@code maxBytes} is left unread, for the
   * route to refuse.
   */
  Handler limitConcurrency(String path, Handler route, long maxBytes) {
    Bulkhead bulkhead =
        IdentityProvider.SIGN_IN_PATHS.contains(path) ? signInBulkhead : readBulkhead;
    return ProblemResponses.wrap(http -> {
      if (http.req().getContentLengthLong() <= maxBytes) {
        http.bodyAsBytes();
      }
      try (var _ = bulkhead.acquire(1)) {
        route.handle(http);
      }
    });
  }

  private void serve(Route route, Context http) throws IOException {
    http.header("Cache-Control", "no-store").header("X-Content-Type-Options", "nosniff");
    Caller caller;
    MemoryBudget.Body body;
    try {
      caller = authenticate(http);
      caller.require(route.permission);
      body = memory.readBody(http, route.permission == Permission.WORK);
    } catch (RuntimeException e) {
      discardBody(http);
      throw e;
    }
    try (body) {
      ApiCall call = new ApiCall(route, ApiRequest.of(http, body.bytes()), caller, access);
      call.parseRequest();
      if (route.permission == Permission.WORK) {
        workerAuthorizer.authorize(call);
      }
      Reply reply = execute(call);
      // Only a read is free of effects, so that it can still be refused at this point.
      try (var _ = memory.chargeResponse(route.mode == Route.Mode.READ ? reply.body.length : 0)) {
        send(route, reply, http);
      }
    }
  }

  /** A client that is still sending would see a broken connection in place of the refusal. */
  private static void discardBody(Context http) throws IOException {
    long length = http.req().getContentLengthLong();
    if (length > 0 && length <= Wire.MAX_BODY_BYTES && http.header("Expect") == null) {
      http.req().getInputStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  private Reply execute(ApiCall call) {
    // These handlers check each node or item themselves, and share their work with other requests.
    Supplier<Reply> unfiltered =
        () -> Reply.of(call.route.getHandler().apply(call), call.getVersion());
    return switch (call.route.mode) {
      case READ -> readBulkhead.call(() -> Reply.of(call.invokeHandler(), call.getVersion()));
      case WRITE ->
          batchedWriteHandler
              .tryHandle(call)
              .orElseGet(() -> writeBulkhead.call(() -> writeHandler.handle(call)));
      case BATCH, DISPATCH -> unfiltered.get();
      case LONG_POLL -> longPollBulkhead.call(unfiltered);
    };
  }

  /** Bypasses Javalin, whose 304 for a known ETag would hide a change of state within a version. */
  private static void send(Route route, Reply reply, Context http) throws IOException {
    http.status(route.getStatus());
    if (reply.version != null) {
      http.header("ETag", "\"" + reply.version + "\"");
    }
    if (reply.replayed) {
      http.header("Idempotent-Replayed", "true");
    }
    if (reply.body.length > 0) {
      http.contentType("application/json");
      http.res().setContentLength(reply.body.length);
      http.res().getOutputStream().write(reply.body);
    }
  }

  /** Ends the long polls in progress, so that their workers fail over at once. */
  @Override
  public void close() {
    longPollExecutor.shutdownNow();
  }
}
