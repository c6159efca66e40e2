package dev.belfry.server.dashboard.web;

import org.jspecify.annotations.Nullable;

/**
 * A failed request, as forms.js and refresh.js receive it.
 *
 * @param field the input that the error concerns
 * @param csrf the session's CSRF token, if the request carried another
 */
record ErrorReply(String message, @Nullable String field, @Nullable String csrf) {
  ErrorReply(String message) {
    this(message, null, null);
  }
}
