package dev.belfry.jdbc.internal.sql;

import static java.util.Objects.requireNonNull;

import dev.belfry.model.BelfryException;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * Opens connections from a JDBC URL, which it passes to the driver with all its parameters.
 *
 * <p>Timeouts apply to each host in turn, because a timeout for the whole login would expire on an
 * unresponsive first host. Parameters in the URL override them.
 */
public final class UrlConnector implements ConnectionSupplier {
  private static final int CONNECT_TIMEOUT_SECONDS = 5;
  private static final int LOGIN_READ_TIMEOUT_SECONDS = 10;
  private static final String FORM =
      "jdbc:postgresql://HOST:PORT/DATABASE?user=NAME&password=SECRET";

  /** Checked first, because the driver logs a malformed URL whole, with its password. */
  private static final Pattern URL =
      Pattern.compile(
          "(?<address>jdbc:(?<wrapper>[a-z0-9-]+:)?(?<target>postgresql:(//[^/@?]*/[^/@?]*|[^/@?]+)))"
              + "(\\?(?<query>.*))?",
          Pattern.DOTALL);

  private final Driver driver;
  private final String url;
  private final String address;
  private final Properties defaults = new Properties();
  private final int hostCount;
  private final boolean hasSocketTimeout;

  /** A non-null {@code user} or {@code password} overrides that of the URL. */
  public UrlConnector(String url, @Nullable String user, @Nullable String password) {
    Matcher parts = URL.matcher(url.strip());
    if (!parts.matches()) {
      throw createInvalidUrlError();
    }
    address = parts.group("address");
    String query = parts.group("query") == null ? "" : "?" + parts.group("query");
    Properties parsed =
        org.postgresql.Driver.parseURL("jdbc:" + parts.group("target") + query, null);
    if (parsed == null) {
      throw createInvalidUrlError();
    }
    hostCount = requireNonNull(PGProperty.PG_HOST.getOrDefault(parsed)).split(",", -1).length;
    hasSocketTimeout = PGProperty.SOCKET_TIMEOUT.isPresent(parsed);
    driver = parts.group("wrapper") == null ? new org.postgresql.Driver() : findDriver(address);
    PGProperty.APPLICATION_NAME.set(defaults, "belfry");
    PGProperty.CONNECT_TIMEOUT.set(defaults, CONNECT_TIMEOUT_SECONDS);
    PGProperty.SOCKET_TIMEOUT.set(defaults, LOGIN_READ_TIMEOUT_SECONDS);
    PGProperty.TCP_KEEP_ALIVE.set(defaults, true);
    query = overrideParameter(query, "user", user);
    query = overrideParameter(query, "password", password);
    this.url = address + query;
  }

  private static BelfryException createInvalidUrlError() {
    return BelfryException.invalid("The database URL must have the form " + FORM);
  }

  private static Driver findDriver(String address) {
    try {
      return DriverManager.getDriver(address);
    } catch (SQLException e) {
      throw BelfryException.invalid("No JDBC driver on the class path accepts " + address);
    }
  }

  /** Returns {@code query} without the parameter, which would take precedence over a property. */
  private String overrideParameter(String query, String name, @Nullable String value) {
    if (value == null) {
      return query;
    }
    defaults.setProperty(name, value);
    return query.replaceAll("(?<=^\\?|&)" + name + "=[^&]*&?", "").replaceFirst("[?&]$", "");
  }

  /** The URL without its parameters. */
  public String getAddress() {
    return address;
  }

  public Duration getConnectTimeoutForAllHosts() {
    return Duration.ofSeconds(CONNECT_TIMEOUT_SECONDS).multipliedBy(hostCount);
  }

  @Override
  public Connection get() throws SQLException {
    Connection connection = driver.connect(url, (Properties) defaults.clone());
    if (!hasSocketTimeout) {
      // Jobs may use the pool for statements of any duration.
      connection.setNetworkTimeout(Runnable::run, 0);
    }
    return connection;
  }
}
