package dev.belfry.jdbc.internal.sql;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a node's short transactions on its reserved connection while its pool is exhausted, for
 * example because a job leaks connections.
 *
 * <p>JDBC has no timeout for one {@code getConnection} call, and an application's pool may block
 * for 30 s or for ever. The call therefore runs on another thread. While one such call is overdue,
 * the pool counts as exhausted and no further call is made.
 */
public final class PoolFallback implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(PoolFallback.class);
  private static final String THREAD_NAME = "belfry-pool-request";
  private static final long POOL_TIMEOUT_MILLIS = 500;
  private static final long PERMIT_TIMEOUT_MILLIS = 2_000;
  private static final long WARNING_INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

  private final ReservedConnection reserved;
  private final ExecutorService executor =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().name(THREAD_NAME).factory());

  /** One borrower at a time, so that a heartbeat waits for at most one transaction. */
  private final Semaphore permit = new Semaphore(1, true);

  private volatile CompletableFuture<?> overdueRequest = CompletableFuture.completedFuture(null);

  /** Guarded by {@link #permit}. */
  private long nextWarningNanos = System.nanoTime();

  public PoolFallback(ReservedConnection reserved) {
    this.reserved = reserved;
  }

  <T> T run(ConnectionSource.Acquisition pool, Function<Connection, T> work) {
    try {
      if (reserved.isOpen() && overdueRequest.isDone()) {
        CompletableFuture<BorrowedConnection> request = requestAsync(pool);
        if (awaitOrAbandon(request)) {
          return ConnectionSource.runAndRelease(request::resultNow, work);
        }
      }
      if (reserved.isOpen() && permit.tryAcquire(PERMIT_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS)) {
        try {
          logExhaustion();
          return reserved.lend(work);
        } finally {
          permit.release();
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw SqlErrors.unavailable(new SQLException("interrupted while waiting for a connection"));
    }
    return ConnectionSource.runAndRelease(pool, work);
  }

  private CompletableFuture<BorrowedConnection> requestAsync(ConnectionSource.Acquisition pool) {
    CompletableFuture<BorrowedConnection> request = new CompletableFuture<>();
    String requester = Thread.currentThread().getName();
    try {
      executor.execute(() -> {
        // A pool's leak detector, and a thread dump, then name the thread that needs the
        // connection.
        Thread.currentThread().setName(requester);
        try {
          request.complete(pool.acquire());
        } catch (SQLException | RuntimeException | Error e) {
          request.completeExceptionally(e);
        } finally {
          Thread.currentThread().setName(THREAD_NAME);
        }
      });
    } catch (RejectedExecutionException e) {
      throw SqlErrors.unavailable(new SQLException("the store is closed"));
    }
    return request;
  }

  /** Returns whether {@code request} has produced a connection that the caller must release. */
  private boolean awaitOrAbandon(CompletableFuture<BorrowedConnection> request)
      throws InterruptedException {
    try {
      request.get(POOL_TIMEOUT_MILLIS, TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException e) {
      LOG.debug("The pool refused a connection", e.getCause());
      return false;
    } catch (TimeoutException e) {
      overdueRequest = request.thenAccept(PoolFallback::release);
      return false;
    } catch (InterruptedException e) {
      overdueRequest = request.thenAccept(PoolFallback::release);
      throw e;
    }
  }

  private static void release(BorrowedConnection unused) {
    try {
      unused.close();
    } catch (SQLException e) {
      LOG.debug("An unused connection could not be returned to its pool", e);
    }
  }

  private void logExhaustion() {
    if (System.nanoTime() - nextWarningNanos >= 0) {
      nextWarningNanos = System.nanoTime() + WARNING_INTERVAL_NANOS;
      LOG.warn(
          "The pool supplied no connection within {} ms, so claims and completions use the"
              + " heartbeat connection. Check for jobs that leak connections, or enlarge the pool",
          POOL_TIMEOUT_MILLIS);
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
  }
}
