package dev.belfry.internal.mapping;

import org.quartz.DisallowConcurrentExecution;
import org.quartz.ExecuteInJTATransaction;
import org.quartz.Job;
import org.quartz.PersistJobDataAfterExecution;
import org.quartz.utils.ClassUtils;

/** A job class with its Quartz annotations, which are slow to look up. */
public record JobClass(
    Class<? extends Job> type, boolean nonConcurrent, boolean persistData, boolean requiresJta) {
  static JobClass of(Class<? extends Job> type) {
    return new JobClass(
        type,
        ClassUtils.isAnnotationPresent(type, DisallowConcurrentExecution.class),
        ClassUtils.isAnnotationPresent(type, PersistJobDataAfterExecution.class),
        ClassUtils.isAnnotationPresent(type, ExecuteInJTATransaction.class));
  }

  /** Throws IllegalArgumentException if the job would run without the transaction it asks for. */
  public void checkSupported() {
    if (requiresJta) {
      throw new IllegalArgumentException(
          "Job class %s has @ExecuteInJTATransaction, but Belfry does not support JTA. Begin the transaction in the job, and see RunContext.completeIn."
              .formatted(type.getName()));
    }
  }
}
