package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Run;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;

/**
 * The jobs that a write changes, which must all be in the caller's scope.
 *
 * @param describe names a job's part in the write for an error, without revealing a job that the
 *     request did not name
 */
record Target(Function<ServerStore, Collection<Key>> findJobs, Function<Key, String> describe) {
  /**
   * For a write whose rows the store checks itself: triggers in {@code TriggerTable}, timers in
   * {@code TimerReader}, runs in {@code RunSelector}, and occurrences in {@code SignalWriter}.
   */
  static final Target CHECKED_BY_STORE = jobs(List.of());

  static Target job(Key job) {
    return jobs(List.of(job));
  }

  static Target jobs(Collection<Key> jobs) {
    return new Target(_ -> jobs, Kind.JOB::named);
  }

  static Target groups(Collection<String> groups) {
    return new Target(
        _ -> groups.stream().map(Target::getGroupKey).toList(), key -> "Job group " + key.group());
  }

  /**
   * A key that represents a whole group. No timer type has its name, so only that group covers it.
   */
  static Key getGroupKey(String group) {
    return new Key(group, Scope.WHOLE_GROUP_NAME);
  }

  static Target trigger(Key key) {
    return new Target(
        view ->
            view.catalog().trigger(key).map(found -> found.definition().job()).stream().toList(),
        _ -> Kind.TRIGGER.named(key));
  }

  static Target run(long id) {
    return new Target(
        view -> view.runs().find(id).map(Run::job).stream().toList(), _ -> "Run " + id);
  }

  static Target occurrence(UUID id) {
    return new Target(
        view -> view.runDirectory().findJob(id).stream().toList(), _ -> "Occurrence " + id);
  }
}
