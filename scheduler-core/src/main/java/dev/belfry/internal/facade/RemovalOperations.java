package dev.belfry.internal.facade;

import dev.belfry.Timer;
import dev.belfry.internal.execution.ListenerDispatcher;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.spi.Definitions;
import dev.belfry.spi.Store;
import java.util.List;
import org.quartz.JobKey;
import org.quartz.SchedulerListener;
import org.quartz.TriggerKey;

/** Removes definitions, and notifies the listeners of what was removed. */
record RemovalOperations(Store store, ListenerDispatcher listeners) {
  /** Returns whether all of them existed. */
  boolean removeTriggers(List<TriggerKey> keys) {
    List<Key> removed =
        store.definitions().remove(Kind.TRIGGER, QuartzMapper.toKeys(keys)).triggers();
    notifyUnscheduled(removed);
    return removed.size() == keys.size();
  }

  /** Returns whether all of them existed. */
  boolean removeJobs(List<JobKey> keys) {
    Definitions.Removed removed = store.definitions().remove(Kind.JOB, QuartzMapper.toKeys(keys));
    notifyUnscheduled(removed.triggers());
    for (Key job : removed.jobs()) {
      listeners.notifySchedulerListeners(
          listener -> listener.jobDeleted(QuartzMapper.toJobKey(job)));
    }
    return removed.jobs().size() == keys.size();
  }

  boolean removeCalendar(String name) {
    return !store.definitions().remove(Kind.CALENDAR, List.of(Key.of(name))).calendars().isEmpty();
  }

  List<Cancellation> cancelTimers(List<String> keys) {
    return store.definitions().cancel(keys.stream().map(key -> new Key(Timer.GROUP, key)).toList());
  }

  void clear() {
    store.definitions().clear();
    listeners.notifySchedulerListeners(SchedulerListener::schedulingDataCleared);
  }

  private void notifyUnscheduled(List<Key> triggers) {
    for (Key trigger : triggers) {
      listeners.notifySchedulerListeners(
          listener -> listener.jobUnscheduled(QuartzMapper.toTriggerKey(trigger)));
    }
  }
}
