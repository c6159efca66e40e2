package dev.belfry.internal.engine;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.model.Limits;
import dev.belfry.model.LogLine;
import dev.belfry.spi.ProgressReport;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The progress, the trace id and the newest log lines of one run. */
final class RunLog {
  private static final int MAX_LINE_LENGTH = 4_000;

  /** The overhead counted for each line, so that the number of empty lines is bounded too. */
  private static final int LINE_OVERHEAD = 40;

  private final Deque<LogLine> lines = new ArrayDeque<>(0);
  private long written;
  private int size;
  private @Nullable Double progress;
  private @Nullable String traceId;
  private boolean unreported;

  synchronized void add(Instant time, String text) {
    String kept = requireNonNullElse(Limits.truncate(text, MAX_LINE_LENGTH), "null");
    lines.addLast(new LogLine(++written, time, kept));
    size += kept.length() + LINE_OVERHEAD;
    while (size > Limits.MAX_LOG_LENGTH) {
      size -= lines.removeFirst().text().length() + LINE_OVERHEAD;
    }
    unreported = true;
  }

  synchronized void progress(double fraction) {
    if (!(fraction >= 0 && fraction <= 1)) {
      throw new IllegalArgumentException("Progress must be from 0 to 1, not " + fraction);
    }
    progress = fraction;
    unreported = true;
  }

  synchronized void setTraceId(String id) {
    traceId = ProgressReport.checkTraceId(id);
    unreported = true;
  }

  /** The full report; null if the job has reported nothing. */
  synchronized @Nullable ProgressReport getReport(long run) {
    return progress == null && traceId == null && lines.isEmpty()
        ? null
        : new ProgressReport(run, progress, List.copyOf(lines), traceId);
  }

  /** As {@link #getReport}, but null if nothing has changed since this was last called. */
  synchronized @Nullable ProgressReport takeUnsentReport(long run) {
    boolean changed = unreported;
    unreported = false;
    return changed ? getReport(run) : null;
  }
}
