/** Who may do what: tokens, roles, and the audited operations behind every change. */
@NullMarked
package dev.belfry.server.access;

import org.jspecify.annotations.NullMarked;
