package dev.belfry.internal.execution;

import dev.belfry.AddInvocation;
import dev.belfry.JobInterceptor;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.TriggerDefinition;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Passes one add through the interceptors, outermost first, and then to the store. */
final class AddChain<T> {
  private final List<JobInterceptor> interceptors;
  private final List<Key> jobs;
  private final List<TriggerDefinition> triggers;
  private final Map<String, String> metadata;
  private final Function<Map<String, String>, T> write;

  AddChain(
      List<JobInterceptor> interceptors,
      List<Key> jobs,
      List<TriggerDefinition> triggers,
      Map<String, String> metadata,
      Function<Map<String, String>, T> write) {
    this.interceptors = interceptors;
    this.jobs = jobs;
    this.triggers = triggers;
    this.metadata = new HashMap<>(metadata);
    this.write = write;
  }

  T invoke(int index) {
    if (index == interceptors.size()) {
      return write.apply(Limits.checkMetadata(metadata));
    }
    JobInterceptor interceptor = interceptors.get(index);
    Invocation invocation = new Invocation(new ProceedGuard(interceptor), index + 1);
    invocation.guard.invoke(
        () -> interceptor.interceptAdd(invocation), e -> e.equals(invocation.failure));
    return invocation.getResult();
  }

  private final class Invocation implements AddInvocation {
    private final ProceedGuard guard;
    private final int nextIndex;
    private @Nullable T result;
    private @Nullable Throwable failure;

    Invocation(ProceedGuard guard, int nextIndex) {
      this.guard = guard;
      this.nextIndex = nextIndex;
    }

    @Override
    public List<Key> jobs() {
      return jobs;
    }

    @Override
    public List<TriggerDefinition> triggers() {
      return triggers;
    }

    @Override
    public Map<String, String> metadata() {
      return metadata;
    }

    @Override
    public void proceed() {
      guard.markProceeded();
      try {
        result = invoke(nextIndex);
      } catch (Throwable e) {
        failure = e;
        throw e;
      }
    }

    /** Throws a failure again, so that an interceptor cannot make a failed add look stored. */
    T getResult() {
      if (result != null) {
        return result;
      }
      if (failure instanceof Error error) {
        throw error;
      }
      throw failure instanceof RuntimeException e ? e : new IllegalStateException(failure);
    }
  }
}
