package dev.belfry.internal.facade;

import dev.belfry.model.Key;
import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.quartz.impl.matchers.GroupMatcher;

/** Evaluates Quartz's group matchers. */
final class GroupMatchers {
  private GroupMatchers() {}

  /** The groups that match. A matcher that names one group selects it even if it is empty. */
  static List<String> selectGroups(
      @Nullable GroupMatcher<?> matcher, Supplier<? extends Collection<String>> candidates) {
    if (matcher == null) {
      return List.of(Key.DEFAULT_GROUP);
    }
    String value = matcher.getCompareToValue();
    if (matcher.getCompareWithOperator() == GroupMatcher.StringOperatorName.EQUALS) {
      return List.of(value);
    }
    return candidates.get().stream()
        .filter(group -> matcher.getCompareWithOperator().evaluate(group, value))
        .toList();
  }
}
