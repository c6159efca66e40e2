package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds, starts and stops PostgreSQL's main process. Callers hold the control lock. {@code pg_ctl}
 * puts the server in a session of its own, so a terminal's Ctrl-C does not reach it.
 */
final class Postmaster {
  static final String HOST = "127.0.0.1";

  private static final Logger LOG = LoggerFactory.getLogger(Postmaster.class);
  private static final Duration START_STOP_TIMEOUT = Duration.ofMinutes(10);
  private static final String TIMEOUT_OPTION = "--timeout=" + START_STOP_TIMEOUT.toSeconds();
  private static final String LOG_FILE = "postgres.log";

  // Lines of postmaster.pid.
  private static final int PID_LINE = 0;
  private static final int PORT_LINE = 3;
  private static final int STATUS_LINE = 7;

  /** On the command line, where no configuration file can undo them. */
  private static final String FIXED_SETTINGS =
      "-c listen_addresses="
          + HOST
          + " -c unix_socket_directories= -c fsync=on -c synchronous_commit=on";

  /** Start failures that a retry resolves: leftover backends, a port race or a PID file race. */
  private static final List<String> TRANSIENT_FAILURES =
      List.of("is still in use", "Address already in use", "\"postmaster.pid\" already exists");

  private final DataDirectory directory;
  private final PostgresCommands commands;

  /** Distinguishes this directory's server from a process that reuses a dead server's PID. */
  private final String commandLineMarker;

  Postmaster(DataDirectory directory, PostgresCommands commands) {
    this.directory = directory;
    this.commands = commands;
    this.commandLineMarker =
        "belfry.home=" + UUID.nameUUIDFromBytes(directory.root().toString().getBytes(UTF_8));
  }

  /** Adopts the running server or starts one, and returns its port once it accepts connections. */
  int ensureRunning() throws IOException {
    long deadline = System.nanoTime() + START_STOP_TIMEOUT.toNanos();
    int failedStarts = 0;
    while (System.nanoTime() - deadline < 0) {
      List<String> state = readPidFile();
      if (!isAlive(state)) {
        Optional<String> failure = start();
        if (failure.isEmpty()) {
          continue;
        }
        if (++failedStarts > 100
            || TRANSIENT_FAILURES.stream().noneMatch(failure.get()::contains)) {
          throw new IOException("PostgreSQL did not start: " + failure.get());
        }
      } else if (state.size() > STATUS_LINE && state.get(STATUS_LINE).strip().equals("ready")) {
        return Integer.parseInt(state.get(PORT_LINE).strip());
      }
      sleepBeforeRetry();
    }
    throw new IOException("PostgreSQL is not ready; see " + directory.root().resolve(LOG_FILE));
  }

  /** Whether the main process exists. It may still be replaying its log. */
  boolean isRunning() throws IOException {
    return isAlive(readPidFile());
  }

  /** As {@link #isRunning}, and whether the server was started on {@code port}. */
  boolean isRunningOn(int port) throws IOException {
    List<String> state = readPidFile();
    return isAlive(state)
        && state.size() > PORT_LINE
        && state.get(PORT_LINE).strip().equals(Integer.toString(port));
  }

  /** Does nothing if the server is not running. The mode is one of {@code pg_ctl}'s. */
  void stop(String mode) throws IOException {
    if (isAlive(readPidFile())) {
      commands.run("pg_ctl", directory.getPgData(), buildStopArguments(mode)).requireSuccess();
      LOG.debug("Stopped the embedded PostgreSQL in {}", directory.root());
    }
  }

  /** A command that ends the server at once. */
  List<String> buildKillCommand() {
    return commands.buildCommand(
        "pg_ctl", List.of("stop", "--mode=immediate", "--pgdata=" + directory.getPgData()));
  }

  private static List<String> buildStopArguments(String mode) {
    return List.of("stop", "--mode=" + mode, TIMEOUT_OPTION);
  }

  /** Returns PostgreSQL's log output if the start failed. */
  private Optional<String> start() throws IOException {
    // PostgreSQL would trust a reused or zombie process id. Its shared memory check, which does
    // not need this file, still prevents a second server on the same data.
    Files.deleteIfExists(getPidFile());
    Path log = directory.root().resolve(LOG_FILE);
    long logOffset = Files.exists(log) ? Files.size(log) : 0;
    String options = "-c " + commandLineMarker + " -p " + choosePort() + " " + FIXED_SETTINGS;
    PostgresCommands.Result result =
        commands.run(
            "pg_ctl",
            directory.getPgData(),
            List.of(
                "start", "--silent", TIMEOUT_OPTION, "--log=" + LOG_FILE, "--options=" + options));
    if (result.status() == 0) {
      LOG.debug("Started the embedded PostgreSQL in {}", directory.root());
      if (!isAlive(readPidFile())) {
        return Optional.of("its process cannot be found; see " + log);
      }
      return Optional.empty();
    }
    if (!Files.exists(log)) {
      return Optional.of(result.output());
    }
    try (InputStream in = Files.newInputStream(log)) {
      in.skipNBytes(logOffset);
      String logOutput = new String(in.readNBytes(4096), UTF_8).strip();
      return Optional.of(logOutput.isEmpty() ? result.output() : logOutput);
    }
  }

  /** Keeps the last port if it can, so that disconnected clients can reconnect. */
  private int choosePort() throws IOException {
    Path file = directory.root().resolve("port");
    String last = Files.exists(file) ? Files.readString(file, ISO_8859_1).strip() : "";
    if (last.matches("[1-5]?\\d{4}") && isFree(Integer.parseInt(last))) {
      return Integer.parseInt(last);
    }
    for (int attempt = 0; attempt < 100; attempt++) {
      // Below the range from which the system gives ports to outgoing connections.
      int port = ThreadLocalRandom.current().nextInt(20_000, 32_000);
      if (isFree(port)) {
        PrivateFiles.writeAtomically(file, port + "\n");
        return port;
      }
    }
    throw new IOException("found no free port on " + HOST);
  }

  private static boolean isFree(int port) throws IOException {
    InetAddress host = InetAddress.getByAddress(new byte[] {127, 0, 0, 1});
    try (ServerSocket socket = new ServerSocket(port, 1, host)) {
      return socket.isBound();
    } catch (BindException e) {
      return false;
    }
  }

  private boolean isAlive(List<String> state) {
    return !state.isEmpty()
        && state.get(PID_LINE).matches("\\d{1,10}")
        && ProcessHandle.of(Long.parseLong(state.get(PID_LINE)))
            .flatMap(process -> process.info().commandLine())
            .filter(line -> line.contains(commandLineMarker))
            .isPresent();
  }

  private List<String> readPidFile() throws IOException {
    try {
      return Files.readAllLines(getPidFile(), ISO_8859_1);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }

  private Path getPidFile() {
    return directory.getPgData().resolve("postmaster.pid");
  }

  private static void sleepBeforeRetry() throws InterruptedIOException {
    try {
      Thread.sleep(100);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException("interrupted while waiting for PostgreSQL");
    }
  }
}
