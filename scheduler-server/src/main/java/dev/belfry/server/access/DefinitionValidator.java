package dev.belfry.server.access;

import dev.belfry.internal.json.JobDataCodec;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.StoredJob;
import dev.belfry.server.builtin.BuiltIns;
import dev.belfry.spi.Change;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.Stream;

/** Checks the data and the built-in jobs' settings in a caller's definitions. */
final class DefinitionValidator {
  private static final Pattern NO_DATA = Pattern.compile("\\s*\\{\\s*}\\s*");

  /** Bounds memory: each job may have 1 MiB of data. */
  private static final int JOBS_PER_READ = 16;

  private DefinitionValidator() {}

  /** Returns {@code change} with its jobs in their validated form. */
  static Change validateChange(Change change) {
    List<JobDefinition> jobs =
        change.jobs().stream().map(DefinitionValidator::validateJob).toList();
    change.fallbackJobs().forEach(DefinitionValidator::validateJob);
    change.triggers().forEach(trigger -> checkData(Kind.TRIGGER, trigger.key(), trigger.data()));
    return change.withJobs(jobs);
  }

  private static JobDefinition validateJob(JobDefinition job) {
    checkData(Kind.JOB, job.key(), job.data());
    return BuiltIns.validate(job);
  }

  static boolean isEmpty(String data) {
    return NO_DATA.matcher(data).matches();
  }

  /** Throws for a stored job that takes no data from a trigger or a run. */
  static void requireAcceptsRunData(ServerStore view, Key job) {
    view.catalog().job(job).map(StoredJob::definition).ifPresent(BuiltIns::rejectRunData);
  }

  static void checkData(Kind kind, Key key, String data) {
    try {
      JobDataCodec.check(data);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(kind.named(key) + ": " + e.getMessage(), e);
    }
  }

  /**
   * Reads the stored jobs that {@code change} refers to, as they are before it. The supplier throws
   * if a trigger has data that its job does not accept, and returns the fallback jobs that did not
   * exist. It defers the last read, which so shares a round trip with the change.
   */
  static Supplier<List<Key>> inspectStoredJobs(ServerStore view, Change change) {
    Set<Key> jobsWithData = new HashSet<>();
    change.triggers().stream()
        .filter(trigger -> !isEmpty(trigger.data()))
        .forEach(trigger -> jobsWithData.add(trigger.job()));
    for (JobDefinition job : change.jobs()) {
      if (jobsWithData.remove(job.key())) {
        BuiltIns.rejectRunData(job);
      }
    }
    List<Key> absentFallbacks =
        change.fallbackJobs().stream()
            .limit(AuditRecorder.MAX_DETAILED_SUBJECTS)
            .map(JobDefinition::key)
            .collect(Collectors.toCollection(ArrayList::new));
    List<List<Key>> chunks =
        Stream.concat(jobsWithData.stream(), absentFallbacks.stream())
            .distinct()
            .gather(Gatherers.windowFixed(JOBS_PER_READ))
            .toList();
    Supplier<List<Key>> inspection = () -> absentFallbacks;
    for (List<Key> chunk : chunks) {
      var _ = inspection.get();
      Supplier<Map<Key, JobDefinition>> jobs = view.findJobsDeferred(chunk);
      inspection =
          () -> {
            jobs.get()
                .forEach((key, job) -> {
                  absentFallbacks.removeIf(key::equals);
                  if (jobsWithData.contains(key)) {
                    BuiltIns.rejectRunData(job);
                  }
                });
            return absentFallbacks;
          };
    }
    return inspection;
  }
}
