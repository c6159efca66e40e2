package dev.belfry.internal.facade;

import dev.belfry.model.BelfryException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.quartz.JobPersistenceException;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.SchedulerException;

/** Makes a call on behalf of a Quartz method, and translates its exceptions to Quartz's. */
record QuartzCalls(SchedulerNode node) {
  <T extends @Nullable Object> T call(Supplier<T> call) throws SchedulerException {
    try {
      node.requireOpen();
      return call.get();
    } catch (BelfryException e) {
      throw translate(e);
    } catch (IllegalArgumentException e) {
      throw new SchedulerException(e.getMessage(), e);
    }
  }

  void run(Runnable call) throws SchedulerException {
    call(() -> {
      call.run();
      return true;
    });
  }

  private static SchedulerException translate(BelfryException e) {
    return switch (e.reason()) {
      case EXISTS -> new ObjectAlreadyExistsException(e.getMessage());
      case INVALID -> new SchedulerException(e.getMessage(), e);
      default -> new JobPersistenceException(e.getMessage(), e);
    };
  }
}
