package dev.belfry.internal.tracing;

import dev.belfry.ExecutionInvocation;
import dev.belfry.model.Attempt;
import dev.belfry.model.Limits;
import dev.belfry.model.Outcome;
import dev.belfry.model.TriggerCompletionAction;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;

/**
 * A span's identity, in the W3C Trace Context format. Work stores it in its metadata, under the
 * names of the HTTP headers, so the process that adds it and the one that runs it need not use the
 * same library.
 *
 * @param flags two hexadecimal digits
 * @param state the vendors' entries, as in the header {@code tracestate}
 */
public record TraceContext(String traceId, String spanId, String flags, @Nullable String state) {
  public static final String PARENT_HEADER = "traceparent";
  public static final String STATE_HEADER = "tracestate";

  private static final Pattern PARENT =
      Pattern.compile(
          "(?!ff)(?!00.{54})[0-9a-f]{2}-(?!0{32})([0-9a-f]{32})-(?!0{16})([0-9a-f]{16})-([0-9a-f]{2})(?:-.*)?");
  private static final Pattern STATE = Pattern.compile("[ -~]{1,512}");
  private static final ScopedValue<TraceContext> CURRENT = ScopedValue.newInstance();

  /** Reads the two headers. As the standard requires, a malformed value counts as absent. */
  public static @Nullable TraceContext read(Function<String, @Nullable String> headers) {
    String parent = headers.apply(PARENT_HEADER);
    Matcher match = parent == null ? null : PARENT.matcher(parent);
    if (match == null || !match.matches()) {
      return null;
    }
    String state = headers.apply(STATE_HEADER);
    return new TraceContext(
        match.group(1),
        match.group(2),
        match.group(3),
        state != null && STATE.matcher(state).matches() ? state : null);
  }

  /** The context of the attempt that runs on this thread. */
  public static Optional<TraceContext> findCurrent() {
    return CURRENT.isBound() ? Optional.of(CURRENT.get()) : Optional.empty();
  }

  /**
   * Whether an attempt belongs to the trace that added it: true unless its trigger recurs. The
   * firings of a recurring trigger would extend that trace without end.
   */
  public static boolean continuesTrace(Attempt attempt) {
    Attempt.FiringPosition position = attempt.position();
    return attempt.trigger() == null
        || (position != null
            && position.count() <= 1
            && position.next() == null
            && attempt.completionAction() != TriggerCompletionAction.RESCHEDULE);
  }

  public boolean isSampled() {
    return (Integer.parseInt(flags, 16) & 1) == 1;
  }

  public Map<String, String> toHeaders() {
    String parent = "00-" + traceId + "-" + spanId + "-" + flags;
    return state == null
        ? Map.of(PARENT_HEADER, parent)
        : Map.of(PARENT_HEADER, parent, STATE_HEADER, state);
  }

  /**
   * Returns {@code metadata} with this context, unless it has one already or would exceed its
   * limit.
   */
  public Map<String, String> addTo(Map<String, String> metadata) {
    Map<String, String> merged = new HashMap<>(metadata);
    merged.putAll(toHeaders());
    int length =
        merged.entrySet().stream()
            .mapToInt(entry -> entry.getKey().length() + entry.getValue().length())
            .sum();
    return metadata.containsKey(PARENT_HEADER) || length > Limits.MAX_METADATA_LENGTH
        ? metadata
        : merged;
  }

  /** Proceeds with an attempt in this context, whose trace id goes to history and to the MDC. */
  public Optional<Outcome> proceed(ExecutionInvocation execution) {
    execution.setTraceId(traceId);
    try (var _ = MDC.putCloseable("traceId", traceId)) {
      return ScopedValue.where(CURRENT, this).call(execution::proceed);
    }
  }
}
