package dev.belfry.jdbc.internal.quartz;

import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import javax.sql.DataSource;

/**
 * Keeps apart two Quartz schedulers that share a name and a database, but not their tables.
 *
 * <p>Belfry identifies a cluster by its name alone. So the cluster records the schema-qualified
 * table prefix of its first scheduler, and a scheduler with another prefix is refused.
 */
public final class TablePrefixBinding {
  /** The current schema is null if no schema on the search path exists. */
  private static final String BIND =
      """
      WITH given AS (
          SELECT lower(CASE WHEN strpos(prefix, '.') > 0 THEN prefix
                            ELSE coalesce(current_schema(), current_setting('search_path')) || '.' || prefix
                       END) AS qualified
          FROM replace(?, '"', '') prefix)
      UPDATE belfry.cluster SET quartz_table_prefix = coalesce(quartz_table_prefix, given.qualified)
      FROM given WHERE name = ?
      RETURNING quartz_table_prefix, given.qualified
      """;

  private TablePrefixBinding() {}

  /** Throws BelfryException CONFLICT if the cluster is bound to another prefix. */
  public static void bindOrVerify(DataSource source, String cluster, String tablePrefix) {
    try (Connection connection = source.getConnection();
        PreparedStatement statement = connection.prepareStatement(BIND)) {
      statement.setString(1, tablePrefix);
      statement.setString(2, cluster);
      try (ResultSet row = statement.executeQuery()) {
        row.next();
        String bound = row.getString(1);
        String given = row.getString(2);
        if (!connection.getAutoCommit()) {
          connection.commit();
        }
        if (!bound.equals(given)) {
          throw BelfryException.conflict(
              "Cluster '%s' belongs to the scheduler with the Quartz tables %s*, but org.quartz.jobStore.tablePrefix and the current schema give %s* here. Set another org.quartz.scheduler.instanceName to keep the two apart, or belfry.ignoreTablePrefix=true to share their jobs."
                  .formatted(cluster, bound, given));
        }
      }
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }
}
