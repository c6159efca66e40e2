package dev.belfry.spring.internal.scheduled;

import dev.belfry.model.Overlap;
import dev.belfry.time.Schedule;
import java.util.Map;
import java.util.function.Supplier;

/**
 * A {@code @Scheduled} method that runs once per cluster.
 *
 * @param name the bean's name, a dot, and the method's
 * @param bodyResolver returns the call on the bean's current instance
 * @param specs by the name of the trigger that each becomes; empty if the method is disabled
 */
record ScheduledMethod(
    String name, Supplier<Runnable> bodyResolver, Map<String, ScheduledAnnotationSpec> specs) {
  /**
   * Spring works out a cron method's next time when its run ends, so the times in between are
   * dropped. Any other run that falls due meanwhile starts late.
   */
  Overlap getOverlap() {
    boolean oneCron =
        specs.size() == 1
            && specs.values().iterator().next().plan().schedule() instanceof Schedule.Cron;
    return oneCron ? Overlap.SKIP : Overlap.WAIT;
  }
}
