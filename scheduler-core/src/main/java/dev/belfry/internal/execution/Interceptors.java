package dev.belfry.internal.execution;

import dev.belfry.JobInterceptor;
import dev.belfry.RunObserver;
import dev.belfry.internal.engine.ActiveRun;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/** The interceptors of one scheduler. The lists are immutable, so a run reads them with no lock. */
public final class Interceptors {
  /** They are outermost, so they also see an attempt that a user's interceptor fails. */
  private final List<JobInterceptor> builtIn = new ArrayList<>(List.of(new MdcInterceptor()));

  private volatile List<JobInterceptor> registered = List.of();
  private volatile List<JobInterceptor> all = List.copyOf(builtIn);

  public synchronized void add(JobInterceptor interceptor) {
    registered = concat(registered, List.of(interceptor));
    all = concat(builtIn, registered);
  }

  public void addObserver(RunObserver observer) {
    addBuiltIn(new ObserverInterceptor(observer));
  }

  /** Adds one that wraps only attempts, outside the registered ones. */
  public synchronized void addBuiltIn(JobInterceptor interceptor) {
    builtIn.add(interceptor);
    all = concat(builtIn, registered);
  }

  public boolean interceptsAdds() {
    return !registered.isEmpty();
  }

  /** Calls {@code write} with the triggers, which carry the interceptors' metadata by then. */
  public <T> T interceptAdd(
      List<TriggerDefinition> triggers, Function<List<TriggerDefinition>, T> write) {
    if (!interceptsAdds() || triggers.isEmpty()) {
      return write.apply(triggers);
    }
    List<Key> jobs = triggers.stream().map(TriggerDefinition::job).distinct().toList();
    Function<Map<String, String>, T> writeWithMetadata =
        metadata ->
            write.apply(triggers.stream().map(trigger -> trigger.withMetadata(metadata)).toList());
    return new AddChain<>(registered, jobs, triggers, Map.of(), writeWithMetadata).invoke(0);
  }

  /** Calls {@code write} with {@code metadata} as the interceptors leave it. */
  public <T> T interceptRunNow(
      Key job, Map<String, String> metadata, Function<Map<String, String>, T> write) {
    return new AddChain<>(registered, List.of(job), List.of(), metadata, write).invoke(0);
  }

  ExecutionResult interceptExecution(ActiveRun run, Function<ActiveRun, ExecutionResult> job) {
    return new ExecutionChain(all, run, job).invoke(0);
  }

  private static List<JobInterceptor> concat(
      List<JobInterceptor> outer, List<JobInterceptor> inner) {
    return Stream.concat(outer.stream(), inner.stream()).toList();
  }
}
