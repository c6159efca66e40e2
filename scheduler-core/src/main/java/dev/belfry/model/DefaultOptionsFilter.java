package dev.belfry.model;

import org.jspecify.annotations.Nullable;

/**
 * Jackson omits a value that its filter equals. This keeps the rows of jobs with default options
 * small.
 */
final class DefaultOptionsFilter {
  @Override
  public boolean equals(@Nullable Object value) {
    return JobOptions.NONE.equals(value);
  }

  @Override
  public int hashCode() {
    return JobOptions.NONE.hashCode();
  }
}
