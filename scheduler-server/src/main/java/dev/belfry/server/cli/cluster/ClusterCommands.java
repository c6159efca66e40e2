package dev.belfry.server.cli.cluster;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RateLimit;
import dev.belfry.server.cli.support.NameResolver;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.cli.support.TextTable;
import dev.belfry.store.Cluster;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The commands that show the cluster as a whole. */
public final class ClusterCommands {
  private ClusterCommands() {}

  @Command(description = "List nodes and remote workers.")
  public static final class Nodes extends RemoteCommand {
    @Override
    public Integer call() {
      return printList(
          store().cluster().nodes(),
          "NODE KIND STATE RUNNING WORKERS JOINED SEEN LACKS",
          node ->
              TextTable.row(
                  node.info().name(),
                  node.info().remote() ? "worker" : "node",
                  node.state(),
                  node.running(),
                  new TreeMap<>(node.info().workers()).entrySet(),
                  node.joined(),
                  node.renewed(),
                  node.lacks()));
    }
  }

  @Command(description = "List queues, with their backlog.")
  public static final class Queues extends RemoteCommand {
    @Option(
        names = "--limit",
        paramLabel = "QUEUE=N",
        description =
            "First set the most runs that a queue may have at once in the cluster; none lifts it.")
    private Map<String, String> limits = new LinkedHashMap<>();

    @Option(
        names = "--rate-limit",
        paramLabel = "QUEUE=RATE",
        description =
            "First set a queue's maximum rate of starts in the cluster, such as 5/s; none removes it.")
    private Map<String, String> rateLimits = new LinkedHashMap<>();

    private @Nullable RateLimit parseRate(String text) {
      try {
        return text.equals("none") ? null : RateLimit.parse(text);
      } catch (IllegalArgumentException e) {
        throw usageError(
            "--rate-limit " + TextNormalizer.quote(text) + " is invalid: " + e.getMessage());
      }
    }

    @Override
    public Integer call() {
      for (String limit : limits.values()) {
        if (!limit.matches("none|[1-9]\\d{0,8}")) {
          throw usageError(
              "--limit needs a number from 1, or none, not " + TextNormalizer.quote(limit));
        }
      }
      Map<String, @Nullable RateLimit> rates = new LinkedHashMap<>();
      rateLimits.forEach((queue, rate) -> rates.put(queue, parseRate(rate)));

      Cluster cluster = store().cluster();
      if (!limits.isEmpty() || !rates.isEmpty()) {
        List<String> known = cluster.queues().stream().map(QueueStatus::name).toList();
        Stream.concat(limits.keySet().stream(), rates.keySet().stream())
            .forEach(queue -> NameResolver.requireKnown("queue", queue, known));
      }
      limits.forEach((queue, limit) ->
          cluster.setQueueLimit(queue, limit.equals("none") ? null : Integer.valueOf(limit)));
      rates.forEach(cluster::setQueueRateLimit);
      return printList(
          cluster.queues(),
          "QUEUE STATE LIMIT RATE WORKERS RUNNING DUE OLDEST UNSERVED",
          queue ->
              TextTable.row(
                  queue.name(),
                  queue.paused() ? "paused" : "active",
                  queue.limit(),
                  queue.rateLimit(),
                  queue.workers(),
                  queue.running(),
                  queue.due(),
                  queue.oldestDue(),
                  queue.unserved()));
    }
  }

  /** A list that comes newest first, a page at a time. */
  abstract static class PagedCommand extends RemoteCommand {
    @Option(names = "--limit", paramLabel = "N", description = "Up to 1000. Default: 100.")
    int limit = 100;

    @Option(names = "--before", paramLabel = "ID", description = "Only those older than this one.")
    @Nullable Long before;
  }

  @Command(description = "List alerts, newest first.")
  public static final class Alerts extends PagedCommand {
    @Override
    public Integer call() {
      return printList(
          store().cluster().alerts(before, limit),
          "ID RAISED TYPE COUNT RUN MESSAGE",
          alert ->
              TextTable.row(
                  alert.id(),
                  alert.raised(),
                  alert.type(),
                  alert.count(),
                  alert.run(),
                  alert.message()));
    }
  }

  @Command(description = "List who changed what, newest first. --json adds before and after.")
  public static final class Audit extends PagedCommand {
    @Override
    public Integer call() {
      return printList(
          store().audit(before, limit),
          "ID TIME WHO ACTION SUBJECT",
          entry ->
              TextTable.row(
                  entry.id(), entry.time(), entry.actor(), entry.action(), entry.subject()));
    }
  }
}
