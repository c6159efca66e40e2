package dev.belfry.jdbc.model;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.internal.lane.DueTimeCache;
import dev.belfry.internal.lane.SubLanes;
import dev.belfry.jdbc.internal.claim.ClaimTransaction;
import dev.belfry.jdbc.internal.claim.DueTimePoller;
import dev.belfry.jdbc.internal.cluster.HeartbeatConnection;
import dev.belfry.jdbc.internal.cluster.RestoreGuard;
import dev.belfry.jdbc.internal.run.CompletionWriter;
import dev.belfry.jdbc.internal.schema.Migrator;
import dev.belfry.jdbc.internal.shard.ShardCoordinator;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunStep;
import dev.belfry.model.StoredJob;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Claims;
import dev.belfry.spi.Completion;
import dev.belfry.spi.Dispatch;
import dev.belfry.spi.StepWrite;
import dev.belfry.store.Runs;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;

/** The real store, in a database whose clock stands still between two calls of {@link #setTime}. */
final class StoreSubject implements Subject, AutoCloseable {
  private final PostgresStore store;
  private final Connection connection;
  private final long clusterId;
  private final long node;
  private final Map<RunKey, Long> runIds = new HashMap<>();

  private Instant now;

  StoreSubject(DataSource source, String cluster) throws SQLException {
    store = PostgresStore.open(source, cluster);
    connection = source.getConnection();

    clusterId = query("SELECT id FROM belfry.cluster WHERE name = '" + cluster + "'").getFirst();
    // Joining would start background tasks, which act at times that no seed fixes.
    node =
        query(
                "INSERT INTO belfry.node (cluster, name, info, state, lease, joined_at, renewed_at, format) VALUES (%d, 'model', '{}', 'ACTIVE', 3600000, 0, belfry.real_ms(), %d) RETURNING id"
                    .formatted(clusterId, Dispatch.FORMAT))
            .getFirst();
  }

  /** Call it once for a database, before its first subject. */
  static void freezeClocks(DataSource source) throws SQLException {
    new Migrator(source).migrate(null);
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(
          "CREATE OR REPLACE FUNCTION belfry.now_us(cluster integer) RETURNS bigint LANGUAGE sql AS 'SELECT 1000 * c.clock_offset FROM belfry.cluster c WHERE c.id = $1'");
    }
  }

  private List<Long> query(String sql) {
    try (Statement statement = connection.createStatement()) {
      List<Long> values = new ArrayList<>();
      if (statement.execute(sql)) {
        ResultSet rows = statement.getResultSet();
        while (rows.next()) {
          values.add(rows.getLong(1));
        }
      }
      return values;
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  public void setTime(Instant time) {
    now = time;
    query(
        "UPDATE belfry.cluster SET clock_offset = %d WHERE id = %d"
            .formatted(time.toEpochMilli(), clusterId));
  }

  @Override
  public void apply(Change change) {
    store.definitions().apply(change);
  }

  @Override
  public void setPaused(Kind kind, Key key, boolean paused) {
    store.definitions().setPaused(kind, List.of(key), paused);
  }

  @Override
  public void remove(Kind kind, Key key) {
    store.definitions().remove(kind, List.of(key));
  }

  @Override
  public List<RunKey> claim() {
    // The model knows no fairness, so all rows go into their lane's shared sub-lane, and each claim
    // starts with no knowledge of floods.
    query(
        "UPDATE belfry.trigger t SET lane = l.id FROM belfry.lane l WHERE l.cluster = %d AND l.id >> %d = t.lane >> %2$d"
            .formatted(clusterId, SubLanes.SLOT_BITS));

    // An edit puts crash suspects into their job's lane, and the first claim that meets them moves
    // them back.
    query(
        ("UPDATE belfry.trigger t SET lane = coalesce((SELECT max(l.id) FROM belfry.lane l, belfry.lane own WHERE own.id = t.lane"
                + " AND l.cluster = own.cluster AND l.handler = own.handler AND l.isolated), lane)"
                + " WHERE cause = 'RECOVERY' AND crashes >= 2 AND starts_with(key, %d || chr(1))")
            .formatted(clusterId));
    List<RunKey> claimed = new ArrayList<>();
    for (Claims.Claim claim : claim(new DueTimeCache()).runs()) {
      claimed.add(RunKey.of(claim.attempt()));
      runIds.put(claimed.getLast(), claim.id());
    }
    return claimed;
  }

  /**
   * Ends the parents whose shards have ended and polls the due times, as a node's background tasks
   * would, and then claims. The poll finds the sub-lanes of limiters.
   */
  List<Claims.Claim> claimAfterBackgroundTasks() {
    Database database = store.database();
    ShardCoordinator coordinator =
        new ShardCoordinator(
            database, store.tables(), new CompletionWriter(database, store.tables())::end);
    DueTimeCache dueTimes = new DueTimeCache();
    // After these two requests, runOnce does not wait.
    coordinator.recordHeartbeat(true);
    dueTimes.handleNotification(DueTimeCache.REFRESH);
    try (HeartbeatConnection unopened = new HeartbeatConnection(database, "model", dueTimes)) {
      coordinator.runOnce();
      new DueTimePoller(database, unopened, dueTimes, new RestoreGuard(database)).runOnce();
    } catch (InterruptedException e) {
      throw new IllegalStateException(e);
    }
    return claim(dueTimes).runs();
  }

  private Claims claim(DueTimeCache dueTimes) {
    List<Long> lanes = query("SELECT DISTINCT id FROM belfry.lane WHERE cluster = " + clusterId);
    return new ClaimTransaction(
            store.database(), Tables.of(store.tables().keys(), dueTimes), dueTimes)
        .claim(
            new ClaimRequest(
                node,
                "default",
                lanes,
                Set.of(),
                ClaimRequest.MAX_RUNS,
                0,
                RandomSequence.MISFIRE_THRESHOLD));
  }

  Runs getRuns() {
    return store.runs();
  }

  /** Stores a run's only step as finished, and returns false if its occurrence had done so. */
  boolean writeStepIfAbsent(long run) {
    if (!store.stepJournal().load(node, run).isEmpty()) {
      return false;
    }
    store
        .stepJournal()
        .write(
            node,
            new StepWrite(
                run, RunStep.Kind.PLAIN, "step", 0, RunStep.State.FINISHED, now, now, null, null));
    return true;
  }

  @Override
  public boolean confirm(RunKey run) {
    return !store.dispatch().confirm(node, List.of(runIds.get(run))).isEmpty();
  }

  @Override
  public void complete(RunKey run, AttemptResult result) {
    complete(runIds.remove(run), result);
  }

  void complete(long id, AttemptResult result) {
    assertThat(
            store
                .dispatch()
                .complete(
                    List.of(
                        result == null
                            ? Completion.unstarted(node, id)
                            : new Completion(node, id, result, now, now, null))))
        .isEmpty();
  }

  @Override
  public View getView() {
    List<StoredJob> jobs = store.catalog().jobs(KeyQuery.ALL);
    return View.of(
        jobs.stream(),
        store.catalog().triggers(KeyQuery.ALL).stream(),
        jobs.stream().flatMap(job -> store.runs().waiting(job.definition().key()).stream()),
        store.runs().list(RunQuery.ALL.page(null, Limits.MAX_PAGE_SIZE)).stream()
            .filter(run -> run.outcome() != Outcome.RUNNING)
            .map(run ->
                new HistoryRow(
                    run.job(),
                    run.scheduled(),
                    requireNonNullElse(run.skippedThrough(), run.scheduled()),
                    run.attempt(),
                    run.outcome(),
                    run.awaitsOperator())));
  }

  @Override
  public void close() throws SQLException {
    connection.close();
    store.close();
  }
}
