package dev.belfry.server.access;

import dev.belfry.model.BelfryException;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The rule that acting on an unknown outcome takes a reason. */
final class Reasons {
  private Reasons() {}

  /**
   * Throws with reason INVALID if {@code text} is blank and the outcome is unknown.
   *
   * @param field the name of {@code text} in the request
   */
  static void require(String field, @Nullable String text, BooleanSupplier isOutcomeUnknown) {
    if ((text == null || text.isBlank()) && isOutcomeUnknown.getAsBoolean()) {
      throw BelfryException.invalid(
          "A run with an unknown outcome may have taken effect. Say what you checked in \"%1$s\" (--%1$s on the command line)"
              .formatted(field));
    }
  }
}
