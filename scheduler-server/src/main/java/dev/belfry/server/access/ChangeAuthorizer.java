package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredCalendar;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import dev.belfry.store.Catalog;
import dev.belfry.time.CalendarDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Checks what a change of definitions refers to beyond the jobs that it changes. */
record ChangeAuthorizer(Caller caller, Catalog catalog) {
  /** A producer may store timers, and add triggers that fire once, as Quartz's triggerJob does. */
  static Permission getRequiredPermission(Change change) {
    boolean onlyOneOffs =
        change.jobs().isEmpty()
            && change.calendars().isEmpty()
            && change.queues().isEmpty()
            && change.origin() == null
            && !change.triggers().isEmpty()
            && change.triggers().stream()
                .allMatch(trigger ->
                    trigger.isTimer()
                        || (change.mode() == Change.Mode.ADD && trigger.timing().firesOnce()))
            && change.expected().stream().allMatch(expected -> expected.kind() == Kind.TRIGGER);
    return onlyOneOffs ? Permission.PRODUCE : Permission.ADMINISTER;
  }

  static Target getTarget(Change change) {
    return Target.jobs(
        Stream.of(
                change.jobs().stream().map(JobDefinition::key),
                change.triggers().stream().map(TriggerDefinition::job),
                change.expected().stream()
                    .filter(expected -> expected.kind() == Kind.JOB)
                    .map(Change.Expected::key))
            .flatMap(keys -> keys)
            .toList());
  }

  /**
   * Returns {@code change} without the fallback jobs that the caller may not define, and without
   * the calendars that it only repeats. Throws with reason DENIED for a reference out of its scope.
   */
  Change authorize(Change change) {
    Scope adminScope = caller.getScope(Permission.ADMINISTER);
    if (adminScope.isAll()) {
      return change;
    }
    Capabilities capabilities = new Capabilities(caller, catalog);
    List<JobDefinition> fallbackJobs =
        change.fallbackJobs().stream()
            .filter(
                job -> adminScope.includesJob(job.key()) && capabilities.findMissing(job).isEmpty())
            .toList();
    change.calendars().forEach(this::requireUnchanged);
    if (!change.queues().isEmpty()) {
      throw caller.createDeniedError(
          "All groups share queues, so declaring queue " + change.queues().getFirst().name(),
          Permission.ADMINISTER,
          " for the whole cluster");
    }
    Stream.concat(change.jobs().stream(), fallbackJobs.stream())
        .forEach(job -> checkReferences(job, adminScope));
    change.jobs().forEach(job -> checkCapabilities(job, capabilities));
    change.triggers().forEach(trigger -> checkTriggerKey(trigger.key()));
    return change.withCalendars(List.of()).withFallbackJobs(fallbackJobs);
  }

  /** A key in another team's group would make that team's own add of it fail. */
  void checkTriggerKey(Key key) {
    Scope scope = caller.getScope(Permission.PRODUCE);
    if (!scope.allowsTriggerGroup(key.group()) && catalog.trigger(key).isEmpty()) {
      throw new BelfryException(
          BelfryException.Reason.DENIED,
          "Trigger %s: the group of a new trigger must be one of %s"
              .formatted(key, String.join(", ", scope.listTriggerGroups())));
    }
  }

  private void requireUnchanged(CalendarDefinition calendar) {
    if (!catalog
        .calendar(calendar.name())
        .map(StoredCalendar::definition)
        .equals(Optional.of(calendar))) {
      throw caller.createDeniedError(
          "All groups share calendars, so adding or editing calendar " + calendar.name(),
          Permission.ADMINISTER,
          " for the whole cluster");
    }
  }

  private void checkReferences(JobDefinition job, Scope scope) {
    List<Key> addedUpstreams = new ArrayList<>(job.spec().options().after());
    addedUpstreams.removeIf(scope::includesJob);
    if (!addedUpstreams.isEmpty()) {
      catalog
          .job(job.key())
          .ifPresent(
              stored -> addedUpstreams.removeAll(stored.definition().spec().options().after()));
    }
    if (!addedUpstreams.isEmpty()) {
      throw caller.createDeniedError(
          "Running job " + job.key() + " after " + addedUpstreams.getFirst(),
          Permission.ADMINISTER,
          " for both groups");
    }
  }

  private void checkCapabilities(JobDefinition job, Capabilities capabilities) {
    capabilities
        .findMissing(job)
        .ifPresent(capability -> {
          throw caller.createDeniedError(
              "No job in the caller's groups uses %s, so giving it to job %s"
                  .formatted(capability, job.key()),
              Permission.ADMINISTER,
              " for the whole cluster");
        });
  }
}
