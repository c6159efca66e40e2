package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.service.TokenStore;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Role;
import dev.belfry.model.Token;
import dev.belfry.model.TokenRequest;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;

/** The table {@code token}. */
public final class TokenTable implements TokenStore {
  private static final String COLUMNS =
      "name, role, created_at, created_by, coalesce(groups, '{}'), coalesce(queues, '{}'), expires_at, last_used_at";

  private static final Sql ADD =
      new Sql(
          """
          INSERT INTO belfry.token (cluster, name, digest, role, created_at, created_by, groups, queues, expires_at)
          VALUES (:cluster, :name, :digest, :role, belfry.real_ms(), :created_by, :groups::text[], :queues::text[],
              belfry.real_ms() + :lifetime::bigint)
          ON CONFLICT DO NOTHING
          RETURNING %s
          """
              .formatted(COLUMNS));
  private static final Sql FIND =
      new Sql(
          """
          SELECT %s FROM belfry.token
          WHERE digest = :digest AND cluster = :cluster AND (expires_at IS NULL OR expires_at > belfry.real_ms())
          """
              .formatted(COLUMNS));

  private static final Sql RECORD_USE =
      new Sql(
          "UPDATE belfry.token SET last_used_at = belfry.real_ms() WHERE cluster = :cluster AND name = :name RETURNING name");

  private static final Sql LIST =
      new Sql("SELECT " + COLUMNS + " FROM belfry.token WHERE cluster = :cluster ORDER BY name");

  private static final Sql REMOVE =
      new Sql(
          "DELETE FROM belfry.token WHERE cluster = :cluster AND name = :name RETURNING "
              + COLUMNS);

  private final Database database;

  public TokenTable(PostgresStore store) {
    database = store.database();
  }

  @Override
  public Optional<Token> add(TokenRequest request, byte[] digest, String createdBy) {
    Call add =
        ADD.with("name", request.name())
            .with("role", request.role())
            .withStrings("groups", request.groups())
            .withStrings("queues", request.queues())
            .with(
                "lifetime",
                request.expiresIn() == null ? null : (Long) request.expiresIn().toMillis())
            .with("digest", digest)
            .with("created_by", createdBy);
    return database.write(tx -> tx.queryFirst(add, TokenTable::read));
  }

  @Override
  public Optional<Token> find(byte[] digest) {
    return database.queryFailFast(FIND.with("digest", digest), TokenTable::read).stream()
        .findFirst();
  }

  @Override
  public void recordUse(String name) {
    var _ = database.writeSingleStatement(RECORD_USE.with("name", name), Row::getString);
  }

  @Override
  public List<Token> list() {
    return database.query(LIST.call(), TokenTable::read);
  }

  @Override
  public Optional<Token> remove(String name) {
    return database.write(tx -> tx.queryFirst(REMOVE.with("name", name), TokenTable::read));
  }

  private static Token read(Row row) throws SQLException {
    return new Token(
        row.getString(),
        Role.valueOf(row.getString()),
        row.getInstant(),
        row.getString(),
        row.getStrings(),
        row.getStrings(),
        row.getNullableInstant(),
        row.getNullableInstant());
  }
}
