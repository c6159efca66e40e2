package dev.belfry.client.wire;

import dev.belfry.model.Limits;

/** The application that claims, or owns, a cluster's name. */
public record ClusterOwner(String application) {
  public ClusterOwner {
    Limits.checkName("application", application);
  }
}
