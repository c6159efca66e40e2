package dev.belfry.model;

/** What a token allows. */
public enum Role {
  /** Reads definitions, runs, nodes, queues and metrics. */
  VIEWER,
  /** Also pauses, resumes, runs, cancels, retries, settles and backfills. */
  OPERATOR,
  /** Everything: also definitions, tokens, the audit log and running jobs as a worker. */
  ADMIN,
  /** Runs jobs as a remote worker, and looks up single definitions and runs. */
  WORKER,
  /** Adds, reschedules, cancels and signals timers of existing jobs, and runs those jobs now. */
  PRODUCER
}
