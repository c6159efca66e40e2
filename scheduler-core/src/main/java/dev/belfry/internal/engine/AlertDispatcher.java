package dev.belfry.internal.engine;

import dev.belfry.AlertListener;
import dev.belfry.model.Alert;
import dev.belfry.model.Limits;
import dev.belfry.spi.Dispatch;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Delivers alerts to this node's listeners, each subscriber on a thread of its own. */
final class AlertDispatcher {
  private static final Logger LOG = LoggerFactory.getLogger(AlertDispatcher.class);

  private final Dispatch dispatch;
  private final Map<String, AlertListener> listeners = new ConcurrentHashMap<>();
  private final Set<String> activeSubscribers = ConcurrentHashMap.newKeySet();

  AlertDispatcher(Dispatch dispatch) {
    this.dispatch = dispatch;
  }

  void subscribe(String name, AlertListener listener) {
    dispatch.subscribe(Limits.checkName("listener's name", name));
    listeners.put(name, listener);
  }

  /** Starts deliveries for those of these subscribers that this node has a listener for. */
  void startDeliveries(List<String> subscribers) {
    for (String name : subscribers) {
      AlertListener listener = listeners.get(name);
      if (listener != null && activeSubscribers.add(name)) {
        Thread thread = new Thread(() -> deliverAll(name, listener), "belfry-alerts-" + name);
        thread.setDaemon(true);
        thread.start();
      }
    }
  }

  private void deliverAll(String name, AlertListener listener) {
    try {
      for (Optional<Alert> next = dispatch.takeAlert(name);
          next.isPresent();
          next = dispatch.takeAlert(name)) {
        listener.alert(next.get());
        dispatch.acknowledgeAlert(name, next.get().id());
      }
    } catch (Throwable e) {
      LOG.warn(
          "An alert for {} was not delivered, and will be tried again: {}", name, e.toString());
    } finally {
      activeSubscribers.remove(name);
    }
  }
}
