package dev.belfry.jdbc.internal.cluster;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Terminates those of Belfry's transactions whose client has stalled during a round trip.
 *
 * <p>PostgreSQL's idle timeout only runs between round trips. A node that freezes or is partitioned
 * while it sends a batch, or reads a large one, would hold its locks indefinitely: its rows would
 * be skipped by all claims, and it could not be declared lost. PostgreSQL shows and terminates only
 * the sessions of the caller's role, so this covers the nodes that connect with the same role.
 */
public final class StalledTransactionTerminator {
  private static final Logger LOG = LoggerFactory.getLogger(StalledTransactionTerminator.class);
  private static final long INTERVAL_MILLIS = 1_000;

  /** The poll interval when nothing is blocked, which limits the queries of an idle node. */
  private static final long IDLE_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

  /** The locks are only read if some statement has been waiting for its client. */
  private static final Sql WAITING =
      new Sql(
          """
          SELECT a.pid, a.query_start::text, mark.millis
          FROM pg_stat_activity a,
          LATERAL (SELECT max(l.objid::bigint) AS millis FROM pg_locks l
                   WHERE l.pid = a.pid AND l.locktype = 'advisory' AND l.classid::bigint = :mark) mark
          WHERE a.datname = current_database() AND a.state = 'active' AND a.wait_event_type = 'Client'
            AND a.query_start < clock_timestamp() - interval '200 milliseconds' AND mark.millis IS NOT NULL
          """);

  private static final Sql TERMINATE =
      new Sql(
          """
          SELECT pg_terminate_backend(pid) FROM pg_stat_activity
          WHERE pid = :pid AND query_start = :began::timestamptz AND wait_event_type = 'Client'
          """);

  private record Stall(int pid, String began, long limitMillis) {}

  private final Database database;
  private final DueTimeCache dueTimes;
  private final AtomicBoolean checkRequested = new AtomicBoolean();
  private long lastCheckNanos = System.nanoTime();

  /** A statement's age is not sufficient: it may have spent that time waiting for a lock. */
  private Map<Stall, Long> firstSeen = Map.of();

  public StalledTransactionTerminator(Database database, DueTimeCache dueTimes) {
    this.database = database;
    this.dueTimes = dueTimes;
  }

  /** Requests a check, because a node is unresponsive or a completion hit a lock conflict. */
  public void requestCheck() {
    checkRequested.set(true);
  }

  public void runOnce() throws InterruptedException {
    Thread.sleep(INTERVAL_MILLIS);
    if (checkRequested.getAndSet(false)
        || !firstSeen.isEmpty()
        || dueTimes.hasOverdue(Duration.ofMillis(INTERVAL_MILLIS))
        || System.nanoTime() - lastCheckNanos > IDLE_INTERVAL_NANOS) {
      checkForStalls();
    }
  }

  private void checkForStalls() {
    lastCheckNanos = System.nanoTime();
    Map<Stall, Long> seen = new HashMap<>();
    for (Stall stall :
        database.queryFailFast(
            WAITING.with("mark", Database.STALL_MARKER_LOCK),
            row -> new Stall(row.getInt(), row.getString(), row.getLong()))) {
      long since = firstSeen.getOrDefault(stall, System.nanoTime());
      seen.put(stall, since);
      if (System.nanoTime() - since >= TimeUnit.MILLISECONDS.toNanos(stall.limitMillis())) {
        terminate(stall);
      }
    }
    firstSeen = seen;
  }

  private void terminate(Stall stall) {
    if (database
        .queryFailFast(
            TERMINATE.with("pid", stall.pid()).with("began", stall.began()), Row::getBoolean)
        .contains(true)) {
      LOG.warn(
          "Ended database process {}, whose client has been stalled since {}",
          stall.pid(),
          stall.began());
    }
  }
}
