package dev.belfry.embedded;

import static dev.belfry.embedded.Sql.query;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

class EmbeddedDatabaseTest {
  private static final Duration TIMEOUT = Duration.ofMinutes(2);

  /** Shared, to pay for initdb once. Every test leaves its server stopped. */
  private static Path home;

  private final List<JavaProcess> children = new ArrayList<>();

  /** Opens a database, and closes it when it reads a line. */
  public static final class User {
    public static void main(String[] args) throws IOException, SQLException {
      try (EmbeddedDatabase database =
          args.length == 0
              ? EmbeddedDatabase.temporary()
              : EmbeddedDatabase.open(Path.of(args[0]))) {
        System.out.println("open " + query(database.dataSource(), "SHOW data_directory"));
        new BufferedReader(new InputStreamReader(System.in, UTF_8)).readLine();
      }
    }
  }

  @BeforeAll
  static void createHome(@TempDir Path directory) throws SQLException {
    home = directory.resolve("a \"home\" with $odd `name`");
    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      query(database.dataSource(), "CREATE TABLE kept AS SELECT 'É利😀' AS word");
    }
  }

  @AfterEach
  void stopEverything() {
    children.forEach(JavaProcess::close);
    if (Files.exists(getPidFile(home))) {
      EmbeddedDatabase.open(home).close();
    }
  }

  @Test
  void isDurablePrivateAndOnLoopback() throws Exception {
    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      assertThat(query(database.dataSource(), "SHOW fsync")).isEqualTo("on");
      assertThat(query(database.dataSource(), "SHOW synchronous_commit")).isEqualTo("on");
      assertThat(query(database.dataSource(), "SHOW listen_addresses")).isEqualTo("127.0.0.1");
      assertThat(query(database.dataSource(), "SHOW server_version_num"))
          .isGreaterThanOrEqualTo("170000");
      assertThat(query(database.dataSource(), "SELECT lower(word) FROM kept")).isEqualTo("é利😀");
      assertThat(database.jdbcUrl()).doesNotContain(database.password());
      assertThatThrownBy(
              () -> DriverManager.getConnection(database.jdbcUrl(), database.user(), "wrong"))
          .hasMessageContaining("password authentication failed");
      assertThat(readPermissions(home.resolve("postgres"))).isEqualTo("rwx------");
      assertThat(readPermissions(home.resolve("postgres/password"))).isEqualTo("rw-------");
    }
  }

  @Test
  void closingTheLastReferenceStopsTheServer() throws Exception {
    JavaProcess child = startUser(home);
    EmbeddedDatabase first = EmbeddedDatabase.open(home);
    EmbeddedDatabase second = EmbeddedDatabase.open(home);
    child.awaitLine("open ");
    ProcessHandle server = findPostmaster(home);

    first.close();
    first.close();
    child.send("");
    assertThat(child.awaitExit()).isZero();
    assertHasData(second);

    JavaProcess last = startUser(home);
    last.awaitLine("open ");
    second.close();
    assertThat(findPostmaster(home)).isEqualTo(server);
    last.send("");
    assertThat(last.awaitExit()).isZero();
    assertThat(getPidFile(home)).doesNotExist();
  }

  @Test
  void adoptsTheServerOfAKilledProcess() throws Exception {
    JavaProcess child = startUser(home);
    child.awaitLine("open ");
    ProcessHandle server = findPostmaster(home);
    child.kill();

    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      assertHasData(database);
      assertThat(findPostmaster(home)).isEqualTo(server);
    }
    assertThat(getPidFile(home)).doesNotExist();
  }

  @Test
  void recoversWhenTheServerDiedAndAnotherProcessHasItsId() throws Exception {
    JavaProcess child = startUser(home);
    child.awaitLine("open ");
    child.kill();
    findPostmaster(home).destroyForcibly();
    List<String> lines = new ArrayList<>(Files.readAllLines(getPidFile(home)));
    Process unrelated = new ProcessBuilder("cat").start();
    lines.set(0, Long.toString(unrelated.pid()));
    Files.write(getPidFile(home), lines);

    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      assertHasData(database);
      assertThat(unrelated.isAlive()).isTrue();
    } finally {
      unrelated.destroy();
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX) // macOS has no setsid command.
  void sigintToTheStartingProcessGroupDoesNotStopTheServer() throws Exception {
    JavaProcess child = JavaProcess.of(User.class).through("setsid").start(home.toString());
    children.add(child);
    child.awaitLine("open ");
    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      child.freeze(); // Or it could end on the first signal, and leave no group for the second.
      JavaProcess.signal("INT", -child.pid());
      // A JVM that was started in the background ignores SIGINT.
      JavaProcess.signal("KILL", -child.pid());
      child.awaitExit();
      assertHasData(database);
    }
  }

  @Test
  void restartsOnTheSamePortWithWhatWasCommittedBeforeACrash() throws Exception {
    try (EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      query(database.dataSource(), "CREATE TABLE before_crash AS SELECT 7");
      database.crash();
      assertThatThrownBy(() -> assertHasData(database)).isInstanceOf(SQLException.class);
      database.restart();
      assertThat(query(database.dataSource(), "TABLE before_crash")).isEqualTo("7");
    }
  }

  @Test
  void aSupervisedServerIsRestartedAndIsNotRunningWhileThatFails() throws Exception {
    Path settings = home.resolve("postgres/data/postgresql.auto.conf");
    try (EmbeddedDatabase database = EmbeddedDatabase.openSupervised(home)) {
      ProcessHandle killed = findPostmaster(home);
      killed.destroyForcibly();
      await().atMost(TIMEOUT).until(() -> killed.info().commandLine().isEmpty());
      await().atMost(TIMEOUT).ignoreExceptions().untilAsserted(() -> assertHasData(database));
      assertThat(database.isRunning()).isTrue();

      Files.writeString(settings, "shared_buffers = plenty\n");
      database.crash();
      assertThat(database.isRunning()).isFalse();
    } finally {
      Files.writeString(settings, "");
    }
    assertThat(getPidFile(home)).doesNotExist();
  }

  @Test
  void selectsAnotherPortWhenItsPortIsInUse() throws Exception {
    int port = Integer.parseInt(Files.readString(home.resolve("postgres/port")).strip());
    try (ServerSocket taken = new ServerSocket(port, 1, InetAddress.getLoopbackAddress());
        EmbeddedDatabase database = EmbeddedDatabase.open(home)) {
      assertThat(URI.create(database.jdbcUrl().substring("jdbc:".length())).getPort())
          .isNotEqualTo(taken.getLocalPort());
      assertHasData(database);
    }
  }

  @Test
  void twoProcessesStartTogetherAfterOneWasKilledDuringInitdb(@TempDir Path newHome)
      throws Exception {
    JavaProcess killed = startUser(newHome);
    await()
        .atMost(TIMEOUT)
        .pollInterval(Duration.ofMillis(10))
        .until(() -> hasInitdbStarted(newHome));
    killed.kill();

    List<JavaProcess> pair = List.of(startUser(newHome), startUser(newHome));
    pair.forEach(child -> child.awaitLine("open "));
    pair.forEach(child -> child.send(""));
    assertThat(pair).allSatisfy(child -> assertThat(child.awaitExit()).isZero());
    assertThat(getPidFile(newHome)).doesNotExist();
  }

  @Test
  void aTemporaryDatabaseIsDeletedWhenItsJvmIsKilled() throws Exception {
    JavaProcess child = JavaProcess.start(User.class);
    children.add(child);
    Path data = Path.of(child.awaitLine("open ").substring("open ".length()));
    Path temporaryHome = data.getParent().getParent();
    ProcessHandle server = findPostmaster(temporaryHome);
    child.freeze();
    child.thaw();
    child.kill();

    await().atMost(TIMEOUT).until(() -> !Files.exists(temporaryHome));
    await().atMost(TIMEOUT).until(() -> server.info().commandLine().isEmpty());
  }

  @Test
  void refusesAHomeThatAnotherContainerIsUsing() throws IOException {
    startUser(home).awaitLine("open ");
    Files.writeString(home.resolve("postgres/namespace"), "pid:[1]");

    assertThatThrownBy(() -> EmbeddedDatabase.open(home)).hasMessageContaining("another container");
  }

  @Test
  void anInvalidSettingIsReportedWithTheServerLog() throws IOException {
    Path settings = home.resolve("postgres/data/postgresql.auto.conf");
    Files.writeString(settings, "shared_buffers = plenty\n");
    try {
      assertThatThrownBy(() -> EmbeddedDatabase.open(home))
          .isInstanceOf(IllegalStateException.class)
          .hasMessageContaining("shared_buffers");
    } finally {
      Files.writeString(settings, "");
    }
  }

  @Test
  void aCacheThatOthersCanReplaceIsNotTrusted(@TempDir Path directory) throws IOException {
    Path cache = PrivateFiles.createPrivateDirectory(directory.resolve("belfry"));
    Files.setPosixFilePermissions(directory, PosixFilePermissions.fromString("rwxrwxrwx"));
    assertThatThrownBy(() -> PrivateFiles.requireSafeParents(cache))
        .hasMessageContaining("other users can change");
  }

  @Test
  void anUnsupportedPlatformIsNamed() {
    assertThatThrownBy(() -> Binaries.getPlatformName("Windows 11", "amd64"))
        .hasMessageContaining("Windows 11");
  }

  private JavaProcess startUser(Path at) {
    JavaProcess child = JavaProcess.start(User.class, at.toString());
    children.add(child);
    return child;
  }

  private static boolean hasInitdbStarted(Path at) throws IOException {
    if (!Files.exists(at.resolve("postgres"))) {
      return false;
    }
    try (Stream<Path> files = Files.list(at.resolve("postgres"))) {
      return files.anyMatch(file -> Files.exists(file.resolve("PG_VERSION")));
    }
  }

  private static void assertHasData(EmbeddedDatabase database) throws SQLException {
    assertThat(query(database.dataSource(), "TABLE kept")).isEqualTo("É利😀");
  }

  private static ProcessHandle findPostmaster(Path at) throws IOException {
    return ProcessHandle.of(Long.parseLong(Files.readAllLines(getPidFile(at)).get(0)))
        .orElseThrow();
  }

  private static Path getPidFile(Path at) {
    return at.resolve("postgres/data/postmaster.pid");
  }

  private static String readPermissions(Path path) throws IOException {
    return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
  }
}
