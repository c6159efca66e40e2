package dev.belfry.internal.logging;

import java.util.IdentityHashMap;
import java.util.Map;

/**
 * A copy of an exception, with its causes and suppressed exceptions, whose messages hold no secret.
 * Each message begins with the original's class name, so its stack trace prints as the original's.
 */
final class RedactedException extends Exception {
  private static final long serialVersionUID = 1;

  private RedactedException(String message) {
    super(message);
  }

  /** Returns {@code failure} itself if none of its messages holds a secret. */
  static Throwable redact(Throwable failure, Redactor redactor) {
    IdentityHashMap<Throwable, Throwable> copies = new IdentityHashMap<>();
    Throwable copy = copyGraph(failure, redactor, copies);
    boolean hasSecret =
        copies.keySet().stream()
            .map(original -> original.toString() + original.getMessage())
            .anyMatch(text -> !redactor.redact(text).equals(text));
    return hasSecret ? copy : failure;
  }

  /** {@code copies} ends the recursion where causes form a cycle. */
  private static Throwable copyGraph(
      Throwable original, Redactor redactor, Map<Throwable, Throwable> copies) {
    Throwable known = copies.get(original);
    if (known != null) {
      return known;
    }
    Throwable copy = new RedactedException(redactor.redact(original.toString()));
    copies.put(original, copy);
    copy.setStackTrace(original.getStackTrace());
    Throwable cause = original.getCause();
    if (cause != null) {
      copy.initCause(copyGraph(cause, redactor, copies));
    }
    for (Throwable suppressed : original.getSuppressed()) {
      copy.addSuppressed(copyGraph(suppressed, redactor, copies));
    }
    return copy;
  }

  @Override
  @SuppressWarnings("OverrideThrowableToString") // The message already has a class name.
  public String toString() {
    return String.valueOf(getMessage());
  }
}
