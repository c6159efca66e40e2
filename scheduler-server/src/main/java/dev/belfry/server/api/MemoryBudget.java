package dev.belfry.server.api;

import dev.belfry.client.wire.Wire;
import dev.belfry.model.BelfryException;
import dev.belfry.server.api.route.Bulkhead;
import io.javalin.http.ContentTooLargeResponse;
import io.javalin.http.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;

/**
 * Bounds the heap that the bodies of requests and responses in progress can take.
 *
 * <p>A request is charged its body's size before the body is read, until its response is sent. Each
 * budget is a small fraction of the heap, because a parsed body takes many times its size. Large
 * bodies, small bodies and workers' bodies have separate budgets, so that none waits for the
 * others.
 */
final class MemoryBudget {
  /** A body up to this size is not charged: the number of threads bounds the sum of those. */
  private static final int UNCHARGED_BYTES = 4 << 10;

  private static final int UNCHARGED_RESPONSE_BYTES = 32 << 10;
  private static final int SMALL_BODY_BYTES = 256 << 10;

  /** The heap that a server needs for each byte of its largest request body. */
  private static final int HEAP_PER_BODY_BYTE = 32;

  /** Less than for other bodies: a worker's are mostly long strings, and it cannot split them. */
  private static final int HEAP_PER_WORKER_BODY_BYTE = 12;

  private static final int HEAP_PER_LONG_POLL = 256 << 10;
  private static final int MAX_LONG_POLLS = 10_000;

  /** A request's body, and its charge, which closing releases. */
  @SuppressWarnings("ArrayRecordComponent") // It is never compared.
  record Body(byte[] bytes, Bulkhead.Permits charge) implements AutoCloseable {
    @Override
    public void close() {
      charge.close();
    }
  }

  private final long heapBytes;

  private final Bulkhead smallBodies;
  private final Bulkhead largeBodies;
  private final Bulkhead workerBodies;
  private final Bulkhead responses;

  MemoryBudget(long heapBytes) {
    this.heapBytes = heapBytes;

    largeBodies = new Bulkhead("large requests", getFraction(HEAP_PER_BODY_BYTE));
    smallBodies = new Bulkhead("requests", getFraction(4 * HEAP_PER_BODY_BYTE));
    workerBodies = new Bulkhead("requests of workers", getFraction(HEAP_PER_WORKER_BODY_BYTE));
    responses = new Bulkhead("large responses", getFraction(8));
  }

  private int getFraction(int denominator) {
    return (int) Math.min(Integer.MAX_VALUE, heapBytes / denominator);
  }

  int getMaxLongPolls() {
    return Math.min(MAX_LONG_POLLS, getFraction(HEAP_PER_LONG_POLL));
  }

  /**
   * Waits for the budget, and reads a request's body.
   *
   * @throws ContentTooLargeResponse if this server can never accept the body
   */
  Body readBody(Context http, boolean fromWorker) {
    int maxBodyBytes =
        Math.min(
            Wire.MAX_BODY_BYTES,
            getFraction(fromWorker ? HEAP_PER_WORKER_BODY_BYTE : HEAP_PER_BODY_BYTE));
    long declaredLength = http.req().getContentLengthLong();
    if (declaredLength > maxBodyBytes) {
      throw bodyTooLargeError(maxBodyBytes);
    }
    byte[] prefix = read(http, new byte[0], UNCHARGED_BYTES);
    if (prefix.length <= UNCHARGED_BYTES) {
      return new Body(prefix, () -> {});
    }
    long length = declaredLength < 0 ? maxBodyBytes : declaredLength;
    Bulkhead budget =
        fromWorker ? workerBodies : length <= SMALL_BODY_BYTES ? smallBodies : largeBodies;
    Bulkhead.Permits charge = budget.acquire(length);
    try {
      byte[] bytes = read(http, prefix, maxBodyBytes);
      if (bytes.length > maxBodyBytes) {
        throw bodyTooLargeError(maxBodyBytes);
      }
      return new Body(bytes, charge);
    } catch (RuntimeException e) {
      charge.close();
      throw e;
    }
  }

  /** Charges a response while it is sent. It does not wait, because the bytes exist already. */
  Bulkhead.Permits chargeResponse(int length) {
    return responses.acquire(length <= UNCHARGED_RESPONSE_BYTES ? 0 : length, Duration.ZERO);
  }

  /** Returns {@code prefix} and the rest of the body, up to one byte more than {@code maxBytes}. */
  private static byte[] read(Context http, byte[] prefix, int maxBytes) {
    try {
      long declaredLength = http.req().getContentLengthLong();
      int length =
          declaredLength >= 0 && declaredLength <= maxBytes ? (int) declaredLength : maxBytes + 1;
      byte[] bytes = Arrays.copyOf(prefix, length);
      int end =
          prefix.length
              + http.req()
                  .getInputStream()
                  .readNBytes(bytes, prefix.length, length - prefix.length);
      return end == length ? bytes : Arrays.copyOf(bytes, end);
    } catch (IOException e) {
      throw new BelfryException(
          BelfryException.Reason.UNAVAILABLE, "The request's body is incomplete", e);
    }
  }

  private ContentTooLargeResponse bodyTooLargeError(int maxBodyBytes) {
    String message = "A body may have at most " + maxBodyBytes + " bytes";
    return new ContentTooLargeResponse(
        maxBodyBytes == Wire.MAX_BODY_BYTES
            ? message
            : "%s on this server, whose heap is %d MiB. Split the request, or raise -Xmx"
                .formatted(message, heapBytes >> 20));
  }
}
