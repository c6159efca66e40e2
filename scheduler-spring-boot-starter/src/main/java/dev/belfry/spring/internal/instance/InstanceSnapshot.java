package dev.belfry.spring.internal.instance;

import dev.belfry.model.Key;
import dev.belfry.spi.Instance;
import dev.belfry.spi.InstanceStatus;
import java.util.List;
import java.util.stream.Stream;

/**
 * An application's instances at one time.
 *
 * @param all in the order in which they started. It lacks {@code self} if a peer has removed it.
 */
record InstanceSnapshot(Instance self, List<InstanceStatus> all) {
  /** Whether it has been absent for the grace period, so that its declarations no longer count. */
  static boolean isLapsed(InstanceStatus status) {
    return status.expired() && !status.running();
  }

  Stream<InstanceStatus> streamPeers() {
    return all.stream().filter(status -> !isSelf(status));
  }

  /** Whether a peer may have retired this instance's definitions since it last registered. */
  boolean isSelfExpired() {
    return all.stream().noneMatch(status -> isSelf(status) && !status.expired());
  }

  /** The peers that started after this instance. */
  Stream<InstanceStatus> streamSuccessors() {
    return streamPeers().filter(peer -> peer.instance().startedAt().isAfter(self.startedAt()));
  }

  /** Whether this instance's definition of a job is in force, as that of the last to start is. */
  boolean hasPrecedence(Key job) {
    return streamSuccessors()
        .noneMatch(peer -> !isLapsed(peer) && peer.instance().jobs().contains(job));
  }

  private boolean isSelf(InstanceStatus status) {
    return status.instance().id().equals(self.id());
  }
}
