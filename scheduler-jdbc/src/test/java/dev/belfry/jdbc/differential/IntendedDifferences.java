package dev.belfry.jdbc.differential;

import dev.belfry.jdbc.contract.Events;
import dev.belfry.jdbc.differential.RandomCallGenerator.Call;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.quartz.JobKey;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

/**
 * The differences that the comparison with Quartz tolerates. Each is on docs/quartz-differences.md.
 * Where Quartz's state would differ, further calls bring it to what Belfry is meant to have.
 */
final class IntendedDifferences {
  private final Scheduler quartz;
  private final Set<String> pausedJobGroups = new HashSet<>();
  private final Set<JobKey> formerJobs = new HashSet<>();
  private final Set<String> existing = new HashSet<>();
  private boolean hasOtherFault;

  IntendedDifferences(Scheduler quartz) {
    this.quartz = quartz;
  }

  /** Records the state before a call. Returns false if its results are intended to differ. */
  boolean beforeCall(Call call) throws SchedulerException {
    formerJobs.clear();
    boolean unknownCalendar = false;
    hasOtherFault = false;
    for (Trigger trigger : call.getArguments(Trigger.class)) {
      unknownCalendar |=
          trigger.getCalendarName() != null
              && quartz.getCalendar(trigger.getCalendarName()) == null;
      hasOtherFault |= call.arguments().size() == 1 && !quartz.checkExists(trigger.getJobKey());
      Trigger old = quartz.getTrigger(trigger.getKey());
      if (old != null && call.name().equals("scheduleJobs")) {
        formerJobs.add(old.getJobKey());
        if (call.arguments().contains(true) && old.getClass() != trigger.getClass()) {
          return false; // Quartz leaves a row that it cannot read.
        }
      }
    }
    hasOtherFault |= unknownCalendar;
    existing.clear();
    quartz
        .getJobKeys(GroupMatcher.anyGroup())
        .forEach(key -> existing.add("jobDeleted" + Events.describe(key)));
    quartz
        .getTriggerKeys(GroupMatcher.anyGroup())
        .forEach(key -> existing.add("jobUnscheduled" + Events.describe(key)));
    // These two of Quartz's methods accept an unknown calendar.
    boolean withJob = call.name().equals("scheduleJob") && call.arguments().size() == 2;
    return !(unknownCalendar && (withJob || call.name().equals("rescheduleJob")));
  }

  /** Of several faults in one call, each may report a different one. */
  String classifyFailure(SchedulerException e) {
    hasOtherFault |= e.getMessage().contains("never fire");
    return e instanceof ObjectAlreadyExistsException && !hasOtherFault ? "exists" : "refused";
  }

  /** The events of a call that both must report, in any order. */
  List<String> normalizeEvents(Call call, List<String> events) throws SchedulerException {
    List<String> filtered = new ArrayList<>(events);
    switch (call.name()) {
      // Quartz also reports keys that did not exist, but not the triggers that went with the jobs.
      case "unscheduleJobs" -> filtered.retainAll(existing);
      case "deleteJobs" ->
          filtered.removeIf(event -> !event.startsWith("jobDeleted") || !existing.contains(event));
      // Quartz announces it as the resuming of one trigger.
      case "resumeAll" ->
          filtered.replaceAll(event -> event.replace("triggerResumed", "triggersResumed"));
      // Belfry also reports groups that are empty.
      case "pauseJobs", "resumeJobs" -> keepGroups(filtered, quartz.getJobGroupNames());
      case "resumeTriggers" -> keepGroups(filtered, quartz.getTriggerGroupNames());
      default -> {}
    }
    return filtered.stream().distinct().sorted().toList();
  }

  private static void keepGroups(List<String> events, List<String> groups) {
    events.removeIf(event -> !groups.contains(event.substring(event.indexOf(' ') + 1)));
  }

  /** Follows a call that changed something. */
  void afterCall(Call call) throws SchedulerException {
    switch (call.name()) {
      case "resumeAll" -> {
        quartz.resumeTriggers(GroupMatcher.anyGroup()); // It leaves empty groups paused.
        pausedJobGroups.clear();
      }
      case "clear" -> {
        pausedJobGroups.clear();
        for (String name : RandomCallGenerator.CALENDARS) {
          quartz.deleteCalendar(name); // Its cache still has them.
        }
      }
      case "resumeTriggers" ->
          pausedJobGroups.removeIf(group -> call.arguments().contains(GroupMatcher.anyGroup()));
      case "resumeJobs" -> pausedJobGroups.removeIf(group -> matches(call, group));
      case "pauseJobs" -> {
        GroupMatcher<?> matcher = call.getArguments(GroupMatcher.class).get(0);
        if (matcher.getCompareWithOperator() == GroupMatcher.StringOperatorName.EQUALS) {
          pausedJobGroups.add(matcher.getCompareToValue());
        }
        quartz.getJobGroupNames().stream()
            .filter(group -> matches(call, group))
            .forEach(pausedJobGroups::add);
      }
      default -> {}
    }
    // Quartz's JDBC store forgets that a group of jobs was paused.
    for (Trigger trigger : call.getArguments(Trigger.class)) {
      if (pausedJobGroups.contains(quartz.getTrigger(trigger.getKey()).getJobKey().getGroup())) {
        quartz.pauseTrigger(trigger.getKey());
      }
    }
    // Quartz keeps a job that is not durable when a replacement moves its last trigger elsewhere.
    for (JobKey job : formerJobs) {
      if (!quartz.getJobDetail(job).isDurable() && quartz.getTriggersOfJob(job).isEmpty()) {
        quartz.deleteJob(job);
      }
    }
  }

  /** Quartz lists its own marker for pauseAll among the paused groups. */
  static Set<String> getPausedGroups(Scheduler scheduler) throws SchedulerException {
    Set<String> groups = new TreeSet<>(scheduler.getPausedTriggerGroups());
    groups.remove(org.quartz.impl.jdbcjobstore.Constants.ALL_GROUPS_PAUSED);
    return groups;
  }

  private static boolean matches(Call call, String group) {
    GroupMatcher<?> matcher = call.getArguments(GroupMatcher.class).get(0);
    return matcher.getCompareWithOperator().evaluate(group, matcher.getCompareToValue());
  }
}
