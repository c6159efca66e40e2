package dev.belfry.internal.trigger;

import dev.belfry.time.Misfire;
import org.quartz.CronTrigger;
import org.quartz.SimpleTrigger;
import org.quartz.Trigger;

/** Quartz numbers its misfire instructions one way for simple triggers and another for the rest. */
final class MisfireInstructions {
  private MisfireInstructions() {}

  static int toInstruction(Misfire policy, Trigger trigger) {
    return switch (policy) {
      case FIRE_ALL -> Trigger.MISFIRE_INSTRUCTION_IGNORE_MISFIRE_POLICY;
      case SMART -> Trigger.MISFIRE_INSTRUCTION_SMART_POLICY;
      case FIRE_ONCE -> CronTrigger.MISFIRE_INSTRUCTION_FIRE_ONCE_NOW;
      case FIRE_NOW -> SimpleTrigger.MISFIRE_INSTRUCTION_FIRE_NOW;
      case SKIP ->
          trigger instanceof SimpleTrigger
              ? SimpleTrigger.MISFIRE_INSTRUCTION_RESCHEDULE_NEXT_WITH_REMAINING_COUNT
              : CronTrigger.MISFIRE_INSTRUCTION_DO_NOTHING;
      case NOW_WITH_EXISTING_COUNT ->
          SimpleTrigger.MISFIRE_INSTRUCTION_RESCHEDULE_NOW_WITH_EXISTING_REPEAT_COUNT;
      case NOW_WITH_REMAINING_COUNT ->
          SimpleTrigger.MISFIRE_INSTRUCTION_RESCHEDULE_NOW_WITH_REMAINING_REPEAT_COUNT;
      case NEXT_WITH_EXISTING_COUNT ->
          SimpleTrigger.MISFIRE_INSTRUCTION_RESCHEDULE_NEXT_WITH_EXISTING_COUNT;
    };
  }

  /** The trigger's policy, which is {@code current} if that maps to its instruction. */
  static Misfire toPolicy(Trigger trigger, Misfire current) {
    int instruction = trigger.getMisfireInstruction();
    if (instruction == toInstruction(current, trigger)) {
      return current;
    }
    for (Misfire policy : Misfire.values()) {
      // A simple trigger's instruction 1 moves its start, which FIRE_ONCE does not.
      boolean shadowed = policy == Misfire.FIRE_ONCE && trigger instanceof SimpleTrigger;
      if (!shadowed && instruction == toInstruction(policy, trigger)) {
        return policy;
      }
    }
    throw new IllegalArgumentException("Unknown misfire instruction " + instruction);
  }
}
