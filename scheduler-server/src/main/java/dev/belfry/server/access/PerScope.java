package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.Supplier;

/**
 * One instance for each scope, of an object that caches query results. Thread-safe.
 *
 * @param <T> the cache
 */
public final class PerScope<T> {
  private static final int MAX_SCOPE_COUNT = 100;

  private final Supplier<T> factory;

  /** The least recently used first. */
  private final SequencedMap<Scope, T> instances = new LinkedHashMap<>(16, 0.75f, true);

  public PerScope(Supplier<T> factory) {
    this.factory = factory;
  }

  /** Returns the instance of the current request's scope. */
  public synchronized T get() {
    T instance = instances.computeIfAbsent(ScopeContext.getScope(), _ -> factory.get());
    if (instances.size() > MAX_SCOPE_COUNT) {
      instances.pollFirstEntry();
    }
    return instance;
  }
}
