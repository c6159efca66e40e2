package dev.belfry.internal.batch;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.belfry.model.BelfryException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BatcherTest {
  private final List<List<Integer>> batches = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> firstBatchMayEnd = new CompletableFuture<>();

  /** Each request weighs its own value, and a batch with a 4 fails. */
  private final Batcher<Integer, String> batcher =
      new Batcher<>(this::execute, weight -> weight, 10);

  private List<String> execute(List<Integer> batch) {
    batches.add(batch);
    firstBatchMayEnd.join();
    if (batch.contains(4)) {
      throw new IllegalStateException("batch failed");
    }
    return batch.stream().map(request -> "result " + request).toList();
  }

  /** Returns once the caller waits in the queue, so that the order of submissions is known. */
  private CompletableFuture<String> submitAndAwaitQueued(int request, boolean interrupted) {
    CompletableFuture<String> result = new CompletableFuture<>();
    Thread caller =
        Thread.ofPlatform()
            .start(() -> {
              if (interrupted) {
                Thread.currentThread().interrupt();
              }
              try {
                result.complete(
                    batcher.submit(request) + (Thread.interrupted() ? ", interrupted" : ""));
              } catch (BelfryException e) {
                result.complete(e.reason() + ": " + e.getMessage());
              }
            });
    await()
        .pollInterval(Duration.ofMillis(2))
        .until(() -> caller.getState() == Thread.State.WAITING);
    return result;
  }

  @Test
  void queuedCallersShareBatchesUpToTheWeightLimitAndGetTheirOwnResults() {
    List<CompletableFuture<String>> results =
        Stream.of(1, 2, 3, 5, 4, 6, 99, 7)
            .map(request -> submitAndAwaitQueued(request, request == 3))
            .toList();

    firstBatchMayEnd.complete(true);

    assertThat(results)
        .map(CompletableFuture::join)
        .containsExactly(
            "result 1",
            "result 2",
            "result 3, interrupted",
            "result 5",
            "UNAVAILABLE: batch failed",
            "UNAVAILABLE: batch failed",
            "result 99",
            "result 7");
    assertThat(batches)
        .containsExactly(List.of(1), List.of(2, 3, 5), List.of(4, 6), List.of(99), List.of(7));
  }
}
