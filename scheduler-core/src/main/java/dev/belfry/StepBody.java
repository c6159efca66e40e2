package dev.belfry;

import java.sql.Connection;
import org.jspecify.annotations.Nullable;

/**
 * The forms of a step's code. Each may throw one type of checked exception, as its step then does.
 */
public final class StepBody {
  private StepBody() {}

  /** A step with a result. */
  @FunctionalInterface
  public interface Call<T, E extends Exception> {
    @Nullable T call() throws E;
  }

  /** A step without a result. */
  @FunctionalInterface
  public interface Action<E extends Exception> {
    void run() throws E;
  }

  /** A step that writes on a connection. It must not commit, roll back or close that. */
  @FunctionalInterface
  public interface Transaction<T, E extends Exception> {
    @Nullable T call(Connection connection) throws E;
  }

  /** As {@link Transaction}, without a result. */
  @FunctionalInterface
  public interface TransactionAction<E extends Exception> {
    void run(Connection connection) throws E;
  }
}
