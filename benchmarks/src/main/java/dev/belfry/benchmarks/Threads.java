package dev.belfry.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/** Runs tasks concurrently, and sleeps with sub-millisecond precision. */
final class Threads {
  private Threads() {}

  /** A task that receives its thread's index. */
  interface Task {
    void run(int index) throws Exception;
  }

  /** Runs the task once on each of {@code count} threads, and waits for them all. */
  static void runConcurrently(int count, Task task) {
    List<Callable<Integer>> calls = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      int index = i;
      calls.add(() -> {
        task.run(index);
        return index;
      });
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Integer> call : threads.invokeAll(calls)) {
        call.get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(String.valueOf(e.getCause()), e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("Interrupted", e);
    } finally {
      threads.shutdown();
    }
  }

  static void sleepUntil(long nanoTime) {
    for (long remainingNanos = nanoTime - System.nanoTime();
        remainingNanos > 0;
        remainingNanos = nanoTime - System.nanoTime()) {
      LockSupport.parkNanos(remainingNanos);
    }
  }
}
