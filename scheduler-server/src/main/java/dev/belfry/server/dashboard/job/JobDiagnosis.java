package dev.belfry.server.dashboard.job;

import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.TriggerState;
import dev.belfry.model.Waiting;
import dev.belfry.server.dashboard.attention.ClusterAttention;
import dev.belfry.server.dashboard.attention.JobAttention;
import dev.belfry.server.dashboard.calendar.CalculatorFactory;
import dev.belfry.server.dashboard.web.Formats;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.store.Cluster;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Explains a job's current state: running, blocked or idle, and why. */
final class JobDiagnosis {
  /** One finding. {@code link} may be empty. */
  public record Reason(String tone, String title, String detail, String link) {}

  private static final String NODES_PATH = "/ui/nodes";

  private final StoredJob job;
  private final JobOptions options;
  private final Formats formats;
  private final List<Reason> reasons = new ArrayList<>();

  private JobDiagnosis(StoredJob job, Formats formats) {
    this.job = job;
    this.formats = formats;
    options = job.definition().spec().options();
  }

  /** The earliest time at which one of these triggers will fire, pauses considered. */
  static Optional<Instant> findNextDue(List<StoredTrigger> triggers) {
    return triggers.stream()
        .filter(trigger -> trigger.state() == TriggerState.NORMAL)
        .flatMap(trigger -> Stream.ofNullable(trigger.cursor().due()))
        .min(Comparator.naturalOrder());
  }

  /** {@code triggers} are the job's first triggers by next fire time. */
  static List<Reason> diagnose(
      ServerStore store,
      StoredJob job,
      List<StoredTrigger> triggers,
      List<Waiting> waiting,
      Formats formats) {
    JobDiagnosis diagnosis = new JobDiagnosis(job, formats);
    Key key = job.definition().key();
    long running = store.reports().jobs().countRunning(List.of(key)).getOrDefault(key, 0L);
    Optional<Instant> next = findNextDue(triggers);
    Optional<Instant> overdue =
        Stream.concat(
                next.stream(),
                waiting.stream()
                    .filter(one -> !one.paused())
                    .flatMap(one -> Stream.ofNullable(one.due())))
            .filter(formats.now()::isAfter)
            .min(Comparator.naturalOrder());
    diagnosis.checkDefinition(triggers);
    diagnosis.checkRuns(store, running);
    diagnosis.checkOwedRuns(store, triggers);
    boolean blocked = diagnosis.checkCluster(store.cluster(), overdue.isPresent(), running);
    boolean isHeld = blocked || waiting.stream().anyMatch(one -> one.reason() != null);
    if (overdue.isPresent()) {
      diagnosis.addReason(
          isHeld ? "warn" : "info",
          "Due for " + formats.formatElapsed(overdue.get(), formats.now()),
          isHeld ? "It starts once what it waits for is resolved." : "A node is about to claim it.",
          "");
    } else if (next.isPresent()) {
      diagnosis.addReason(
          diagnosis.reasons.stream().anyMatch(reason -> reason.tone().equals("bad")) || blocked
              ? "idle"
              : "good",
          "Waiting for its next time, " + formats.formatRelative(next.get()),
          formats.formatTime(next.get()),
          "");
    } else if (waiting.isEmpty() && running == 0 && !job.paused()) {
      diagnosis.explainIdle(triggers);
    }
    return diagnosis.reasons;
  }

  /** What would keep a run of the job from starting, however long it waited. */
  static Optional<String> findBlocker(ServerStore store, StoredJob job, Formats formats) {
    JobDiagnosis diagnosis = new JobDiagnosis(job, formats);
    diagnosis.checkCluster(store.cluster(), false, 0);
    return diagnosis.reasons.stream().map(Reason::title).findFirst();
  }

  private void addReason(String tone, String title, String detail, String link) {
    reasons.add(new Reason(tone, title, detail, link));
  }

  private void checkDefinition(List<StoredTrigger> triggers) {
    if (job.problem() != null) {
      addReason("bad", "Its definition cannot be read", job.problem(), "");
    }
    if (job.paused()) {
      addReason("warn", "The job is paused", "Its triggers do not fire until it is resumed.", "");
    }

    if (!job.paused()
        && triggers.stream().anyMatch(trigger -> trigger.state() == TriggerState.PAUSED)) {
      addReason(
          "warn",
          "A trigger is paused",
          "It does not fire until it, or its group, is resumed.",
          "");
    }
  }

  private void checkOwedRuns(ServerStore store, List<StoredTrigger> triggers) {
    CalculatorFactory calculators = new CalculatorFactory(store.catalog());
    long owed =
        triggers.stream()
            .mapToLong(trigger -> calculators.countOwedAfterNext(trigger, formats.now()))
            .sum();
    if (owed > 0) {
      addReason(
          "warn",
          formats.formatCount(owed, "further run") + " owed",
          "Besides its next run, it catches up on each time that it has missed, as its misfire policy is fire-all.",
          "");
    }
  }

  private void checkRuns(ServerStore store, long running) {
    Key key = job.definition().key();
    String list = Links.withKey("/ui/runs", key);
    if (running > 0) {
      addReason(
          "info",
          "Running now",
          formats.formatCount(running, "attempt") + " under way",
          Links.withQuery(list, "outcome", Outcome.RUNNING));
    }
    new JobAttention(store, formats)
        .listItems(key)
        .forEach(item -> addReason(item.tone(), item.cause(), item.detail(), item.link()));
  }

  /** Adds the cluster conditions that block the job, and returns whether there is any. */
  private boolean checkCluster(Cluster cluster, boolean due, long running) {
    int before = reasons.size();
    String name = options.queue();
    String handler = job.definition().spec().handler();
    QueueStatus queue =
        cluster.queues().stream()
            .filter(one -> one.name().equals(name))
            .findFirst()
            .orElse(new QueueStatus(name, false, null, 0, 0, 0, null, List.of(), null));
    if (queue.paused() && cluster.isPausedAfterRestore()) {
      addReason(
          "bad",
          "The database is a restored copy",
          "No job starts until the cluster is resumed.",
          NODES_PATH);
    } else if (queue.paused()) {
      addReason(
          "warn",
          "The queue " + name + " is paused",
          "None of its jobs starts until it is resumed.",
          NODES_PATH);
    }
    if (queue.workers() == 0) {
      addReason(
          "bad",
          "No active node serves the queue " + name,
          "Start a node that has workers for it.",
          NODES_PATH);
    } else if (queue.unserved().contains(handler)
        || ClusterAttention.isUnserved(cluster.nodes(), name, handler)) {
      addReason(
          "bad",
          "No node can run " + handler,
          "No active node of the queue " + name + " has that class or handler.",
          NODES_PATH);
    } else if (due
        && running > 0
        && (options.overlap() != Overlap.ALLOW || job.definition().spec().nonConcurrent())) {
      addReason(
          "warn",
          "It may not overlap itself",
          "The next run waits for the one under way to end.",
          "");
    } else if (due && queue.limit() != null && queue.running() >= queue.limit()) {
      addReason(
          "warn",
          "The queue " + name + " is at its limit",
          "It allows " + formats.formatCount(queue.limit(), "run") + " at once.",
          NODES_PATH);
    } else if (due && queue.rateLimit() != null) {
      addReason(
          "warn",
          "The queue " + name + " has a rate limit",
          "It starts at most " + queue.rateLimit() + ".",
          NODES_PATH);
    } else if (due && queue.running() >= queue.workers()) {
      addReason(
          "warn",
          "Every worker of the queue " + name + " is busy",
          formats.formatCount(queue.workers(), "worker")
              + ", and "
              + formats.formatCount(queue.due(), "run")
              + " due.",
          NODES_PATH);
    }
    return reasons.size() > before;
  }

  private void explainIdle(List<StoredTrigger> triggers) {
    if (!options.after().isEmpty()) {
      addReason(
          "good",
          "Waiting for the jobs that it runs after",
          "It starts when all of them have succeeded for the same scheduled time.",
          "");
    } else {
      addReason(
          "idle",
          "Nothing is scheduled",
          triggers.isEmpty()
              ? "It has no trigger, so it runs only on demand."
              : "None of its triggers has a next time.",
          "");
    }
  }
}
