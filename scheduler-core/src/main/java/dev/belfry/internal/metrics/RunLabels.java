package dev.belfry.internal.metrics;

import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;

/** What the meters of an attempt are tagged with. */
public record RunLabels(Key job, String queue, String handler) {
  public static RunLabels of(JobDefinition job) {
    return new RunLabels(job.key(), job.spec().options().queue(), job.spec().handler());
  }
}
