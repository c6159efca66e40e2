package dev.belfry.jdbc.internal.quartz.table;

import dev.belfry.jdbc.internal.importer.CutoverTable.ItemDigest;
import java.util.function.Consumer;

/**
 * Detects changes to one scheduler's rows. Every firing changes or deletes its trigger's row, so
 * this also detects a Quartz that is not clustered and never checks in.
 */
public final class QuartzDigests {
  private static final String ITEMS =
      """
      SELECT item, bit_xor(('x' || left(encode(sha256(convert_to(content, 'UTF8')), 'hex'), 16))::bit(64)::bigint)
             AS digest
      FROM (SELECT sched_name, 'trigger ' || trigger_group || '/' || trigger_name AS item,
                   concat(t, s, c, p, b) AS content
            FROM {q}triggers t
            LEFT JOIN {q}simple_triggers s USING (sched_name, trigger_name, trigger_group)
            LEFT JOIN {q}cron_triggers c USING (sched_name, trigger_name, trigger_group)
            LEFT JOIN {q}simprop_triggers p USING (sched_name, trigger_name, trigger_group)
            LEFT JOIN {q}blob_triggers b USING (sched_name, trigger_name, trigger_group)
            UNION ALL SELECT sched_name, 'job ' || job_group || '/' || job_name, j::text FROM {q}job_details j
            UNION ALL SELECT sched_name, 'calendar ' || calendar_name, c::text FROM {q}calendars c
            UNION ALL SELECT sched_name, 'paused group ' || trigger_group, g::text FROM {q}paused_trigger_grps g
            UNION ALL SELECT sched_name, 'run of trigger ' || trigger_group || '/' || trigger_name, f::text
                      FROM {q}fired_triggers f) contents
      WHERE sched_name = ? GROUP BY item
      """;

  /** The fingerprint of a scheduler that has no rows. */
  public static final String EMPTY_FINGERPRINT = "0";

  private static final String FINGERPRINT =
      "SELECT concat_ws(':', count(*), sum(digest)) FROM (" + ITEMS + ") items";

  private QuartzDigests() {}

  public static String computeFingerprint(QuartzTables tables, String scheduler) {
    return tables.queryStrings(FINGERPRINT, scheduler).getFirst();
  }

  public static void forEachDigest(
      QuartzTables tables, String scheduler, Consumer<ItemDigest> consumer) {
    tables.forEachRow(
        ITEMS,
        scheduler,
        row -> consumer.accept(new ItemDigest(row.getString("item"), row.getLong("digest"))));
  }
}
