package dev.belfry.embedded;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * A reference to the PostgreSQL server that lives under a home directory. The server is durable,
 * listens on loopback only and asks for a generated password. Everyone who opens the same home, in
 * this process or another, shares it, and the last to close stops it.
 *
 * <p>Thread-safe. Failures are {@link IllegalStateException}s whose message names the cause.
 */
public final class EmbeddedDatabase implements AutoCloseable {
  private final SharedServer server;
  private final int port;
  private final @Nullable Reaper reaper;
  private final Supervisor supervisor;
  private final AtomicBoolean closed = new AtomicBoolean();

  private EmbeddedDatabase(SharedServer server, @Nullable Reaper reaper) throws IOException {
    this.server = server;
    this.port = server.acquire();
    this.reaper = reaper;
    this.supervisor = new Supervisor(server, port);
  }

  /**
   * Opens the server under {@code home}, creating or starting it if necessary. A process that ends
   * without closing leaves the server running for the next one to adopt.
   */
  public static EmbeddedDatabase open(Path home) {
    try {
      return new EmbeddedDatabase(SharedServer.forHome(home), null);
    } catch (IOException e) {
      throw toFailure("start the embedded database in " + home, e);
    }
  }

  /** As {@link #open}, and until it is closed restarts the server whenever that has died. */
  public static EmbeddedDatabase openSupervised(Path home) {
    EmbeddedDatabase database = open(home);
    database.supervisor.start();
    return database;
  }

  /** Starts a server of its own, which is deleted on close or when this JVM ends in any way. */
  public static EmbeddedDatabase temporary() {
    try {
      Path home = Files.createTempDirectory("belfry-db-");
      SharedServer server = SharedServer.forHome(home);
      Reaper reaper = new Reaper(home, server.postmaster().buildKillCommand());
      try {
        return new EmbeddedDatabase(server, reaper);
      } catch (IOException e) {
        reaper.reap();
        throw e;
      }
    } catch (IOException e) {
      throw toFailure("start a temporary database", e);
    }
  }

  /** The address of the database. It holds neither user nor password. */
  public String jdbcUrl() {
    return "jdbc:postgresql://" + Postmaster.HOST + ":" + port + "/postgres";
  }

  /** The superuser's name. */
  public String user() {
    return DataDirectory.USER;
  }

  /** The password that was generated when the database was created. */
  public String password() {
    return server.password();
  }

  /** A new source of unpooled connections. */
  public DataSource dataSource() {
    PGSimpleDataSource source = new PGSimpleDataSource();
    source.setUrl(jdbcUrl());
    source.setUser(user());
    source.setPassword(password());
    return source;
  }

  /** Whether the server runs at {@link #jdbcUrl}. Also true during its crash recovery. */
  public boolean isRunning() {
    try {
      return server.postmaster().isRunningOn(port);
    } catch (IOException e) {
      throw toFailure("read the embedded database's status", e);
    }
  }

  /** For fault tests: ends the server at once, with no checkpoint, for all who use it. */
  public void crash() {
    requireOpen();
    try {
      server.crash();
    } catch (IOException e) {
      throw toFailure("crash the embedded database", e);
    }
  }

  /** Starts the server again on the same port, after a clean stop if it is running. */
  public void restart() {
    requireOpen();
    try {
      server.restart(port);
    } catch (IOException e) {
      throw toFailure("restart the embedded database", e);
    }
  }

  /** Releases the server, and stops it if this was the last reference. Idempotent. */
  @Override
  public void close() {
    if (closed.getAndSet(true)) {
      return;
    }
    supervisor.stop();
    try {
      if (reaper != null) {
        reaper.reap();
        server.unregister();
      } else {
        server.release();
      }
    } catch (IOException e) {
      throw toFailure("stop the embedded database", e);
    }
  }

  private void requireOpen() {
    if (closed.get()) {
      throw new IllegalStateException("The embedded database is closed");
    }
  }

  private static IllegalStateException toFailure(String action, IOException e) {
    // The file system's exceptions give only a path as their message; their type is the cause.
    String cause = e.getClass() == IOException.class ? e.getMessage() : e.toString();
    return new IllegalStateException("Cannot " + action + ": " + cause, e);
  }
}
