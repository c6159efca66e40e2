package dev.belfry.spring.internal.instance;

import dev.belfry.model.Key;
import java.util.function.Predicate;

/** Code of this instance that declares definitions: an accessor's beans, or its methods. */
public interface DeclarationSource {
  /**
   * Declares its definitions again.
   *
   * @param jobFilter selects the jobs to declare, with their triggers
   * @param restorableTriggers selects the triggers to create if they are not stored. Any other
   *     missing trigger was deleted on purpose.
   */
  void redeclare(Predicate<Key> jobFilter, Predicate<Key> restorableTriggers);

  /** Called on each pass, for a source whose definitions exist for as long as its code does. */
  default void restoreDeleted() {}
}
