package dev.belfry.server.api;

import dev.belfry.jdbc.internal.service.ServerStore;
import java.time.Duration;
import java.util.Collections;
import java.util.List;

/** Deletes expired idempotency keys and audit entries. It is safe on several servers at once. */
final class AdminRetentionTask {
  private static final Duration INTERVAL = Duration.ofMinutes(10);

  /** The audit log outlives a short retention, which an admin could otherwise use to erase it. */
  private static final Duration MIN_AUDIT_RETENTION = Duration.ofDays(400);

  private final ServerStore store;

  AdminRetentionTask(ServerStore store) {
    this.store = store;
  }

  void runOnce() throws InterruptedException {
    Thread.sleep(purge() ? 100 : INTERVAL.toMillis());
  }

  /** Returns whether more expired rows may remain. */
  boolean purge() {
    boolean idempotencyKeys = store.idempotencyKeys().purge(IdempotentWriteHandler.KEY_RETENTION);
    boolean audit =
        store
            .auditLog()
            .purge(Collections.max(List.of(MIN_AUDIT_RETENTION, store.cluster().retention())));
    return idempotencyKeys || audit;
  }
}
