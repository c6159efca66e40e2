package dev.belfry.jdbc.internal.lane;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.BelfryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the notifications of an application's transaction after it has ended, on another
 * connection.
 *
 * <p>NOTIFY holds a server-wide lock through the commit, including its wait for a synchronous
 * standby, so it would serialise the application's commits. JDBC has no commit callback, so one
 * thread polls the transaction ids while any is pending. A notification is only a hint: one for a
 * rollback costs an empty claim, and a lost one is covered by the nodes' next poll.
 */
public final class CommitNotifier {
  private static final Logger LOG = LoggerFactory.getLogger(CommitNotifier.class);
  private static final long MIN_INTERVAL_MILLIS = 5;
  private static final long MAX_INTERVAL_MILLIS = 100;
  private static final long DISTANT_INTERVAL_MILLIS = 1_000;
  private static final long MAX_AGE_MILLIS = 120_000;

  /** It writes no table, so its own commit waits neither for the disk nor for a standby. */
  private static final Sql NOTIFY_ENDED =
      new Sql(
          """
          SELECT n.index, CASE WHEN n.payload IS NOT NULL THEN pg_notify(:channel, n.payload) END
          FROM unnest(:xid::bigint[], :payload::text[]) WITH ORDINALITY n(xid, payload, index)
          WHERE pg_visible_in_snapshot(n.xid::text::xid8, pg_current_snapshot())
          """);

  /** Times are monotonic milliseconds. */
  private record Pending(long transactionId, String payload, long addedAt, long requiredFrom) {
    /** Grows with the transaction's age, so that the delay stays a fraction of its duration. */
    long getNextCheck(long previousCheck) {
      long since = Math.max(previousCheck, addedAt);
      long interval = Math.clamp((since - addedAt) / 4, MIN_INTERVAL_MILLIS, MAX_INTERVAL_MILLIS);
      return Math.clamp(requiredFrom, since + interval, since + DISTANT_INTERVAL_MILLIS);
    }
  }

  private final String channel;
  private final DueTimeCache dueTimes;
  private final List<Pending> pending = new ArrayList<>();
  private boolean running;
  private long nextCheck = Long.MAX_VALUE;

  public CommitNotifier(String channel, DueTimeCache dueTimes) {
    this.channel = channel;
    this.dueTimes = dueTimes;
  }

  public String getChannel() {
    return channel;
  }

  /**
   * Sends {@code payload} once a transaction has ended.
   *
   * @param skipMillis if the transaction is seen to end within this time, nothing is sent
   */
  public synchronized void add(Tx tx, long transactionId, String payload, long skipMillis) {
    long now = readClock();
    Pending added = new Pending(transactionId, payload, now, now + skipMillis);
    pending.add(added);
    if (added.getNextCheck(now) < nextCheck) {
      nextCheck = added.getNextCheck(now);
      notifyAll();
    }
    if (!running) {
      Database database = tx.getDetachedDatabase();
      Thread.ofVirtual().name("belfry-commit-notifier").start(() -> pollUntilEmpty(database));
      running = true;
    }
  }

  private void pollUntilEmpty(Database database) {
    try {
      for (List<Pending> batch = awaitBatch(); !batch.isEmpty(); batch = awaitBatch()) {
        try {
          requeue(notifyEnded(database, batch));
        } catch (BelfryException e) {
          LOG.debug("Dropped {} notifications; the nodes' polls cover them", batch.size(), e);
        }
      }
    } catch (InterruptedException e) {
      synchronized (this) {
        running = false;
      }
    }
  }

  /** Removes and returns all pending notifications. An empty result ends the thread. */
  private synchronized List<Pending> awaitBatch() throws InterruptedException {
    while (!pending.isEmpty() && nextCheck > readClock()) {
      wait(Math.max(1, nextCheck - readClock()));
    }
    List<Pending> batch = List.copyOf(pending);
    pending.clear();
    nextCheck = Long.MAX_VALUE;
    running = !batch.isEmpty();
    return batch;
  }

  private synchronized void requeue(List<Pending> open) {
    long now = readClock();
    for (Pending notification : open) {
      if (now - notification.addedAt() < MAX_AGE_MILLIS) {
        pending.add(notification);
        nextCheck = Math.min(nextCheck, notification.getNextCheck(now));
      }
    }
  }

  /** Returns the notifications whose transactions are still open. */
  private List<Pending> notifyEnded(Database database, List<Pending> batch) {
    long now = readClock();
    Set<Integer> endedOrdinals =
        Set.copyOf(
            database.queryFailFast(
                NOTIFY_ENDED
                    .over(batch)
                    .longColumn("xid", Pending::transactionId)
                    .stringColumn(
                        "payload", each -> each.requiredFrom() <= now ? each.payload() : null)
                    .with("channel", channel),
                Row::getInt));
    List<Pending> open = new ArrayList<>();
    for (int index = 0; index < batch.size(); index++) {
      if (endedOrdinals.contains(index + 1)) {
        // Behind a pooler, no notification reaches even this process.
        dueTimes.handleNotification(batch.get(index).payload());
      } else {
        open.add(batch.get(index));
      }
    }
    return open;
  }

  private static long readClock() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }
}
