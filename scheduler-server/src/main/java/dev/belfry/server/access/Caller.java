package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.jdbc.internal.scope.ScopeContext;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Role;
import dev.belfry.model.Token;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/**
 * An authenticated caller.
 *
 * @param name what the audit log calls it
 * @param id stable and unique among callers
 */
public record Caller(String name, String id, List<Grant> grants) {
  /** A caller with the server's own admin token. */
  public static final Caller ADMIN = new Caller("admin", Role.ADMIN);

  /** A server that applies its own options at start-up. No token has this name. */
  public static final Caller SERVE = new Caller("serve", Role.ADMIN);

  /** Begins the name of each caller from the identity provider, and of no token. */
  public static final String OIDC_PREFIX = "oidc:";

  /** A caller with {@code role} in the whole cluster. */
  public Caller(String name, Role role) {
    this(name, name, List.of(new Grant(role, Scope.ALL)));
  }

  static Caller of(Token token) {
    return new Caller(
        token.name(), token.name(), Grant.listFor(token.role(), token.groups(), token.queues()));
  }

  /** The jobs or queues that it has {@code permission} for. */
  public Scope getScope(Permission permission) {
    return grants.stream()
        .filter(grant -> grant.allows(permission))
        .map(Grant::scope)
        .reduce(Scope::union)
        .orElse(Scope.NONE);
  }

  /** Whether it has {@code permission} in any part of the cluster. */
  public boolean hasPermission(Permission permission) {
    return !getScope(permission).equals(Scope.NONE);
  }

  public boolean hasPermission(Permission permission, Key job) {
    return getScope(permission).includesJob(job);
  }

  public boolean canOperate(Key job) {
    return hasPermission(Permission.OPERATE, job);
  }

  public boolean canAdminister(Key job) {
    return hasPermission(Permission.ADMINISTER, job);
  }

  /** Throws with reason DENIED unless it has {@code permission} in some part of the cluster. */
  public void require(Permission permission) {
    if (!hasPermission(permission)) {
      throw createDeniedError(
          "This", permission, permission == Permission.WORK ? " without a limit to groups" : "");
    }
  }

  /** Throws with reason DENIED unless it has {@code permission} in the whole cluster. */
  public void requireUnlimited(Permission permission) {
    require(permission);
    if (!getScope(permission).isAll()) {
      throw createDeniedError("This", permission, " for the whole cluster");
    }
  }

  /** Runs {@code work} so that the store shows it only what the caller has the permission for. */
  public <T> T callFiltered(Permission permission, Supplier<T> work) {
    require(permission);
    return ScopeContext.callFiltered(getScope(permission), work);
  }

  /** The error "SUBJECT needs the role ... QUALIFIER, and ... has the role ...". */
  public BelfryException createDeniedError(
      String subject, Permission permission, String qualifier) {
    return new BelfryException(
        BelfryException.Reason.DENIED,
        "%s needs the role %s%s, and %s has %s"
            .formatted(
                subject,
                permission.describeRoles(),
                qualifier,
                name.startsWith(OIDC_PREFIX) ? name : "the token \"" + name + "\"",
                grants.isEmpty() ? "no role" : "the role " + describeGrants()));
  }

  /** Such as "viewer; operator for the groups billing". */
  public String describeGrants() {
    return grants.stream().map(Grant::describe).collect(Collectors.joining("; "));
  }
}
