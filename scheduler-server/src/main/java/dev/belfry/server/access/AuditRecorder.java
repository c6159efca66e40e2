package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The audit entries of one change. */
final class AuditRecorder {
  /** Of a bulk change, this many subjects are read and recorded one by one. */
  static final int MAX_DETAILED_SUBJECTS = 100;

  private static final int FLUSH_SIZE = 1_000;

  /**
   * An entity that a change may affect. {@code state} reads it, and returns null if it is absent.
   */
  record Subject(String name, @Nullable Key job, Supplier<@Nullable Object> state) {
    Subject(String name, Supplier<@Nullable Object> state) {
      this(name, null, state);
    }
  }

  private final AuditLog table;
  private final Caller caller;
  private final @Nullable Key targetJob;
  private final List<AuditLog.Entry> entries = new ArrayList<>();

  /** {@code targetJob} is the job of each entry that names no other. */
  AuditRecorder(ServerStore view, Caller caller, @Nullable Key targetJob) {
    this.targetJob = targetJob;
    table = view.auditLog();
    this.caller = caller;
  }

  void record(String action, String subject, @Nullable Object before, @Nullable Object after) {
    recordForJob(findJob(before, after), action, subject, before, after);
  }

  /** An entry that moves a trigger shows two jobs, so it belongs to neither. */
  private @Nullable Key findJob(@Nullable Object before, @Nullable Object after) {
    Key job = findJob(after == null ? before : after);
    return before == null || Objects.equals(job, findJob(before)) ? job : null;
  }

  private @Nullable Key findJob(@Nullable Object state) {
    return switch (state) {
      case JobDefinition job -> job.key();
      case TriggerDefinition trigger -> trigger.job();
      case null, default -> targetJob;
    };
  }

  /**
   * Records a plain add. That of a caller without a limit names no job, which saves the most
   * frequent write an index entry.
   */
  void recordAdd(String subject, Object definition) {
    boolean isLimited = !ScopeContext.getScope().isAll();
    recordForJob(isLimited ? findJob(definition) : null, "create", subject, null, definition);
  }

  /** Only the cluster's admins can read an entry whose {@code job} is null. */
  void recordForJob(
      @Nullable Key job,
      String action,
      String subject,
      @Nullable Object before,
      @Nullable Object after) {
    entries.add(AuditRedactor.createEntry(action, subject, job, before, after));
    if (entries.size() == FLUSH_SIZE) {
      flush();
    }
  }

  /** Records a definition's creation, edit or deletion, by which of its states exist. */
  void recordEdit(String subject, @Nullable Object before, @Nullable Object after) {
    record(before == null ? "create" : after == null ? "delete" : "edit", subject, before, after);
  }

  /** Records how many subjects of a bulk change exceeded {@link #MAX_DETAILED_SUBJECTS}. */
  void recordRemainder(String action, int all) {
    if (all > MAX_DETAILED_SUBJECTS) {
      record(action, (all - MAX_DETAILED_SUBJECTS) + " more in the same call", null, null);
    }
  }

  /** Runs {@code change}, and records each subject whose state differs afterwards. */
  <S, T> T recordChanges(
      String action, List<S> all, Function<S, Subject> describe, Supplier<T> change) {
    List<Subject> subjects =
        all.stream().limit(MAX_DETAILED_SUBJECTS).distinct().map(describe).toList();
    table.lock(subjects.stream().map(Subject::name).toList());
    List<@Nullable Object> before = new ArrayList<>();
    subjects.forEach(subject -> before.add(subject.state().get()));
    T result = change.get();
    for (int i = 0; i < subjects.size(); i++) {
      Object after = subjects.get(i).state().get();
      if (!Objects.equals(before.get(i), after)) {
        Key job = subjects.get(i).job();
        recordForJob(
            job != null ? job : findJob(before.get(i), after),
            action,
            subjects.get(i).name(),
            before.get(i),
            after);
      }
    }
    recordRemainder(action, all.size());
    return result;
  }

  <S> void recordEachChange(
      String action, List<S> all, Function<S, Subject> describe, Runnable change) {
    recordChanges(
        action,
        all,
        describe,
        () -> {
          change.run();
          return true;
        });
  }

  void recordChange(String action, Subject subject, Runnable change) {
    recordEachChange(action, List.of(subject), Function.identity(), change);
  }

  void flush() {
    if (!entries.isEmpty()) {
      table.add(caller.name(), List.copyOf(entries));
      entries.clear();
    }
  }
}
