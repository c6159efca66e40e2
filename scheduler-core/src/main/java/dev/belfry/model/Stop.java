package dev.belfry.model;

/** The reason for a request to stop a running attempt. */
public enum Stop {
  /** Quartz's interrupt: only {@code InterruptableJob.interrupt()} is called. */
  INTERRUPT,
  CANCEL,
  /** A newer occurrence replaces it. */
  REPLACE,
  TIMEOUT,
  /** Its node has lost it, or is about to. */
  LOST
}
