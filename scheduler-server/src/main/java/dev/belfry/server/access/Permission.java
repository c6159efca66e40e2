package dev.belfry.server.access;

import dev.belfry.model.Role;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** What a call needs, and the roles that have it. */
public enum Permission {
  /** To read one definition or run by its key, as a running job may. */
  LOOK_UP(Role.VIEWER, Role.OPERATOR, Role.ADMIN, Role.WORKER, Role.PRODUCER),
  /** To list and search. */
  READ(Role.VIEWER, Role.OPERATOR, Role.ADMIN),
  /** To pause, resume, cancel, retry, settle and backfill what is defined. */
  OPERATE(Role.OPERATOR, Role.ADMIN),
  /** To run a job now with its own data, and to send signals. */
  FIRE(Role.OPERATOR, Role.PRODUCER, Role.ADMIN),
  /** To add, reschedule and cancel timers of existing jobs, and to run a job with data. */
  PRODUCE(Role.PRODUCER, Role.ADMIN),
  /** To change definitions, retention and tokens, and to read the audit log. */
  ADMINISTER(Role.ADMIN),
  /** To claim and complete runs. */
  WORK(Role.WORKER, Role.ADMIN);

  @SuppressWarnings("ImmutableEnumChecker") // List.of makes it immutable.
  private final List<Role> roles;

  Permission(Role... roles) {
    this.roles = List.of(roles);
  }

  public boolean isGrantedTo(Role role) {
    return roles.contains(role);
  }

  /** Such as "operator or admin". */
  public String describeRoles() {
    return roles.stream().map(Permission::formatRole).collect(Collectors.joining(" or "));
  }

  static String formatRole(Role role) {
    return role.name().toLowerCase(Locale.ROOT);
  }
}
