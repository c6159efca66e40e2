package dev.belfry.model;

/** The kinds of definition. The key of a calendar or a queue is its name in the default group. */
public enum Kind {
  JOB("Job"),
  TRIGGER("Trigger"),
  CALENDAR("Calendar"),
  /** A queue has only limits, which a declaration sets. It is never added or removed. */
  QUEUE("Queue");

  private final String label;

  Kind(String label) {
    this.label = label;
  }

  /** For messages: "Job reports/daily". */
  public String named(Key key) {
    return label + " " + key;
  }
}
