package dev.belfry.jdbc.internal.sql;

import java.sql.Connection;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The transaction of {@link Database#inPipeline}, which that thread's reads and writes join. */
final class Pipeline {
  private static final ScopedValue<Tx> CURRENT = ScopedValue.newInstance();

  private Pipeline() {}

  static <T> T run(Tx tx, Function<Connection, T> work) {
    return ScopedValue.where(CURRENT, tx).call(() -> work.apply(tx.connection()));
  }

  /** Returns null unless the calling thread has a pipeline open on the supplied connection. */
  @SuppressWarnings("ReferenceEquality") // A pool's proxy need not implement equals.
  static @Nullable Tx find(Supplier<@Nullable Connection> connection) {
    return CURRENT.isBound() && CURRENT.get().connection() == connection.get()
        ? CURRENT.get()
        : null;
  }
}
