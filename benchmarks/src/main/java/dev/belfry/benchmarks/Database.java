package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.postgresql.Driver;

/** A database, identified by a JDBC URL that contains its credentials. */
record Database(String url) {
  /** Creates an empty database on the same server. */
  Database create() throws SQLException {
    String name = "belfry_bench_" + UUID.randomUUID().toString().replace("-", "");
    execute("CREATE DATABASE " + name);
    return new Database(url.replaceFirst("(//[^/?]*)[^?]*", "$1/" + name));
  }

  /** Dropping also makes a checkpoint, so no run inherits another's dirty pages. */
  void drop(Database created) throws SQLException {
    execute("DROP DATABASE " + created.getProperty("PGDBNAME") + " WITH (FORCE)");
  }

  /**
   * The same database through a proxy on this machine, unencrypted so that the proxy can parse
   * messages.
   */
  Database viaProxy(int port) {
    return new Database(url.replaceFirst("//[^/?]*", "//127.0.0.1:" + port))
        .withParameters("sslmode=disable&gssEncMode=disable");
  }

  Database withParameters(String settings) {
    return new Database(url + (url.contains("?") ? "&" : "?") + settings);
  }

  /** One of the driver's properties, such as "user" or "PGHOST"; empty if the URL lacks it. */
  String getProperty(String name) {
    Properties properties = Driver.parseURL(url, null);
    if (properties == null) {
      throw new IllegalArgumentException(
          "--db must have the form jdbc:postgresql://HOST/DATABASE?user=USER");
    }
    return properties.getProperty(name, "");
  }

  HikariDataSource openPool(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(url);
    pool.setMaximumPoolSize(size);
    return pool;
  }

  void execute(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  String queryString(String sql) throws SQLException {
    try (Connection connection = DriverManager.getConnection(url);
        Statement statement = connection.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      rows.next();
      return rows.getString(1);
    }
  }

  boolean hasTable(String table) throws SQLException {
    return queryString("SELECT to_regclass('" + table + "') IS NOT NULL").equals("t");
  }

  /**
   * Inserts {@code copyCount} copies of the table's only row, which is much faster than any API.
   * Then vacuums and checkpoints, so that neither runs during the measurement.
   *
   * @param expressions SQL for the columns that differ, by column; {@code i} counts copies from 1
   */
  void replicateRow(String table, long copyCount, Map<String, String> expressions)
      throws SQLException {
    String columns =
        queryString(
            """
            SELECT string_agg(attname, ',' ORDER BY attnum) FROM pg_attribute
            WHERE attrelid = '%s'::regclass AND attnum > 0 AND NOT attisdropped
            """
                .formatted(table));
    String values =
        Pattern.compile(",")
            .splitAsStream(columns)
            .map(column -> expressions.getOrDefault(column, column))
            .collect(Collectors.joining(", "));
    execute(
        """
        WITH template AS MATERIALIZED (SELECT * FROM %1$s)
        INSERT INTO %1$s SELECT %2$s FROM template, (SELECT generate_series(1::bigint, %3$d) AS i) copies
        """
            .formatted(table, values, copyCount));
    execute("VACUUM ANALYZE " + table);
    execute("CHECKPOINT");
  }

  /** Omits the credentials. */
  @Override
  public String toString() {
    return url.replaceFirst("\\?.*", "");
  }
}
