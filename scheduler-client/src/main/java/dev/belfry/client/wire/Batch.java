package dev.belfry.client.wire;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The body of {@code POST /batch}: independent writes, each with its own idempotency key. */
public record Batch(List<Item> requests) {
  public static final String PATH = "/batch";

  /** The most requests in one batch. */
  public static final int MAX_SIZE = 256;

  /**
   * One write, exactly as it would be sent alone.
   *
   * @param path percent-encoded, beginning with {@link Wire#BASE}
   */
  public record Item(String method, String path, String idempotencyKey, String body) {}

  /**
   * The outcome of one item.
   *
   * @param applied if false, send the request alone, with the same key, to get its response
   * @param body that of the successful response
   */
  public record Result(boolean applied, @Nullable String body) {}
}
