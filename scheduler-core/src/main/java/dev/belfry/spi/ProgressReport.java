package dev.belfry.spi;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.belfry.model.Limits;
import dev.belfry.model.LogLine;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The current progress (0 to 1), the retained log and the trace id of an attempt. */
public record ProgressReport(
    long run,
    @Nullable Double progress,
    List<LogLine> log,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String traceId) {
  private static final Pattern TRACE_ID = Pattern.compile("[0-9A-Za-z-]{1,64}");

  public ProgressReport {
    if (traceId != null) {
      checkTraceId(traceId);
    }
  }

  public static String checkTraceId(String traceId) {
    if (!TRACE_ID.matcher(traceId).matches()) {
      throw new IllegalArgumentException(
          "traceId must be 1 to 64 ASCII letters, digits and hyphens, but was "
              + Limits.truncate(traceId, 80));
    }
    return traceId;
  }
}
