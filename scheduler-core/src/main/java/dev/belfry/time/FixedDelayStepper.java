package dev.belfry.time;

import static dev.belfry.time.Millis.NONE;

import java.time.Instant;

/**
 * Steps a fixed delay, which has one occurrence at a time. An occurrence in excluded time waits for
 * included time, since skipping it would end the trigger.
 */
record FixedDelayStepper(Occurrences occurrences, long delay) implements Stepper {

  @Override
  public Position findFirst() {
    long start = occurrences.timing().start().toEpochMilli();
    return scheduleNext(Position.INITIAL, start, start);
  }

  @Override
  public Position findSuccessor(Position position) {
    return afterRun(position.withFiring(position.due()), position.due());
  }

  Position afterRun(Position position, long endedAt) {
    // The second bound keeps nominal times increasing even if the store's clock was set back.
    long nominal = Math.max(endedAt + delay, position.getEarliestNextTime(endedAt));
    return scheduleNext(position, nominal, nominal);
  }

  @Override
  public Step step(Position position, long now, boolean late) {
    Timing timing = occurrences.timing();
    Misfire policy = timing.plan().misfire();
    boolean misfired = late && policy != Misfire.FIRE_ALL;
    if (misfired && policy == Misfire.SKIP) {
      Skipped skipped = occurrences.toSkipped(position.nominal(), position.nominal(), MISFIRED);
      return new Step(null, null, skipped, true, timing, afterRun(position, now).toCursor(), false);
    }
    CalendarFilter included = occurrences.filter();
    if (!included.includes(now) && (misfired || !included.includes(position.due()))) {
      Position next = scheduleNext(position, position.nominal(), Math.max(now, position.due()) + 1);
      Skipped skipped =
          next.isEmpty()
              ? occurrences.toSkipped(position.nominal(), position.nominal(), EXCLUDED)
              : null;
      return new Step(null, null, skipped, misfired, timing, next.toCursor(), false);
    }
    return new Step(
        Instant.ofEpochMilli(position.nominal()),
        Instant.ofEpochMilli(position.due()),
        null,
        misfired,
        timing,
        position.withFiring(misfired ? now : position.due()).withNext(NONE, NONE).toCursor(),
        now + delay <= timing.endMillis());
  }

  /** An empty cursor means that a run is in progress, so no other cursor is made empty here. */
  @Override
  public Position recompute(Position position, long now) {
    Position next = position.isEmpty() ? position : scheduleNext(position, position.nominal(), now);
    return next.isEmpty() ? position : next;
  }

  private Position scheduleNext(Position position, long nominal, long earliest) {
    long included = occurrences.filter().findIncluded(Math.max(nominal, earliest));
    if (included > occurrences.timing().endMillis()) {
      return position.withNext(NONE, NONE);
    }
    return position.withNext(
        nominal, Math.max(included, occurrences.applyJitter(nominal, nominal)));
  }
}
