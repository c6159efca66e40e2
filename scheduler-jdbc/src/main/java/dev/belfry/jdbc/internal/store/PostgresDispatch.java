package dev.belfry.jdbc.internal.store;

import dev.belfry.internal.engine.BackgroundLoop;
import dev.belfry.internal.json.Json;
import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.jdbc.internal.claim.ClaimTransaction;
import dev.belfry.jdbc.internal.claim.DueTimePoller;
import dev.belfry.jdbc.internal.cluster.HeartbeatConnection;
import dev.belfry.jdbc.internal.cluster.Rescuer;
import dev.belfry.jdbc.internal.cluster.RestoreGuard;
import dev.belfry.jdbc.internal.cluster.StalledTransactionTerminator;
import dev.belfry.jdbc.internal.limit.PermitWriter;
import dev.belfry.jdbc.internal.maintenance.AlertPublisher;
import dev.belfry.jdbc.internal.maintenance.RetentionTask;
import dev.belfry.jdbc.internal.maintenance.Watchdog;
import dev.belfry.jdbc.internal.run.CompletionWriter;
import dev.belfry.jdbc.internal.run.StartVerifier;
import dev.belfry.jdbc.internal.schema.RuntimeRole;
import dev.belfry.jdbc.internal.shard.ShardCoordinator;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.PoolFallback;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.RunStartTable;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Limits;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.Stop;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.HeartbeatResponse;
import dev.belfry.spi.Lane;
import dev.belfry.spi.ProgressReport;
import dev.belfry.spi.StartReport;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;

/** Serves nodes, and runs the store's background work from when the first one joins. */
final class PostgresDispatch implements Dispatch, AutoCloseable {
  private static final Sql JOIN =
      new Sql(
          """
          INSERT INTO belfry.node (cluster, name, info, state, lease, joined_at, renewed_at, format)
          VALUES (:cluster, :name, :info, 'ACTIVE', :lease, belfry.real_ms(), belfry.real_ms(), :format)
          RETURNING id
          """);

  private static final Sql HEARTBEAT =
      new Sql(
          """
          UPDATE belfry.node
          SET renewed_at = belfry.real_ms(), state = :state, lacks = :lacks::text[], has_session = :has_session
          WHERE id = :node AND cluster = :cluster AND state <> 'LOST'
          RETURNING revocations,
                    ARRAY(SELECT r.id || ' ' || r.stop FROM belfry.run r WHERE r.node = :node AND r.stop IS NOT NULL),
                    ARRAY(SELECT s.name FROM belfry.subscriber s
                          WHERE s.cluster = :cluster AND EXISTS (
                              SELECT FROM belfry.delivery d
                              WHERE d.cluster = :cluster AND d.subscriber = s.name AND d.due_at <= belfry.real_ms())),
                    renewed_at,
                    EXISTS (SELECT %s),
                    %s,
                    %s
          """
              .formatted(Rescuer.SUSPECTS, AlertTable.HAS_PENDING, ShardCoordinator.HAS_PARENTS));

  private record HeartbeatRow(
      HeartbeatResponse response,
      long now,
      boolean anySuspect,
      boolean hasPendingAlerts,
      boolean hasParents) {}

  private final Database database;
  private final Tables tables;
  private final DueTimeCache dueTimes;
  private final HeartbeatConnection heartbeatConnection;
  private final PoolFallback poolFallback;
  private final ClaimTransaction claimTransaction;
  private final CompletionWriter completionWriter;
  private final Rescuer rescuer;
  private final ShardCoordinator shardCoordinator;
  private final RestoreGuard restoreGuard;
  private final AlertPublisher alertPublisher;
  private final StalledTransactionTerminator stallTerminator;
  private final List<BackgroundLoop> loops;
  private final AtomicBoolean started = new AtomicBoolean();

  /** The nodes in this process, as opposed to remote workers that are served from here. */
  private final Set<Long> localNodes = ConcurrentHashMap.newKeySet();

  PostgresDispatch(Database pooled, Tables tables, DueTimeCache dueTimes) {
    this.tables = tables;
    this.dueTimes = dueTimes;
    heartbeatConnection = new HeartbeatConnection(pooled, tables.lanes().channel(), dueTimes);
    poolFallback = new PoolFallback(heartbeatConnection);
    database = pooled.withFallback(poolFallback);
    claimTransaction = new ClaimTransaction(database, tables, dueTimes);
    completionWriter = new CompletionWriter(database, tables);
    rescuer = new Rescuer(database, completionWriter);
    shardCoordinator = new ShardCoordinator(database, tables, completionWriter::end);
    stallTerminator = new StalledTransactionTerminator(database, dueTimes);
    restoreGuard = new RestoreGuard(pooled);
    Watchdog watchdog = new Watchdog(pooled, tables, dueTimes);
    RetentionTask retention = new RetentionTask(pooled, tables);
    alertPublisher = new AlertPublisher(pooled);
    loops =
        List.of(
            new BackgroundLoop("belfry-notifications", true, heartbeatConnection::listen),
            new BackgroundLoop(
                "belfry-lanes",
                true,
                new DueTimePoller(database, heartbeatConnection, dueTimes, restoreGuard)::runOnce),
            new BackgroundLoop("belfry-rescuer", true, rescuer::runOnce),
            new BackgroundLoop("belfry-shards", true, shardCoordinator::runOnce),
            new BackgroundLoop("belfry-alert-publisher", true, alertPublisher::runOnce),
            new BackgroundLoop("belfry-stalls", true, stallTerminator::runOnce),
            new BackgroundLoop(
                "belfry-watchdog",
                true,
                () -> {
                  Thread.sleep(Watchdog.INTERVAL.toMillis());
                  watchdog.check();
                }),
            new BackgroundLoop(
                "belfry-retention",
                true,
                () -> {
                  retention.apply();
                  Thread.sleep(RetentionTask.INTERVAL.toMillis());
                }));
  }

  /** Never uses a caller's connection, and falls back to the heartbeat connection. */
  Database getDatabase() {
    return database;
  }

  @Override
  public long join(NodeInfo node) {
    if (!node.remote()) {
      RuntimeRole.requirePrivileges(database);
      restoreGuard.check();
      WarmUp.runOncePerJvm(database, tables.keys());
      heartbeatConnection.reserve();
    }
    long id = insertNode(database, node);
    if (!node.remote()) {
      localNodes.add(id);
    }
    startLoops();
    return id;
  }

  static long insertNode(Database database, NodeInfo node) {
    Call join =
        JOIN.with("name", node.name())
            .with("info", Json.write(node))
            .with("format", FORMAT)
            .with("lease", node.lease().toMillis());
    return database.write(
        Database.TimeoutProfile.FAIL_FAST, tx -> tx.query(join, Row::getLong).get(0));
  }

  private void startLoops() {
    if (!started.get() && started.compareAndSet(false, true)) {
      loops.forEach(BackgroundLoop::start);
    }
  }

  @Override
  public HeartbeatResponse heartbeat(long node, HeartbeatRequest heartbeat) {
    heartbeat
        .lacks()
        .forEach(handler -> Limits.checkText("handler", handler, Limits.MAX_DESCRIPTION_LENGTH));
    boolean local = localNodes.contains(node);
    Call call =
        HEARTBEAT
            .with("node", node)
            .with("state", heartbeat.standby() ? NodeStatus.State.STANDBY : NodeStatus.State.ACTIVE)
            .withStrings("lacks", heartbeat.lacks());
    List<HeartbeatRow> beats;
    try {
      beats =
          local
              ? heartbeatConnection.use(
                  node,
                  (own, locked) ->
                      own.writeSingleStatement(
                          call.with("has_session", locked), this::readHeartbeat))
              : database.writeSingleStatement(call.with("has_session", false), this::readHeartbeat);
    } catch (BelfryException e) {
      rescuer.heartbeatFailed();
      throw e;
    }
    if (beats.isEmpty()) {
      throw createFencedError();
    }
    rescuer.heartbeatSucceeded(node, beats.get(0).now(), beats.get(0).anySuspect());
    if (beats.get(0).anySuspect()) {
      stallTerminator.requestCheck();
    }
    if (beats.get(0).hasPendingAlerts()) {
      alertPublisher.requestPublication();
    }
    shardCoordinator.recordHeartbeat(beats.get(0).hasParents());
    return beats.get(0).response();
  }

  private HeartbeatRow readHeartbeat(Row row) throws SQLException {
    long revocations = row.getLong();
    Map<Long, Stop> stops = new HashMap<>();
    for (String stop : row.getStrings()) {
      int space = stop.indexOf(' ');
      stops.put(Long.parseLong(stop.substring(0, space)), Stop.valueOf(stop.substring(space + 1)));
    }
    return new HeartbeatRow(
        new HeartbeatResponse(
            revocations, stops, row.getStrings(), dueTimes.listScheduledHandlers()),
        row.getLong(),
        row.getBoolean(),
        row.getBoolean(),
        row.getBoolean());
  }

  @Override
  public void leave(long node) {
    rescuer.leave(node);
    localNodes.remove(node);
    shardCoordinator.checkBeforeLeaving();
  }

  @Override
  public List<Lane> awaitDue(String queue, Set<Long> ignoredLanes, Duration timeout)
      throws InterruptedException {
    startLoops();
    return dueTimes.awaitDue(queue, ignoredLanes, timeout);
  }

  @Override
  public Claims claim(ClaimRequest request) {
    Claims claims = claimTransaction.claim(request);
    shardCoordinator.recordClaims(claims);
    return claims;
  }

  @Override
  public List<Long> confirm(long node, List<Long> runs) {
    return database.write(
        Database.TimeoutProfile.FAIL_FAST,
        tx -> StartVerifier.findStartable(tx, tables, node, runs));
  }

  @Override
  public void markStarted(long node, List<Long> runs) {
    if (!runs.isEmpty()
        && !database
            .write(Database.TimeoutProfile.FAIL_FAST, tx -> RunStartTable.insert(tx, node, runs))
            .getAsBoolean()) {
      throw createFencedError();
    }
  }

  private static BelfryException createFencedError() {
    return new BelfryException(BelfryException.Reason.FENCED, "This node was declared lost");
  }

  @Override
  public void reportRateLimitedStarts(long node, List<StartReport> starts) {
    database.write(
        Database.TimeoutProfile.FAIL_FAST,
        tx -> {
          new PermitWriter(tx, tables).recordStarts(node, starts);
          return starts.size();
        });
  }

  @Override
  public List<Long> complete(List<Completion> completions) {
    List<Long> again = completionWriter.end(completions);
    shardCoordinator.recordCompletions(completions);
    if (!again.isEmpty()) {
      stallTerminator.requestCheck();
    }
    return again;
  }

  @Override
  public void report(long node, List<ProgressReport> reports) {
    database.write(
        Database.TimeoutProfile.FAIL_FAST,
        tx -> {
          tables.runs().report(tx, node, reports);
          return reports.size();
        });
  }

  @Override
  public List<Long> listOwnedRuns(long node) {
    return rescuer.listOwnedRuns(node, false);
  }

  @Override
  public void subscribe(String subscriber) {
    database.execute(tx ->
        tx.run(AlertTable.SUBSCRIBE.with("name", Limits.checkName("subscriber", subscriber))));
  }

  @Override
  public Optional<Alert> takeAlert(String subscriber) {
    return database.write(tx -> {
      // A subscriber that polls need not wait for a heartbeat to publish its events.
      AlertTable.publish(tx);
      return tx.queryFirst(AlertTable.TAKE.with("name", subscriber), AlertTable::read);
    });
  }

  @Override
  public void acknowledgeAlert(String subscriber, long alert) {
    database.execute(
        tx -> tx.run(AlertTable.DELIVERED.with("name", subscriber).with("alert", alert)));
  }

  @Override
  public void close() {
    loops.forEach(BackgroundLoop::stop);
    heartbeatConnection.close();
    poolFallback.close();
  }
}
