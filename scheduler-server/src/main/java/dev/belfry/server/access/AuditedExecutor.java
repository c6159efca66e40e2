package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Checks a caller's role and scope, and commits a change and its audit entries in one transaction.
 * It is the only way for a limited caller to write.
 *
 * @param inTransaction whether {@code store} is a view of a transaction already
 */
record AuditedExecutor(ServerStore store, Caller caller, boolean inTransaction) {
  /** A change without a target concerns the whole cluster, so a limited caller is refused. */
  <T> T call(Permission required, BiFunction<ServerStore, AuditRecorder, T> work) {
    caller.requireUnlimited(required);
    return call(required, Target.CHECKED_BY_STORE, work);
  }

  <T> T call(Permission required, Target target, BiFunction<ServerStore, AuditRecorder, T> work) {
    caller.require(required);
    Scope scope = caller.getScope(required);
    Function<ServerStore, T> audited =
        view -> {
          Set<Key> jobs = Set.copyOf(target.findJobs().apply(view));
          for (Key job : jobs) {
            if (!scope.includesJob(job)) {
              throw caller.createDeniedError(
                  target.describe().apply(job), required, " for its job's group");
            }
          }
          AuditRecorder audit =
              new AuditRecorder(view, caller, jobs.size() == 1 ? jobs.iterator().next() : null);
          T result = work.apply(view, audit);
          audit.flush();
          return result;
        };
    return ScopeContext.callAuthorized(
        scope,
        selectChangeableTriggers(required, scope),
        () -> inTransaction ? audited.apply(store) : store.inTransaction(audited));
  }

  private Predicate<TriggerDefinition> selectChangeableTriggers(Permission required, Scope scope) {
    Scope anyTriggerScope =
        required == Permission.PRODUCE ? caller.getScope(Permission.ADMINISTER) : scope;
    return trigger ->
        anyTriggerScope.includesJob(trigger.job())
            || (trigger.isTimer() && scope.includesJob(trigger.job()));
  }

  void run(Permission required, BiConsumer<ServerStore, AuditRecorder> work) {
    call(required, toFunction(work));
  }

  void run(Permission required, Target target, BiConsumer<ServerStore, AuditRecorder> work) {
    call(required, target, toFunction(work));
  }

  private static BiFunction<ServerStore, AuditRecorder, Boolean> toFunction(
      BiConsumer<ServerStore, AuditRecorder> work) {
    return (view, audit) -> {
      work.accept(view, audit);
      return true;
    };
  }
}
