package dev.belfry.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One change that was made through the service.
 *
 * @param actor the name of the token, or "oidc:" and that of the identity provider's user
 * @param action a verb, such as "create", "edit" or "pause"
 * @param subject what was changed, such as "Job reports/daily"
 * @param before JSON, with the values of job data hidden; null if the subject did not exist
 * @param after likewise
 */
public record AuditEntry(
    long id,
    Instant time,
    String actor,
    String action,
    String subject,
    @Nullable String before,
    @Nullable String after) {}
