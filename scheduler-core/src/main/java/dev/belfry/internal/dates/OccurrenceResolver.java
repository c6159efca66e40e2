package dev.belfry.internal.dates;

import dev.belfry.internal.dates.AttemptMatcher.Identity;
import dev.belfry.internal.dates.JobRecords.AttemptRecord;
import dev.belfry.internal.dates.JobSchedule.TriggerSchedule;
import dev.belfry.model.Cause;
import dev.belfry.model.DatedOccurrence.State;
import dev.belfry.model.Key;
import dev.belfry.time.BusinessDates;
import dev.belfry.time.FireTimeCalculator;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches the occurrences that jobs' schedules have on a range of dates with their stored attempts.
 */
public final class OccurrenceResolver {
  /** The most occurrences of one trigger in the range. */
  public static final int MAX_OCCURRENCES = 2_000;

  private final LocalDate from;
  private final LocalDate to;
  private final boolean includesPast;
  private final Instant now;
  private final Function<JobSchedule, JobRecords> records;
  private final Map<Key, List<ResolvedOccurrence>> resolved = new HashMap<>();
  private final IdentityHashMap<TriggerSchedule, List<Instant>> timesByTrigger =
      new IdentityHashMap<>();

  /**
   * Creates a resolver for the dates from {@code from} to {@code to}, both included.
   *
   * @param includesPast whether a cron expression also has times before its trigger's start
   * @param records called once for each job that is resolved, and each of its upstream jobs
   */
  public OccurrenceResolver(
      LocalDate from,
      LocalDate to,
      boolean includesPast,
      Instant now,
      Function<JobSchedule, JobRecords> records) {
    this.from = from;
    this.to = to;
    this.includesPast = includesPast;
    this.now = now;
    this.records = records;
  }

  /** Whether the job has a recurring trigger, or runs after one, and none exceeds the limit. */
  public boolean canResolve(JobSchedule schedule) {
    List<TriggerSchedule> triggers =
        schedule.listWithUpstreams().stream().flatMap(one -> one.triggers().stream()).toList();
    return !triggers.isEmpty()
        && triggers.stream().allMatch(trigger -> listTimes(trigger).size() <= MAX_OCCURRENCES);
  }

  /** The trigger's times in the range, up to one more than {@link #MAX_OCCURRENCES}. */
  private List<Instant> listTimes(TriggerSchedule trigger) {
    return timesByTrigger.computeIfAbsent(
        trigger,
        _ -> trigger.findTimes(from, to, includesPast).limit(MAX_OCCURRENCES + 1L).toList());
  }

  /** The job's occurrences, oldest first. Requires {@link #canResolve}. */
  public List<ResolvedOccurrence> resolveOccurrences(JobSchedule schedule) {
    List<ResolvedOccurrence> known = resolved.get(schedule.job().key());
    if (known == null) {
      List<ResolvedOccurrence> planned = new ArrayList<>(planDependent(schedule));
      schedule.triggers().forEach(trigger -> planned.addAll(planTriggered(trigger)));
      known = matchAttempts(schedule, planned, records.apply(schedule));
      resolved.put(schedule.job().key(), known);
    }
    return known;
  }

  private List<ResolvedOccurrence> planTriggered(TriggerSchedule trigger) {
    FireTimeCalculator calculator = trigger.createCalculator();
    Instant next = trigger.cursor().nominal();
    return listTimes(trigger).stream()
        .map(time ->
            new ResolvedOccurrence(
                time,
                calculator.getBusinessDates(time),
                trigger,
                true,
                (next == null ? time.isAfter(now) : !time.isBefore(next))
                    ? State.SCHEDULED
                    : State.MISSING,
                List.of(),
                List.of()))
        .toList();
  }

  /** A dependent job has an occurrence at each time at which all its upstream jobs have one. */
  private List<ResolvedOccurrence> planDependent(JobSchedule schedule) {
    Map<Instant, Map<Key, ResolvedOccurrence>> byTime = new HashMap<>();
    for (JobSchedule upstream : schedule.upstreams()) {
      for (ResolvedOccurrence one : resolveOccurrences(upstream)) {
        byTime
            .computeIfAbsent(one.scheduled(), _ -> new TreeMap<>())
            .merge(
                upstream.job().key(),
                one,
                (first, second) -> first.state() == State.SUCCEEDED ? first : second);
      }
    }
    List<ResolvedOccurrence> planned = new ArrayList<>();
    byTime.forEach((time, upstreams) -> {
      if (upstreams.size() == schedule.upstreams().size()) {
        List<State> states = upstreams.values().stream().map(ResolvedOccurrence::state).toList();
        planned.add(
            new ResolvedOccurrence(
                time,
                upstreams.values().stream()
                    .map(ResolvedOccurrence::dates)
                    .reduce(OccurrenceResolver::inheritDates)
                    .orElseThrow(),
                null,
                true,
                states.contains(State.SCHEDULED)
                    ? State.SCHEDULED
                    : states.stream().anyMatch(State::isInProgress) ? State.WAITING : State.MISSING,
                List.of(),
                upstreams.entrySet().stream()
                    .filter(entry -> entry.getValue().state() != State.SUCCEEDED)
                    .map(Map.Entry::getKey)
                    .toList()));
      }
    });
    return planned;
  }

  /** The latest date and the earliest previous date, as the store combines arrivals. */
  private static BusinessDates inheritDates(BusinessDates one, BusinessDates other) {
    return new BusinessDates(
        Collections.max(List.of(one.date(), other.date())),
        Stream.of(one.previous(), other.previous())
            .filter(Objects::nonNull)
            .min(Comparator.naturalOrder())
            .orElse(null));
  }

  private List<ResolvedOccurrence> matchAttempts(
      JobSchedule schedule, List<ResolvedOccurrence> planned, JobRecords stored) {
    AttemptMatcher matcher = new AttemptMatcher(schedule.triggers(), stored.attempts());
    Map<Identity, List<AttemptRecord>> groups = groupAttempts(matcher, planned, stored.attempts());
    List<AttemptRecord> ranges =
        stored.attempts().stream().filter(attempt -> attempt.skippedThrough() != null).toList();
    List<ResolvedOccurrence> all = new ArrayList<>();
    Map<LocalDate, List<ResolvedOccurrence>> unmatched = new LinkedHashMap<>();
    for (ResolvedOccurrence one : planned) {
      List<AttemptRecord> attempts =
          groups.remove(new Identity(getKey(one.trigger()), one.scheduled()));
      if (attempts != null) {
        all.add(one.withAttempts(attempts));
      } else if (one.state() == State.MISSING) {
        unmatched.computeIfAbsent(one.dates().date(), _ -> new ArrayList<>()).add(one);
      } else {
        all.add(one);
      }
    }
    // What remains ran under a former schedule, and stands for a missing occurrence of its date.
    List<List<AttemptRecord>> remaining = new ArrayList<>(groups.values());
    remaining.sort(
        Comparator.comparing(
            attempts -> ResolvedOccurrence.combineStates(attempts) != State.SUCCEEDED));
    for (List<AttemptRecord> attempts : remaining) {
      AttemptRecord first = attempts.getFirst();
      TriggerSchedule trigger = matcher.findTrigger(first);
      BusinessDates dates = BusinessDates.applyDefault(first.dates(), first.scheduled());
      boolean recurs = trigger != null || first.cause() == Cause.DEPENDENCY;
      if (recurs && !dates.date().isBefore(from) && !dates.date().isAfter(to)) {
        List<ResolvedOccurrence> missing = unmatched.getOrDefault(dates.date(), List.of());
        Optional<ResolvedOccurrence> replaced =
            missing.stream()
                .filter(one -> Objects.equals(getKey(one.trigger()), getKey(trigger)))
                .findFirst();
        replaced.ifPresent(missing::remove);
        all.add(
            replaced
                .orElseGet(() ->
                    new ResolvedOccurrence(
                        first.scheduled(),
                        dates,
                        trigger,
                        false,
                        State.MISSING,
                        List.of(),
                        List.of()))
                .withAttempts(attempts));
      }
    }
    unmatched.values().stream()
        .flatMap(List::stream)
        .forEach(one ->
            all.add(one.withState(explainAbsence(matcher, one, ranges, stored.historyStart()))));
    all.sort(Comparator.comparing(ResolvedOccurrence::scheduled));
    return all;
  }

  private static Map<Identity, List<AttemptRecord>> groupAttempts(
      AttemptMatcher matcher, List<ResolvedOccurrence> planned, List<AttemptRecord> attempts) {
    Map<Instant, Key> triggerByTime = new HashMap<>();
    planned.forEach(
        one -> triggerByTime.computeIfAbsent(one.scheduled(), _ -> getKey(one.trigger())));
    Map<Identity, List<AttemptRecord>> groups = new LinkedHashMap<>();
    for (AttemptRecord attempt : attempts.stream().sorted(AttemptRecord.OLDEST_FIRST).toList()) {
      Key trigger = matcher.findTriggerKey(attempt, triggerByTime.get(attempt.scheduled()));
      groups
          .computeIfAbsent(new Identity(trigger, attempt.scheduled()), _ -> new ArrayList<>())
          .add(attempt);
    }
    return groups;
  }

  private static State explainAbsence(
      AttemptMatcher matcher,
      ResolvedOccurrence one,
      List<AttemptRecord> ranges,
      Instant historyStart) {
    return ranges.stream()
        .filter(range ->
            range.isRangeCovering(one.scheduled())
                && Objects.equals(getKey(matcher.findTrigger(range)), getKey(one.trigger())))
        .findFirst()
        .map(AttemptRecord::getState)
        .orElse(one.scheduled().isBefore(historyStart) ? State.NOT_RETAINED : State.MISSING);
  }

  private static @Nullable Key getKey(@Nullable TriggerSchedule trigger) {
    return trigger == null ? null : trigger.definition().key();
  }
}
