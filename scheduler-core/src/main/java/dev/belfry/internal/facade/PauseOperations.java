package dev.belfry.internal.facade;

import dev.belfry.internal.execution.ListenerDispatcher;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.Kind;
import dev.belfry.spi.Store;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import org.quartz.JobKey;
import org.quartz.SchedulerListener;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;

/** Pauses and resumes, and notifies the listeners. */
record PauseOperations(Store store, ListenerDispatcher listeners) {
  void setJobPaused(JobKey key, boolean paused) {
    store.definitions().setPaused(Kind.JOB, List.of(QuartzMapper.toKey(key)), paused);
    notifyListeners(paused ? SchedulerListener::jobPaused : SchedulerListener::jobResumed, key);
  }

  void setTriggerPaused(TriggerKey key, boolean paused) {
    store.definitions().setPaused(Kind.TRIGGER, List.of(QuartzMapper.toKey(key)), paused);
    notifyListeners(
        paused ? SchedulerListener::triggerPaused : SchedulerListener::triggerResumed, key);
  }

  void setJobGroupsPaused(GroupMatcher<JobKey> matcher, boolean paused) {
    List<String> groups = selectGroups(Kind.JOB, matcher, paused);
    store.definitions().setGroupsPaused(Kind.JOB, groups, paused);
    for (String group : groups) {
      notifyListeners(
          paused ? SchedulerListener::jobsPaused : SchedulerListener::jobsResumed, group);
    }
  }

  void setTriggerGroupsPaused(GroupMatcher<TriggerKey> matcher, boolean paused) {
    List<String> groups = selectGroups(Kind.TRIGGER, matcher, paused);
    if (!paused && GroupMatcher.anyGroup().equals(matcher)) {
      // Otherwise an earlier pauseAll would keep pausing new triggers, with no group that shows it.
      store.definitions().setAllPaused(false);
    } else {
      store.definitions().setGroupsPaused(Kind.TRIGGER, groups, paused);
    }
    for (String group : groups) {
      notifyListeners(
          paused ? SchedulerListener::triggersPaused : SchedulerListener::triggersResumed, group);
    }
  }

  void setAllPaused(boolean paused) {
    store.definitions().setAllPaused(paused);
    listeners.notifySchedulerListeners(
        paused
            ? listener -> listener.triggersPaused(null)
            : listener -> listener.triggersResumed(null));
  }

  /** A paused group can be empty, and must still be found to be resumed. */
  private List<String> selectGroups(Kind kind, GroupMatcher<?> matcher, boolean pausing) {
    return GroupMatchers.selectGroups(
        matcher,
        () -> {
          Set<String> groups = new TreeSet<>(store.catalog().groups(kind));
          if (!pausing) {
            groups.addAll(store.catalog().pausedGroups(kind));
          }
          return groups;
        });
  }

  private <T> void notifyListeners(BiConsumer<SchedulerListener, T> event, T subject) {
    listeners.notifySchedulerListeners(listener -> event.accept(listener, subject));
  }
}
