package dev.belfry.server.cli.definition;

import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.QueueStatus;
import dev.belfry.server.cli.support.NameResolver;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.spi.Definitions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Pausing and resuming, which take the same arguments. */
public abstract class PauseCommand extends RemoteCommand {
  @Parameters(paramLabel = "JOB", description = "Jobs, with their triggers and waiting runs.")
  private List<String> jobs = new ArrayList<>();

  @Option(names = "--trigger", paramLabel = "TRIGGER", description = "A trigger. Repeatable.")
  private List<String> triggers = new ArrayList<>();

  @Option(names = "--group", paramLabel = "GROUP", description = "A group of jobs. Repeatable.")
  private List<String> groups = new ArrayList<>();

  @Option(names = "--queue", paramLabel = "QUEUE", description = "A queue. Repeatable.")
  private List<String> queues = new ArrayList<>();

  @Option(
      names = "--all-queues",
      description = "Every queue. Pauses of jobs and triggers stay as they are.")
  private boolean allQueues;

  @Option(
      names = "--all",
      description = "Every trigger. Resuming lifts every pause of a job, trigger or group.")
  private boolean all;

  @Command(description = "Pause jobs, triggers, groups or queues. Running attempts go on.")
  public static final class Pause extends PauseCommand {
    @Override
    public Integer call() {
      return setPaused(true, "paused");
    }
  }

  @Command(description = "Resume jobs, triggers, groups or queues. Misfire policies apply.")
  public static final class Resume extends PauseCommand {
    @Option(
        names = "--after-restore",
        description = "A cluster on a restored or cloned database. Other pauses stay as they are.")
    private boolean afterRestore;

    @Override
    public Integer call() {
      if (afterRestore) {
        if (hasTarget()) {
          throw usageError("--after-restore cannot be combined with anything else to resume");
        }
        boolean paused = store().cluster().isPausedAfterRestore();
        store().cluster().resumeAfterRestore();
        return paused
            ? printResult(
                Map.of("resumed", List.of("Restored database")), "Restored database: resumed")
            : printResult(Map.of("resumed", List.of()), "The cluster is not paused by a restore");
      }
      return setPaused(false, "resumed");
    }
  }

  final boolean hasTarget() {
    return all || allQueues || !Stream.of(jobs, triggers, groups, queues).allMatch(List::isEmpty);
  }

  final int setPaused(boolean paused, String done) {
    if (!hasTarget()) {
      throw usageError("Name a job, or give --trigger, --group, --queue, --all-queues or --all");
    }
    // Every name is checked before anything changes: a mistyped name must not leave a partial
    // pause.
    List<Key> jobKeys = jobs.stream().map(getNames()::requireJob).toList();
    List<Key> triggerKeys =
        triggers.stream().map(name -> getNames().require(Kind.TRIGGER, name)).toList();
    if (!groups.isEmpty()) {
      Set<String> known = new TreeSet<>(store().catalog().groups(Kind.JOB));
      known.addAll(store().catalog().pausedGroups(Kind.JOB));
      groups.forEach(group -> NameResolver.requireKnown("group", group, known));
    }
    List<String> queueNames = resolveQueueNames();

    Definitions definitions = store().definitions();
    List<String> subjects = new ArrayList<>();
    Map.of(Kind.JOB, jobKeys, Kind.TRIGGER, triggerKeys)
        .forEach((kind, keys) -> {
          if (!keys.isEmpty()) {
            definitions.setPaused(kind, keys, paused);
            keys.forEach(key -> subjects.add(kind.named(key)));
          }
        });
    if (!groups.isEmpty()) {
      definitions.setGroupsPaused(Kind.JOB, groups, paused);
      groups.forEach(group -> subjects.add("Group " + group));
    }
    for (String queue : queueNames) {
      store().cluster().setQueuePaused(queue, paused);
      subjects.add("Queue " + queue);
    }
    if (all) {
      definitions.setAllPaused(paused);
      subjects.add("Every trigger");
    }
    Collections.sort(subjects);
    return printResult(Map.of(done, subjects), String.join(", ", subjects) + ": " + done);
  }

  private List<String> resolveQueueNames() {
    if (!allQueues && queues.isEmpty()) {
      return List.of();
    }
    List<String> known = store().cluster().queues().stream().map(QueueStatus::name).toList();
    queues.forEach(queue -> NameResolver.requireKnown("queue", queue, known));
    return allQueues ? known : queues;
  }
}
