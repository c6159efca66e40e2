package dev.belfry.jdbc.internal.claim;

import dev.belfry.internal.limit.LimitDelay;
import dev.belfry.jdbc.internal.limit.JobPermits;
import dev.belfry.jdbc.internal.limit.QueueLimits;
import dev.belfry.jdbc.internal.limit.QueuePermits;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.WaitReason;
import dev.belfry.spi.ClaimRequest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the limits of jobs and of the queue mean for the rows of one claim. */
final class ClaimLimits {
  /**
   * What a run takes from the limits.
   *
   * @param awaited other runs may have to wait for its completion
   */
  record Grant(
      List<Long> limiters, boolean rateLimited, boolean awaited, @Nullable String delayedBy) {}

  private static final Grant UNLIMITED = new Grant(List.of(), false, false, null);

  private final Tx tx;
  private final ClaimRequest request;
  private final RowSelection selection;
  private final JobPermits jobs;
  private final QueuePermits queue;

  /** By the id of the row's run. */
  private final Map<Long, JobPermits.Request> requests = new HashMap<>();

  ClaimLimits(
      Tx tx, ClaimRequest request, RowSelection selection, JobPermits jobs, QueuePermits queue) {
    this.tx = tx;
    this.request = request;
    this.selection = selection;
    this.jobs = jobs;
    this.queue = queue;
  }

  /** Whether other work waits for the completion of every run in the queue. */
  boolean hasQueueConcurrencyLimit() {
    return queue.getLimits().concurrency() != null;
  }

  /** Adds a row that may start a job. */
  void add(LockedRow locked, JobDefinition job, @Nullable String limitValue) {
    if (job.spec().options().hasLimits()) {
      requests.put(locked.runId(), jobs.add(locked.row(), locked.job(), job, limitValue));
    }
  }

  void lock() {
    jobs.lock();
  }

  JobPermits.Decision decide(LockedRow locked) {
    JobPermits.Request permit = findRequest(locked);
    return permit == null ? JobPermits.Decision.START : jobs.decide(permit, locked.hasWaited());
  }

  private JobPermits.@Nullable Request findRequest(LockedRow locked) {
    return requests.isEmpty() ? null : requests.get(locked.runId());
  }

  List<LimitDelay> getDelays(LockedRow locked) {
    LimitDelay ofQueue = queue.getLimits().delay();
    return locked.delay() == null && ofQueue == null
        ? List.of()
        : Stream.concat(Stream.ofNullable(locked.delay()), Stream.ofNullable(ofQueue)).toList();
  }

  void setAside(LockedRow locked) {
    // The job's limit takes over from whichever limit has delayed the row so far.
    LimitDelay delay =
        getDelays(locked).stream()
            .map(previous -> LimitDelay.begin(previous, tx.now(), request.misfireThreshold()))
            .min(Comparator.comparing(LimitDelay::since))
            .orElse(new LimitDelay(tx.now(), null));
    jobs.setAside(Objects.requireNonNull(findRequest(locked)), delay);
    selection.recordSetAside(locked);
  }

  Grant acquire(LockedRow locked) {
    JobPermits.Request permit = findRequest(locked);
    QueueLimits queueLimits = queue.getLimits();
    if (permit == null && !queueLimits.isLimited()) {
      return UNLIMITED;
    }

    List<Long> limiters = new ArrayList<>(2);
    queue.acquire(locked.runId(), limiters);
    boolean rateLimited = queueLimits.rate() != null;
    boolean awaited = false;
    WaitReason.Limit delayedBy = queueLimits.findLimit(request.queue(), locked.dueAt());

    if (permit != null) {
      limiters.add(permit.limiter());
      awaited = jobs.acquire(permit, locked.runId());
      rateLimited |= permit.options().rateLimit() != null;
      delayedBy = locked.hasWaited() ? jobs.getLimit(permit) : delayedBy;
    }
    return new Grant(
        limiters, rateLimited, awaited, delayedBy == null ? null : delayedBy.describe());
  }
}
