package dev.belfry.embedded;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides who starts and who stops the server of one home.
 *
 * <p>Two file locks do it, and the system drops both when a process dies. {@code control.lock} is
 * held exclusively while a process acquires, releases, starts or stops the server. {@code
 * users.lock} is held shared by every process that has the server open, so a closing process that
 * can lock it exclusively is the last. File locks belong to the whole process, hence one instance
 * for each home, with a reference count.
 */
final class SharedServer {
  private static final Map<Path, SharedServer> BY_DIRECTORY = new HashMap<>();

  private final DataDirectory directory;
  private final Postmaster postmaster;
  private @Nullable FileChannel usersLock;
  private int referenceCount;
  private volatile String password = "";

  private SharedServer(Path root) throws IOException {
    PostgresCommands commands = new PostgresCommands(Binaries.install(root), root);
    directory = new DataDirectory(root, commands);
    postmaster = new Postmaster(directory, commands);
  }

  static SharedServer forHome(Path home) throws IOException {
    Path root = PrivateFiles.createPrivateDirectory(home.resolve("postgres"));
    synchronized (BY_DIRECTORY) {
      SharedServer server = BY_DIRECTORY.get(root);
      if (server == null) {
        server = new SharedServer(root);
        BY_DIRECTORY.put(root, server);
      }
      return server;
    }
  }

  Postmaster postmaster() {
    return postmaster;
  }

  String password() {
    return password;
  }

  /** Makes sure that the server runs, and returns its port. */
  synchronized int acquire() throws IOException {
    return runWithControlLock(() -> {
      if (usersLock == null) {
        requireSamePidNamespace();
      }
      directory.createIfAbsent();
      password = directory.readPassword();
      int port = postmaster.ensureRunning();
      if (usersLock == null) {
        FileChannel channel = openLock("users.lock");
        channel.lock(0, Long.MAX_VALUE, true);
        usersLock = channel;
      }
      referenceCount++;
      return port;
    });
  }

  synchronized void release() throws IOException {
    if (--referenceCount > 0) {
      return;
    }
    runWithControlLock(() -> {
      releaseUsersLock();
      if (isUnused()) {
        postmaster.stop("fast");
      }
      return 0;
    });
  }

  /** Unregisters a server whose directory has been deleted. */
  synchronized void unregister() throws IOException {
    releaseUsersLock();
    synchronized (BY_DIRECTORY) {
      BY_DIRECTORY.remove(directory.root());
    }
  }

  synchronized void crash() throws IOException {
    runWithControlLock(() -> {
      postmaster.stop("immediate");
      return 0;
    });
  }

  synchronized void restart(int port) throws IOException {
    int actual =
        runWithControlLock(() -> {
          postmaster.stop("fast");
          return postmaster.ensureRunning();
        });
    requireSamePort(port, actual);
  }

  /** Starts the server if it has died, unless this process has released it in the meantime. */
  synchronized void recover(int port) throws IOException {
    if (usersLock != null) {
      requireSamePort(port, runWithControlLock(postmaster::ensureRunning));
    }
  }

  private static void requireSamePort(int expected, int actual) throws IOException {
    if (actual != expected) {
      throw new IOException("another program took port " + expected + "; it now uses " + actual);
    }
  }

  /**
   * A server in another PID namespace is invisible from here. It would be considered dead, and a
   * second server on the same files would destroy them.
   */
  private void requireSamePidNamespace() throws IOException {
    Path namespace = Path.of("/proc/self/ns/pid");
    String here =
        Files.isSymbolicLink(namespace) ? Files.readSymbolicLink(namespace).toString() : "host";
    Path file = directory.root().resolve("namespace");
    if (isUnused()) {
      Files.writeString(file, here);
    } else if (!Files.readString(file).equals(here)) {
      throw new IOException(
          "it is in use from another container. Containers must share a database by its URL");
    }
  }

  /** Only for when this process does not hold the lock: closing any channel would drop it. */
  private boolean isUnused() throws IOException {
    try (FileChannel channel = openLock("users.lock")) {
      return channel.tryLock() != null;
    }
  }

  private void releaseUsersLock() throws IOException {
    Objects.requireNonNull(usersLock).close();
    usersLock = null;
  }

  private int runWithControlLock(LockedAction step) throws IOException {
    // A pending interrupt, common at shutdown, would close the channel before it is locked.
    boolean interrupted = Thread.interrupted();
    try (FileChannel control = openLock("control.lock")) {
      control.lock();
      return step.run();
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private FileChannel openLock(String name) throws IOException {
    return FileChannel.open(directory.root().resolve(name), CREATE, READ, WRITE);
  }

  private interface LockedAction {
    int run() throws IOException;
  }
}
