package dev.belfry.client;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.Batch;
import dev.belfry.client.wire.Bodies;
import dev.belfry.internal.batch.Batcher;
import dev.belfry.model.BelfryException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * Sends the small writes of concurrent callers as one {@code POST /batch}. Thread-safe.
 *
 * <p>The batch is only an optimistic first attempt. A write that it does not report as applied,
 * whatever the cause, is sent again alone by its own caller. That is safe because every write keeps
 * its idempotency key, and it gives each caller its own error, retries and lock waits.
 */
final class RequestCoalescer {
  private static final int MAX_BODY_BYTES = 16 << 10;
  private static final int MAX_BATCH_BYTES = 128 << 10;

  private static final Batch.Result NOT_APPLIED = new Batch.Result(false, null);

  private final Transport transport;
  private final Batcher<Batch.Item, Batch.Result> batcher =
      new Batcher<>(this::sendBatch, RequestCoalescer::weigh, MAX_BATCH_BYTES);

  private final Batcher<Boolean, Optional<Instant>> clockBatcher =
      new Batcher<>(calls -> Collections.nCopies(calls.size(), tryReadClock()), _ -> 0, 0);

  RequestCoalescer(Transport transport) {
    this.transport = transport;
  }

  /** As {@link Transport#send}. */
  byte[] send(Request request) {
    if (request.body.length <= MAX_BODY_BYTES) {
      Batch.Result result =
          batcher.submit(
              new Batch.Item(
                  request.method,
                  request.target.toString(),
                  requireNonNull(request.idempotencyKey),
                  new String(request.body, StandardCharsets.UTF_8)));
      if (result.applied()) {
        return requireNonNullElse(result.body(), "").getBytes(StandardCharsets.UTF_8);
      }
    }
    return transport.send(request);
  }

  /**
   * Reads the store's clock, as each {@code triggerJob} does. Concurrent callers share one request,
   * which is sent after all of them have called, so none gets an earlier time than its call's.
   */
  Instant readClock() {
    Request request = Request.get("/cluster");
    return clockBatcher
        .submit(true)
        .orElseGet(() -> transport.fetch(request, Bodies.ClusterInfo.class).now());
  }

  private Optional<Instant> tryReadClock() {
    Request request = Request.get("/cluster").withRetryPolicy(Request.RetryPolicy.ONCE);
    try {
      return Optional.of(transport.fetch(request, Bodies.ClusterInfo.class).now());
    } catch (BelfryException e) {
      return Optional.empty();
    }
  }

  /** The minimum weight also bounds the number of items. */
  private static int weigh(Batch.Item item) {
    return Math.max(MAX_BATCH_BYTES / Batch.MAX_SIZE, item.path().length() + item.body().length());
  }

  private List<Batch.Result> sendBatch(List<Batch.Item> items) {
    try {
      return transport.list(
          Request.post(Batch.PATH).body(new Batch(items)).withRetryPolicy(Request.RetryPolicy.ONCE),
          Batch.Result.class);
    } catch (BelfryException | IllegalArgumentException e) {
      return Collections.nCopies(items.size(), NOT_APPLIED);
    }
  }
}
