package dev.belfry.time;

import static dev.belfry.time.Millis.NONE;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Steps through a schedule whose times are known in advance, and applies its misfire policy.
 *
 * <p>A cursor's due time is its occurrence's own, with two exceptions. If moves or jitter put it no
 * later than the last firing, it is <em>queued</em> 1 ms after that. If a misfire is to fire now,
 * but the calendars exclude now, it is <em>deferred</em> to included time; it then keeps its
 * nominal time, and the policy is applied when the deferral ends.
 */
record PlannedStepper(Occurrences occurrences) implements Stepper {
  private static final long MAX_DRIFT_MILLIS = 4 * Millis.DAY;

  @Override
  public Position findFirst() {
    return advance(Position.INITIAL, occurrences.timing().start().toEpochMilli(), Long.MIN_VALUE);
  }

  @Override
  public Position findSuccessor(Position position) {
    return advance(position.withFiring(position.due()), position.nominal() + 1, position.due() + 1);
  }

  @Override
  public Step step(Position position, long now, boolean late) {
    if (!occurrences.isScheduled(position.nominal())) {
      Skipped excluded = occurrences.toSkipped(position.nominal(), position.nominal(), EXCLUDED);
      return advanceWithoutFiring(
          excluded, false, advance(position, position.nominal() + 1, position.due() + 1));
    }
    Misfire policy = resolveMisfirePolicy();
    if (policy == Misfire.SKIP || policy == Misfire.NEXT_WITH_EXISTING_COUNT) {
      return late ? skip(position, now, policy) : fire(position);
    }
    if (policy == Misfire.FIRE_ALL || !(late || isDeferred(position))) {
      return fire(position);
    }
    Instant end = occurrences.timing().end();
    boolean isDeferralOver = !late && occurrences.filter().includes(position.due());
    long included = isDeferralOver ? now : occurrences.filter().findIncluded(now);
    boolean restarts = policy != Misfire.FIRE_ONCE;
    if (included == NONE || (restarts && end != null && included > end.toEpochMilli())) {
      return skip(position, now, policy);
    }
    if (included > now) {
      return advanceWithoutFiring(
          null,
          late,
          position.withNext(position.nominal(), Math.max(included, position.due() + 1)));
    }
    Schedule.Simple simple = findSimpleSchedule();
    if (restarts && simple != null && simple.repeatCount() != 0) {
      return restart(position, now, late, simple, policy);
    }
    // After a deferral, an occurrence due just as included time begins was not missed.
    long last = occurrences.findLastDueBy(position.nominal(), late ? now : position.due() - 1);
    long firedAt = late ? now : position.due();
    Position next = advance(position.withFiring(firedAt), last + 1, firedAt + 1);
    return fireLate(position, late, skipSuccessorsUpTo(position, last), occurrences.timing(), next);
  }

  @Override
  public Position recompute(Position position, long now) {
    long from = position.getEarliestNextTime(now);
    if (position.previous() != NONE) {
      from = Math.max(from, position.previous() + getMaxDriftMillis());
    }
    if (occurrences.timing().plan().onExcluded() == OnExcluded.PREVIOUS) {
      // A nominal time ahead of now, but behind the cursor, may have been moved back and run.
      from += (Occurrences.MAX_MOVE_DAYS + 1) * Millis.DAY;
    }
    boolean pending = position.nominal() <= now;
    if (pending && !occurrences.isScheduled(position.nominal())) {
      return position; // Its step will record why it does not run.
    }
    Position next =
        advance(
            position,
            pending ? position.nominal() : Math.min(position.nominal(), from),
            Long.MIN_VALUE);
    if (next.due() > now) {
      return next;
    }
    long included = occurrences.filter().findIncluded(now);
    return included == NONE ? position : next.withNext(next.nominal(), included);
  }

  /** How long before its nominal time an imported trigger can have run, as Quartz's dates drift. */
  private long getMaxDriftMillis() {
    return switch (occurrences.timing().plan().schedule()) {
      case Schedule.CalendarInterval every when every.unit().isDateBased() ->
          Math.min(every.unit().getDuration().toMillis() / 2, MAX_DRIFT_MILLIS);
      case Schedule.Once _,
          Schedule.Simple _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          0;
    };
  }

  private Schedule.@Nullable Simple findSimpleSchedule() {
    return switch (occurrences.timing().plan().schedule()) {
      case Schedule.Simple simple -> simple;
      case Schedule.Once _,
          Schedule.FixedDelay _,
          Schedule.Cron _,
          Schedule.CalendarInterval _,
          Schedule.DailyInterval _ ->
          null;
    };
  }

  /** The policy with Quartz's indirect instructions resolved. */
  private Misfire resolveMisfirePolicy() {
    Misfire policy = occurrences.timing().plan().misfire();
    if (policy != Misfire.SMART && policy != Misfire.FIRE_NOW) {
      return policy;
    }
    Schedule.Simple simple = findSimpleSchedule();
    long repeats = simple == null ? 0 : simple.repeatCount();
    if (repeats == 0) {
      return Misfire.FIRE_ONCE;
    }
    if (policy == Misfire.FIRE_NOW) {
      return Misfire.NOW_WITH_REMAINING_COUNT;
    }
    return repeats == Schedule.FOREVER ? Misfire.SKIP : Misfire.NOW_WITH_EXISTING_COUNT;
  }

  private boolean isDeferred(Position position) {
    return !occurrences.filter().isUnrestricted()
        && position.due() - 1 != position.previous()
        && position.due() > position.nominal()
        && position.due() > occurrences.computeDueTime(position.nominal());
  }

  /** Advances the cursor to the first occurrence from {@code from}, due no sooner than given. */
  private Position advance(Position position, long from, long earliestDue) {
    long nominal =
        occurrences.timing().hasRemainingFirings(position.count())
            ? occurrences.findNext(from)
            : NONE;
    return position.withNext(
        nominal,
        nominal == NONE ? NONE : Math.max(occurrences.computeDueTime(nominal), earliestDue));
  }

  private Step fire(Position position) {
    Instant nominal = Instant.ofEpochMilli(position.nominal());
    Instant due =
        position.due() == position.nominal() ? nominal : Instant.ofEpochMilli(position.due());
    return new Step(
        nominal, due, null, false, occurrences.timing(), findSuccessor(position).toCursor(), false);
  }

  private Step skip(Position position, long now, Misfire policy) {
    long last = occurrences.findLastDueBy(position.nominal(), now);
    Position next = advance(position, last + 1, Math.max(now, position.due()) + 1);
    Schedule.Simple simple = findSimpleSchedule();
    if (policy == Misfire.SKIP && !next.isEmpty() && simple != null) {
      next =
          next.withCount(
              position.count() + (next.nominal() - position.nominal()) / getIntervalMillis(simple));
    }
    return advanceWithoutFiring(
        occurrences.toSkipped(position.nominal(), last, MISFIRED), true, next);
  }

  /** Quartz's "reschedule now": this firing becomes the start of the rest of the schedule. */
  private Step restart(
      Position position, long now, boolean late, Schedule.Simple simple, Misfire policy) {
    Schedule.Simple rest = simple;
    Skipped skipped =
        skipSuccessorsUpTo(position, occurrences.findLastDueBy(position.nominal(), now));
    Position fired = position.withFiring(now);
    if (simple.repeatCount() != Schedule.FOREVER) {
      long missed = Math.max(0, now - position.nominal()) / getIntervalMillis(simple);
      if (policy == Misfire.NOW_WITH_EXISTING_COUNT) {
        missed = 0;
        skipped = null; // All remaining firings still run, at later times.
      }
      rest =
          simple.withRemainingCount(Math.max(0, simple.repeatCount() - position.count() - missed));
      fired = fired.withCount(1);
    }
    Timing old = occurrences.timing();
    Timing timing = new Timing(old.plan().withSchedule(rest), Instant.ofEpochMilli(now), old.end());
    long from = Math.max(now, position.nominal()) + 1;
    Position next =
        new PlannedStepper(occurrences.withTiming(timing)).advance(fired, from, now + 1);
    return fireLate(position, late, skipped, timing, next);
  }

  private static long getIntervalMillis(Schedule.Simple simple) {
    return Math.max(1, simple.interval().toMillis());
  }

  private @Nullable Skipped skipSuccessorsUpTo(Position position, long last) {
    return last == position.nominal()
        ? null
        : occurrences.toSkipped(occurrences.findNext(position.nominal() + 1), last, MISFIRED);
  }

  private Step fireLate(
      Position position, boolean late, @Nullable Skipped skipped, Timing timing, Position next) {
    long due =
        isDeferred(position) ? occurrences.computeDueTime(position.nominal()) : position.due();
    Instant nominal = Instant.ofEpochMilli(position.nominal());
    return new Step(
        nominal, Instant.ofEpochMilli(due), skipped, late, timing, next.toCursor(), false);
  }

  private Step advanceWithoutFiring(@Nullable Skipped skipped, boolean misfired, Position next) {
    return new Step(null, null, skipped, misfired, occurrences.timing(), next.toCursor(), false);
  }
}
