package dev.belfry.internal.policy;

import dev.belfry.model.Alert;
import java.time.Duration;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * How alert events are grouped. An event is published at once and opens a window for its type.
 * Further events wait until the window closes, and are published together, which opens a window
 * twice as long. A quiet period resets the length.
 */
public final class AlertGrouping {
  public static final Duration FIRST_WINDOW = Duration.ofSeconds(5);
  public static final Duration MAX_WINDOW = Duration.ofMinutes(5);

  /** The window's length is reset when no event has been published for this long after it. */
  public static final Duration QUIET_PERIOD = Duration.ofMinutes(1);

  /**
   * Up to this many jobs get an alert each, and more share one. An event without a job counts as a
   * job of its own.
   */
  public static final int MAX_SEPARATE_ALERTS = 3;

  public static final int MAX_LISTED_JOBS = 10;

  private AlertGrouping() {}

  /** Failures and recoveries share a window, so that a recovery never overtakes its failure. */
  public static Alert.Type getWindowType(Alert.Type type) {
    return type == Alert.Type.JOB_RECOVERED ? Alert.Type.JOB_FAILING : type;
  }

  /** The message of a group, which starts with its counts because chat services truncate. */
  public static String formatMessage(Alert.Type type, Alert.Group group, String latestMessage) {
    String summary =
        String.format(
            Locale.ENGLISH,
            "%,d times %s%s since %s. The latest: %s",
            group.count(),
            type,
            group.jobCount() > 1
                ? String.format(Locale.ENGLISH, ", for %,d jobs,", group.jobCount())
                : "",
            group.firstRaised(),
            latestMessage);
    if (group.jobCount() <= 1) {
      return summary;
    }
    return group.jobs().stream()
        .map(entry -> String.format(Locale.ENGLISH, "%s (%,d)", entry.job(), entry.count()))
        .collect(
            Collectors.joining(
                ", ", summary + ". Jobs: ", group.jobCount() > group.jobs().size() ? ", …" : ""));
  }
}
