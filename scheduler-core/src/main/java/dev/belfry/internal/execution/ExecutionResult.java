package dev.belfry.internal.execution;

import dev.belfry.internal.logging.Redactor;
import dev.belfry.model.Outcome;
import dev.belfry.spi.AttemptResult;
import java.io.PrintWriter;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;

/**
 * The end of an attempt on this node.
 *
 * @param result what to store; null if the run was stopped before its job started
 * @param failure the exception that caused a failure, for interceptors
 */
record ExecutionResult(@Nullable AttemptResult result, @Nullable Throwable failure) {
  static final ExecutionResult UNSTARTED = new ExecutionResult(null, null);

  /** An error, such as a lack of memory, ended the attempt before it had a result. */
  static final ExecutionResult ABORTED =
      new ExecutionResult(
          AttemptResult.of(Outcome.FAILED, "The attempt was aborted by an error outside its job"),
          null);

  static ExecutionResult ofFailure(
      Throwable failure, AttemptResult.Instruction instruction, Redactor redactor) {
    return new ExecutionResult(
        new AttemptResult(
            Outcome.FAILED, formatStackTrace(failure, redactor), null, instruction, null),
        failure);
  }

  static String formatStackTrace(Throwable failure, Redactor redactor) {
    StringWriter text = new StringWriter();
    redactor.redactFailure(failure).printStackTrace(new PrintWriter(text));
    return text.toString();
  }
}
