package dev.belfry.jdbc.internal.cluster;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.internal.limit.LimitedRows;
import dev.belfry.jdbc.internal.limit.QueueLimits;
import dev.belfry.jdbc.internal.limit.QueueWriter;
import dev.belfry.jdbc.internal.metrics.JobMetricsTable;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.LaneTable;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Alert;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobMetrics;
import dev.belfry.model.Limits;
import dev.belfry.model.NodeInfo;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueDefinition;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.spi.Dispatch;
import dev.belfry.store.Cluster;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Nodes, queues and the cluster's own settings. */
public final class PostgresCluster implements Cluster {
  private static final Sql NODES =
      new Sql(
          """
          SELECT n.id, n.info, n.state, n.joined_at, n.renewed_at, coalesce(r.running, 0), n.lacks
          FROM belfry.node n
          LEFT JOIN (SELECT node, count(*) AS running FROM belfry.run GROUP BY node) r ON r.node = n.id
          WHERE n.cluster = :cluster ORDER BY n.id
          """);

  private static final Sql QUEUES =
      new Sql(
          """
          SELECT coalesce(q.name, r.queue), q.paused, q.max_running, q.rate_limit, coalesce(r.running, 0)
          FROM (SELECT * FROM belfry.queue WHERE cluster = :cluster) q
          FULL JOIN (SELECT queue, count(*) AS running FROM belfry.run WHERE cluster = :cluster AND node <> 0 GROUP BY queue) r
                 ON r.queue = q.name
          """);

  private static final String DUE_ROWS =
      """
      SELECT t.due_at FROM belfry.trigger t
      WHERE t.lane = s.id AND t.state = 'READY' AND NOT t.paused AND t.due_at <= (SELECT belfry.now_us(:cluster) / 1000)
      ORDER BY t.due_at
      """;

  private static final Sql BACKLOG =
      new Sql(
          """
          %3$s
          SELECT l.queue, l.handler, least(b.due + limited.due, :cap), least(b.oldest, limited.oldest),
              l.format <= :format OR EXISTS (SELECT FROM belfry.node n WHERE n.cluster = :cluster AND n.state = 'ACTIVE' AND n.format >= l.format)
          FROM (SELECT DISTINCT id, queue, handler, format FROM belfry.lane WHERE cluster = :cluster) l,
          LATERAL (SELECT array_agg(id) AS ids FROM belfry.list_sub_lanes(l.id) id) sub,
          LATERAL (SELECT
              (SELECT count(*) FROM (
                  SELECT FROM unnest(sub.ids) s(id), LATERAL (%1$s OFFSET 0) t LIMIT :cap) capped) AS due,
              (SELECT min(t.due_at) FROM unnest(sub.ids) s(id), LATERAL (%1$s LIMIT 1) t) AS oldest) b,
              LATERAL (SELECT count(*) AS due, min(due_at) AS oldest FROM (%2$s) t) limited
          """
              .formatted(DUE_ROWS, LimitedRows.OF_LANE, LimitedRows.WITH_SATURATED));

  private static final Sql LANES =
      new Sql("SELECT DISTINCT id, queue, handler FROM belfry.lane WHERE cluster = :cluster");

  private static final Sql SCHEDULED_HANDLERS =
      new Sql(
          """
          SELECT DISTINCT l.queue, l.handler
          FROM (SELECT DISTINCT belfry.list_sub_lanes(id) AS id, queue, handler FROM belfry.lane
                WHERE cluster = :cluster AND id = ANY (:lanes::bigint[])) l,
          LATERAL (SELECT FROM belfry.trigger t WHERE t.lane = l.id AND t.state = 'READY' AND NOT t.paused ORDER BY t.due_at LIMIT 1) t
          ORDER BY l.queue, l.handler
          """);

  private static final Sql PAUSE_QUEUE =
      new Sql(
          """
          INSERT INTO belfry.queue (cluster, name, paused) VALUES (:cluster, :name, :paused)
          ON CONFLICT (cluster, name) DO UPDATE SET paused = excluded.paused
          """);

  private static final Sql IS_RESTORED = new Sql("SELECT belfry.is_restored(:cluster)");

  private static final Sql ADOPT_DATABASE =
      new Sql("UPDATE belfry.cluster SET database_identity = DEFAULT WHERE id = :cluster");

  private static final Sql RETENTION =
      new Sql("SELECT retention FROM belfry.cluster WHERE id = :cluster");

  private static final Sql SET_RETENTION =
      new Sql("UPDATE belfry.cluster SET retention = :millis WHERE id = :cluster");

  /** A lane's due work. It is not {@code readable} if it needs a newer format than any node has. */
  public record Backlog(
      String queue, String handler, long due, @Nullable Instant oldest, boolean readable) {
    /** Whether it waits while no active node serves its queue and has its handler. */
    public boolean isUnserved(List<NodeStatus> nodes) {
      return due > 0
          && (!readable
              || filterServingNodes(nodes, queue).allMatch(node -> node.lacks().contains(handler)));
    }
  }

  private record LaneRow(long id, String queue, String handler) {}

  private record Settings(
      boolean paused, @Nullable Long limit, @Nullable String rate, int running) {}

  private final Database database;
  private final LaneTable lanes;
  private final StoredKeys keys;

  public PostgresCluster(Database database, Tables tables) {
    this.database = database;
    lanes = tables.lanes();
    keys = tables.keys();
  }

  private static Stream<NodeStatus> filterServingNodes(List<NodeStatus> nodes, String queue) {
    return nodes.stream()
        .filter(node ->
            node.state() == NodeStatus.State.ACTIVE && node.info().workers().containsKey(queue));
  }

  @Override
  public Instant now() {
    return database.queryFailFast(Tx.NOW.call(), Row::getInstant).get(0);
  }

  @Override
  public List<NodeStatus> nodes() {
    List<NodeStatus> nodes =
        database.query(
            NODES.call(),
            row ->
                new NodeStatus(
                    row.getLong(),
                    Json.read(row.getString(), NodeInfo.class),
                    NodeStatus.State.valueOf(row.getString()),
                    row.getInstant(),
                    row.getInstant(),
                    row.getInt(),
                    row.getStrings()));
    return ScopeContext.isFiltered() ? hideOtherHandlers(nodes) : nodes;
  }

  /** A limited caller learns only of the handlers that its own scheduled work needs. */
  private List<NodeStatus> hideOtherHandlers(List<NodeStatus> nodes) {
    List<String> visible =
        listScheduledHandlers(
                (_, handler) -> nodes.stream().anyMatch(node -> node.lacks().contains(handler)))
            .values()
            .stream()
            .flatMap(List::stream)
            .toList();
    return nodes.stream()
        .map(node ->
            new NodeStatus(
                node.id(),
                node.info(),
                node.state(),
                node.joined(),
                node.renewed(),
                node.running(),
                node.lacks().stream().filter(visible::contains).toList()))
        .toList();
  }

  /**
   * The handlers that have work scheduled, by queue.
   *
   * @param laneFilter selects the lanes to probe, by queue and handler. A limited caller's probe of
   *     another group's lane reads all of its rows.
   */
  public Map<String, List<String>> listScheduledHandlers(BiPredicate<String, String> laneFilter) {
    List<Long> laneIds =
        database
            .query(
                LANES.call(), row -> new LaneRow(row.getLong(), row.getString(), row.getString()))
            .stream()
            .filter(lane -> laneFilter.test(lane.queue(), lane.handler()))
            .map(LaneRow::id)
            .toList();
    return database
        .query(
            SCHEDULED_HANDLERS.call().withLongs("lanes", laneIds),
            row -> Map.entry(row.getString(), row.getString()))
        .stream()
        .collect(
            Collectors.groupingBy(
                Map.Entry::getKey, Collectors.mapping(Map.Entry::getValue, Collectors.toList())));
  }

  public List<Backlog> backlog(int cap) {
    return database.query(
        BACKLOG.with("cap", cap).with("format", Dispatch.FORMAT),
        row ->
            new Backlog(
                row.getString(),
                row.getString(),
                row.getLong(),
                row.getNullableInstant(),
                row.getBoolean()));
  }

  @Override
  public List<QueueStatus> queues() {
    List<NodeStatus> nodes = nodes();
    Map<String, List<Backlog>> backlogs =
        backlog(QueueStatus.DUE_CAP).stream().collect(Collectors.groupingBy(Backlog::queue));
    Map<String, Settings> settings = new HashMap<>();
    database
        .query(
            QUEUES.call(),
            row ->
                Map.entry(
                    row.getString(),
                    new Settings(
                        row.getBoolean(),
                        row.getNullableLong(),
                        row.getNullableString(),
                        row.getInt())))
        .forEach(queue -> settings.put(queue.getKey(), queue.getValue()));
    Set<String> names = new TreeSet<>(backlogs.keySet());
    names.addAll(settings.keySet());
    nodes.stream()
        .filter(node -> node.state() != NodeStatus.State.LOST)
        .forEach(node -> names.addAll(node.info().workers().keySet()));
    boolean restored = isPausedAfterRestore();
    List<QueueStatus> queues = new ArrayList<>();
    for (String name : names) {
      Settings queue = settings.getOrDefault(name, new Settings(false, null, null, 0));
      List<Backlog> backlog = backlogs.getOrDefault(name, List.of());
      queues.add(
          new QueueStatus(
              name,
              restored || queue.paused(),
              queue.limit() == null ? null : (Integer) queue.limit().intValue(),
              filterServingNodes(nodes, name)
                  .mapToInt(node -> node.info().workers().getOrDefault(name, 0))
                  .sum(),
              queue.running(),
              backlog.stream().mapToLong(Backlog::due).sum(),
              backlog.stream()
                  .map(Backlog::oldest)
                  .filter(Objects::nonNull)
                  .min(Comparator.naturalOrder())
                  .orElse(null),
              backlog.stream()
                  .filter(lane -> lane.isUnserved(nodes))
                  .map(Backlog::handler)
                  .distinct()
                  .sorted()
                  .toList(),
              queue.rate() == null ? null : RateLimit.parse(queue.rate())));
    }
    return queues;
  }

  @Override
  public List<JobMetrics> listJobMetrics() {
    return JobMetricsTable.list(database, keys);
  }

  @Override
  public void setQueuePaused(String queue, boolean paused) {
    if (!paused && isPausedAfterRestore()) {
      throw BelfryException.conflict(RestoreGuard.MESSAGE);
    }
    database.execute(tx -> {
      tx.run(PAUSE_QUEUE.with("paused", paused).with("name", Limits.checkName("queue", queue)));
      QueueLimits.endDelay(tx, queue);
      lanes.notifyRefresh(tx);
    });
  }

  @Override
  public boolean isPausedAfterRestore() {
    return database.query(IS_RESTORED.call(), Row::getBoolean).getFirst();
  }

  @Override
  public void resumeAfterRestore() {
    database.execute(tx -> {
      tx.run(ADOPT_DATABASE.call());
      lanes.notifyRefresh(tx);
    });
  }

  @Override
  public void setQueueLimit(String queue, @Nullable Integer limit) {
    if (limit != null && limit < 1) {
      throw BelfryException.invalid(
          "A queue's limit must be at least 1, not " + limit + "; pause it to stop it");
    }
    editQueue(queue, stored -> new QueueDefinition(queue, stored.rateLimit(), limit));
  }

  @Override
  public void setQueueRateLimit(String queue, @Nullable RateLimit limit) {
    editQueue(queue, stored -> new QueueDefinition(queue, limit, stored.concurrencyLimit()));
  }

  private void editQueue(String queue, UnaryOperator<QueueDefinition> edit) {
    database.execute(tx -> new QueueWriter(tx, lanes).edit(queue, edit));
  }

  @Override
  public List<Alert> alerts(@Nullable Long before, int limit) {
    Limits.checkPageSize(limit);
    return AlertTable.list(database, requireNonNullElse(before, Long.MAX_VALUE), limit);
  }

  @Override
  public Duration retention() {
    return Duration.ofMillis(database.query(RETENTION.call(), Row::getLong).get(0));
  }

  @Override
  public void setRetention(Duration retention) {
    Limits.checkDuration("retention", retention);
    if (retention.toDays() < 1) {
      throw BelfryException.invalid("The retention must be at least a day, not " + retention);
    }
    database.execute(tx -> tx.run(SET_RETENTION.with("millis", retention.toMillis())));
  }
}
