package dev.belfry.jdbc.internal.service;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The responses to writes, by idempotency key. A write locks its key, looks for a stored response
 * and, if there is none, adds one in the transaction of the change. A retry that is concurrent with
 * its original, on any server, therefore waits for it and then finds its response.
 */
public interface IdempotencyStore {
  /** The response to a write. */
  final class StoredResponse {
    public final byte[] key;
    public final byte[] requestDigest;

    /** The version in the response's ETag. */
    public final @Nullable Long version;

    public final byte[] body;

    public StoredResponse(byte[] key, byte[] requestDigest, @Nullable Long version, byte[] body) {
      this.key = key;
      this.requestDigest = requestDigest;
      this.version = version;
      this.body = body;
    }
  }

  /** Locks {@code key} until the transaction ends, and returns its response if one is stored. */
  Optional<StoredResponse> lock(byte[] key);

  /**
   * Locks the keys and stores the responses. A key that has a response fails the transaction, so an
   * optimistic write can call this without {@link #lock}.
   */
  void add(List<StoredResponse> responses);

  /** Deletes one chunk of the keys older than {@code age}; returns whether more may remain. */
  boolean purge(Duration age);
}
