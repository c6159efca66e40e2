package dev.belfry.internal.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.Cursor;
import dev.belfry.time.FireTimeCalculator;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What storing a trigger does to the one that it replaces. This is the one rule for every
 * interface: an edit, a rename or a redeclaration continues above the watermark, and only Quartz's
 * replace starts afresh.
 */
final class TriggerUpdatePolicy {
  private final Snapshot before;
  private final Event.TriggerEdited event;
  private final Change change;
  private final boolean isEdit;

  private TriggerUpdatePolicy(Snapshot before, Event.TriggerEdited event) {
    this.before = before;
    this.event = event;
    change = event.change();
    isEdit = change.mode() == Change.Mode.DECLARE;
  }

  static void onEdited(Snapshot before, Event.TriggerEdited event, Transition next) {
    TriggerUpdatePolicy policy = new TriggerUpdatePolicy(before, event);
    TriggerSnapshot old = before.trigger();
    if (old == null) {
      next.trigger = policy.create();
    } else if (!policy.repeatsDeclaration(old)) {
      policy.update(old, next);
    }
  }

  private TriggerSnapshot create() {
    TriggerDefinition given = event.definition();
    Cursor first =
        getFirstCursor(FireTimeCalculator.of(given.timing(), event.newId(), before.calendars()));
    return new TriggerSnapshot(
        given.defaultStart() ? given.withDefaultStart(false) : given,
        event.newId(),
        Snapshot.NEXT_VERSION,
        Phase.READY,
        inheritsJobPause(),
        first,
        null,
        change.origin(),
        null,
        null,
        true);
  }

  private Cursor getFirstCursor(FireTimeCalculator calculator) {
    Instant end = event.definition().timing().end();
    if (isEdit && event.definition().defaultStart() && end != null && end.isBefore(before.now())) {
      throw new IllegalArgumentException("Its end, " + end + ", has passed, so it can never fire");
    }
    return calculator.first();
  }

  /** In Quartz, a new trigger of a paused job is not paused. Timers and declarations are. */
  private boolean inheritsJobPause() {
    return requireNonNull(before.job()).paused() && (isEdit || event.definition().isTimer());
  }

  /** Whether the origin declares what it declared before, which leaves a later edit alone. */
  private boolean repeatsDeclaration(TriggerSnapshot old) {
    TriggerDefinition declared = old.declared();
    if (declared == null
        || !old.readable()
        || old.phase() == Phase.DELETED
        || !change.yieldsToEdits(old.origin())) {
      return false;
    }
    Timing timing = resolveStart(declared.timing());
    return timing.continues(declared.timing(), before.now())
        && event.definition().withTiming(timing.continuing(declared.timing())).equals(declared);
  }

  private void update(TriggerSnapshot old, Transition next) {
    TriggerDefinition stored = old.definition();
    Timing storedTiming = stored.timing();
    boolean related = old.readable() && stored.job().equals(event.definition().job());
    boolean live = related && old.phase() != Phase.DELETED;
    // A count that was used up before a deletion starts again.
    boolean mayInherit = live || (related && !event.definition().timing().hasCount());
    Timing timing = mayInherit ? resolveStart(storedTiming) : event.definition().timing();
    if (live && continues(old, timing)) {
      resume(old, event.definition().withTiming(timing.continuing(storedTiming)), next);
      return;
    }
    if (!isEdit) {
      timing = event.definition().timing();
    } else if (related
        && timing.sharesRhythm(storedTiming, before.now())
        && (live || !timing.hasCount())) {
      timing = timing.continuing(storedTiming); // It keeps its phase and its count.
    }
    TriggerDefinition successor = event.definition().withTiming(timing);
    // The end of a last firing deletes its trigger by id, so a successor needs another.
    boolean keepsId = isEdit && live && old.phase() != Phase.FINISHING && !timing.firesOnce();
    UUID id = keepsId ? old.id() : event.newId();
    FireTimeCalculator calculator = FireTimeCalculator.of(timing, id, before.calendars());
    Cursor first = getFirstCursor(calculator);
    if (keepsId
        && old.phase() == Phase.RUNNING
        && timing.plan().schedule() instanceof Schedule.FixedDelay
        && !timing.start().isAfter(before.now())) {
      resume(old, successor, next); // The new delay counts from the end of the run in progress.
      return;
    }

    Instant watermark = ResumePoint.getWatermarkAfterEdit(old, before.now());
    // A firing that was claimed ahead of its time will run, so even a replacement must not repeat
    // it.
    boolean firedAhead =
        old.cursor().due() != null
            && old.cursor().previous() != null
            && old.cursor().previous().isAfter(before.now())
            && !timing.firesOnce();
    Cursor cursor;
    if (isEdit || firedAhead) {
      cursor = ResumePoint.find(old, watermark, timing, calculator, before.now());
    } else if (old.origin() != null) {
      // The past is kept for the next declaration, which must not repeat it.
      cursor = new Cursor(first.nominal(), first.due(), old.cursor().previous(), first.count());
    } else {
      cursor = first;
      watermark = null;
    }
    next.trigger =
        build(
            old,
            successor,
            id,
            true,
            cursor.due() == null ? Phase.EXHAUSTED : Phase.READY,
            cursor,
            watermark);

    RemovalPolicy.recordOverdue(
        before,
        old,
        time -> keepsId && willFire(successor.timing(), calculator, cursor, time),
        RemovalPolicy.REPLACED,
        next);
    if (!keepsId && old.phase() != Phase.DELETED) {
      RemovalPolicy.recordDeletion(old, next);
    }
  }

  /** Whether a trigger at this cursor has an occurrence at a nominal time. */
  private static boolean willFire(
      Timing timing, FireTimeCalculator calculator, Cursor cursor, Instant time) {
    Instant first = cursor.nominal();
    if (first == null || !time.isAfter(first)) {
      return time.equals(first);
    }
    return !(timing.plan().schedule() instanceof Schedule.FixedDelay)
        && calculator.nominalsBetween(time, time).findAny().isPresent();
  }

  /**
   * The given timing, with the former start in place of a default one, or an interval would fire at
   * once. A count of other steps starts now, as it could otherwise be used up already.
   */
  private Timing resolveStart(Timing former) {
    Timing timing = event.definition().timing();
    boolean inherits =
        event.definition().defaultStart()
            && !isSingleInstant(timing)
            && !isSingleInstant(former)
            && !(former.start().isAfter(timing.start()) && former.start().isAfter(before.now()))
            && (timing.end() == null || !timing.end().isBefore(former.start()));
    if (!inherits) {
      return timing;
    }
    Timing inherited = new Timing(timing.plan(), former.start(), timing.end());
    if (!isEdit && !(timing.plan().schedule() instanceof Schedule.Cron)) {
      return timing;
    }
    return timing.hasCount() && !timing.stepsLike(former) ? timing : inherited;
  }

  /** An interval with a count of one is not: declaring it again must not fire it again. */
  private static boolean isSingleInstant(Timing timing) {
    Schedule schedule = timing.plan().schedule();
    return schedule instanceof Schedule.Once
        || (schedule instanceof Schedule.Simple simple && simple.interval().isZero());
  }

  /** Whether it keeps its id, next fire time and count. */
  private boolean continues(TriggerSnapshot old, Timing timing) {
    Timing stored = old.definition().timing();
    if (!timing.continues(stored, before.now())) {
      return false;
    }
    if (isEdit) {
      return true;
    }
    Schedule schedule = timing.plan().schedule();
    // Starting afresh because the description or data changed would fire an old trigger again.
    boolean changesOnlyDetails =
        (old.cursor().due() != null || schedule instanceof Schedule.FixedDelay)
            && timing.start().equals(stored.start())
            && !event.definition().withTiming(stored).equals(old.definition());
    return old.phase() != Phase.STOPPED
        && (schedule instanceof Schedule.Cron || changesOnlyDetails);
  }

  /** Stores a definition with the predecessor's cursor. */
  private void resume(TriggerSnapshot old, TriggerDefinition definition, Transition next) {
    FireTimeCalculator _ =
        FireTimeCalculator.of(
            definition.timing(), old.id(), before.calendars()); // Refuses an unknown calendar.
    boolean mayBeRestart = !change.enforce() && (change.origin() != null || !isEdit);
    if (mayBeRestart
        && CompletionPolicy.CRASH_PROBLEM.equals(old.problem())
        && definition.equals(old.definition())) {
      return; // The crash itself restarts the application, which must not enable the job again.
    }
    boolean changed = !definition.equals(old.definition()) || old.phase() == Phase.ERROR;
    Phase phase =
        switch (old.phase()) {
          case BLOCKED -> changed ? Phase.READY : Phase.BLOCKED;
          case LIMITED -> Phase.READY;
          case ERROR -> old.cursor().due() == null ? Phase.EXHAUSTED : Phase.READY;
          case FINISHING -> change.origin() == null ? Phase.FINISHING : Phase.EXHAUSTED;
          case READY, AWAITS_PARENT, HELD, RUNNING, EXHAUSTED, STOPPED, DELETED -> old.phase();
        };
    TriggerSnapshot resumed =
        build(old, definition, old.id(), changed, phase, old.cursor(), old.watermark());
    next.trigger = resumed.equals(old) ? old : resumed;
  }

  private TriggerSnapshot build(
      TriggerSnapshot old,
      TriggerDefinition definition,
      UUID id,
      boolean changed,
      Phase phase,
      Cursor cursor,
      @Nullable Instant watermark) {
    TriggerDefinition stored = old.definition();
    boolean exists = old.phase() != Phase.DELETED;
    // An edit leaves a pause as it is. Quartz's replace stores a trigger as if it were new.
    boolean paused =
        (isEdit && exists)
            ? old.paused() || (!stored.job().equals(definition.job()) && inheritsJobPause())
            : inheritsJobPause();
    String origin = change.origin() != null ? change.origin() : old.origin();
    TriggerDefinition declared = change.origin() != null ? null : old.declared();
    if (change.origin() == null
        && origin != null
        && declared == null
        && changed
        && old.readable()) {
      declared = stored;
    }
    return new TriggerSnapshot(
        definition,
        id,
        changed ? Snapshot.NEXT_VERSION : old.version(),
        phase,
        paused,
        cursor,
        watermark,
        origin,
        declared,
        null,
        true);
  }
}
