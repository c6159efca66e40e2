package dev.belfry.internal.lane;

import dev.belfry.spi.Lane;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Caches each sub-lane's first due time, so that this process can sleep until then, claim only from
 * sub-lanes that have work, and start each scan after the index entries of deleted rows.
 *
 * <p>Nothing here decides what is due: that is the claim's statement. A time that is too early
 * costs an empty claim, and one that is too late is corrected by the next poll.
 */
public final class DueTimeCache {
  public static final String REFRESH = "refresh";
  public static final String CAPACITY = "room";
  public static final long NONE = Long.MAX_VALUE;

  /**
   * How many milliseconds before its time a recoverable run is claimed, so that its start does not
   * wait for the claim's commit. The node holds it until it is due.
   */
  public static final long LEAD_MILLIS = 5;

  /**
   * A maintenance-only claim is limited to a small batch while other work is due within this time.
   */
  private static final long FAIRNESS_WINDOW_MILLIS = 100;

  private static final long FAIRNESS_BATCH_SIZE = 32;

  /** Bounds the wait for a queue's rate limit, in case the notification of a new limit is lost. */
  private static final long MAX_QUEUE_WAIT_MILLIS = 5_000;

  /** One claim reads at most this many sub-lanes of each lane: those whose turn is next. */
  private static final int MAX_SUB_LANES_PER_CLAIM = 64;

  private static final Comparator<SubLaneState> BY_TURN =
      Comparator.comparingLong(SubLaneState::getTurn).thenComparingLong(state -> state.dueAt);

  /** A sub-lane, whether its queue is paused, and its first due time, as a poll found them. */
  public record LaneHead(Lane lane, long subLane, boolean paused, long dueAt) {}

  /** A poll of the database. Hints that arrive during it may be newer than its snapshot. */
  public final class PollScope implements AutoCloseable {
    private final Map<Long, Long> hints = new HashMap<>();
    private boolean capacityChanged;

    @Override
    public void close() {
      update(() -> scopes.remove(this));
    }
  }

  private static final class Entry {
    final Lane lane;
    final Map<Long, SubLaneState> subLanes = new HashMap<>();
    boolean paused;
    boolean claimsEarly;

    Entry(Lane lane) {
      this.lane = lane;
      claimsEarly = lane.recover();
    }

    /** A flood's sub-lane starts level with the shared one, which has the flood's first rows. */
    SubLaneState getOrAddSubLane(long id) {
      SubLaneState shared = subLanes.get(SubLanes.getShared(id, lane.id()));
      return subLanes.computeIfAbsent(
          id, _ -> new SubLaneState(id, shared == null ? 0 : shared.getTurn()));
    }

    boolean isActiveIn(String queue) {
      return !paused && lane.queue().equals(queue);
    }

    long getLeadMillis(long subLane) {
      return claimsEarly && !SubLanes.holdsLimiters(subLane, lane.id()) ? LEAD_MILLIS : 0;
    }

    /** When a claim should next read the sub-lane. */
    long getClaimTime(SubLaneState state, long barrier) {
      long lead = state.dueAt < barrier ? getLeadMillis(state.id) : 0;
      return Math.max(state.dueAt - lead, state.backoff.getNotBefore());
    }
  }

  private final ReentrantLock lock = new ReentrantLock();
  private final Condition changed = lock.newCondition();

  /** By {@link SubLanes#getPrefix}. */
  private final Map<Long, Entry> entries = new ConcurrentHashMap<>();

  /** The queues that are at their limit, by name. */
  private final Map<String, Backoff> fullQueues = new HashMap<>();

  private final List<PollScope> scopes = new ArrayList<>();
  private final Semaphore refresh = new Semaphore(0);

  /** The store clock minus the monotonic clock, in microseconds. */
  private long offsetMicros;

  private long latestTurn;

  public boolean contains(long lane) {
    return findEntry(lane).isPresent();
  }

  public PollScope openScope() {
    PollScope scope = new PollScope();
    update(() -> scopes.add(scope));
    return scope;
  }

  public void handleNotification(String payload) {
    if (payload.equals(CAPACITY)) {
      recordCapacity();
    } else if (payload.matches("-?[0-9]{1,19} -?[0-9]{1,18}")) {
      int space = payload.indexOf(' ');
      recordDueTime(
          Long.parseLong(payload.substring(0, space)),
          Long.parseLong(payload.substring(space + 1)));
    } else {
      recordCapacity();
      refresh.release();
    }
  }

  private void recordCapacity() {
    update(() -> {
      fullQueues.clear();
      scopes.forEach(scope -> scope.capacityChanged = true);
    });
  }

  /**
   * Records that a claim found the queue at its limit, or locked by another claim.
   *
   * @param readyAt when its rate limit allows a start; {@link #NONE} if that is unknown
   */
  public void recordFullQueue(PollScope scope, String queue, long readyAt) {
    update(() -> {
      if (!scope.capacityChanged) {
        Backoff backoff = fullQueues.computeIfAbsent(queue, _ -> new Backoff());
        if (readyAt == NONE) {
          backoff.increase(nowMillis(), NONE);
        } else {
          backoff.waitUntil(Math.min(readyAt, nowMillis() + MAX_QUEUE_WAIT_MILLIS));
        }
      }
    });
  }

  /** Records that a claim found capacity in a limited queue. */
  public void recordOpenQueue(String queue) {
    update(() -> fullQueues.remove(queue));
  }

  public void recordDueTime(long subLane, long dueAt) {
    lock.lock();
    try {
      scopes.forEach(scope -> scope.hints.merge(subLane, dueAt, Math::min));
      SubLaneState state =
          findEntry(subLane).map(entry -> entry.getOrAddSubLane(subLane)).orElse(null);
      if (state == null) {
        if (refresh.availablePermits() == 0) {
          refresh.release();
        }
      } else if (dueAt < state.dueAt || dueAt < state.backoff.getNotBefore()) {
        state.dueAt = Math.min(state.dueAt, dueAt);
        state.backoff.endBy(dueAt);
        changed.signalAll();
      }
    } finally {
      lock.unlock();
    }
  }

  /** Waits for the next poll, and returns whether it was explicitly requested. */
  public boolean awaitRefresh(Duration atMost) throws InterruptedException {
    boolean asked = refresh.tryAcquire(atMost.toNanos(), TimeUnit.NANOSECONDS);
    refresh.drainPermits();
    return asked;
  }

  /** Records a poll that read the store clock between two readings of the monotonic clock. */
  public void recordPoll(
      PollScope scope, List<LaneHead> heads, long storeMicros, long sentNanos, long answeredNanos) {
    update(() -> {
      // A slow response is imprecise, so the estimate only moves as far as this poll proves it
      // wrong.
      long earliest = storeMicros - answeredNanos / 1_000;
      long latest = storeMicros - sentNanos / 1_000;
      offsetMicros = offsetMicros < earliest || offsetMicros > latest ? earliest : offsetMicros;

      for (LaneHead head : heads) {
        Entry entry =
            entries.computeIfAbsent(
                SubLanes.getPrefix(head.subLane()), _ -> new Entry(head.lane()));
        entry.paused = head.paused();
        SubLaneState state = entry.getOrAddSubLane(head.subLane());
        state.dueAt = head.dueAt();
        state.backoff.endBy(0);
      }
      // Only the lanes of departed nodes are ever deleted.
      Set<Lane> polled = heads.stream().map(LaneHead::lane).collect(Collectors.toSet());
      entries.values().removeIf(entry -> entry.lane.node() != null && !polled.contains(entry.lane));
      Map.copyOf(scope.hints).forEach(this::recordDueTime);
    });
  }

  /** Forgets the sub-lanes that have no rows, so that polls stop probing them. */
  public void removeEmptySubLanes() {
    update(() ->
        entries
            .values()
            .forEach(entry ->
                entry
                    .subLanes
                    .values()
                    .removeIf(state -> state.dueAt == NONE && state.id != entry.lane.id())));
  }

  /** Records a claim. Its {@code results} are in the order in which the sub-lanes were served. */
  public void recordClaim(PollScope scope, List<ClaimResult> results) {
    update(() -> {
      for (ClaimResult result : results) {
        findEntry(result.subLane())
            .ifPresent(entry ->
                entry
                    .getOrAddSubLane(result.subLane())
                    .recordClaim(
                        result,
                        scope.hints.getOrDefault(result.subLane(), NONE),
                        entry.getLeadMillis(result.subLane()),
                        nowMillis(),
                        ++latestTurn));
      }
    });
  }

  /** The sub-lanes that a claim for these lanes reads. */
  public List<DueSubLane> selectSubLanes(Collection<Long> lanes, long barrier) {
    return read(() -> {
      long now = nowMillis();
      List<DueSubLane> selected = new ArrayList<>();
      Map<SubLaneState, Entry> due = new HashMap<>();

      for (long lane : Set.copyOf(lanes)) {
        Entry entry = entries.get(SubLanes.getPrefix(lane));
        if (entry == null) {
          // No poll has seen the lane yet.
          SubLanes.listShared(lane)
              .forEach(id ->
                  selected.add(new DueSubLane(id, lane, Long.MIN_VALUE, 0, 0, Long.MAX_VALUE, 0)));
          continue;
        }
        List<SubLaneState> states =
            entry.subLanes.values().stream()
                .filter(state -> entry.getClaimTime(state, barrier) <= now)
                .toList();
        // A remote worker may have waited on a server whose cache is more recent.
        (states.isEmpty() ? entry.subLanes.values() : states)
            .stream()
                .sorted(BY_TURN)
                .limit(MAX_SUB_LANES_PER_CLAIM)
                .forEach(state -> due.put(state, entry));
      }

      List<SubLaneState> chosen = excludeYielding(due.keySet());
      due.forEach((state, entry) -> {
        if (chosen.contains(state)) {
          selected.add(state.toDueSubLane(entry.lane.id(), now, getMaxRows(entry, state, now)));
        }
        state.yieldsNextClaim = false;
      });
      return selected;
    });
  }

  /**
   * A sub-lane with a backlog of rows to set aside or skip yields every second claim to the others.
   */
  private static List<SubLaneState> excludeYielding(Collection<SubLaneState> due) {
    List<SubLaneState> others = due.stream().filter(state -> !state.yieldsNextClaim).toList();
    return others.isEmpty() ? List.copyOf(due) : others;
  }

  private long getMaxRows(Entry entry, SubLaneState own, long now) {
    boolean delaysOthers =
        own.maintenanceOnly
            && streamSubLanes(
                    entries.values().stream().filter(other -> other.isActiveIn(entry.lane.queue())))
                .anyMatch(other ->
                    !other.maintenanceOnly
                        && other.dueAt > now - FAIRNESS_WINDOW_MILLIS
                        && other.dueAt < now + FAIRNESS_WINDOW_MILLIS);
    return delaysOthers ? FAIRNESS_BATCH_SIZE : Long.MAX_VALUE;
  }

  /** The due time at which a scan may start, for each known sub-lane. */
  public Map<Long, Long> getScanStarts() {
    return read(() -> {
      long now = nowMillis();
      Map<Long, Long> starts = new HashMap<>();
      streamSubLanes(entries.values().stream())
          .forEach(state -> starts.put(state.id, state.getScanStart(now)));
      return starts;
    });
  }

  boolean isDue(long subLane) {
    return read(() ->
        findEntry(subLane)
            .map(entry -> entry.subLanes.get(subLane))
            .filter(state -> state.dueAt <= nowMillis())
            .isPresent());
  }

  /** Records that the runs of a sub-lane's lane must be due before they are claimed. */
  public void disableEarlyClaims(long subLane) {
    update(() -> findEntry(subLane).ifPresent(entry -> entry.claimsEarly = false));
  }

  /**
   * The next due time of the queue's lanes that have no lead time. Nothing that is due from then on
   * is claimed early, or it would occupy the workers that runs of a higher priority need.
   */
  public long getEarlyClaimLimit(String queue) {
    return read(() -> {
      long now = nowMillis();
      return streamSubLanes(
              entries.values().stream()
                  .filter(entry -> !entry.claimsEarly && entry.isActiveIn(queue)))
          .mapToLong(state -> state.dueAt)
          .filter(dueAt -> dueAt > now)
          .min()
          .orElse(NONE);
    });
  }

  /** The latest due time that a claim includes. */
  public static long getClaimHorizon(long now, long barrier) {
    return Math.max(now, Math.min(now + LEAD_MILLIS, barrier - 1));
  }

  /** The handlers of the lanes that have a due time, by queue. */
  public Map<String, List<String>> listScheduledHandlers() {
    return read(() ->
        entries.values().stream()
            .filter(
                entry -> entry.subLanes.values().stream().anyMatch(state -> state.dueAt != NONE))
            .collect(
                Collectors.groupingBy(
                    entry -> entry.lane.queue(),
                    Collectors.mapping(entry -> entry.lane.handler(), Collectors.toList()))));
  }

  /** Whether any queue that is not paused has work that has been due for this long. */
  public boolean hasOverdue(Duration by) {
    return read(() -> {
      long limit = nowMillis() - by.toMillis();
      return streamSubLanes(entries.values().stream().filter(entry -> !entry.paused))
          .anyMatch(state -> state.dueAt < limit);
    });
  }

  /** Waits until lanes of the queue have due work, and returns them in the order of their turns. */
  public List<Lane> awaitDue(String queue, Set<Long> ignored, Duration timeout)
      throws InterruptedException {
    long start = System.nanoTime();
    lock.lockInterruptibly();
    try {
      while (true) {
        long now = nowMicros();
        long barrier = getEarlyClaimLimit(queue);
        long next = NONE;
        Backoff fullQueue = fullQueues.get(queue);
        long notBefore = fullQueue == null ? 0 : fullQueue.getNotBefore();
        Map<SubLaneState, Lane> due = new HashMap<>();

        for (Entry entry : entries.values()) {
          if (entry.isActiveIn(queue) && !ignored.contains(entry.lane.id())) {
            for (SubLaneState state : entry.subLanes.values()) {
              long at = Math.max(notBefore, entry.getClaimTime(state, barrier));
              if (at <= now / 1_000) {
                due.put(state, entry.lane);
              }
              next = Math.min(next, at);
            }
          }
        }

        long left = timeout.toNanos() - (System.nanoTime() - start);
        if (!due.isEmpty() || left <= 0) {
          List<Lane> lanes =
              excludeYielding(due.keySet()).stream()
                  .sorted(BY_TURN)
                  .map(due::get)
                  .distinct()
                  .toList();
          due.forEach((state, lane) -> state.yieldsNextClaim &= lanes.contains(lane));
          return lanes;
        }
        boolean comesFirst = next - now / 1_000 <= left / 1_000_000;
        changed.awaitNanos(comesFirst ? (next * 1_000 - now) * 1_000 : left);
      }
    } finally {
      lock.unlock();
    }
  }

  private Optional<Entry> findEntry(long subLane) {
    return Optional.ofNullable(entries.get(SubLanes.getPrefix(subLane)));
  }

  private static Stream<SubLaneState> streamSubLanes(Stream<Entry> lanes) {
    return lanes.flatMap(entry -> entry.subLanes.values().stream());
  }

  private long nowMillis() {
    return nowMicros() / 1_000;
  }

  private long nowMicros() {
    return System.nanoTime() / 1_000 + offsetMicros;
  }

  private <T> T read(Supplier<T> reading) {
    lock.lock();
    try {
      return reading.get();
    } finally {
      lock.unlock();
    }
  }

  private void update(Runnable change) {
    lock.lock();
    try {
      change.run();
      changed.signalAll();
    } finally {
      lock.unlock();
    }
  }
}
