package dev.belfry.jdbc.internal.sql;

/**
 * The statements that configure a transaction. Every setting is local to it, so none leaks through
 * a pooler.
 *
 * <p>Belfry's tables go from empty to millions of rows between two runs of ANALYZE, and a plan that
 * was made for an empty table would be kept. So its writes forbid the planner everything but index
 * lookups, and only they keep plans. In a caller's transaction the planner's settings are restored
 * afterwards. Reads are planned each time. Joins to an array are written {@code key = ANY
 * (ARRAY[n.key])}, which cannot be merged, and so leaves no plan that scans a whole index.
 */
final class TransactionSettings {
  static final Sql ISOLATE = new Sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
  private static final String LIMITS =
      """
      set_config('lock_timeout', :lock_timeout, true),
      set_config('idle_in_transaction_session_timeout', :idle_timeout, true),
      pg_advisory_xact_lock_shared(%d, :idle_timeout::int),
      CASE WHEN current_setting('synchronous_commit') IN ('off', 'local', 'remote_write')
           THEN set_config('synchronous_commit', 'on', true) END
      """
          .formatted(Database.STALL_MARKER_LOCK);
  private static final String INDEX_PLANS =
      """
      set_config('plan_cache_mode', 'force_generic_plan', true), set_config('enable_seqscan', 'off', true),
      set_config('enable_bitmapscan', 'off', true), set_config('jit', 'off', true)
      """;
  static final Sql SET_UP = new Sql("SELECT " + LIMITS + ", " + INDEX_PLANS);
  static final Sql SET_LIMITS = new Sql("SELECT " + LIMITS);
  static final Sql OVERRIDE_PLANNER =
      new Sql(
          """
          SELECT %s FROM (
              SELECT set_config('belfry.callers_planner',
                                concat_ws(' ', current_setting('plan_cache_mode'), current_setting('enable_seqscan'),
                                          current_setting('enable_bitmapscan'), current_setting('jit')), true)
              OFFSET 0) saved
          """
              .formatted(INDEX_PLANS));
  static final Sql RESTORE_PLANNER =
      new Sql(
          """
          SELECT set_config('plan_cache_mode', s[1], true), set_config('enable_seqscan', s[2], true),
                 set_config('enable_bitmapscan', s[3], true), set_config('jit', s[4], true)
          FROM string_to_array(current_setting('belfry.callers_planner'), ' ') s
          """);
  static final Sql LIMIT_IDLE_TIME =
      new Sql(
          """
          SELECT set_config('idle_in_transaction_session_timeout', :millis, true),
                 pg_advisory_xact_lock_shared(%d, :millis::int)
          """
              .formatted(Database.STALL_MARKER_LOCK));

  private TransactionSettings() {}
}
