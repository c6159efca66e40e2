package dev.belfry.jdbc.internal.cluster;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.policy.FailoverDecision;
import dev.belfry.jdbc.internal.run.CompletionWriter;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.RunTable;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.spi.Completion;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Revokes the runs of unresponsive nodes. Every node with a database connection does this; the lock
 * on the unresponsive node's row serializes them. It sleeps until a heartbeat reports a suspect,
 * and then polls every 50 ms, so that failover occurs when it is due and not a heartbeat later.
 */
public final class Rescuer {
  private static final Logger LOG = LoggerFactory.getLogger(Rescuer.class);
  private static final long POLL_MILLIS = 50;
  private static final int BATCH_SIZE = 500;

  /**
   * A longer gap between this node's own heartbeats may have been an outage for its peers too. It
   * is measured in database time, so a forward step of the database's clock counts as one.
   */
  private static final long GAP_MILLIS = 2_000;

  /** The nodes, other than {@code :node}, that are lost or may be before the next heartbeat. */
  public static final String SUSPECTS =
      """
      FROM belfry.node n,
      LATERAL (SELECT CASE WHEN n.has_session AND n.state <> 'LOST'
                           THEN pg_try_advisory_xact_lock_shared(%d, n.id) ELSE false END AS gone) session
      WHERE n.cluster = :cluster AND n.id <> :node AND NOT n.cleared
        AND (n.state = 'LOST' OR session.gone OR n.renewed_at + n.lease < belfry.real_ms() + 800)
      """
          .formatted(AdvisoryLocks.SESSION);

  private static final Sql FIND_SUSPECTS =
      new Sql(
          """
          SELECT n.id, n.name, n.state = 'LOST', n.renewed_at, n.lease, session.gone, belfry.real_ms(),
                 floor(date_part('epoch', pg_postmaster_start_time()) * 1000)::bigint
          """
              + SUSPECTS);

  private static final Sql EXPEL =
      new Sql(
          """
          UPDATE belfry.node SET state = 'LOST'
          WHERE id = :node AND cluster = :cluster AND state <> 'LOST' AND (renewed_at = :renewed OR :leaving)
          RETURNING id
          """);

  private static final Sql REVOKE =
      new Sql(
          "UPDATE belfry.node SET revocations = revocations + 1 WHERE id = :node AND renewed_at = :renewed RETURNING id");

  private static final Sql CLEARED =
      new Sql("UPDATE belfry.node SET cleared = true WHERE id = :node");
  private static final Sql DELETE_NODE =
      new Sql("DELETE FROM belfry.node WHERE id = :node AND cluster = :cluster");

  private record Suspect(
      long id,
      String name,
      boolean lost,
      long renewed,
      long lease,
      boolean sessionGone,
      long now,
      long serverStarted) {}

  /** The state observed from the heartbeats that pass through this process, in database time. */
  private record Observation(
      long node, long since, long outageEnded, long renewed, boolean failed) {}

  private final Database database;
  private final CompletionWriter completionWriter;
  private final Semaphore checkRequests = new Semaphore(0);
  private final AtomicReference<@Nullable Observation> observation = new AtomicReference<>();

  /** For each suspect, the renewal after which its recoverable runs were all revoked. */
  private final Map<Long, Long> revoked = new HashMap<>();

  public Rescuer(Database database, CompletionWriter completionWriter) {
    this.database = database;
    this.completionWriter = completionWriter;
  }

  public void heartbeatSucceeded(long node, long now, boolean anySuspect) {
    observation.updateAndGet(last -> {
      if (last == null) {
        return new Observation(node, now, 0, now, false);
      }
      boolean outage = last.failed() || now - last.renewed() > GAP_MILLIS;
      return new Observation(node, last.since(), outage ? now : last.outageEnded(), now, false);
    });
    if (anySuspect) {
      checkRequests.release();
    }
  }

  public void heartbeatFailed() {
    observation.updateAndGet(last ->
        last == null
            ? null
            : new Observation(last.node(), last.since(), last.outageEnded(), last.renewed(), true));
  }

  public void runOnce() throws InterruptedException {
    checkRequests.acquire();
    while (checkSuspects()) {
      Thread.sleep(POLL_MILLIS);
    }
    revoked.clear();
  }

  /** Returns whether any node is still a suspect. */
  private boolean checkSuspects() {
    checkRequests.drainPermits();
    List<Suspect> suspects =
        database.queryFailFast(
            FIND_SUSPECTS.with("node", requireNonNull(observation.get()).node()),
            row ->
                new Suspect(
                    row.getLong(),
                    row.getString(),
                    row.getBoolean(),
                    row.getLong(),
                    row.getLong(),
                    row.getBoolean(),
                    row.getLong(),
                    row.getLong()));
    // Read after the query: if an outage delayed it, the heartbeats will show that.
    Observation own = requireNonNull(observation.get());
    if (suspects.isEmpty() || own.failed() || suspects.get(0).now() - own.renewed() > GAP_MILLIS) {
      return false;
    }
    for (Suspect peer : suspects) {
      long outageEnded = Math.max(own.outageEnded(), peer.serverStarted());
      FailoverDecision decision =
          FailoverDecision.of(
              peer.renewed(),
              peer.lease(),
              peer.sessionGone(),
              own.since(),
              outageEnded,
              peer.now());
      if (peer.lost() || (decision == FailoverDecision.EXPEL && expel(peer))) {
        if (endRuns(
            peer.id(),
            listOwnedRuns(peer.id(), false),
            "Its node, " + peer.name() + ", was lost")) {
          database.execute(tx -> tx.run(CLEARED.with("node", peer.id())));
        }
      } else if (decision == FailoverDecision.REVOKE
          && !Objects.equals(revoked.get(peer.id()), peer.renewed())) {
        revoke(peer);
      }
    }
    return true;
  }

  private boolean expel(Suspect peer) {
    try {
      return database.write(
          Database.TimeoutProfile.FAIL_FAST,
          tx -> {
            boolean expelled = markLost(tx, peer.id(), peer.renewed(), false);
            if (expelled) {
              String message =
                  "Node "
                      + peer.name()
                      + " has not renewed its lease since "
                      + Instant.ofEpochMilli(peer.renewed());
              AlertTable.raise(
                  tx,
                  List.of(
                      new AlertTable.NewAlert(
                          Alert.Type.NODE_LOST, Long.toString(peer.id()), message, null, null)));
              tx.afterCommit(() -> LOG.warn("{}; its runs are taken over", message));
            }
            return expelled;
          });
    } catch (BelfryException e) {
      if (SqlErrors.isLockTimeout(e)) {
        return false; // It is stalled in a claim, which the database will soon abort.
      }
      throw e;
    }
  }

  /**
   * The lock waits for the node's claims to end, so none can commit after its runs have been
   * listed.
   */
  private static boolean markLost(Tx tx, long node, long renewed, boolean leaving) {
    AdvisoryLocks.lockExclusive(tx, AdvisoryLocks.CLAIMS, List.of(node));
    return tx.queryFirst(
            EXPEL.with("node", node).with("renewed", renewed).with("leaving", leaving),
            Row::getLong)
        .isPresent();
  }

  private void revoke(Suspect peer) {
    List<Long> runs = listOwnedRuns(peer.id(), true);
    boolean done =
        runs.isEmpty()
            || (database.write(
                    Database.TimeoutProfile.FAIL_FAST,
                    tx ->
                        tx.queryFirst(
                                REVOKE.with("node", peer.id()).with("renewed", peer.renewed()),
                                Row::getLong)
                            .isPresent())
                && endRuns(
                    peer.id(), runs, "Its node, " + peer.name() + ", lost its database session"));
    if (done) {
      revoked.put(peer.id(), peer.renewed());
    }
  }

  /** Handles a node's graceful shutdown. */
  public void leave(long node) {
    if (database.write(Database.TimeoutProfile.FAIL_FAST, tx -> markLost(tx, node, 0, true))
        && endRuns(node, listOwnedRuns(node, false), "Its node shut down")) {
      database.execute(tx -> tx.run(DELETE_NODE.with("node", node)));
    }
  }

  public List<Long> listOwnedRuns(long node, boolean onlyRevocable) {
    return database.queryFailFast(
        RunTable.OWNED.with("node", node).with("all", !onlyRevocable), Row::getLong);
  }

  private boolean endRuns(long node, List<Long> runs, String why) {
    boolean all = true;
    for (int i = 0; i < runs.size(); i += BATCH_SIZE) {
      List<Long> batch = runs.subList(i, Math.min(runs.size(), i + BATCH_SIZE));
      all &=
          completionWriter
              .end(batch.stream().map(run -> Completion.lost(node, run, why)).toList())
              .isEmpty();
    }
    return all;
  }
}
