package dev.belfry.jdbc.internal.retention;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StoredKeys;
import java.time.Instant;
import java.util.List;

/** Deletes the steps and signals of occurrences of which nothing else remains. */
public final class StepPurger {
  /** Over a CTE "deleted" of history rows: the occurrences among them that have steps. */
  static final String OCCURRENCES_WITH_STEPS =
      """
      ARRAY(SELECT DISTINCT d.occurrence::text FROM deleted d WHERE (SELECT EXISTS (SELECT FROM belfry.step))
          AND EXISTS (SELECT FROM belfry.step s WHERE s.occurrence = d.occurrence AND s.cluster = :cluster OFFSET 0))\
      """;

  /** Every run that an operator can retry, or that was suspended, is in history_by_occurrence. */
  private static final String IS_GONE =
      """
      NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.key = :attempt_prefix || s.occurrence::text OFFSET 0)
      AND s.occurrence NOT IN (SELECT r.occurrence FROM belfry.run r WHERE r.cluster = :cluster)
      AND NOT EXISTS (SELECT FROM belfry.attention a WHERE a.occurrence = s.occurrence AND a.cluster + 0 = :cluster OFFSET 0)
      AND NOT EXISTS (SELECT FROM belfry.history h WHERE h.occurrence = s.occurrence AND h.cluster + 0 = :cluster
          AND (h.attempt > 1 OR h.outcome <> 'SUCCEEDED' OR h.resumed) OFFSET 0)
      """;

  private static final Sql PURGE_OCCURRENCES =
      new Sql(
          "DELETE FROM belfry.step s WHERE s.occurrence = ANY (:occurrences::uuid[]) AND s.cluster = :cluster AND "
              + IS_GONE);

  private static final Sql PURGE_ORPHANED_SIGNALS =
      new Sql(
          """
          DELETE FROM belfry.step s
          WHERE s.cluster = :cluster AND s.started_at < :cutoff AND s.timer_key IS NOT NULL AND s.run IS NULL
              AND NOT EXISTS (SELECT FROM belfry.trigger t WHERE t.key = s.timer_key OFFSET 0) AND
          """
              + IS_GONE);

  private StepPurger() {}

  /** Follows the deletion of history rows of these occurrences. */
  static void purgeOccurrences(Tx tx, StoredKeys keys, List<String> occurrences) {
    if (!occurrences.isEmpty()) {
      tx.run(bindAttemptPrefix(PURGE_OCCURRENCES, keys).withStrings("occurrences", occurrences));
    }
  }

  /**
   * A timer that is removed before it fires leaves no history row for its early signals to go with.
   */
  public static void purgeOrphanedSignals(Tx tx, StoredKeys keys, Instant cutoff) {
    tx.run(bindAttemptPrefix(PURGE_ORPHANED_SIGNALS, keys).with("cutoff", cutoff));
  }

  private static Call bindAttemptPrefix(Sql sql, StoredKeys keys) {
    return sql.with("attempt_prefix", keys.rangeOfAttempts().low());
  }
}
