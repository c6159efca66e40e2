package dev.belfry.model;

import java.util.UUID;

/** What became of a signal, and the occurrence to which it was addressed. */
public record SignalReceipt(Key job, UUID occurrence, Status status) {
  /** Only ACCEPTED has changed anything. */
  public enum Status {
    /** It is stored, and the occurrence gets it when it waits for it. */
    ACCEPTED,
    /** The occurrence has a signal of this name already, whose payload stays. */
    DUPLICATE,
    /** The wait has timed out, or the occurrence has ended. */
    TOO_LATE
  }
}
