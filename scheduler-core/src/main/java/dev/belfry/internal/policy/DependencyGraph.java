package dev.belfry.internal.policy;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the graph of jobs that run after other jobs. */
public final class DependencyGraph {
  private DependencyGraph() {}

  /**
   * Refuses a cycle, naming it.
   *
   * @param after for each dependent job, the jobs that it runs after
   */
  public static void requireAcyclic(Map<Key, List<Key>> after) {
    Set<Key> clear = new HashSet<>();
    for (Key start : after.keySet()) {
      // An explicit stack, since chains can be deeper than the JVM's.
      Deque<Key> path = new ArrayDeque<>();
      Map<Key, Iterator<Key>> open = new HashMap<>();
      Key next = start;
      do {
        if (open.containsKey(next)) {
          throw BelfryException.invalid(
              "These jobs would wait for each other: " + cycle(path, next));
        }
        if (!clear.contains(next)) {
          path.addLast(next);
          open.put(next, after.getOrDefault(next, List.of()).iterator());
        }
        while (!path.isEmpty() && !requireNonNull(open.get(path.getLast())).hasNext()) {
          open.remove(path.getLast());
          clear.add(path.removeLast());
        }
        if (!path.isEmpty()) {
          next = requireNonNull(open.get(path.getLast())).next();
        }
      } while (!path.isEmpty());
    }
  }

  private static String cycle(Deque<Key> path, Key repeated) {
    return Stream.concat(path.stream().dropWhile(key -> !key.equals(repeated)), Stream.of(repeated))
        .map(Key::toString)
        .collect(Collectors.joining(" after "));
  }
}
