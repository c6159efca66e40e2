package dev.belfry.jdbc.internal.table;

import dev.belfry.internal.lane.DueTimeCache;

/** One cluster's tables. They hold no connection: each method is given its transaction. */
public record Tables(
    StoredKeys keys,
    LaneTable lanes,
    JobTable jobs,
    TriggerTable triggers,
    AttemptTable attempts,
    DeletedTriggerTable deletedTriggers,
    CalendarTable calendars,
    RunTable runs,
    HistoryTable history,
    DependencyTable dependencies) {

  public static Tables of(StoredKeys keys, DueTimeCache dueTimes) {
    LaneTable lanes = new LaneTable(keys, dueTimes);
    AttemptTable attempts = new AttemptTable(keys, lanes);
    JobTable jobs = new JobTable(keys);
    return new Tables(
        keys,
        lanes,
        jobs,
        new TriggerTable(lanes),
        attempts,
        new DeletedTriggerTable(keys),
        new CalendarTable(keys),
        new RunTable(keys),
        new HistoryTable(keys),
        new DependencyTable(keys, jobs, attempts));
  }
}
