package dev.belfry.jdbc.internal.service;

import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit log. Use the instance of the change's transaction, so that both commit together. */
public interface AuditLog {
  /**
   * An entry to add; {@code before} and {@code after} are JSON.
   *
   * @param job the admins of its group may read the entry. If null, only the cluster's admins may.
   */
  record Entry(
      String action,
      String subject,
      @Nullable Key job,
      @Nullable String before,
      @Nullable String after) {}

  /** Serializes audited changes of {@code subjects}, so that each recorded "before" is accurate. */
  void lock(List<String> subjects);

  void add(String actor, List<Entry> entries);

  /** Newest first. For the next page, pass the last id as {@code before}. */
  List<AuditEntry> list(@Nullable Long before, int limit);

  /** Deletes one chunk of the entries older than {@code age}; returns whether more may remain. */
  boolean purge(Duration age);
}
