package dev.belfry.server.dashboard.job;

import dev.belfry.jdbc.internal.report.HistoryQueries;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.store.Catalog;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The jobs around one job in the dependency graph, laid out from left to right in SVG units.
 *
 * @param truncated whether jobs were left out
 */
public record DependencyDiagram(
    List<Node> nodes, List<Edge> edges, int width, int height, boolean truncated) {
  private static final int MAX_DISTANCE = 2;
  private static final int MAX_JOBS_PER_DISTANCE = 6;
  private static final int NODE_WIDTH = 132;
  private static final int NODE_HEIGHT = 44;
  private static final int COLUMN_WIDTH = 160;
  private static final int ROW_HEIGHT = 56;
  private static final int MARGIN = 24;

  /** {@code outcome} is that of the job's latest attempt, if it has one. */
  public record Node(Key job, @Nullable Outcome outcome, int x, int y, int width, int height) {}

  /** {@code path} is the SVG path data. */
  public record Edge(Key upstream, Key downstream, String path) {}

  /** Null if the job neither runs after another nor is followed by one. */
  static @Nullable DependencyDiagram build(ServerStore store, JobDefinition job) {
    Catalog catalog = store.catalog();
    Map<Key, List<Key>> upstreams = new TreeMap<>(Map.of(job.key(), job.spec().options().after()));
    boolean truncated =
        collectJobs(catalog, job.key(), upstreams, key -> upstreams.getOrDefault(key, List.of()));
    truncated |= collectJobs(catalog, job.key(), upstreams, catalog::dependents);
    if (upstreams.size() == 1) {
      return null;
    }
    Map<Key, List<HistoryQueries.AttemptSummary>> recent =
        store.reports().history().listRecent(List.copyOf(upstreams.keySet()), 1);
    Map<Key, Integer> depths = new HashMap<>();
    Map<Integer, List<Key>> columns =
        upstreams.keySet().stream()
            .collect(
                Collectors.groupingBy(
                    key -> computeDepth(key, upstreams, depths),
                    TreeMap::new,
                    Collectors.toList()));
    int rowCount = columns.values().stream().mapToInt(List::size).max().orElseThrow();
    Map<Key, Node> nodes = new LinkedHashMap<>();
    columns.forEach((depth, keys) -> {
      for (int row = 0; row < keys.size(); row++) {
        Key key = keys.get(row);
        int y = MARGIN + (rowCount - keys.size() + 2 * row) * ROW_HEIGHT / 2;
        Outcome outcome = recent.containsKey(key) ? recent.get(key).getLast().outcome() : null;
        nodes.put(
            key, new Node(key, outcome, 1 + depth * COLUMN_WIDTH, y, NODE_WIDTH, NODE_HEIGHT));
      }
    });
    List<Edge> edges =
        nodes.values().stream()
            .flatMap(to ->
                upstreams.getOrDefault(to.job(), List.of()).stream()
                    .flatMap(key -> Stream.ofNullable(nodes.get(key)))
                    .map(from -> createEdge(from, to)))
            .toList();
    return new DependencyDiagram(
        List.copyOf(nodes.values()),
        edges,
        (columns.size() - 1) * COLUMN_WIDTH + NODE_WIDTH + 2,
        MARGIN + rowCount * ROW_HEIGHT,
        truncated);
  }

  /**
   * Adds the jobs that {@code neighbors} reaches to {@code upstreams}; true if it left some out.
   */
  private static boolean collectJobs(
      Catalog catalog,
      Key start,
      Map<Key, List<Key>> upstreams,
      Function<Key, List<Key>> neighbors) {
    boolean truncated = false;
    List<Key> frontier = List.of(start);
    for (int distance = 1; distance <= MAX_DISTANCE + 1; distance++) {
      List<Key> reached =
          frontier.stream()
              .flatMap(key -> neighbors.apply(key).stream())
              .distinct()
              .filter(key -> !upstreams.containsKey(key))
              .toList();
      frontier =
          reached.stream().limit(distance > MAX_DISTANCE ? 0 : MAX_JOBS_PER_DISTANCE).toList();
      truncated |= frontier.size() < reached.size();
      for (Key key : frontier) {
        catalog
            .job(key)
            .ifPresent(found -> upstreams.put(key, found.definition().spec().options().after()));
      }
    }
    return truncated;
  }

  /** The length of the longest chain of the diagram's jobs that ends at {@code key}. */
  private static int computeDepth(
      Key key, Map<Key, List<Key>> upstreams, Map<Key, Integer> depths) {
    Integer known = depths.putIfAbsent(key, 0);
    if (known != null) {
      return known;
    }
    int depth =
        upstreams.getOrDefault(key, List.of()).stream()
            .filter(upstreams::containsKey)
            .mapToInt(upstream -> 1 + computeDepth(upstream, upstreams, depths))
            .max()
            .orElse(0);
    depths.put(key, depth);
    return depth;
  }

  /** An edge that passes a column runs along the top margin. */
  private static Edge createEdge(Node from, Node to) {
    int startX = from.x() + NODE_WIDTH;
    int startY = from.y() + NODE_HEIGHT / 2;
    int endY = to.y() + NODE_HEIGHT / 2;
    int gap = COLUMN_WIDTH - NODE_WIDTH;
    String path = "M" + startX + " " + startY;
    if (to.x() - startX > gap) {
      int detourY = MARGIN / 2;
      path += formatCurve(startX, startY, startX + gap, detourY) + "H" + (to.x() - gap);
      startY = detourY;
    }
    return new Edge(
        from.job(), to.job(), path + formatCurve(to.x() - gap, startY, to.x() - 6, endY) + "h5");
  }

  private static String formatCurve(int startX, int startY, int endX, int endY) {
    int middleX = (startX + endX) / 2;
    return "C" + middleX + " " + startY + " " + middleX + " " + endY + " " + endX + " " + endY;
  }
}
