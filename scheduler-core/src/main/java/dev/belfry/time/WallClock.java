package dev.belfry.time;

import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Converts between instants and a zone's local times, both in milliseconds from 1970.
 *
 * <p>At an offset transition, a local time maps to the first instant at which the clock has reached
 * it. That is the first pass of a repeated hour, and the end of a gap.
 */
final class WallClock {
  private static final Map<ZoneId, WallClock> CLOCKS = new ConcurrentHashMap<>();
  private static final int SLOTS = 256;

  /** A slot covers 2^31 ms, about 25 days. */
  private static final int SLOT_BITS = 31;

  private static final long MIN_TIME = Long.MIN_VALUE / 2;

  private final ZoneRules rules;

  /** Threads may race to fill a slot: a span is immutable, and is checked before use. */
  private final @Nullable Span[] spans = new Span[SLOTS];

  private WallClock(ZoneId zone) {
    rules = zone.getRules();
  }

  static WallClock of(ZoneId zone) {
    WallClock clock = CLOCKS.get(zone);
    return clock != null ? clock : CLOCKS.computeIfAbsent(zone, WallClock::new);
  }

  long toLocal(long instant) {
    return instant + getSpan(instant).offset;
  }

  /** The first instant at which the clock has reached {@code local}. */
  long toInstant(long local) {
    Span span = getSpan(local - Millis.DAY);
    while (local - span.offset >= span.until) {
      span = getSpan(span.until);
    }
    return Math.max(local - span.offset, span.from);
  }

  /** The earliest local time that the clock had not reached before {@code instant}. */
  long getFirstUnreachedLocal(long instant) {
    Span span = getSpan(instant - 1);
    return Math.max(instant + span.offset, span.from + span.offsetBefore);
  }

  /** The interval between two offset transitions that contains {@code instant}. */
  Span getSpan(long instant) {
    int slot = (int) (instant >> SLOT_BITS) & (SLOTS - 1);
    Span span = spans[slot];
    if (span == null || instant < span.from || instant >= span.until) {
      span = computeSpan(instant);
      spans[slot] = span;
    }
    return span;
  }

  private Span computeSpan(long instant) {
    Instant second = Instant.ofEpochSecond(Math.floorDiv(instant, 1000));
    ZoneOffsetTransition before = rules.previousTransition(second.plusSeconds(1));
    ZoneOffsetTransition after = rules.nextTransition(second);
    long offset = rules.getOffset(second).getTotalSeconds() * 1000L;
    return new Span(
        before == null ? MIN_TIME : before.toEpochSecond() * 1000,
        after == null ? Millis.NONE : after.toEpochSecond() * 1000,
        offset,
        before == null ? offset : before.getOffsetBefore().getTotalSeconds() * 1000L);
  }

  /** From one offset transition, inclusive, to the next, exclusive. */
  record Span(long from, long until, long offset, long offsetBefore) {}
}
