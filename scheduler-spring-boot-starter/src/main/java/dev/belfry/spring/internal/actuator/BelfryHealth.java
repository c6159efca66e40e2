package dev.belfry.spring.internal.actuator;

import dev.belfry.Belfry;
import dev.belfry.spring.internal.lifecycle.SchedulerLifecycle;
import java.util.Map;
import java.util.TreeMap;
import org.quartz.SchedulerMetaData;

/** The state of the application's schedulers, for the health indicator of either Boot. */
public record BelfryHealth(String status, Map<String, Map<String, Object>> details) {
  public static BelfryHealth of(SchedulerLifecycle schedulers) {
    boolean up = true;
    Map<String, Map<String, Object>> details = new TreeMap<>();
    for (Belfry scheduler : schedulers.getSchedulers()) {
      SchedulerMetaData metadata = SchedulerLifecycle.getMetaData(scheduler);
      boolean connected = scheduler.isHealthy();
      String state =
          metadata.isShutdown() ? "shut down" : metadata.isInStandbyMode() ? "standby" : "active";
      details.put(
          metadata.getSchedulerName(),
          Map.of(
              "node", metadata.getSchedulerInstanceId(), "state", state, "connected", connected));
      up &= connected;
    }
    return new BelfryHealth(up ? "UP" : "DOWN", details);
  }
}
