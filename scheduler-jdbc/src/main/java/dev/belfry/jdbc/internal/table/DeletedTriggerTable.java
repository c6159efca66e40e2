package dev.belfry.jdbc.internal.table;

import static java.util.Objects.requireNonNull;

import dev.belfry.internal.lifecycle.TriggerSnapshot;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.model.Key;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.time.Cursor;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** The triggers that were removed or replaced after they had fired. */
public final class DeletedTriggerTable {
  private static final Sql INSERT =
      new Sql(
          """
          INSERT INTO belfry.deleted_trigger (cluster, deleted_at, id, key, watermark, previous_at, start_at, fired, declared)
          SELECT :cluster, :now, n.* FROM unnest(:id::uuid[], :key::text[], :watermark::bigint[], :previous_at::bigint[],
              :start_at::bigint[], :fired::bigint[], :declared::boolean[]) n
          ON CONFLICT DO NOTHING
          """);

  private static final Sql FIND_IDS =
      new Sql("SELECT id FROM belfry.deleted_trigger WHERE id = ANY (:id::uuid[])");

  private static final Sql FIND_DECLARED =
      new Sql(
          """
          SELECT DISTINCT ON (key) key, id, start_at, previous_at, fired, watermark FROM belfry.deleted_trigger
          WHERE key = ANY (:keys::text[]) AND declared ORDER BY key, watermark DESC
          """);

  /** A declared trigger's row stays until the trigger exists again, or a later row replaces it. */
  private static final Sql PURGE =
      new Sql(
          """
          DELETE FROM belfry.deleted_trigger WHERE id = ANY (ARRAY(
              SELECT id FROM belfry.deleted_trigger d WHERE cluster = :cluster AND deleted_at < :cutoff AND (NOT declared
                  OR EXISTS (SELECT FROM belfry.trigger t WHERE t.key = d.key AND t.watermark >= d.watermark OFFSET 0)
                  OR EXISTS (SELECT FROM belfry.deleted_trigger later
                      WHERE later.key = d.key AND later.declared AND later.watermark > d.watermark OFFSET 0))
              LIMIT :limit))
          RETURNING id
          """);

  private final StoredKeys keys;

  DeletedTriggerTable(StoredKeys keys) {
    this.keys = keys;
  }

  public void insert(Tx tx, List<TriggerSnapshot> triggers) {
    tx.runChunked(
        triggers,
        chunk ->
            INSERT
                .over(chunk)
                .stringColumn("id", TriggerSnapshot::id)
                .stringColumn("key", trigger -> keys.encode(trigger.definition().key()))
                .instantColumn("watermark", TriggerSnapshot::watermark)
                .instantColumn("previous_at", trigger -> trigger.cursor().previous())
                .instantColumn("start_at", trigger -> trigger.definition().timing().start())
                .longColumn("fired", trigger -> trigger.cursor().count())
                .booleanColumn("declared", TriggerSnapshot::outlivesDeletion)
                .with("now", tx.now()));
  }

  /** Those of these trigger ids that were deleted. */
  public List<UUID> findIds(Tx tx, List<UUID> ids) {
    return ids.isEmpty()
        ? List.of()
        : tx.query(FIND_IDS.over(ids).stringColumn("id", id -> id), Row::getUuid);
  }

  /** The deleted predecessors of triggers that are declared again, by key. */
  public Map<Key, TriggerSnapshot> findPredecessors(Tx tx, List<TriggerDefinition> triggers) {
    Map<String, TriggerDefinition> byKey = new HashMap<>();
    triggers.forEach(trigger -> byKey.put(keys.encode(trigger.key()), trigger));
    Map<Key, TriggerSnapshot> found = new HashMap<>();
    for (List<String> chunk : Tx.splitIntoChunks(List.copyOf(byKey.keySet()))) {
      tx.query(
              FIND_DECLARED.call().withStrings("keys", chunk),
              row ->
                  TriggerSnapshot.ofDeleted(
                      requireNonNull(byKey.get(row.getString())),
                      row.getUuid(),
                      row.getInstant(),
                      new Cursor(null, null, row.getNullableInstant(), row.getLong()),
                      row.getInstant()))
          .forEach(trigger -> found.put(trigger.definition().key(), trigger));
    }
    return found;
  }

  /** Deletes some rows from before the cutoff, and returns whether there may be more. */
  public boolean purge(Tx tx, Instant cutoff) {
    return tx.query(PURGE.with("cutoff", cutoff).with("limit", Tx.CHUNK_SIZE), Row::getUuid).size()
        == Tx.CHUNK_SIZE;
  }
}
