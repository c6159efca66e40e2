package dev.belfry.spring.internal.beans;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.quartz.Trigger;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.scheduling.quartz.CronTriggerFactoryBean;
import org.springframework.scheduling.quartz.SimpleTriggerFactoryBean;

/**
 * Finds the trigger beans whose start is relative to the application's own. Such a start differs at
 * each restart, and must not count as a change of the bean.
 */
public final class DefaultStartDetector {
  private final Instant contextStart;
  private final Set<Object> delayedTriggers =
      Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

  public DefaultStartDetector(Instant contextStart) {
    // A cron trigger truncates its start to seconds.
    this.contextStart = contextStart.truncatedTo(ChronoUnit.SECONDS);
  }

  /** Records the trigger of an initialized factory bean that has a {@code startDelay}. */
  public void inspectBean(Object bean) {
    Trigger trigger =
        switch (bean) {
          case SimpleTriggerFactoryBean factory -> factory.getObject();
          case CronTriggerFactoryBean factory -> factory.getObject();
          default -> null;
        };
    if (trigger != null
        && new DirectFieldAccessor(bean).getPropertyValue("startDelay") instanceof Long delay
        && delay > 0) {
      delayedTriggers.add(trigger);
    }
  }

  /** Quartz's builders default to the current time, which lies within the context's start. */
  public boolean hasDefaultStart(Trigger trigger) {
    Instant start = trigger.getStartTime().toInstant();
    return delayedTriggers.contains(trigger)
        || (!start.isBefore(contextStart) && !start.isAfter(Instant.now()));
  }
}
