package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.definition.PostgresCatalog;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.run.RunReader;
import dev.belfry.jdbc.internal.service.Pages;
import dev.belfry.jdbc.internal.timer.PostgresTimers;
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

/** Collects the byte-bounded queries of the catalog, the history and the audit log. */
record PostgresPages(
    PostgresCatalog catalog, RunReader runs, PostgresTimers timers, AuditTable audit)
    implements Pages {
  @Override
  public Slice<StoredJob> listJobs(KeyQuery query) {
    return catalog.sliceJobs(query);
  }

  @Override
  public Slice<StoredTrigger> listTriggers(KeyQuery query) {
    return catalog.sliceTriggers(query);
  }

  @Override
  public Slice<Key> listKeys(Kind kind, List<String> groups, @Nullable Key after) {
    return catalog.sliceKeys(kind, groups, after);
  }

  @Override
  public Slice<StoredTimer> listTimers(TimerQuery query) {
    return timers.slice(query);
  }

  @Override
  public Slice<Run> listRuns(RunQuery query) {
    return runs.slice(query);
  }

  @Override
  public Slice<AuditEntry> listAuditEntries(@Nullable Long before, int limit) {
    return audit.slice(before, limit);
  }
}
