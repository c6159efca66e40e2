package dev.belfry.server.access;

import dev.belfry.internal.batch.Merging;
import dev.belfry.model.Applied;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.TimerChange;
import dev.belfry.model.TimerKey;
import dev.belfry.spi.Change;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/**
 * A frequent write, as a value, so that the commands of concurrent requests can be merged.
 *
 * @param <R> its result
 */
public sealed interface Command<R> {
  /** Whether it is small and simple enough to share a transaction with other commands. */
  boolean isBatchable();

  /** As {@link dev.belfry.spi.Definitions#apply}. */
  record Apply(Change change) implements Command<Applied> {
    @Override
    public boolean isBatchable() {
      return Merging.canMerge(change);
    }
  }

  /** As {@link dev.belfry.spi.Definitions#cancel}. */
  record Cancel(List<Key> triggers) implements Command<List<Cancellation>> {
    @Override
    public boolean isBatchable() {
      return triggers.size() <= Merging.MAX_CALL_SIZE;
    }
  }

  /** As {@link AuditedTimers#cancel}. */
  record CancelTimers(List<TimerKey> keys) implements Command<List<TimerChange>> {
    @Override
    public boolean isBatchable() {
      return keys.size() <= Merging.MAX_CALL_SIZE;
    }
  }

  /** As {@link Operations#runNow}. */
  record RunNow(Key job, String data, Map<String, String> metadata) implements Command<UUID> {
    @Override
    public boolean isBatchable() {
      return true;
    }
  }
}
