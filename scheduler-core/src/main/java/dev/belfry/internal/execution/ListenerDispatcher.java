package dev.belfry.internal.execution;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.quartz.JobKey;
import org.quartz.JobListener;
import org.quartz.ListenerManager;
import org.quartz.Matcher;
import org.quartz.SchedulerException;
import org.quartz.SchedulerListener;
import org.quartz.TriggerKey;
import org.quartz.TriggerListener;
import org.quartz.core.ListenerManagerImpl;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls Quartz's listeners. One that throws is reported, and changes nothing else. */
public final class ListenerDispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(ListenerDispatcher.class);

  private final ListenerManagerImpl manager = new ListenerManagerImpl();

  /** Quartz's manager locks and copies on every read, so it is skipped until a user has it. */
  private volatile boolean managerExposed;

  public ListenerManager getManager() {
    managerExposed = true;
    return manager;
  }

  public boolean hasSchedulerListeners() {
    return managerExposed && !manager.getSchedulerListeners().isEmpty();
  }

  public void notifySchedulerListeners(Consumer<SchedulerListener> event) {
    if (!managerExposed) {
      return;
    }
    for (SchedulerListener listener : manager.getSchedulerListeners()) {
      try {
        event.accept(listener);
      } catch (Throwable e) {
        LOG.error("Scheduler listener {} failed", listener.getClass().getName(), e);
      }
    }
  }

  void notifyError(String message, Throwable cause) {
    notifySchedulerListeners(listener ->
        listener.schedulerError(
            message,
            cause instanceof SchedulerException schedulerException
                ? schedulerException
                : new SchedulerException(message, cause)));
  }

  /**
   * The listeners that match a job now. As in Quartz, one added during a run is notified of its
   * end.
   */
  List<JobListener> getListeners(JobKey job) {
    return !managerExposed
        ? List.of()
        : filterByKey(
            manager.getJobListeners(), each -> manager.getJobListenerMatchers(each.getName()), job);
  }

  List<TriggerListener> getListeners(TriggerKey trigger) {
    return !managerExposed
        ? List.of()
        : filterByKey(
            manager.getTriggerListeners(),
            each -> manager.getTriggerListenerMatchers(each.getName()),
            trigger);
  }

  /** Notifies each listener, and passes a message to {@code log} for each one that throws. */
  public <L> void notifyEach(List<L> listeners, Consumer<String> log, Consumer<L> event) {
    for (L listener : listeners) {
      try {
        event.accept(listener);
      } catch (Throwable e) {
        String message = "Listener " + listener.getClass().getName() + " failed: " + e;
        LOG.error(message, e);
        log.accept(message);
        notifyError(message, e);
      }
    }
  }

  private <L, K extends org.quartz.utils.Key<?>> List<L> filterByKey(
      List<L> listeners, Function<L, @Nullable List<Matcher<K>>> matchersOf, K key) {
    List<L> matching = new ArrayList<>();
    notifyEach(
        listeners,
        _ -> {},
        listener -> {
          List<Matcher<K>> matchers = matchersOf.apply(listener);
          if (matchers == null || matchers.stream().anyMatch(matcher -> matcher.isMatch(key))) {
            matching.add(listener);
          }
        });
    return matching;
  }
}
