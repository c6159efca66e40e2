package dev.belfry.jdbc.internal.table;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Tx;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** What an insert does with a key that is taken. */
public enum OnConflict {
  /** Fail the statement. This is the cheapest, and needs no reply. */
  FAIL,
  /** Leave the row alone, and report its key. */
  REPORT,
  /** Overwrite the row, which the transaction has locked. */
  OVERWRITE;

  /**
   * Inserts rows, and returns the keys that were taken.
   *
   * @param statement gives the statement for some rows; under REPORT it returns the inserted keys
   */
  <R> Set<String> insert(
      Tx tx, List<R> rows, Function<R, String> key, Function<List<R>, Call> statement) {
    Set<String> taken = new LinkedHashSet<>();
    if (this != REPORT) {
      tx.runChunked(rows, statement);
      return taken;
    }
    for (List<R> chunk : Tx.splitIntoChunks(rows)) {
      chunk.forEach(row -> taken.add(key.apply(row)));
      tx.query(statement.apply(chunk), Row::getString).forEach(taken::remove);
    }
    return taken;
  }
}
