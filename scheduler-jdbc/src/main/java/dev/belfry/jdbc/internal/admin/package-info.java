/** The server's own tables: audit entries, tokens, sessions and idempotency keys. */
@NullMarked
package dev.belfry.jdbc.internal.admin;

import org.jspecify.annotations.NullMarked;
