package dev.belfry.jdbc.internal.scope;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.StoredTimer;
import dev.belfry.model.TriggerDefinition;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * The scope of the request that the current thread serves. It is in one of three modes:
 *
 * <ul>
 *   <li>Unrestricted: a node's own threads, and callers without a limit.
 *   <li>Filtered: a limited caller's handler. Each statement sees only the scope's rows, and none
 *       may write.
 *   <li>Authorized: a write whose target has been checked. Statements see every row, because
 *       uniqueness and dependencies span groups, and the store checks each trigger that it locks.
 * </ul>
 */
public final class ScopeContext {
  private record Binding(Scope scope, boolean isFiltered, Predicate<TriggerDefinition> canChange) {}

  private static final Binding UNRESTRICTED = new Binding(Scope.ALL, false, _ -> true);
  private static final ScopedValue<Binding> BINDING = ScopedValue.newInstance();

  private ScopeContext() {}

  public static <T> T callFiltered(Scope scope, Supplier<T> work) {
    return call(scope.isAll() ? UNRESTRICTED : new Binding(scope, true, _ -> true), work);
  }

  /** {@code canChange} selects the stored triggers that {@code work} may lock. */
  public static <T> T callAuthorized(
      Scope scope, Predicate<TriggerDefinition> canChange, Supplier<T> work) {
    return call(new Binding(scope, false, canChange), work);
  }

  private static <T> T call(Binding binding, Supplier<T> work) {
    return binding.equals(getBinding())
        ? work.get()
        : ScopedValue.where(BINDING, binding).call(work::get);
  }

  private static Binding getBinding() {
    return BINDING.orElse(UNRESTRICTED);
  }

  public static Scope getScope() {
    return getBinding().scope();
  }

  public static boolean isFiltered() {
    return getBinding().isFiltered();
  }

  /** Throws with reason DENIED unless the current write may change {@code stored}. */
  public static void requireChangeable(TriggerDefinition stored) {
    if (!getBinding().canChange().test(stored)) {
      requireInScope(stored.job(), () -> "Trigger " + stored.key());
      throw new BelfryException(
          BelfryException.Reason.DENIED,
          "Trigger " + stored.key() + " is not a timer, so changing it needs the role admin");
    }
  }

  /** Throws with reason DENIED unless the job of {@code timer} is in the scope. */
  public static void requireInScope(StoredTimer timer) {
    requireInScope(timer.job(), () -> "Trigger " + timer.timerKey().toTriggerKey());
  }

  /**
   * Throws with reason DENIED unless {@code job} is in the scope.
   *
   * @param subject what the request named, as the error must not reveal {@code job}
   */
  public static void requireInScope(Key job, Supplier<String> subject) {
    if (!getScope().includesJob(job)) {
      throw new BelfryException(
          BelfryException.Reason.DENIED,
          subject.get() + " belongs to a job outside " + getScope().describe());
    }
  }
}
