package dev.belfry.jdbc.internal.config;

import static java.util.Objects.requireNonNull;

import java.sql.Connection;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.DirectFieldAccessor;
import org.springframework.jdbc.datasource.ConnectionHolder;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/** Finds the connection of the Spring transaction that the calling thread is in. */
public final class SpringTransactions {
  /**
   * Spring leaves a transaction's connection bound while it calls afterCommit, though nothing will
   * commit it again, and offers no way to ask. So each transaction gets a CommitTracker.
   */
  public static final TransactionExecutionListener LISTENER =
      new TransactionExecutionListener() {
        @Override
        public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
          if (failure == null
              && transaction.isNewTransaction()
              && TransactionSynchronizationManager.isSynchronizationActive()) {
            TransactionSynchronizationManager.registerSynchronization(new CommitTracker());
          }
        }
      };

  private SpringTransactions() {}

  /** The source whose connections belong to no transaction, as a node's own must. */
  public static DataSource unwrapDataSource(DataSource source) {
    return source instanceof TransactionAwareDataSourceProxy proxy
        ? unwrapDataSource(requireNonNull(proxy.getTargetDataSource()))
        : source;
  }

  /** Null if the thread has no transaction on this source, or its transaction has ended. */
  public static @Nullable Connection findCurrentConnection(DataSource source) {
    if (!isTransactionOpen()) {
      return null;
    }
    // JDBC's transaction manager unwraps a transaction-aware proxy, and JPA's may not.
    Object bound = TransactionSynchronizationManager.getResource(unwrapDataSource(source));
    if (bound == null) {
      bound = TransactionSynchronizationManager.getResource(source);
    }
    return bound instanceof ConnectionHolder holder && !isSynchronizedOnly(holder)
        ? holder.getConnection()
        : null;
  }

  /**
   * During a transaction on another source, Spring keeps any connection that was used until that
   * ends, but never commits it. Only a private field distinguishes it from a transactional
   * connection.
   */
  private static boolean isSynchronizedOnly(ConnectionHolder holder) {
    return holder.isSynchronizedWithTransaction()
        && Objects.equals(
            new DirectFieldAccessor(holder).getPropertyValue("transactionActive"), false);
  }

  private static boolean isTransactionOpen() {
    // Synchronization is switched off before afterCompletion, where transactional events are sent.
    return TransactionSynchronizationManager.isActualTransactionActive()
        && TransactionSynchronizationManager.isSynchronizationActive()
        && TransactionSynchronizationManager.getSynchronizations().stream()
            .noneMatch(each -> each instanceof CommitTracker tracker && tracker.committed);
  }

  private static final class CommitTracker implements TransactionSynchronization {
    private boolean committed;

    @Override
    public int getOrder() {
      return HIGHEST_PRECEDENCE;
    }

    @Override
    public void afterCommit() {
      committed = true;
    }
  }
}
