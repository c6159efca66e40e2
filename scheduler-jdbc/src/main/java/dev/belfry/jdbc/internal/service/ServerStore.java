package dev.belfry.jdbc.internal.service;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Store;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The store SPI, plus administration and reports. */
public interface ServerStore extends Store {
  AuditLog auditLog();

  TokenStore tokens();

  SessionStore sessions();

  IdempotencyStore idempotencyKeys();

  WorkerDirectory workers();

  RunDirectory runDirectory();

  Reports reports();

  Pages pages();

  /**
   * As {@link dev.belfry.store.Runs#runForDate}, for the scheduled times that pass {@code
   * timeFilter}.
   */
  List<UUID> runForDate(Key job, LocalDate date, boolean force, Predicate<Instant> timeFilter);

  /**
   * Passes {@code work} a view whose calls form one transaction, which an exception rolls back. The
   * work is run again if it loses a deadlock.
   */
  <T> T inTransaction(Function<ServerStore, T> work);

  /**
   * Creates a group commit. {@code work} gets a view of the shared transaction, and returns one
   * result for each write. It may be called again for the same writes after a rollback.
   *
   * <p>The view's statements are pipelined, without savepoints. So the error of one call may be
   * thrown by a later call, and {@code work} must not catch any.
   */
  <Q, R> BatchWriter<Q, R> createBatchWriter(BiFunction<ServerStore, List<Q>, List<R>> work);

  /**
   * Reads, in one statement, the definitions of those {@code keys} that exist. In a batch writer's
   * transaction, the statement is sent with the next one, and so costs no round trip of its own.
   */
  Supplier<Map<Key, JobDefinition>> findJobsDeferred(Collection<Key> keys);

  /** As {@link #findJobsDeferred}. */
  Supplier<Map<Key, TriggerDefinition>> findTriggersDeferred(Collection<Key> keys);
}
