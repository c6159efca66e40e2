package dev.belfry.server.api;

import dev.belfry.client.wire.Wire;
import org.jspecify.annotations.Nullable;

/** The body of a successful reply, and the version for its ETag. */
final class Reply {
  final byte[] body;
  final @Nullable Long version;

  /** Whether it is the stored reply of an earlier request with the same idempotency key. */
  final boolean replayed;

  Reply(byte[] body, @Nullable Long version, boolean replayed) {
    this.body = body;
    this.version = version;
    this.replayed = replayed;
  }

  static Reply of(@Nullable Object value, @Nullable Long version) {
    return new Reply(value == null ? new byte[0] : Wire.write(value), version, false);
  }
}
