package dev.belfry.server.faults;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.client.BelfryClient;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.BelfryBuilder;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.BelfryException;
import dev.belfry.server.api.ApiServer;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.quartz.SchedulerException;
import org.slf4j.LoggerFactory;

/** The process of a {@link NodeProcess}. It takes commands from its input, and ends with it. */
final class NodeProcessMain {
  static final String URL = "FAULTS_URL";
  static final String PORT = "Serving on port ";
  static final String READY = "The member is ready";

  private static final String TOKEN = "token-of-the-fault-suite";
  private static final int START_TRIES = 600;

  private final List<Connection> borrowedConnections = new ArrayList<>();
  private HikariDataSource pool;

  private NodeProcessMain() {}

  public static void main(String[] arguments) throws Exception {
    reduceLogging();
    NodeProcessMain member = new NodeProcessMain();
    NodeSettings settings =
        JobEnvironment.settings(arguments[1], Duration.parse(arguments[2]))
            .classLoader(without(arguments[3]));
    Belfry node = member.connect(NodeProcess.Role.valueOf(arguments[0]), settings);
    JobEnvironment.install(
        node, new Ledger(Path.of(arguments[4]), Long.parseLong(arguments[5])), member.pool);
    Runtime.getRuntime().addShutdownHook(new Thread(() -> node.drain(Duration.ofMinutes(1))));
    retry(() -> {
      node.start();
      return true;
    });
    System.out.println(READY);
    BufferedReader input = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    for (String line = input.readLine(); line != null; line = input.readLine()) {
      int space = line.indexOf(' ');
      System.out.println(
          line.substring(space + 1) + " " + member.executeCommand(line.substring(0, space)));
    }
    Runtime.getRuntime().halt(1);
  }

  /** Jobs fail by design here, and a pool logs each broken connection with a stack trace. */
  static void reduceLogging() {
    ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.WARN);
    ((Logger) LoggerFactory.getLogger("dev.belfry.internal.facade")).setLevel(Level.ERROR);
    ((Logger) LoggerFactory.getLogger("com.zaxxer")).setLevel(Level.ERROR);
  }

  private Belfry connect(NodeProcess.Role role, NodeSettings settings) throws Exception {
    String url = System.getenv(URL);
    if (role == NodeProcess.Role.WORKER) {
      settings.queue(Kind.PAYMENTS, 0);
      return retry(() -> BelfryClient.connect(url, TOKEN, settings));
    }
    pool = retry(() -> ConnectionPool.open(url, null, null, ConnectionPool.DEFAULT_SIZE));
    PostgresStore store =
        retry(() -> PostgresStore.open(pool, BelfryBuilder.DEFAULT_CLUSTER, settings));
    Belfry node = new BelfryScheduler(store, settings, false);
    if (role == NodeProcess.Role.SERVER) {
      System.out.println(
          PORT
              + ApiServer.start(
                      new ApiServer.Options(0, TOKEN), new PostgresServerStore(store), node)
                  .port());
    }
    return node;
  }

  /** A process may be started in the middle of another fault. */
  private static <T> T retry(Callable<T> step) throws Exception {
    for (int tries = 1; ; tries++) {
      try {
        return step.call();
      } catch (BelfryException | SchedulerException e) {
        if (tries == START_TRIES) {
          throw e;
        }
        Thread.sleep(300);
      }
    }
  }

  private static ClassLoader without(String hidden) {
    return new ClassLoader(NodeProcessMain.class.getClassLoader()) {
      @Override
      protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        if (name.equals(hidden)) {
          throw new ClassNotFoundException(name);
        }
        return super.loadClass(name, resolve);
      }
    };
  }

  private String executeCommand(String command) throws SQLException {
    return switch (command) {
      case "exhaust" -> Boolean.toString(exhaustPool());
      case "release" -> release();
      case "vitals" -> vitals();
      default -> throw new IllegalArgumentException(command);
    };
  }

  /** Takes every connection but the one that the node keeps. */
  private boolean exhaustPool() {
    try {
      while (borrowedConnections.size() < pool.getMaximumPoolSize() - 1) {
        borrowedConnections.add(pool.getConnection());
      }
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private String release() throws SQLException {
    for (Connection connection : borrowedConnections) {
      connection.close();
    }
    borrowedConnections.clear();
    return "released";
  }

  private static String vitals() {
    ManagementFactory.getMemoryMXBean().gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed()
        + " "
        + ManagementFactory.getThreadMXBean().getThreadCount()
        + " "
        + System.currentTimeMillis();
  }
}
