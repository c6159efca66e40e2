package dev.belfry;

import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import java.util.List;
import java.util.Map;

/** A call that adds work, as {@link JobInterceptor#interceptAdd} sees it. Not thread-safe. */
public interface AddInvocation {
  /** The distinct jobs that the added work will run. */
  List<Key> jobs();

  /** The triggers that the call stores, timers included; empty for {@code runNow}. */
  List<TriggerDefinition> triggers();

  /**
   * The mutable entries that are stored with the added work, and that each of its attempts carries.
   * Change them before {@link #proceed}. Names and values may total 4,000 characters.
   */
  Map<String, String> metadata();

  /**
   * Calls the next interceptor or the store, and throws what that throws. The caller gets that
   * exception even if the interceptor catches it.
   */
  void proceed();
}
