/** The jobs that need no code: an HTTP request, and a program. */
@NullMarked
package dev.belfry.server.builtin;

import org.jspecify.annotations.NullMarked;
