package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.service.SessionStore;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import java.time.Duration;
import java.util.Optional;

/** The table {@code sign_in}. */
public final class SessionTable implements SessionStore {
  private static final Sql OPEN =
      new Sql(
          """
          WITH expired AS (DELETE FROM belfry.sign_in WHERE cluster = :cluster AND expires_at <= belfry.real_ms())
          INSERT INTO belfry.sign_in (cluster, hash, token_hash, identity, expires_at)
          VALUES (:cluster, :hash, :token_hash::text, :identity::text, belfry.real_ms() + :max_age)
          """);
  private static final Sql FIND =
      new Sql(
          """
          SELECT token_hash, identity FROM belfry.sign_in
          WHERE cluster = :cluster AND hash = :hash AND expires_at > belfry.real_ms()
          """);
  private static final Sql CLOSE =
      new Sql("DELETE FROM belfry.sign_in WHERE cluster = :cluster AND hash = :hash");

  private final Database database;

  public SessionTable(PostgresStore store) {
    database = store.database();
  }

  @Override
  public void open(String hash, Owner owner, Duration maxAge) {
    database.execute(tx ->
        tx.run(
            OPEN.with("hash", hash)
                .with(
                    "token_hash",
                    owner instanceof Owner.TokenHolder(String tokenHash) ? tokenHash : null)
                .with("identity", owner instanceof Owner.User(String identity) ? identity : null)
                .with("max_age", maxAge.toMillis())));
  }

  @Override
  public Optional<Owner> findOwner(String hash) {
    return database.queryFirst(
        FIND.with("hash", hash),
        row -> {
          String tokenHash = row.getNullableString();
          return tokenHash != null
              ? new Owner.TokenHolder(tokenHash)
              : new Owner.User(row.getString());
        });
  }

  @Override
  public void close(String hash) {
    database.execute(tx -> tx.run(CLOSE.with("hash", hash)));
  }
}
