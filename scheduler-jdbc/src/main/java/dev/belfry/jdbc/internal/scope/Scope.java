package dev.belfry.jdbc.internal.scope;

import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.TimerKey;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;

/**
 * A set of jobs, with their triggers, runs and alerts.
 *
 * @param isAll whether it is the whole cluster. The lists are then empty.
 * @param groups job groups, and timer types as "timers/TYPE"; sorted
 * @param queues a worker's queues; sorted
 */
public record Scope(boolean isAll, List<String> groups, List<String> queues) {
  public static final Scope ALL = new Scope(true, List.of(), List.of());
  public static final Scope NONE = new Scope(false, List.of(), List.of());

  /** The name in a key that represents a whole group. It is refused as a timer type. */
  public static final String WHOLE_GROUP_NAME = "*";

  /** Each group adds a condition to each of the caller's queries. */
  private static final int MAX_NAME_COUNT = 100;

  private static final String TIMER_TYPE_PREFIX = Key.TIMER_GROUP + "/";

  public Scope {
    groups = groups.stream().distinct().sorted().toList();
    queues = queues.stream().distinct().sorted().toList();
  }

  /** The scope of a role that is limited to these groups or queues; {@link #ALL} without any. */
  public static Scope of(Collection<String> groups, Collection<String> queues) {
    if (groups.size() + queues.size() > MAX_NAME_COUNT) {
      throw new IllegalArgumentException(
          "A role takes at most %d groups or queues, but got %d"
              .formatted(MAX_NAME_COUNT, groups.size() + queues.size()));
    }
    for (String group : groups) {
      if (group.equals(WHOLE_GROUP_NAME) || group.equals(TIMER_TYPE_PREFIX + WHOLE_GROUP_NAME)) {
        throw new IllegalArgumentException(
            "The group \""
                + group
                + "\" is not a pattern; name each group, or \"timers\" for all timer types");
      } else if (group.startsWith(TIMER_TYPE_PREFIX)) {
        Limits.checkName("timer type", group.substring(TIMER_TYPE_PREFIX.length()));
      } else {
        Limits.checkName("group", group);
      }
    }
    queues.forEach(queue -> Limits.checkName("queue", queue));
    return new Scope(
        groups.isEmpty() && queues.isEmpty(), List.copyOf(groups), List.copyOf(queues));
  }

  public Scope union(Scope other) {
    return isAll || other.isAll
        ? ALL
        : new Scope(
            false,
            Stream.concat(groups.stream(), other.groups.stream()).toList(),
            Stream.concat(queues.stream(), other.queues.stream()).toList());
  }

  /** The groups whose every job is in this scope. */
  public List<String> listWholeGroups() {
    return groups.stream().filter(group -> !group.startsWith(TIMER_TYPE_PREFIX)).toList();
  }

  /** The single jobs of the group "timers" that are in this scope. */
  public List<Key> listTimerJobs() {
    return groups.stream()
        .filter(group -> group.startsWith(TIMER_TYPE_PREFIX))
        .map(group -> new Key(Key.TIMER_GROUP, group.substring(TIMER_TYPE_PREFIX.length())))
        .toList();
  }

  /** The groups that its triggers may be put in: its own, its timer types', and two shared ones. */
  public List<String> listTriggerGroups() {
    return Stream.of(
            listWholeGroups().stream(),
            listTimerJobs().stream().map(job -> TimerKey.getGroup(job.name())),
            Stream.of(Key.DEFAULT_GROUP, Key.TIMER_GROUP))
        .flatMap(names -> names)
        .distinct()
        .toList();
  }

  public boolean allowsTriggerGroup(String group) {
    return isAll
        || (TimerKey.isTimerGroup(group) && includesGroup(Key.TIMER_GROUP))
        || listTriggerGroups().contains(group);
  }

  public boolean includesGroup(String group) {
    return isAll || (groups.contains(group) && !group.startsWith(TIMER_TYPE_PREFIX));
  }

  public boolean includesJob(Key job) {
    return includesGroup(job.group())
        || (job.group().equals(Key.TIMER_GROUP) && groups.contains(TIMER_TYPE_PREFIX + job.name()));
  }

  public boolean includesQueue(String queue) {
    return isAll || queues.contains(queue);
  }

  /** Such as "the groups billing, timers/payout". */
  public String describe() {
    if (isAll) {
      return "the whole cluster";
    }
    return groups.isEmpty()
        ? "the queues " + String.join(", ", queues)
        : "the groups " + String.join(", ", groups);
  }
}
