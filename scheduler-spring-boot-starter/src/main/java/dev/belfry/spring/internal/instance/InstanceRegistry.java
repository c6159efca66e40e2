package dev.belfry.spring.internal.instance;

import dev.belfry.model.Key;
import dev.belfry.spi.Instance;
import dev.belfry.spi.Instance.Phase;
import dev.belfry.spi.InstanceStatus;
import dev.belfry.spi.Instances;
import java.time.Instant;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.UUID;

/** This instance's record in the store. Thread-safe. */
public final class InstanceRegistry {
  private final Instances instances;
  private volatile Instance self;

  InstanceRegistry(Instances instances, String application, String node, Instant startedAt) {
    this.instances = instances;
    self =
        new Instance(
            UUID.randomUUID(), application, node, startedAt, Phase.STARTING, Set.of(), Set.of());
  }

  Instance getSelf() {
    return self;
  }

  /** Adds keys to the record. Call it before declaring them, so that no peer retires them. */
  public synchronized void add(Collection<Key> jobs, Collection<Key> triggers) {
    Set<Key> allJobs = new HashSet<>(self.jobs());
    Set<Key> allTriggers = new HashSet<>(self.triggers());
    allJobs.addAll(jobs);
    allTriggers.addAll(triggers);
    if (!allJobs.equals(self.jobs()) || !allTriggers.equals(self.triggers())) {
      store(createRecord(self.id(), self.phase(), allJobs, allTriggers));
    }
  }

  /** Moves keys to the record of a stopped instance, so that they are retired like its own. */
  public synchronized void withdraw(Set<Key> jobs, Set<Key> triggers) {
    instances.register(createRecord(UUID.randomUUID(), Phase.STOPPED, jobs, triggers));
    Set<Key> remainingJobs = new HashSet<>(self.jobs());
    Set<Key> remainingTriggers = new HashSet<>(self.triggers());
    remainingJobs.removeAll(jobs);
    remainingTriggers.removeAll(triggers);
    store(createRecord(self.id(), self.phase(), remainingJobs, remainingTriggers));
  }

  /** Stores the record in this phase, which also clears its expiry. */
  synchronized void register(Phase phase) {
    store(createRecord(self.id(), phase, self.jobs(), self.triggers()));
  }

  synchronized void deregister() {
    if (self.jobs().isEmpty() && self.triggers().isEmpty()) {
      instances.remove(self.id());
    } else {
      register(Phase.STOPPED);
    }
  }

  /** The application's instances, this one included. */
  InstanceSnapshot loadSnapshot() {
    return new InstanceSnapshot(self, instances.list(self.application()));
  }

  void expire(InstanceStatus peer) {
    if (!peer.expired()) {
      instances.expire(peer.instance().id());
    }
  }

  void remove(InstanceStatus peer) {
    instances.remove(peer.instance().id());
  }

  private void store(Instance updated) {
    instances.register(updated);
    self = updated;
  }

  private Instance createRecord(UUID id, Phase phase, Set<Key> jobs, Set<Key> triggers) {
    return new Instance(
        id, self.application(), self.node(), self.startedAt(), phase, jobs, triggers);
  }
}
