package dev.belfry.server.access;

import dev.belfry.internal.batch.Merging;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.TimerKey;
import dev.belfry.spi.Change;
import dev.belfry.spi.Definitions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Executes independent commands with as few calls of the store as possible: each caller's adds are
 * merged into one call, and so are its cancels. Not thread-safe.
 */
public final class CommandBatch {
  private record Group(Caller caller, Class<?> commandType) {}

  private record Entry(Command<?> command, Consumer<Object> onResult) {}

  private final Map<Group, List<Entry>> groups = new LinkedHashMap<>();

  /** Queues {@code command}. Unless it is the only one, it must be batchable. */
  @SuppressWarnings("unchecked") // executeMerged returns each command type's own result type.
  public <R> void add(Caller caller, Command<R> command, Consumer<R> onResult) {
    groups
        .computeIfAbsent(new Group(caller, command.getClass()), _ -> new ArrayList<>())
        .add(new Entry(command, result -> onResult.accept((R) result)));
  }

  /** Executes the queued commands on {@code transaction}, with their audit entries. */
  public void execute(ServerStore transaction) {
    groups.forEach((group, entries) -> {
      Operations operations = Access.operationsIn(transaction, group.caller());
      for (List<Entry> chunk : split(entries)) {
        List<?> results =
            executeMerged(operations, chunk.stream().<Command<?>>map(Entry::command).toList());
        for (int i = 0; i < chunk.size(); i++) {
          chunk.get(i).onResult().accept(results.get(i));
        }
      }
    });
  }

  /** Keeps each merged call small enough that the audit log has an entry for every subject. */
  private static List<List<Entry>> split(List<Entry> entries) {
    List<List<Entry>> chunks = new ArrayList<>();
    int chunkSubjectCount = 0;
    for (Entry entry : entries) {
      int subjectCount = countSubjects(entry.command());
      if (chunks.isEmpty()
          || chunkSubjectCount + subjectCount > AuditRecorder.MAX_DETAILED_SUBJECTS) {
        chunks.add(new ArrayList<>());
        chunkSubjectCount = 0;
      }
      chunks.getLast().add(entry);
      chunkSubjectCount += subjectCount;
    }
    return chunks;
  }

  private static int countSubjects(Command<?> command) {
    return switch (command) {
      case Command.Apply(Change change) -> change.jobs().size() + change.triggers().size();
      case Command.Cancel(List<Key> triggers) -> triggers.size();
      case Command.CancelTimers(List<TimerKey> keys) -> keys.size();
      case Command.RunNow _ -> 1;
    };
  }

  /** All {@code commands} have the same type. */
  private static List<?> executeMerged(Operations operations, List<Command<?>> commands) {
    Definitions definitions = operations.definitions();
    return switch (commands.getFirst()) {
      case Command.Apply(Change change) when commands.size() == 1 ->
          List.of(definitions.apply(change));
      case Command.Apply _ ->
          Merging.applyMerged(
              commands.stream().map(Command.Apply.class::cast).map(Command.Apply::change).toList(),
              definitions::apply);
      case Command.Cancel _ ->
          Merging.applyToConcatenation(
              commands.stream()
                  .map(Command.Cancel.class::cast)
                  .map(Command.Cancel::triggers)
                  .toList(),
              definitions::cancel);
      case Command.CancelTimers _ ->
          Merging.applyToConcatenation(
              commands.stream()
                  .map(Command.CancelTimers.class::cast)
                  .map(Command.CancelTimers::keys)
                  .toList(),
              operations.timers()::cancel);
      case Command.RunNow _ ->
          commands.stream()
              .map(Command.RunNow.class::cast)
              .map(run -> operations.runNow(run.job(), run.data(), run.metadata()))
              .toList();
    };
  }
}
