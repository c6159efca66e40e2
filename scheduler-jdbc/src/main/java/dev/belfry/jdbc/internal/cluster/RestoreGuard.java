package dev.belfry.jdbc.internal.cluster;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.model.Alert;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Reports that a cluster is paused because its database is a restored dump or a clone.
 *
 * <p>The pause is not a stored flag that some node must set first. It holds while the database
 * identity in the cluster's row differs from the actual one, and every claim compares the two; see
 * the SQL function {@code belfry.is_restored}.
 */
public final class RestoreGuard {
  static final String MESSAGE =
      "This database is a restored or cloned copy, so the cluster is paused: jobs that ran after the"
          + " copy was taken would run again. Review what is due, then run"
          + " `belfry resume --after-restore`, send POST /api/v1/cluster/resume-after-restore, or"
          + " call Belfry.cluster().resumeAfterRestore()";

  private static final Logger LOG = LoggerFactory.getLogger(RestoreGuard.class);

  private static final Sql IDENTITY_IF_RESTORED =
      new Sql("SELECT belfry.get_database_identity() WHERE belfry.is_restored(:cluster)");

  private final Database database;
  private volatile boolean reported;

  public RestoreGuard(Database database) {
    this.database = database;
  }

  /** Checks the database, and reports a pause that this process has not yet reported. */
  public synchronized void check() {
    List<String> identity = database.queryFailFast(IDENTITY_IF_RESTORED.call(), Row::getString);
    if (!identity.isEmpty() && !reported) {
      AlertTable.NewAlert alert =
          new AlertTable.NewAlert(
              Alert.Type.DATABASE_RESTORED, identity.getFirst(), MESSAGE, null, null);
      database.execute(tx -> AlertTable.raise(tx, List.of(alert)));
      LOG.warn(MESSAGE);
    }
    reported = !identity.isEmpty();
  }

  /** Takes the result of a poll, which notices a database that is replaced under a running node. */
  public void recordPoll(boolean restored) {
    if (restored != reported) {
      check();
    }
  }
}
