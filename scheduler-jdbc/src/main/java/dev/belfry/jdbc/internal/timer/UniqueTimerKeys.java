package dev.belfry.jdbc.internal.timer;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.model.BelfryException;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses a timer's key that has been used before, without storing the key a second time.
 *
 * <p>The check follows the insert into the trigger table. That insert waits for any transaction
 * that is deleting an earlier timer with the key, and such a transaction writes the timer's history
 * too. So a snapshot that is taken after the insert sees each earlier use.
 */
public final class UniqueTimerKeys {
  private static final Sql FIND_USED =
      new Sql(
          """
          SELECT (SELECT key FROM unnest(:keys::text[]) key WHERE belfry.is_timer_key_used(key) LIMIT 1),
              current_setting('transaction_isolation') IN ('repeatable read', 'serializable')
          """);

  private record Check(@Nullable String usedKey, boolean hasOldSnapshot) {}

  private UniqueTimerKeys() {}

  /**
   * Whether the stored job asks for unique keys, or the caller's timer type does: during a rolling
   * deploy, the job may not have been declared with the option yet.
   */
  public static boolean isRequired(Change change, TriggerDefinition trigger, JobSpec stored) {
    return TimerKey.isTimerGroup(trigger.key().group())
        && (stored.options().uniqueKeys()
            || change.fallbackJobs().stream()
                .anyMatch(
                    job -> job.spec().options().uniqueKeys() && job.key().equals(trigger.job())));
  }

  /**
   * Throws with reason EXISTS if one of these keys, which {@code tx} has just inserted, is used.
   */
  public static void requireUnused(Tx tx, List<String> insertedKeys) {
    for (List<String> chunk : Tx.splitIntoChunks(insertedKeys)) {
      Call call = FIND_USED.call().withStrings("keys", chunk);
      Row.Reader<Check> reader = row -> new Check(row.getNullableString(), row.getBoolean());
      Check check = tx.query(call, reader).getFirst();
      if (check.usedKey() == null && check.hasOldSnapshot()) {
        check = tx.getDetachedDatabase().query(call, reader).getFirst();
      }
      if (check.usedKey() != null) {
        throw createUsedKeyError(StoredKeys.decode(check.usedKey()));
      }
    }
  }

  public static BelfryException createUsedKeyError(Key trigger) {
    return new BelfryException(
        BelfryException.Reason.EXISTS,
        "Timer "
            + TimerKey.of(trigger)
            + " already exists: it has started or ended, and its keys are unique");
  }
}
