package dev.belfry.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An access token of the service. Only a hash of its secret is stored.
 *
 * @param name unique in the cluster; the audit log shows it
 * @param groups the job groups, and timer types as "timers/TYPE", that it is limited to; empty for
 *     all
 * @param queues the queues that a worker is limited to; empty for all. Any other role is a worker
 *     of these too.
 * @param expires null if it does not expire
 * @param lastUsed accurate to a minute; null if it was never used
 */
public record Token(
    String name,
    Role role,
    Instant created,
    String createdBy,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> groups,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> queues,
    @Nullable Instant expires,
    @Nullable Instant lastUsed) {

  public Token {
    groups = List.copyOf(requireNonNullElse(groups, List.of()));
    queues = List.copyOf(requireNonNullElse(queues, List.of()));
  }

  /** A new token with its secret, which cannot be retrieved again. */
  public record Issued(Token token, String secret) {
    @Override
    public String toString() {
      return token.toString();
    }
  }
}
