package dev.belfry.jdbc.internal.importer;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StoredKeys;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/** The statements on one cluster's rows in {@code cutover} and {@code cutover_item}. */
public final class CutoverTable {
  /** The digest of a job, trigger, calendar, paused group or run in Quartz's tables. */
  public record ItemDigest(String item, long digest) {}

  /**
   * The items that were changed or removed since the previous import.
   *
   * @param sample the first of them, triggers first
   */
  public record StaleItems(long count, List<String> sample) {}

  private static final int MAX_STALE_SAMPLE = 100;

  /** The key is the one in {@code belfry.reject_node_after_export}. */
  private static final Sql LOCK = new Sql("SELECT pg_advisory_xact_lock(1111837728, :cluster)");

  private static final Sql FIND_CLUSTER =
      new Sql("SELECT id FROM belfry.cluster WHERE name = :name");

  private static final Sql FIND =
      new Sql(
          "SELECT state, source, fingerprint, zone, recorded_at FROM belfry.cutover WHERE cluster = :cluster");

  private static final Sql SAVE =
      new Sql(
          """
          INSERT INTO belfry.cutover AS c
          VALUES (:cluster, :state, :source, :fingerprint, :zone, belfry.now_us(:cluster) / 1000)
          ON CONFLICT (cluster) DO UPDATE
          SET state = excluded.state, source = excluded.source, fingerprint = excluded.fingerprint,
              zone = coalesce(excluded.zone, c.zone), recorded_at = excluded.recorded_at
          """);

  private static final Sql FIND_IMPORTED_ITEM =
      new Sql("SELECT item FROM belfry.imported WHERE item >= :low AND item < :high LIMIT 1");

  private static final Sql CLEAR_CURRENT_DIGESTS =
      new Sql("UPDATE belfry.cutover_item SET current_digest = NULL WHERE cluster = :cluster");

  private static final Sql SAVE_DIGESTS =
      new Sql(
          """
          INSERT INTO belfry.cutover_item
          SELECT :cluster, item, digest, digest FROM unnest(:items::text[], :digests::bigint[]) n(item, digest)
          ON CONFLICT (cluster, item) DO UPDATE SET current_digest = excluded.digest
          """);

  private static final Sql FIND_STALE =
      new Sql(
          """
          SELECT count(*) OVER (), item || CASE WHEN current_digest IS NULL THEN ' (removed)' ELSE ' (changed)' END
          FROM belfry.cutover_item WHERE cluster = :cluster AND current_digest IS DISTINCT FROM digest
          ORDER BY item NOT LIKE 'trigger %', item LIMIT :limit
          """);

  private static final Sql DELETE_DIGESTS =
      new Sql("DELETE FROM belfry.cutover_item WHERE cluster = :cluster");

  private final Database database;
  private final StoredKeys keys;

  CutoverTable(Database database, StoredKeys keys) {
    this.database = database;
    this.keys = keys;
  }

  /** Opens it for reading, in a database that has the schema. Empty if the cluster is unknown. */
  public static Optional<CutoverTable> open(DataSource source, String cluster) {
    Duration idleTimeout = Duration.ofMinutes(1);
    return new Database(source, () -> null, 0, idleTimeout)
        .queryFirst(FIND_CLUSTER.with("name", cluster), Row::getInt)
        .map(id ->
            new CutoverTable(
                new Database(source, () -> null, id, idleTimeout), new StoredKeys(id)));
  }

  /** Blocks other imports and exports, and joining nodes, until the transaction ends. */
  void lock() {
    database.execute(tx -> tx.run(LOCK.call()));
  }

  public Optional<CutoverRecord> findRecord() {
    return database.queryFirst(
        FIND.call(),
        row ->
            new CutoverRecord(
                CutoverRecord.State.valueOf(row.getString()),
                row.getString(),
                row.getString(),
                Optional.ofNullable(row.getNullableString()).map(ZoneId::of).orElse(null),
                row.getInstant()));
  }

  /** A null {@code zone} keeps the recorded one. */
  public void saveRecord(
      CutoverRecord.State state, String source, String fingerprint, @Nullable ZoneId zone) {
    database.execute(tx ->
        tx.run(
            SAVE.with("state", state)
                .with("source", source)
                .with("fingerprint", fingerprint)
                .with("zone", zone == null ? null : zone.getId())));
  }

  /** Also true after an import by 0.1.0, which left no record. */
  public boolean hasImportedItems() {
    return database
        .queryFirst(
            StoredKeys.bindRange(FIND_IMPORTED_ITEM.call(), keys.rangeOfCluster()), Row::getString)
        .isPresent();
  }

  /** Begins a comparison: every item counts as removed until {@link #saveDigests} has it. */
  public void clearCurrentDigests() {
    database.execute(tx -> tx.run(CLEAR_CURRENT_DIGESTS.call()));
  }

  public void saveDigests(List<ItemDigest> digests) {
    database.execute(tx ->
        tx.run(
            SAVE_DIGESTS
                .over(digests)
                .stringColumn("items", ItemDigest::item)
                .longColumn("digests", ItemDigest::digest)));
  }

  public StaleItems findStaleItems() {
    record Match(long count, String item) {}
    List<Match> matches =
        database.query(
            FIND_STALE.with("limit", MAX_STALE_SAMPLE),
            row -> new Match(row.getLong(), row.getString()));
    return new StaleItems(
        matches.isEmpty() ? 0 : matches.getFirst().count(),
        matches.stream().map(Match::item).toList());
  }

  void deleteDigests() {
    database.execute(tx -> tx.run(DELETE_DIGESTS.call()));
  }
}
