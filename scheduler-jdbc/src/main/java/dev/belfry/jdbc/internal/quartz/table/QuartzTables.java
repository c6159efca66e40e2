package dev.belfry.jdbc.internal.quartz.table;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.SqlErrors;
import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * One transaction, with one snapshot, on Quartz's tables. In its statements, {@code {q}} is the
 * prefix.
 */
public final class QuartzTables implements AutoCloseable {
  /** Handles the rows of a statement, one at a time. */
  public interface RowHandler {
    void handle(ResultSet row) throws SQLException;
  }

  /** The paused group that stands for {@code pauseAll}. */
  public static final String ALL_GROUPS_PAUSED = "_$_ALL_GROUPS_PAUSED_$_";

  /** Bytes in one serialized value. */
  static final int MAX_VALUE_BYTES = 4 << 20;

  /** Larger values are fetched one by one, which bounds the memory that a page of rows takes. */
  private static final int MAX_INLINE_BYTES = 8 << 10;

  private static final int FETCH_SIZE = 1_000;
  private static final int NETWORK_TIMEOUT_MILLIS = 600_000;
  private static final Pattern PREFIX =
      Pattern.compile(
          "((\\p{L}|_)[\\p{L}\\d_$]*\\.|\"[\\p{L}\\d_$ -]+\"\\.)?((\\p{L}|_)[\\p{L}\\d_$]*)?");

  /** Without statistics, a nested loop would walk a whole group for each of its rows. */
  private static final String BEGIN =
      """
      SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, %s;
      SET LOCAL idle_in_transaction_session_timeout = '10min';
      SET LOCAL enable_nestloop = off;
      SET LOCAL bytea_output = 'hex';
      SET LOCAL jit = off
      """;

  private static final String SCHEDULERS =
      """
      SELECT sched_name FROM {q}job_details UNION SELECT sched_name FROM {q}triggers
      UNION SELECT sched_name FROM {q}calendars UNION SELECT sched_name FROM {q}paused_trigger_grps
      UNION SELECT sched_name FROM {q}fired_triggers ORDER BY 1
      """;

  /**
   * Quartz's peers consider an instance failed 7.5 s after a missed check-in. This allows one more.
   */
  private static final String LIVE =
      """
      SELECT instance_name || ' of ' || sched_name FROM {q}scheduler_state
      WHERE last_checkin_time + 2 * checkin_interval + 7500 > date_part('epoch', clock_timestamp()) * 1000
      %s ORDER BY 1
      """;

  /** A Quartz that is not clustered never checks in, but its firings show. */
  private static final String ACTIVITY =
      """
      SELECT concat_ws(' ', (SELECT sum(last_checkin_time) FROM {q}scheduler_state),
                       (SELECT sum(fired_time) FROM {q}fired_triggers), count(*), sum(next_fire_time))
      FROM {q}triggers
      """;

  private static final String SOURCE_ID =
      """
      SELECT concat_ws('/', (SELECT system_identifier FROM pg_control_system()), current_database(),
                       relnamespace::regnamespace, relname)
      FROM pg_class WHERE oid = ?::regclass
      """;

  private final Connection connection;
  private final String prefix;

  private QuartzTables(Connection connection, String prefix) {
    this.connection = connection;
    this.prefix = prefix;
  }

  /** Opens a read-only transaction. */
  public static QuartzTables open(DataSource source, String prefix) {
    return open(source, prefix, BEGIN.formatted("READ ONLY"));
  }

  /** Opens a transaction that {@link #close} rolls back unless it was committed. */
  public static QuartzTables openForWriting(DataSource source, String prefix) {
    return open(
        source, prefix, BEGIN.formatted("READ WRITE") + "; SET LOCAL synchronous_commit = on");
  }

  private static QuartzTables open(DataSource source, String prefix, String begin) {
    if (!PREFIX.matcher(prefix.strip()).matches()) {
      throw BelfryException.invalid(
          "The table prefix must look like QRTZ_ or myschema.QRTZ_, not '" + prefix + "'");
    }
    try {
      Connection connection = source.getConnection();
      try (Statement statement = connection.createStatement()) {
        connection.setNetworkTimeout(Runnable::run, NETWORK_TIMEOUT_MILLIS);
        connection.setAutoCommit(false);
        statement.execute(begin);
      } catch (SQLException e) {
        Database.discard(connection);
        throw e;
      }
      return new QuartzTables(connection, prefix.strip());
    } catch (SQLException e) {
      throw SqlErrors.unavailable(e);
    }
  }

  /**
   * The columns from which {@link #readBinary} reads a binary column of the table with this alias.
   */
  public static String selectBinary(String alias, String column) {
    return """
    octet_length(%1$s.%2$s) AS %1$s_size, %1$s.ctid AS %1$s_ctid,
    CASE WHEN octet_length(%1$s.%2$s) <= %3$d THEN %1$s.%2$s END AS %1$s_bytes\
    """
        .formatted(alias, column, MAX_INLINE_BYTES);
  }

  /** A value that was selected with {@link #selectBinary}. Null reads as empty. */
  public byte[] readBinary(ResultSet row, String alias, String table, String column)
      throws SQLException {
    int size = row.getInt(alias + "_size");
    if (size > MAX_VALUE_BYTES) {
      throw new IllegalArgumentException(
          "Its " + column + " has " + size + " bytes; the limit is " + MAX_VALUE_BYTES);
    }
    if (size <= MAX_INLINE_BYTES) {
      return requireNonNullElse(row.getBytes(alias + "_bytes"), new byte[0]);
    }
    List<byte[]> found = new ArrayList<>();
    forEachRow(
        "SELECT " + column + " FROM {q}" + table + " WHERE ctid = ?::tid",
        row.getString(alias + "_ctid"),
        value -> found.add(value.getBytes(1)));
    return found.get(0);
  }

  public List<String> listSchedulers() {
    return queryStrings(SCHEDULERS);
  }

  public List<String> listLiveInstances() {
    return queryStrings(LIVE.formatted(""));
  }

  public List<String> listLiveInstances(String scheduler) {
    return queryStrings(LIVE.formatted("AND sched_name = ?"), scheduler);
  }

  /** Identifies these tables, whichever URL, role or search path reaches them. */
  public String readSourceId() {
    return queryStrings(SOURCE_ID, prefix + "triggers").getFirst();
  }

  /** Whether the table exists, and this user may read it. */
  public boolean isReadable(String table) {
    return hasRow("SELECT 1 WHERE has_table_privilege(to_regclass(?), 'SELECT')", prefix + table);
  }

  /** Whether a statement with one parameter gives a row. */
  public boolean hasRow(String sql, String parameter) {
    return !queryStrings(sql, parameter).isEmpty();
  }

  /** This ends the snapshot, so it comes last. */
  public boolean hasChangedSinceSnapshot() {
    List<String> before = queryStrings(ACTIVITY);
    try (Statement statement = connection.createStatement()) {
      connection.rollback();
      statement.execute(BEGIN.formatted("READ ONLY"));
    } catch (SQLException e) {
      throw translateError(e);
    }
    return !before.equals(queryStrings(ACTIVITY));
  }

  private List<String> queryStrings(String sql) {
    return queryStrings(sql, null);
  }

  public List<String> queryStrings(String sql, @Nullable String parameter) {
    List<String> texts = new ArrayList<>();
    forEachRow(sql, parameter, row -> texts.add(row.getString(1)));
    return texts;
  }

  /** Streams the rows of a statement that has one parameter, or none. */
  public void forEachRow(String sql, @Nullable String parameter, RowHandler handler) {
    queryRows(sql, parameter == null ? List.of() : List.of(parameter), handler);
  }

  /** Streams the rows of a statement. */
  public void queryRows(String sql, List<?> parameters, RowHandler handler) {
    try (PreparedStatement statement = connection.prepareStatement(sql.replace("{q}", prefix))) {
      bindParameters(statement, parameters);
      statement.setFetchSize(FETCH_SIZE);
      try (ResultSet rows = statement.executeQuery()) {
        while (rows.next()) {
          handler.handle(rows);
        }
      }
    } catch (SQLException e) {
      throw translateError(e);
    }
  }

  /** Executes a statement once for each list of parameters. */
  public void executeBatch(String sql, List<? extends List<? extends @Nullable Object>> rows) {
    try (PreparedStatement statement = connection.prepareStatement(sql.replace("{q}", prefix))) {
      for (List<? extends @Nullable Object> row : rows) {
        bindParameters(statement, row);
        statement.addBatch();
      }
      statement.executeBatch();
    } catch (SQLException e) {
      // A batch's own message quotes the values, which include job data.
      throw translateError(requireNonNullElse(e.getNextException(), e));
    }
  }

  public void commit() {
    try {
      connection.commit();
    } catch (SQLException e) {
      throw translateError(e);
    }
  }

  private static void bindParameters(
      PreparedStatement statement, List<? extends @Nullable Object> parameters)
      throws SQLException {
    for (int i = 0; i < parameters.size(); i++) {
      statement.setObject(i + 1, parameters.get(i));
    }
  }

  private BelfryException translateError(SQLException e) {
    BelfryException failure = SqlErrors.unavailable(e);
    return Set.of("42P01", "42703", "3F000").contains(String.valueOf(e.getSQLState()))
        ? BelfryException.invalid(
            "There are no tables of Quartz 2 with the prefix '%s'; check the URL and --prefix. %s"
                .formatted(prefix, failure.getMessage()))
        : new BelfryException(
            failure.reason(), "Cannot access Quartz's tables. " + failure.getMessage(), e);
  }

  @Override
  public void close() {
    try (connection) {
      connection.rollback();
    } catch (SQLException e) {
      Database.discard(
          connection); // That rolls back too, and the caller's own outcome is reported.
    }
  }
}
