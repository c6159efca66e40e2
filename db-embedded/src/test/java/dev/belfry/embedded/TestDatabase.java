package dev.belfry.embedded;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import javax.sql.DataSource;
import org.postgresql.ds.PGSimpleDataSource;
import org.testcontainers.postgresql.PostgreSQLContainer;

/**
 * A database for tests, on one server for each JVM. The server is embedded, unless {@code
 * -Dbelfry.test.url} gives a JDBC URL (with a user who can create databases, and the password) or
 * {@code -Dbelfry.test.containers=true} asks for Testcontainers.
 */
public final class TestDatabase implements AutoCloseable {
  /** Not UTC, and not a whole number of hours from it. */
  public static final String TIME_ZONE = "Asia/Kathmandu";

  private static final Set<TestDatabase> OPEN = ConcurrentHashMap.newKeySet();
  private static String serverUrl;
  private static TestDatabase shared;

  private final String name = "belfry_test_" + UUID.randomUUID().toString().replace("-", "");

  private final List<Role> roles = new CopyOnWriteArrayList<>();

  /** A login role, and the URL at which it reaches the database. */
  public record Role(String name, String url) {
    public DataSource dataSource() {
      return TestDatabase.dataSource(url);
    }
  }

  private TestDatabase() {}

  /** The one database that this JVM's tests share. Closing it does nothing. */
  public static synchronized TestDatabase shared() {
    if (shared == null) {
      shared = create();
    }
    return shared;
  }

  /** A new, empty database, which is dropped on close. */
  public static TestDatabase create() {
    return createFrom("template0");
  }

  /** A clone of this database, which must have no open connection. */
  public TestDatabase createClone() {
    return createFrom(name);
  }

  private static TestDatabase createFrom(String template) {
    TestDatabase database = new TestDatabase();
    executeAsAdmin(
        "CREATE DATABASE " + database.name + " TEMPLATE " + template + " ENCODING 'UTF8'");
    OPEN.add(database);
    executeAsAdmin("ALTER DATABASE " + database.name + " SET timezone = '" + TIME_ZONE + "'");
    return database;
  }

  /** A JDBC URL with the user and password in it. It always has a query, so add to it with "&". */
  public String url() {
    return serverUrl().replaceFirst("(//[^/?]*)[^?]*", "$1/" + name);
  }

  /** A source of unpooled connections. */
  public DataSource dataSource() {
    return dataSource(url());
  }

  /** Creates a role without privileges, which is dropped with this database. */
  public Role createRole() {
    String roleName = "Belfry-" + UUID.randomUUID();
    String password = UUID.randomUUID().toString();
    executeAsAdmin("CREATE ROLE \"%s\" LOGIN PASSWORD '%s'".formatted(roleName, password));
    String url =
        url()
            .replaceFirst("([?&]user=)[^&]*", "$1" + roleName)
            .replaceFirst("([?&]password=)[^&]*", "$1" + password);
    Role role = new Role(roleName, url);
    roles.add(role);
    return role;
  }

  /** Runs SQL as the server's administrator, and returns its first value or null. */
  public String execute(String sql) throws SQLException {
    return Sql.query(dataSource(), sql);
  }

  @Override
  public void close() {
    synchronized (TestDatabase.class) {
      if (equals(shared)) {
        return;
      }
    }
    drop();
  }

  private void drop() {
    if (OPEN.remove(this)) {
      executeAsAdmin("DROP DATABASE " + name + " WITH (FORCE)");
      roles.forEach(role -> executeAsAdmin("DROP ROLE \"" + role.name() + "\""));
    }
  }

  private static synchronized String serverUrl() {
    if (serverUrl == null) {
      serverUrl = startServer();
    }
    return serverUrl;
  }

  private static String startServer() {
    String provided = System.getProperty("belfry.test.url", "");
    if (!provided.isBlank()) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> OPEN.forEach(TestDatabase::drop)));
      return provided;
    }
    if (Boolean.getBoolean("belfry.test.containers")) {
      return Container.start();
    }
    EmbeddedDatabase server = EmbeddedDatabase.temporary();
    return server.jdbcUrl() + "?user=" + server.user() + "&password=" + server.password();
  }

  private static void executeAsAdmin(String sql) {
    try (Connection connection = dataSource(serverUrl()).getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute(sql);
    } catch (SQLException e) {
      throw new IllegalStateException("The test server refused: " + sql, e);
    }
  }

  private static DataSource dataSource(String url) {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(url);
    return source;
  }

  /** Apart, so that Testcontainers is loaded only when asked for. It removes the container. */
  private static final class Container {
    static String start() {
      PostgreSQLContainer container = new PostgreSQLContainer("postgres:18");
      // The default command turns fsync off.
      container.setCommand("postgres", "-c", "max_connections=200");
      container.start();
      return "jdbc:postgresql://%s:%d/%s?user=%s&password=%s"
          .formatted(
              container.getHost(),
              container.getMappedPort(PostgreSQLContainer.POSTGRESQL_PORT),
              container.getDatabaseName(),
              container.getUsername(),
              container.getPassword());
    }
  }
}
