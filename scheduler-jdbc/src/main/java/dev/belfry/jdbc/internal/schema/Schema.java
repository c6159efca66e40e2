package dev.belfry.jdbc.internal.schema;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.model.Limits;
import dev.belfry.spi.Dispatch;

/** Checks the schema's version, migrates it if the role may, and resolves a cluster's id. */
public final class Schema {
  /** The format that this release reads and writes: the version of its newest migration. */
  public static final int VERSION = Dispatch.FORMAT;

  private static final Sql FIND_CLUSTER =
      new Sql("SELECT id FROM belfry.cluster WHERE name = :name");

  private static final Sql ADD_CLUSTER =
      new Sql("INSERT INTO belfry.cluster (name) VALUES (:name) ON CONFLICT DO NOTHING");

  private Schema() {}

  /** Returns the id of {@code cluster}, which is created if it is new. */
  public static int open(Database database, String cluster) {
    Call find = FIND_CLUSTER.with("name", Limits.checkName("cluster's name", cluster));
    if (SchemaStatus.read(database).version() < VERSION) {
      new Migrator(database).migrate(null);
    }
    return database
        .queryFirst(find, Row::getInt)
        .orElseGet(() ->
            database.write(tx -> {
              tx.run(ADD_CLUSTER.with("name", cluster));
              return tx.query(find, Row::getInt).getFirst();
            }));
  }
}
