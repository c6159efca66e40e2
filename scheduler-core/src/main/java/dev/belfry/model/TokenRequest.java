package dev.belfry.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A token to create. Start from {@link #of}.
 *
 * @param groups the job groups, and timer types as "timers/TYPE", to limit it to; empty for all
 * @param queues the queues to limit a worker to; empty for all. Any other role, which must then
 *     have groups, is a worker of these too.
 * @param expiresIn null if it does not expire
 */
public record TokenRequest(
    String name,
    Role role,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> groups,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> queues,
    @Nullable Duration expiresIn) {

  public TokenRequest {
    groups = copyNames("group", groups);
    queues = copyNames("queue", queues);
    Limits.checkDuration("token's lifetime", expiresIn);
  }

  /** A token for the whole cluster that does not expire. */
  public static TokenRequest of(String name, Role role) {
    return new TokenRequest(name, role, List.of(), List.of(), null);
  }

  public TokenRequest withGroups(String... names) {
    return new TokenRequest(name, role, List.of(names), queues, expiresIn);
  }

  public TokenRequest withQueues(String... names) {
    return new TokenRequest(name, role, groups, List.of(names), expiresIn);
  }

  public TokenRequest withExpiresIn(@Nullable Duration lifetime) {
    return new TokenRequest(name, role, groups, queues, lifetime);
  }

  private static List<String> copyNames(String kind, @Nullable List<String> names) {
    if (names == null) {
      return List.of();
    }
    if (names.stream().anyMatch(Objects::isNull)) {
      throw new IllegalArgumentException("A token's " + kind + " must not be null");
    }
    return List.copyOf(names);
  }
}
