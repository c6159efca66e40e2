package dev.belfry.time;

/** Moves a cursor through a trigger's occurrences. Times are epoch milliseconds. */
sealed interface Stepper permits PlannedStepper, FixedDelayStepper {
  String MISFIRED = "misfire";
  String EXCLUDED = "excluded by a calendar";

  /** The first occurrence, or {@link Position#isEmpty nothing}. */
  Position findFirst();

  /**
   * Processes the due occurrence at {@code position}.
   *
   * @param late whether it is later than the misfire threshold
   */
  Step step(Position position, long now, boolean late);

  /**
   * Returns the position after the occurrence at {@code position} has run on time with zero
   * duration.
   */
  Position findSuccessor(Position position);

  /** Recomputes a position that is not yet due, after a calendar has changed. */
  Position recompute(Position position, long now);
}
