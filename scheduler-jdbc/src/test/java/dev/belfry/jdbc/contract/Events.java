package dev.belfry.jdbc.contract;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.quartz.JobDetail;
import org.quartz.JobListener;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SchedulerListener;
import org.quartz.Trigger;
import org.quartz.TriggerListener;
import org.quartz.utils.Key;

/** Listens to a scheduler in all three ways, and notes each event as its method's name and key. */
public final class Events {
  private final List<String> heard = new CopyOnWriteArrayList<>();

  /** Runs after each event is noted, so that a test can make the listener throw. */
  public volatile Consumer<String> hook = event -> {};

  public volatile boolean veto;

  public static Events of(Scheduler scheduler) throws SchedulerException {
    Events events = new Events();
    scheduler.getListenerManager().addSchedulerListener(events.as(SchedulerListener.class));
    scheduler.getListenerManager().addJobListener(events.as(JobListener.class));
    scheduler.getListenerManager().addTriggerListener(events.as(TriggerListener.class));
    return events;
  }

  public <L> L as(Class<L> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (proxy, method, arguments) -> {
              String name = method.getName();
              if (name.equals("getName") || name.equals("toString")) {
                return "events-" + System.identityHashCode(this);
              }
              if (name.equals("vetoJobExecution")) {
                return veto;
              }
              Stream<Object> all = arguments == null ? Stream.empty() : Stream.of(arguments);
              heard.add(name + all.map(Events::describe).collect(Collectors.joining()));
              hook.accept(name);
              return null;
            }));
  }

  public static String describe(Object argument) {
    return switch (argument) {
      case Trigger trigger -> describe(trigger.getKey());
      case JobDetail job -> describe(job.getKey());
      case Key<?> key -> " " + key.toString().replace("DEFAULT.", "");
      case Throwable failure -> " " + failure.getClass().getSimpleName();
      case String _, Enum<?> _ -> " " + argument;
      case null, default -> "";
    };
  }

  public List<String> heard() {
    return List.copyOf(heard);
  }

  /** Returns the events so far, and forgets them. */
  public List<String> take() {
    List<String> taken = heard();
    heard.subList(0, taken.size()).clear();
    return taken;
  }
}
