package dev.belfry.jdbc.database;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.model.Outcome;
import dev.belfry.model.RunQuery;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Properties;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import javax.net.SocketFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The URLs and driver parameters that production databases need. */
@Execution(ExecutionMode.CONCURRENT)
public class DatabaseUrlTest {
  private static final String WRAPPER_PREFIX = "jdbc:aws-wrapper:";
  private static final Set<String> INSTANCES = ConcurrentHashMap.newKeySet();

  private final String url = TestDatabase.shared().url();

  /** Reads a parameter that the driver does not know, as Cloud SQL's socket factory does. */
  public static final class RecordingSocketFactory extends SocketFactory {
    public RecordingSocketFactory(Properties properties) {
      INSTANCES.add(properties.getProperty("cloudSqlInstance", "missing"));
    }

    @Override
    public Socket createSocket() {
      return new Socket();
    }

    @Override
    public Socket createSocket(String host, int port) throws IOException {
      return new Socket(host, port);
    }

    @Override
    public Socket createSocket(InetAddress host, int port) throws IOException {
      return new Socket(host, port);
    }

    @Override
    public Socket createSocket(String host, int port, InetAddress local, int localPort)
        throws IOException {
      return new Socket(host, port, local, localPort);
    }

    @Override
    public Socket createSocket(InetAddress host, int port, InetAddress local, int localPort)
        throws IOException {
      return new Socket(host, port, local, localPort);
    }
  }

  private static final class WrapperDriver extends org.postgresql.Driver {
    @Override
    public boolean acceptsURL(String url) {
      return url.startsWith(WRAPPER_PREFIX);
    }

    @Override
    public Connection connect(String url, Properties info) throws SQLException {
      return acceptsURL(url) ? super.connect(url.replace(WRAPPER_PREFIX, "jdbc:"), info) : null;
    }
  }

  private static void assertRunsTimers(String url, int handlerCount) throws Exception {
    try (HikariDataSource pool = ConnectionPool.open(url, null, null, 3);
        Belfry node =
            BelfrySchedulerFactory.builder(pool).cluster("url-" + UUID.randomUUID()).build()) {
      IntStream.range(0, handlerCount).forEach(index -> node.handle("h" + index, _ -> {}));
      node.addTimers(
          IntStream.range(0, handlerCount)
              .mapToObj(index -> Timer.of("t" + index, "h" + index, Instant.EPOCH))
              .toList());
      node.start();
      waitUntilAsserted(() ->
          assertThat(node.runs().list(RunQuery.ALL.withOutcome(Outcome.SUCCEEDED).page(null, 100)))
              .hasSize(handlerCount));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "defaultRowFetchSize=10",
        "defaultRowFetchSize=10&adaptiveFetch=true&maxResultBuffer=10M",
        "autosave=conservative&stringtype=unspecified&binaryTransfer=false&currentSchema=app"
      })
  void aDriverParameterDoesNotStopTheNode(String parameters) throws Exception {
    assertRunsTimers(url + "&" + parameters, 60);
  }

  @Test
  void anUnresponsiveFirstHostIsSkippedHoweverLongItsTimeout() throws Exception {
    // It completes the TCP handshake and never replies. 5.2 s exceeds HikariCP's login timeout.
    try (ServerSocket unresponsive = new ServerSocket(0, 10, InetAddress.getLoopbackAddress())) {
      String hosts = url.replace("//", "//127.0.0.1:" + unresponsive.getLocalPort() + ",");
      assertRunsTimers(hosts + "&sslResponseTimeout=5200", 1);
    }
  }

  @Test
  void unknownParametersReachASocketFactory() throws Exception {
    assertRunsTimers(
        url
            + "&socketFactory="
            + RecordingSocketFactory.class.getName()
            + "&cloudSqlInstance=p:r:i",
        1);

    assertThat(INSTANCES).containsExactly("p:r:i");
  }

  @Test
  void aWrapperUrlNeedsOnlyItsDriver() throws Exception {
    String wrapped = url.replace("jdbc:", WRAPPER_PREFIX);
    assertThatThrownBy(() -> ConnectionPool.open(wrapped, null, null, 2))
        .hasMessageContaining("No JDBC driver on the class path accepts jdbc:aws-wrapper:")
        .hasMessageNotContaining("password");
    Driver driver = new WrapperDriver();
    DriverManager.registerDriver(driver);
    try {
      assertRunsTimers(wrapped, 1);
    } finally {
      DriverManager.deregisterDriver(driver);
    }
  }

  @Test
  void explicitCredentialsOverrideTheUrlAndTheLoginTimeoutEndsWithTheLogin() throws Exception {
    Properties valid = org.postgresql.Driver.parseURL(url, null);
    String invalid = url.replaceAll("(user|password)=[^&]*", "$1=invalid");
    try (HikariDataSource pool =
            ConnectionPool.open(
                invalid, valid.getProperty("user"), valid.getProperty("password"), 2);
        Connection connection = pool.getConnection()) {
      assertThat(connection.getNetworkTimeout()).isZero();
    }
  }
}
