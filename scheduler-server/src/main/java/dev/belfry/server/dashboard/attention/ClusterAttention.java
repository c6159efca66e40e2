package dev.belfry.server.dashboard.attention;

import static java.util.Objects.requireNonNull;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import dev.belfry.model.NodeStatus;
import dev.belfry.model.QueueStatus;
import dev.belfry.server.dashboard.calendar.OwedRuns;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.time.CalendarDefinition;
import java.time.Duration;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Everything that needs an operator, from the state of the cluster as one request has read it. */
public record ClusterAttention(
    ServerStore store,
    Formats formats,
    List<QueueStatus> queues,
    List<NodeStatus> nodes,
    Map<String, Long> owedByQueue) {
  private static final String NODES_PATH = "/ui/nodes";
  private static final int MAX_ALERTS_READ = 500;
  private static final Duration DEADLINE_ALERT_AGE = Duration.ofDays(1);

  public static ClusterAttention load(ServerStore store, Formats formats) {
    return new ClusterAttention(
        store,
        formats,
        store.cluster().queues(),
        store.cluster().nodes(),
        OwedRuns.countByQueue(store, formats.now()));
  }

  /** What stops whole queues comes first, then single jobs, then warnings. */
  public List<AttentionItem> listItems() {
    return Stream.of(
            listStoppedQueues(),
            listClusterPause(),
            new JobAttention(store, formats).listItems(null).stream(),
            store.reports().attention().listExpiringCalendars().stream()
                .map(this::describeCalendar),
            listUnservedAhead(),
            listMissedDeadlines(),
            listLostNodes().stream().map(ClusterAttention::describeLostNode))
        .flatMap(Function.identity())
        .sorted(Comparator.comparing(item -> !item.tone().equals("bad")))
        .toList();
  }

  public long countDue(QueueStatus queue) {
    return queue.due() + owedByQueue.getOrDefault(queue.name(), 0L);
  }

  /** The latest loss of each node name that has not joined again. */
  public List<NodeStatus> listLostNodes() {
    return nodes.stream()
        .filter(node -> node.state() == NodeStatus.State.LOST)
        .filter(lost ->
            nodes.stream()
                .noneMatch(other ->
                    other.info().name().equals(lost.info().name())
                        && (other.id() > lost.id() || other.state() != NodeStatus.State.LOST)))
        .toList();
  }

  private Stream<AttentionItem> listClusterPause() {
    return store.reports().attention().isClusterPaused()
        ? Stream.of(
            new AttentionItem(
                "bad",
                "All triggers were paused",
                null,
                "Each stays paused until it is resumed. 'belfry resume --all' resumes them all.",
                "/ui/jobs?state=PAUSED",
                null,
                null))
        : Stream.empty();
  }

  private Stream<AttentionItem> listStoppedQueues() {
    if (store.cluster().isPausedAfterRestore()) {
      return Stream.of(
          new AttentionItem(
              "bad",
              "The database is a restored copy",
              null,
              "No job starts until an operator resumes the cluster.",
              NODES_PATH,
              null,
              null));
    }
    return queues.stream()
        .flatMap(queue ->
            Stream.concat(
                queue.paused() ? Stream.of(describePausedQueue(queue)) : Stream.empty(),
                queue.unserved().stream()
                    .map(handler ->
                        new AttentionItem(
                            "bad",
                            "No node can run " + handler,
                            null,
                            "Its work is due in the queue " + queue.name(),
                            NODES_PATH,
                            queue.oldestDue(),
                            null))));
  }

  /**
   * Whether no active node of {@code queue} has {@code handler}, as far as the nodes have found
   * out.
   */
  public static boolean isUnserved(List<NodeStatus> nodes, String queue, String handler) {
    return nodes.stream()
        .filter(node ->
            node.state() == NodeStatus.State.ACTIVE && node.info().workers().containsKey(queue))
        .allMatch(node -> node.lacks().contains(handler));
  }

  private Stream<AttentionItem> listUnservedAhead() {
    Map<String, List<String>> scheduled =
        store
            .reports()
            .listScheduledHandlers((queue, handler) -> isUnserved(nodes, queue, handler));
    return queues.stream()
        .flatMap(queue -> {
          List<String> handlers =
              scheduled.getOrDefault(queue.name(), List.of()).stream()
                  .filter(handler -> !queue.unserved().contains(handler))
                  .toList();
          String others =
              handlers.size() > 1
                  ? " or " + formats.formatCount(handlers.size() - 1L, "other handler")
                  : "";
          return handlers.stream()
              .limit(1)
              .map(handler ->
                  new AttentionItem(
                      "warn",
                      "No node can run " + handler + others,
                      null,
                      "Its work is scheduled in the queue " + queue.name() + ", and is not due yet",
                      NODES_PATH,
                      null,
                      null));
        });
  }

  private AttentionItem describePausedQueue(QueueStatus queue) {
    return new AttentionItem(
        queue.due() > 0 ? "bad" : "warn",
        "The queue " + queue.name() + " is paused",
        null,
        formats.formatCount(countDue(queue), "run") + " due",
        NODES_PATH,
        queue.oldestDue(),
        null);
  }

  private Stream<AttentionItem> listMissedDeadlines() {
    Map<Optional<Key>, List<Alert>> alertsByJob =
        store.cluster().alerts(null, MAX_ALERTS_READ).stream()
            .filter(alert ->
                alert.type() == Alert.Type.DEADLINE_MISSED
                    && alert.raised().plus(DEADLINE_ALERT_AGE).isAfter(formats.now()))
            .collect(
                Collectors.groupingBy(
                    alert -> Optional.ofNullable(alert.job()),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return alertsByJob.values().stream()
        .map(alerts -> {
          Alert latest = alerts.getFirst();
          return new AttentionItem(
              "warn",
              formats.formatCount(alerts.stream().mapToLong(Alert::count).sum(), "missed deadline"),
              latest.job(),
              formats.formatMessage(latest.message()),
              latest.job() == null ? "/ui/jobs" : Links.withKey("/ui/job", latest.job()),
              latest.raised(),
              null);
        });
  }

  private AttentionItem describeCalendar(CalendarDefinition calendar) {
    LocalDate lastDate = requireNonNull(calendar.findLastCoveredDate());
    boolean hasEnded =
        lastDate.isBefore(LocalDate.ofInstant(formats.now(), calendar.layers().getFirst().zone()));
    return new AttentionItem(
        hasEnded ? "bad" : "warn",
        "The calendar " + calendar.name() + (hasEnded ? " has run out" : " is running out"),
        null,
        "It covers dates through "
            + formats.formatDate(lastDate)
            + ", and its triggers fire on no later date.",
        Links.withQuery("/ui/calendar", "name", calendar.name()),
        null,
        null);
  }

  private static AttentionItem describeLostNode(NodeStatus node) {
    String name = node.info().name();
    return new AttentionItem(
        "warn",
        "Node lost: " + name,
        null,
        "Its runs were recovered, or recorded as unknown",
        Links.withQuery("/ui/runs", "node", name),
        node.renewed(),
        null);
  }
}
