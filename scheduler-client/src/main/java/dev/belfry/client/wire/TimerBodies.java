package dev.belfry.client.wire;

import dev.belfry.model.TimerKey;
import java.time.Instant;
import java.util.List;

/** The bodies of the requests that name timers by key. */
public final class TimerBodies {
  public record TimerKeyList(List<TimerKey> timers) {}

  public record DueTime(Instant due) {}

  private TimerBodies() {}
}
