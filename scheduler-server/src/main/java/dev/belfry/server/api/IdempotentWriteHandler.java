package dev.belfry.server.api;

import dev.belfry.server.access.Access;
import dev.belfry.server.api.route.ApiCall;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** Runs a write in a transaction of its own and, if it has an idempotency key, only once. */
final class IdempotentWriteHandler {
  /** How long a key is stored. */
  static final Duration KEY_RETENTION = Duration.ofDays(1);

  private final Access access;

  IdempotentWriteHandler(Access access) {
    this.access = access;
  }

  Reply handle(ApiCall call) {
    Optional<IdempotencyKey> key = IdempotencyKey.of(call);
    return access.runInTransaction(
        call.caller,
        (operations, view) -> {
          call.joinTransaction(view, operations);
          return key.flatMap(present -> present.lockAndFindReply(view.idempotencyKeys()))
              .orElseGet(() -> executeAndStore(call, key));
        });
  }

  private static Reply executeAndStore(ApiCall call, Optional<IdempotencyKey> key) {
    Object value = call.invokeHandler();
    Reply reply = Reply.of(value, call.getVersion());
    if (key.isPresent()) {
      Object storedValue = value == null ? null : call.route.getStoredReplyFilter().apply(value);
      Reply stored =
          Objects.equals(storedValue, value) ? reply : Reply.of(storedValue, call.getVersion());
      call.getStore().idempotencyKeys().add(List.of(key.get().toStoredResponse(stored)));
    }
    return reply;
  }
}
