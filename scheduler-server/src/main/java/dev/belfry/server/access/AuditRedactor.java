package dev.belfry.server.access;

import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.model.Key;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Serializes states for the audit log. Job data may contain secrets, so only its keys are kept. */
final class AuditRedactor {
  private static final int MAX_STATE_LENGTH = 64_000;
  private static final String DATA = "data";

  private AuditRedactor() {}

  static AuditLog.Entry createEntry(
      String action,
      String subject,
      @Nullable Key job,
      @Nullable Object before,
      @Nullable Object after) {
    JsonNode was = toTree(before);
    JsonNode is = toTree(after);
    // The new state is redacted first, because it is compared with the old one's values.
    String afterText = redact(is, was);
    return new AuditLog.Entry(action, subject, job, redact(was, null), afterText);
  }

  private static @Nullable JsonNode toTree(@Nullable Object state) {
    return state == null ? null : Wire.read(Wire.write(state), JsonNode.class);
  }

  private static @Nullable String redact(@Nullable JsonNode state, @Nullable JsonNode earlier) {
    if (state == null) {
      return null;
    }
    if (state.get(DATA) instanceof ObjectNode data) {
      for (String key : data.properties().stream().map(Map.Entry::getKey).toList()) {
        boolean changed = earlier != null && !data.get(key).equals(earlier.path(DATA).get(key));
        data.put(key, changed ? "(hidden, changed)" : "(hidden)");
      }
    } else if (state.has(DATA)) {
      ((ObjectNode) state).put(DATA, "(hidden)");
    }
    String text = Wire.text(state);
    return text.length() <= MAX_STATE_LENGTH
        ? text
        : Wire.text(Map.of("omittedCharacters", text.length()));
  }
}
