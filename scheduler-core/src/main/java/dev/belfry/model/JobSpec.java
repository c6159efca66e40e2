package dev.belfry.model;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonInclude;

/**
 * How a job runs: the part of its definition that many jobs share.
 *
 * @param handler the job's class name, or the name that a handler was registered under
 * @param recover whether a run that was aborted by a crash is restarted
 * @param nonConcurrent whether the class disallowed concurrent execution when the job was stored.
 *     This is for display: the node that claims a run uses its own copy of the class.
 * @param persistData likewise, whether the class persisted its job data after execution
 */
public record JobSpec(
    String handler,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean recover,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean nonConcurrent,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean persistData,
    @JsonInclude(value = JsonInclude.Include.CUSTOM, valueFilter = DefaultOptionsFilter.class)
        JobOptions options) {
  public JobSpec {
    if (handler == null || handler.isBlank()) {
      throw new IllegalArgumentException("A job needs a class or a handler");
    }
    Limits.checkText("handler", handler, Limits.MAX_DESCRIPTION_LENGTH);
    options = requireNonNullElse(options, JobOptions.NONE);
  }

  public static JobSpec of(String handler, boolean recover, JobOptions options) {
    return new JobSpec(handler, recover, false, false, options);
  }
}
