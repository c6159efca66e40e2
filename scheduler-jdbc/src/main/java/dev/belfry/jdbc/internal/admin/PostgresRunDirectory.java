package dev.belfry.jdbc.internal.admin;

import dev.belfry.jdbc.internal.run.PostgresRuns;
import dev.belfry.jdbc.internal.service.RunDirectory;
import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.StoredKeys;
import dev.belfry.jdbc.internal.table.Tables;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import dev.belfry.model.RunSelection;
import java.util.Optional;
import java.util.UUID;

/** Reads the tables of pending, running and finished attempts. */
record PostgresRunDirectory(Database database, Tables tables) implements RunDirectory {
  /** One statement, so that an attempt that moves from one table to the next is seen. */
  private static final Sql FIND_JOB =
      new Sql(
          """
          SELECT job_key FROM belfry.trigger WHERE key = :attempt_key
          UNION ALL SELECT job_key FROM belfry.run WHERE cluster = :cluster AND occurrence = :occurrence
          UNION ALL SELECT job_key FROM belfry.history
              WHERE occurrence = :occurrence AND (attempt > 1 OR outcome <> 'SUCCEEDED') AND cluster + 0 = :cluster
          UNION ALL SELECT job_key FROM belfry.arrival
              WHERE job_key >= :low AND job_key < :high AND NOT released AND occurrence = :occurrence
          UNION ALL SELECT job_key FROM belfry.attention WHERE cluster = :cluster AND occurrence = :occurrence
          LIMIT 1
          """);

  private static final Sql FIND_UNKNOWN =
      new Sql(
          """
          SELECT id FROM belfry.attention WHERE cluster = :cluster AND id = ANY (:ids::bigint[]) AND outcome = 'UNKNOWN'
          UNION ALL SELECT id FROM belfry.history WHERE cluster = :cluster AND id = ANY (:ids::bigint[]) AND outcome = 'UNKNOWN'
          LIMIT 1
          """);

  @Override
  public Optional<Key> findJob(UUID occurrence) {
    Call find =
        FIND_JOB
            .with("occurrence", occurrence)
            .with("attempt_key", tables.keys().encodeAttempt(occurrence));
    return database
        .queryFirst(StoredKeys.bindRange(find, tables.keys().rangeOfCluster()), Row::getString)
        .map(StoredKeys::decode);
  }

  @Override
  public boolean hasUnknownOutcome(RunSelection selection) {
    if (selection.ids() != null) {
      Call find = FIND_UNKNOWN.call().withLongs("ids", selection.ids());
      return database.queryFirst(find, Row::getLong).isPresent();
    }
    RunQuery unknownRuns =
        RunQuery.ALL
            .onlyAwaitingOperator()
            .withOutcome(Outcome.UNKNOWN)
            .withJob(selection.job())
            .between(selection.from(), selection.to())
            .page(null, 1);
    return (selection.outcome() == null || selection.outcome() == Outcome.UNKNOWN)
        && !new PostgresRuns(database, tables).list(unknownRuns).isEmpty();
  }
}
