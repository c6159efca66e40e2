package dev.belfry.jdbc.internal.quartz.shadow;

import dev.belfry.jdbc.internal.quartz.table.CalendarRowReader;
import dev.belfry.jdbc.internal.quartz.table.DefaultZone;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader;
import dev.belfry.jdbc.internal.quartz.table.TriggerRowReader.Position;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Timing;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.spi.OperableTrigger;

/**
 * Compares what Quartz did to one trigger between two polls with what Belfry would have done.
 *
 * <p>A row shows only its latest firing, so Quartz's own trigger class replays those before it.
 * Each firing is compared from Quartz's position, so one disagreement causes no others.
 */
final class FiringComparator {
  /**
   * The outcome for one trigger.
   *
   * @param isComplete false if there were more firings than the replay limit
   */
  record Result(
      int firingCount, int misfireCount, boolean isComplete, List<String> disagreements) {}

  private static final int MAX_REPLAYED_FIRINGS = 100_000;

  private final Position before;
  private final @Nullable Position after;
  private final Timing timing;
  private final FireTimeCalculator calculator;
  private final @Nullable Calendar calendar;
  private final OperableTrigger replay;
  private final Duration misfireThreshold;
  private final Instant now;
  private final List<String> disagreements = new ArrayList<>();

  /** {@code after} is null if the row is gone. */
  FiringComparator(
      Position before,
      @Nullable Position after,
      CalendarRowReader calendars,
      Duration misfireThreshold,
      Instant now) {
    this.before = before;
    this.after = after;
    this.misfireThreshold = misfireThreshold;
    this.now = now;
    timing = before.timing();
    calculator = FireTimeCalculator.of(timing, new UUID(0, 0), calendars.definitions()::get);
    calendar = calendars.originals().get(before.original().getCalendarName());
    replay = (OperableTrigger) before.original().clone();
  }

  Result compare() {
    return DefaultZone.callInZone(
        timing.plan().zone(), () -> after == null ? compareRemoval() : compareUpdate(after));
  }

  /** Quartz deletes a trigger after its last firing. Any other removal is an edit. */
  private Result compareRemoval() {
    Cursor cursor = before.cursor();
    replay.triggered(calendar);
    Instant due = cursor.due();
    boolean wasLastFiring = due != null && !due.isAfter(now) && replay.getNextFireTime() == null;
    if (wasLastFiring) {
      compareSuccessor(cursor, null);
    }
    return new Result(wasLastFiring ? 1 : 0, 0, true, disagreements);
  }

  private Result compareUpdate(Position observed) {
    Cursor target = observed.cursor();
    Cursor cursor = before.cursor();
    boolean isSameSchedule = observed.timing().equals(timing);
    int firingCount = 0;
    // A firing that is off the schedule recovered a misfire, and nothing before it can be replayed.
    if (isSameSchedule && isReplayable(target.previous())) {
      while (!Objects.equals(cursor.previous(), target.previous()) && cursor.due() != null) {
        if (firingCount++ == MAX_REPLAYED_FIRINGS) {
          return new Result(MAX_REPLAYED_FIRINGS, 0, false, disagreements);
        }
        replay.triggered(calendar);
        Cursor next = TriggerRowReader.toCursor(replay, timing);
        boolean isLatest = Objects.equals(next.previous(), target.previous());
        compareSuccessor(cursor, isLatest && !isLate(next) ? target.due() : next.due());
        cursor = next;
      }
    }
    // Some misfire instructions rewrite a simple trigger's start and repeat count.
    boolean isMisfire =
        isLate(cursor)
            && observed.timing().stepsLike(timing)
            && observed.timing().plan().misfire() == timing.plan().misfire()
            && !Objects.equals(cursor.due(), target.due());
    if (isMisfire) {
      compareMisfire(cursor, target);
    }
    return new Result(firingCount, isMisfire ? 1 : 0, true, disagreements);
  }

  private boolean isReplayable(@Nullable Instant lastFiring) {
    Instant due = before.cursor().due();
    if (lastFiring == null || due == null || lastFiring.isBefore(due)) {
      return false;
    }
    OperableTrigger probe = (OperableTrigger) before.original().clone();
    Date last = Date.from(lastFiring);
    for (int i = 0; i < MAX_REPLAYED_FIRINGS; i++) {
      Date next = probe.getNextFireTime();
      if (next == null || !next.before(last)) {
        return next != null && next.toInstant().equals(lastFiring);
      }
      probe.triggered(calendar);
    }
    return true;
  }

  private boolean isLate(Cursor cursor) {
    Instant due = cursor.due();
    return due != null && due.plus(misfireThreshold).isBefore(now);
  }

  private void compareSuccessor(Cursor fired, @Nullable Instant quartzNext) {
    List<Instant> times = calculator.upcoming(fired, 2);
    if (times.isEmpty() || !times.getFirst().equals(fired.due())) {
      disagreements.add("Quartz " + describeFiring(fired.due()) + ", which Belfry would skip");
      return;
    }
    Instant belfryNext = times.size() == 2 ? times.getLast() : null;
    if (!Objects.equals(quartzNext, belfryNext)) {
      disagreements.add(
          "after the firing at %s, Quartz %s, Belfry %s"
              .formatted(
                  formatTime(times.getFirst()),
                  describeFiring(quartzNext),
                  describeFiring(belfryNext)));
    }
  }

  /**
   * The moment at which Quartz handled the misfire is unknown, so only the decision is compared.
   */
  private void compareMisfire(Cursor missed, Cursor observed) {
    Instant quartzNext = observed.due();
    Instant quartzPrevious = observed.previous();
    boolean quartzFires =
        (quartzPrevious != null && !quartzPrevious.equals(missed.previous()))
            || (quartzNext != null && !quartzNext.isAfter(now));
    boolean belfryFires = calculator.step(missed, now, misfireThreshold).fires() != null;
    if (quartzFires != belfryFires
        && !(quartzFires && isNominal(quartzPrevious, missed))
        && !(quartzFires && isNominal(quartzNext, missed))) {
      disagreements.add(
          "after the misfire at %s, Quartz %s, Belfry %s"
              .formatted(
                  formatTime(Objects.requireNonNull(missed.due())),
                  describeRecovery(quartzFires),
                  describeRecovery(belfryFires)));
    }
  }

  /** Whether {@code time} is a regular occurrence after the missed one, and so no catch-up run. */
  private boolean isNominal(@Nullable Instant time, Cursor missed) {
    Instant due = missed.due();
    return time != null
        && due != null
        && time.isAfter(due)
        && calculator.nominalsBetween(time, time).findAny().isPresent();
  }

  private static String describeRecovery(boolean fires) {
    return fires ? "fires at once" : "waits for the next time";
  }

  private String describeFiring(@Nullable Instant time) {
    return time == null ? "fires no more" : "fires at " + formatTime(time);
  }

  private String formatTime(Instant time) {
    return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time.atZone(timing.plan().zone()));
  }
}
