package dev.belfry.server.oidc;

import dev.belfry.model.Role;
import dev.belfry.server.access.Grant;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Gives {@code grants} to each user who has {@code claim}.
 *
 * @param claim the claim's name, or a JSON pointer to a nested one, and the value to look for
 */
record RoleMapping(ClaimValue claim, List<Grant> grants) {
  /** OAuth writes these as one string, with spaces between the values. */
  private static final Set<String> SPACE_SEPARATED_CLAIMS = Set.of("scope", "scp");

  /** A value of a claim. A claim that is a list has each of its items. */
  record ClaimValue(String name, String value) {
    boolean isIn(JsonNode claims) {
      // Many providers let a user enter any address.
      if (name.equals("email") && !claims.path("email_verified").asBoolean(false)) {
        return false;
      }
      JsonNode found = name.startsWith("/") ? claims.at(name) : claims.path(name);
      if (found.isString() && SPACE_SEPARATED_CLAIMS.contains(name)) {
        return List.of(found.asString().split(" ", -1)).contains(value);
      }
      return (found.isArray() ? found.valueStream() : Stream.of(found))
          .anyMatch(item -> item.isValueNode() && !item.isNull() && item.asString().equals(value));
    }
  }

  static RoleMapping read(Value item) {
    Fields fields = item.fields(List.of("claim", "value", "role", "groups", "queues"));
    ClaimValue claim = new ClaimValue(fields.get("claim").name(), fields.get("value").name());
    Role role = fields.get("role").choice(Role.class);
    List<String> groups = readLimit(item, fields, "groups");
    List<String> queues = readLimit(item, fields, "queues");
    return new RoleMapping(claim, item.checked(() -> Grant.listFor(role, groups, queues)));
  }

  /** An empty list or a null could be meant as "none", so it must not grant the whole cluster. */
  private static List<String> readLimit(Value item, Fields fields, String key) {
    List<String> names = fields.items(key).stream().map(Value::name).toList();
    if (names.isEmpty() && (fields.has(key) || item.entries().containsKey(key))) {
      throw item.error("'" + key + "' must name at least one; omit it for the whole cluster");
    }
    return names;
  }
}
