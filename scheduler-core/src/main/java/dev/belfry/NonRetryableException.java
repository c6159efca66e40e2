package dev.belfry;

import org.quartz.JobExecutionException;

/** Thrown by a job whose failure is permanent. With a retry policy, it awaits an operator. */
public class NonRetryableException extends JobExecutionException {
  private static final long serialVersionUID = 1L;

  public NonRetryableException(String message) {
    super(message);
  }

  public NonRetryableException(String message, Throwable cause) {
    super(message, cause);
  }
}
