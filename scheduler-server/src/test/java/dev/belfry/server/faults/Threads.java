package dev.belfry.server.faults;

import java.util.concurrent.CompletableFuture;

final class Threads {
  interface Task {
    void run() throws Exception;
  }

  private Threads() {}

  /** For a task that ends by failing, as a relay does when its socket is closed. */
  static void start(String name, Task task) {
    var _ = fork(name, task);
  }

  /** Runs a task on a daemon thread of its own. */
  static CompletableFuture<Void> fork(String name, Task task) {
    CompletableFuture<Void> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                task.run();
                done.complete(null);
              } catch (Throwable e) {
                done.completeExceptionally(e);
              }
            },
            name);
    thread.setDaemon(true);
    thread.start();
    return done;
  }
}
