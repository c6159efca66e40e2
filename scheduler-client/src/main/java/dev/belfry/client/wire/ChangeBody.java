package dev.belfry.client.wire;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.belfry.client.document.JobDocument;
import dev.belfry.client.document.TriggerDocument;
import dev.belfry.model.QueueDefinition;
import dev.belfry.spi.Change;
import dev.belfry.time.CalendarDefinition;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A {@link Change}, in which everything may be left out. */
public record ChangeBody(
    @JsonPropertyDescription("What happens to a key that is taken. Default: DECLARE")
        Change.@Nullable Mode mode,
    @Nullable List<CalendarDefinition> calendars,
    @Nullable List<JobDocument> jobs,
    @Nullable List<TriggerDocument> triggers,
    @JsonPropertyDescription("Added only if a trigger here needs one that does not exist")
        @Nullable List<JobDocument> fallbackJobs,
    @JsonPropertyDescription("Versions that must be current; 0 stands for absent")
        @Nullable List<Change.Expected> expected,
    @Nullable String origin,
    boolean prune,
    boolean dryRun,
    @JsonPropertyDescription("With an origin: also revert later edits of what it declares")
        boolean enforce,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable List<QueueDefinition> queues) {

  public static ChangeBody of(Change change) {
    return new ChangeBody(
        change.mode(),
        change.calendars(),
        map(change.jobs(), JobDocument::of),
        map(change.triggers(), TriggerDocument::of),
        map(change.fallbackJobs(), JobDocument::of),
        change.expected(),
        change.origin(),
        change.prune(),
        change.dryRun(),
        change.enforce(),
        change.queues());
  }

  /** {@code now} is asked only for a trigger that has no start. */
  public Change toModel(Supplier<Instant> now) {
    return new Change(
        requireNonNullElse(mode, Change.Mode.DECLARE),
        requireNonNullElse(calendars, List.of()),
        convert("jobs", jobs, job -> job.toModel(null)),
        convert("triggers", triggers, trigger -> trigger.toModel(null, now)),
        convert("fallbackJobs", fallbackJobs, job -> job.toModel(null)),
        requireNonNullElse(expected, List.of()),
        origin,
        prune,
        dryRun,
        enforce,
        null,
        requireNonNullElse(queues, List.of()));
  }

  private static <A, B> List<B> map(List<A> all, Function<A, B> each) {
    return all.stream().map(each).toList();
  }

  /** Converts the items of a list. A refusal says which item it is about. */
  public static <A, B> List<B> convert(String field, @Nullable List<A> all, Function<A, B> each) {
    List<B> converted = new ArrayList<>();
    for (A item : requireNonNullElse(all, List.<A>of())) {
      try {
        converted.add(each.apply(item));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            field + "[" + converted.size() + "]: " + e.getMessage(), e);
      }
    }
    return converted;
  }
}
