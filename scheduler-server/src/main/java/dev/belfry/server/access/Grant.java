package dev.belfry.server.access;

import dev.belfry.jdbc.internal.scope.Scope;
import dev.belfry.model.Role;
import java.util.List;

/** A role, and the part of the cluster that it applies to. */
public record Grant(Role role, Scope scope) {
  /**
   * The grants of a token or a mapped claim. Queues beside groups add the worker role for them.
   *
   * @throws IllegalArgumentException for a limit that {@code role} cannot have
   */
  public static List<Grant> listFor(Role role, List<String> groups, List<String> queues) {
    if (role == Role.WORKER && !groups.isEmpty()) {
      throw new IllegalArgumentException("The role worker is limited by queues, not by groups");
    }
    if (role != Role.WORKER && groups.isEmpty() && !queues.isEmpty()) {
      throw new IllegalArgumentException(
          "The role "
              + Permission.formatRole(role)
              + " is limited by groups, not by queues. Beside groups, queues add the role worker");
    }
    return groups.isEmpty() || queues.isEmpty()
        ? List.of(new Grant(role, Scope.of(groups, queues)))
        : List.of(
            new Grant(role, Scope.of(groups, List.of())),
            new Grant(Role.WORKER, Scope.of(List.of(), queues)));
  }

  /** A claim takes the jobs of every group in its queue, so a limit to groups excludes working. */
  boolean allows(Permission permission) {
    return permission.isGrantedTo(role)
        && (permission != Permission.WORK || scope.groups().isEmpty());
  }

  /** Such as "operator for the groups billing". */
  public String describe() {
    return Permission.formatRole(role) + (scope.isAll() ? "" : " for " + scope.describe());
  }
}
