package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.nio.charset.StandardCharsets;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One of the parts of a sharded or broadcast occurrence.
 *
 * @param parent the id of the occurrence that it is a part of
 * @param index from 0 to {@code count - 1}
 * @param target for a broadcast, the only node that may run it
 */
public record Shard(UUID parent, int index, int count, @Nullable Target target) {

  /** A node, from when it joined the cluster until it leaves or is lost. */
  public record Target(long id, String name) {}

  /** The shard's own occurrence id. Users store it as an idempotency key, so it never changes. */
  @JsonIgnore
  public UUID getOccurrence() {
    UUID base = UUID.nameUUIDFromBytes(parent.toString().getBytes(StandardCharsets.US_ASCII));
    return new UUID(base.getMostSignificantBits(), base.getLeastSignificantBits() ^ index);
  }

  /** For example "shard 3 of 8", or "shard 1 of 2 (node east)" for a broadcast. */
  public String describe() {
    return "shard "
        + index
        + " of "
        + count
        + (target == null ? "" : " (node " + target.name() + ")");
  }
}
