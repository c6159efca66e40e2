package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.service.IdempotencyStore;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.sql.Tx;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.jdbc.internal.table.AdvisoryLocks;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The table {@code receipt}. */
public final class IdempotencyKeyTable implements IdempotencyStore {
  private static final Sql FIND =
      new Sql(
          """
          SELECT encode(request, 'base64'), version, encode(reply, 'base64') FROM belfry.receipt
          WHERE key = :key AND cluster = :cluster
          """);
  private static final Sql ADD =
      new Sql(
          """
          INSERT INTO belfry.receipt (made_at, cluster, key, request, version, reply)
          SELECT belfry.real_ms(), :cluster, n.key, n.request, n.version, n.reply
          FROM unnest(:key::bytea[], :request::bytea[], :version::bigint[], :reply::bytea[])
               n(key, request, version, reply)
          """);
  private static final Sql PURGE =
      new Sql(
          """
          DELETE FROM belfry.receipt
          WHERE ctid = ANY (ARRAY(
              SELECT ctid FROM belfry.receipt
              WHERE cluster = :cluster AND made_at < (SELECT belfry.real_ms() - :age) LIMIT :limit))
          RETURNING made_at
          """);

  private final Database database;

  public IdempotencyKeyTable(PostgresStore store) {
    database = store.database();
  }

  @Override
  public Optional<StoredResponse> lock(byte[] key) {
    return database
        .write(tx -> {
          lockKeys(tx, Stream.of(key));
          return tx.defer(
              FIND.with("key", key),
              row ->
                  new StoredResponse(key, readBytes(row), row.getNullableLong(), readBytes(row)));
        })
        .get()
        .stream()
        .findFirst();
  }

  @Override
  public void add(List<StoredResponse> responses) {
    if (responses.isEmpty()) {
      return;
    }
    Call add =
        ADD.over(responses)
            .nullableLongColumn("version", each -> each.version)
            .with("key", responses.stream().map(each -> each.key).toArray(byte[][]::new))
            .with(
                "request",
                responses.stream().map(each -> each.requestDigest).toArray(byte[][]::new))
            .with("reply", responses.stream().map(each -> each.body).toArray(byte[][]::new));
    database.execute(tx -> {
      lockKeys(tx, responses.stream().map(each -> each.key));
      tx.run(add);
    });
  }

  @Override
  public boolean purge(Duration age) {
    Call purge = PURGE.with("age", age.toMillis()).with("limit", Tx.CHUNK_SIZE);
    return database.write(tx -> tx.query(purge, Row::getLong)).size() == Tx.CHUNK_SIZE;
  }

  private static void lockKeys(Tx tx, Stream<byte[]> keys) {
    AdvisoryLocks.lockExclusive(
        tx,
        AdvisoryLocks.IDEMPOTENCY_KEYS,
        keys.map(key -> (long) Arrays.hashCode(key)).sorted().toList());
  }

  private static byte[] readBytes(Row row) throws SQLException {
    return Base64.getMimeDecoder().decode(row.getString());
  }
}
