package dev.belfry.benchmarks;

import java.sql.SQLException;
import java.util.Map;

/**
 * The database server's cumulative write counters.
 *
 * @param commits transactions that wrote. Unlike the statistics views, this count does not lag.
 */
record WriteCounters(long commits, long walBytes) {
  static final String COMMITS = "commits";
  static final String WAL_BYTES = "WAL bytes";

  static WriteCounters read(Database database) throws SQLException {
    return new WriteCounters(
        Long.parseLong(database.queryString("SELECT pg_snapshot_xmax(pg_current_snapshot())")),
        Long.parseLong(database.queryString("SELECT pg_current_wal_insert_lsn() - '0/0'")));
  }

  /** The increase of each counter since this snapshot, divided by the job count. */
  Map<String, Double> getDeltaPerJob(Database database, int jobs) throws SQLException {
    WriteCounters after = read(database);
    return Map.of(
        COMMITS, (double) (after.commits - commits) / jobs,
        WAL_BYTES, (double) (after.walBytes - walBytes) / jobs);
  }
}
