package dev.belfry.spi;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.UUID;

/**
 * One start of an application, and the jobs and triggers that its code declares.
 *
 * @param node the name under which it joins the cluster
 * @param startedAt by the store clock. It orders the instances of a cluster.
 */
public record Instance(
    UUID id,
    String application,
    String node,
    Instant startedAt,
    Phase phase,
    Set<Key> jobs,
    Set<Key> triggers) {

  /** The phase that an instance last reported. One that crashes never reports STOPPED. */
  public enum Phase {
    /** It has declared its definitions, and its node may not have joined yet. */
    STARTING,
    STARTED,
    STOPPED
  }

  public Instance {
    requireNonNull(id, "An instance needs an id");
    Limits.checkName("application", application);
    Limits.checkName("node", node);
    startedAt =
        requireNonNull(startedAt, "An instance needs startedAt").truncatedTo(ChronoUnit.MILLIS);
    requireNonNull(phase, "An instance needs a phase");
    jobs = Set.copyOf(requireNonNull(jobs, "An instance needs jobs"));
    triggers = Set.copyOf(requireNonNull(triggers, "An instance needs triggers"));
  }
}
