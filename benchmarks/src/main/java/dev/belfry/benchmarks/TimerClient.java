package dev.belfry.benchmarks;

import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;

/** The timer operations of a scheduler that can join the caller's transaction. */
interface TimerClient {
  /** Adds one timer in the open transaction of {@code connection}. */
  void addTimer(Connection connection, String key, Instant due);

  /** Cancels one timer, or throws if it is not pending. */
  void cancelTimer(String key);

  /** Stores {@code count} timers by SQL, 1 ms apart from {@code firstDue}. None may exist yet. */
  void storeTimers(Database database, int count, Instant firstDue) throws SQLException;
}
