package dev.belfry.internal.limit;

import dev.belfry.model.RateLimit;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.OptionalLong;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The usage of the limits of one queue, one job or one value of a limit key. Times are epoch
 * milliseconds on the store's clock.
 *
 * <p>A claim takes a permit for each run. For the concurrency limit, the run holds it until it
 * ends. For the rate limit, it holds it until one window after a time by which its job had
 * certainly started, and indefinitely while no such time is known. So no window has more starts
 * than the limit, however long after its claim each run starts.
 */
public final class Limiter {
  /**
   * Above this count, start times are rounded up to this fraction of the window, to bound their
   * number.
   */
  private static final int MAX_START_TIMES = 256;

  /** The runs that hold a permit, each with whether its start is still unknown. */
  private final Map<Long, Boolean> runs = new HashMap<>();

  /** How many runs had started by each time. */
  private final NavigableMap<Long, Integer> starts = new TreeMap<>();

  private int unstartedCount;
  private @Nullable RateLimit rateLimit;
  private @Nullable Integer concurrencyLimit;

  /**
   * Restores a limiter from {@link #encode}, or creates a new one from null. It has no limits yet.
   */
  public Limiter(byte @Nullable [] encoded) {
    if (encoded != null) {
      ByteBuffer buffer = ByteBuffer.wrap(encoded);
      for (int remaining = buffer.getInt(); remaining > 0; remaining--) {
        addRun(buffer.getLong(), buffer.get() != 0);
      }
      while (buffer.hasRemaining()) {
        starts.put(buffer.getLong(), buffer.getInt());
      }
    }
  }

  /**
   * The stored form: the number of runs, each run's id and flag, and each start's time and count.
   */
  public byte[] encode() {
    ByteBuffer buffer =
        ByteBuffer.allocate(
            Integer.BYTES
                + runs.size() * (Long.BYTES + 1)
                + starts.size() * (Long.BYTES + Integer.BYTES));
    buffer.putInt(runs.size());
    runs.forEach((run, unstarted) -> buffer.putLong(run).put((byte) (unstarted ? 1 : 0)));
    starts.forEach((time, count) -> buffer.putLong(time).putInt(count));
    return buffer.array();
  }

  /** Recorded starts and runs in progress count against the new limits. */
  public void setLimits(@Nullable RateLimit rate, @Nullable Integer concurrency) {
    rateLimit = rate;
    concurrencyLimit = concurrency;
  }

  /** How many runs may be claimed at {@code now}. */
  public long getCapacity(long now) {
    return Math.min(getConcurrencyCapacity(), getRateCapacity(now));
  }

  public long getConcurrencyCapacity() {
    return concurrencyLimit == null ? Long.MAX_VALUE : Math.max(0, concurrencyLimit - runs.size());
  }

  private long getRateCapacity(long now) {
    if (rateLimit == null) {
      return Long.MAX_VALUE;
    }
    long usedCount = unstartedCount;
    for (long count : starts.tailMap(now - getWindowMillis()).values()) {
      usedCount += count;
    }
    return Math.max(0, rateLimit.count() - usedCount);
  }

  public void acquire(long run) {
    addRun(run, rateLimit != null);
  }

  private void addRun(long run, boolean unstarted) {
    if (runs.putIfAbsent(run, unstarted) == null && unstarted) {
      unstartedCount++;
    }
  }

  /** Counts a run that began before the concurrency limit was set. */
  public void adopt(long run) {
    addRun(run, false);
  }

  /** Records that a run's job had started by {@code time}. Only the first call for a run counts. */
  public void recordStart(long run, long time) {
    if (!runs.replace(run, true, false)) {
      return;
    }
    unstartedCount--;
    if (rateLimit != null) {
      long step = rateLimit.count() > MAX_START_TIMES ? getWindowMillis() / MAX_START_TIMES : 1;
      starts.merge(Math.ceilDiv(time, step) * step, 1, Integer::sum);
    }
  }

  /** Returns a run's permit. Unless its start was recorded, it has used none of the rate. */
  public void release(long run) {
    if (Boolean.TRUE.equals(runs.remove(run))) {
      unstartedCount--;
    }
  }

  /** Forgets the starts that no window from {@code now} on contains. */
  public void removeExpiredStarts(long now) {
    starts.headMap(rateLimit == null ? Long.MAX_VALUE : now - getWindowMillis()).clear();
  }

  /** The first time from {@code now} on with capacity; empty if a run must start or end first. */
  public OptionalLong findReadyTime(long now) {
    if (getConcurrencyCapacity() == 0
        || (rateLimit != null && unstartedCount >= rateLimit.count())) {
      return OptionalLong.empty();
    }
    if (rateLimit != null) {
      long usedCount = unstartedCount;
      for (Map.Entry<Long, Integer> start : starts.descendingMap().entrySet()) {
        usedCount += start.getValue();
        if (usedCount >= rateLimit.count()) {
          return OptionalLong.of(Math.max(now, start.getKey() + getWindowMillis() + 1));
        }
      }
    }
    return OptionalLong.of(now);
  }

  /** The time after which it equals a new limiter; empty while a run holds a permit. */
  public OptionalLong findIdleTime() {
    return runs.isEmpty()
        ? OptionalLong.of(starts.isEmpty() ? 0 : starts.lastKey() + getWindowMillis())
        : OptionalLong.empty();
  }

  private long getWindowMillis() {
    return rateLimit == null ? 0 : rateLimit.getWindow().toMillis();
  }

  public @Nullable RateLimit getRateLimit() {
    return rateLimit;
  }

  public @Nullable Integer getConcurrencyLimit() {
    return concurrencyLimit;
  }
}
