package dev.belfry.spring.internal.factory;

import dev.belfry.internal.step.StepScope;
import java.util.ArrayDeque;
import java.util.Deque;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Suspends the job's transaction while a step's code runs. A step's result commits at once, so its
 * writes must not be left in a transaction that a later failure or suspension rolls back.
 */
record SpringStepScope(ObjectProvider<PlatformTransactionManager> managers) implements StepScope {
  @Override
  public Runnable open() {
    if (!TransactionSynchronizationManager.isActualTransactionActive()) {
      return () -> {};
    }
    Deque<Runnable> resumptions = new ArrayDeque<>();
    for (PlatformTransactionManager manager : managers) {
      TransactionStatus suspended =
          manager.getTransaction(
              new DefaultTransactionDefinition(TransactionDefinition.PROPAGATION_NOT_SUPPORTED));
      resumptions.push(() -> manager.commit(suspended));
    }
    return () -> resumptions.forEach(Runnable::run);
  }
}
