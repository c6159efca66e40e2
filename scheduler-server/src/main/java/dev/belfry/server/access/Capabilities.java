package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.store.Catalog;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What the jobs of a limited admin may execute. Nodes share their handlers, queues, programs and
 * secrets among all groups, so such a job may use only what a stored job of the same scope uses. An
 * admin of the whole cluster grants a capability by storing the first job that has it.
 */
final class Capabilities {
  /** A group can have millions of one-shot jobs. */
  private static final int MAX_SCANNED_JOBS_PER_GROUP = 1_000;

  /** Bounds memory: each job may have 1 MiB of data. */
  private static final int PAGE_SIZE = 20;

  private final Scope scope;
  private final Scope workerScope;
  private final Catalog catalog;

  /** The capabilities that have been found so far, each as the text that an error shows. */
  private final Set<String> granted = new HashSet<>();

  private boolean hasScannedAll;

  Capabilities(Caller caller, Catalog catalog) {
    scope = caller.getScope(Permission.ADMINISTER);
    workerScope = caller.getScope(Permission.WORK);
    this.catalog = catalog;
    granted.add(formatQueue(JobOptions.DEFAULT_QUEUE));
  }

  /** A capability that {@code job} needs and the scope lacks, such as "the secret bank". */
  Optional<String> findMissing(JobDefinition job) {
    List<String> missing = new ArrayList<>(listRequired(job));
    String handler = job.spec().handler();
    if (!BuiltIns.isBuiltIn(handler)
        && scope.listTimerJobs().stream().anyMatch(type -> type.name().equals(handler))) {
      missing.remove(formatHandler(handler));
    }
    if (workerScope.includesQueue(job.spec().options().queue())) {
      missing.remove(formatQueue(job.spec().options().queue()));
    }
    if (!granted.containsAll(missing)) {
      Stream<StoredJob> candidates =
          Stream.concat(
              catalog.job(job.key()).stream(), hasScannedAll ? Stream.empty() : streamScope());
      hasScannedAll |=
          candidates.noneMatch(stored -> {
            addGranted(stored);
            return granted.containsAll(missing);
          });
    }
    missing.removeAll(granted);
    return missing.stream().findFirst();
  }

  private Stream<StoredJob> streamScope() {
    return Stream.concat(
        scope.listTimerJobs().stream().flatMap(key -> catalog.job(key).stream()),
        scope.listWholeGroups().stream().flatMap(this::streamGroup));
  }

  private Stream<StoredJob> streamGroup(String group) {
    KeyQuery query = KeyQuery.ALL.inGroup(group);
    return Stream.iterate(
            catalog.jobs(query.page(null, PAGE_SIZE)),
            page -> !page.isEmpty(),
            page -> catalog.jobs(query.page(page.getLast().definition().key(), PAGE_SIZE)))
        .flatMap(List::stream)
        .limit(MAX_SCANNED_JOBS_PER_GROUP);
  }

  private void addGranted(StoredJob stored) {
    try {
      granted.addAll(listRequired(stored.definition()));
    } catch (IllegalArgumentException invalidSettings) {
      // A built-in job that cannot run grants nothing, and must not block other jobs' edits.
    }
  }

  private static List<String> listRequired(JobDefinition job) {
    return Stream.concat(
            Stream.of(
                formatHandler(job.spec().handler()), formatQueue(job.spec().options().queue())),
            BuiltIns.listCapabilities(job).stream())
        .toList();
  }

  private static String formatHandler(String handler) {
    return "the handler " + handler;
  }

  private static String formatQueue(String queue) {
    return "the queue " + queue;
  }
}
