package dev.belfry.jdbc.internal.service;

import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TimerQuery;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The store's lists, bounded by bytes as well as by count, so that no page exhausts the heap. */
public interface Pages {
  /** As {@link dev.belfry.store.Catalog#jobs}. */
  Slice<StoredJob> listJobs(KeyQuery query);

  /** As {@link dev.belfry.store.Catalog#triggers}. */
  Slice<StoredTrigger> listTriggers(KeyQuery query);

  /** As {@link dev.belfry.store.Catalog#keys}, from the key that follows {@code after}. */
  Slice<Key> listKeys(Kind kind, List<String> groups, @Nullable Key after);

  /** As {@link dev.belfry.store.Runs#list}. */
  Slice<Run> listRuns(RunQuery query);

  /** As {@link dev.belfry.store.Timers#search}. */
  Slice<StoredTimer> listTimers(TimerQuery query);

  /** As {@link AuditLog#list}. */
  Slice<AuditEntry> listAuditEntries(@Nullable Long before, int limit);
}
