package dev.belfry.jdbc.internal.sql;

import dev.belfry.internal.batch.Batcher;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Lets concurrent writes share one transaction, and so one commit. Thread-safe.
 *
 * <p>A batch is optimistic. If it is refused, it has stored nothing, and each half is tried again,
 * so that one bad request does not cost the others their shared commit. A request that is refused
 * by itself gets no result: its caller repeats it alone, to get the exact error. So do all requests
 * of a batch that exceeds the lock timeout, because each further try would block the queue again.
 *
 * @param <Q> a write
 * @param <R> its result
 */
public final class GroupCommit<Q, R> {
  /** Bounds the advisory locks of one transaction, which share a fixed table in the database. */
  public static final int MAX_BATCH_SIZE = 256;

  private final Function<List<Q>, List<R>> transaction;
  private final Batcher<Q, Optional<R>> batcher =
      new Batcher<>(this::commitOrBisect, _ -> 1, MAX_BATCH_SIZE);

  /** {@code transaction} commits a batch, with a short lock timeout, and returns its results. */
  public GroupCommit(Function<List<Q>, List<R>> transaction) {
    this.transaction = transaction;
  }

  /** Returns empty if the write was not stored and should be tried alone. */
  public Optional<R> submit(Q write) {
    return batcher.submit(write);
  }

  /** As {@link #submit}, for several independent writes. */
  public List<Optional<R>> submitAll(List<Q> writes) {
    return batcher.submitAll(writes);
  }

  private List<Optional<R>> commitOrBisect(List<Q> batch) {
    try {
      return transaction.apply(batch).stream().map(Optional::of).toList();
    } catch (RuntimeException e) {
      if (!SqlErrors.isRefusal(e)) {
        throw e;
      }
      if (batch.size() <= 1 || SqlErrors.isLockTimeout(e)) {
        return Collections.nCopies(batch.size(), Optional.empty());
      }
    }
    int middle = batch.size() / 2;
    return Stream.of(batch.subList(0, middle), batch.subList(middle, batch.size()))
        .flatMap(half -> commitOrBisect(half).stream())
        .toList();
  }
}
