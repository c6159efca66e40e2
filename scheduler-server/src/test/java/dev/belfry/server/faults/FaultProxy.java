package dev.belfry.server.faults;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.IntSupplier;
import java.util.function.Predicate;

/** A proxy on loopback, in front of the database or a server, that can fail as networks do. */
final class FaultProxy implements AutoCloseable {
  /** Where a connection to the database breaks, around a statement. */
  enum Break {
    /** The database never gets the statement. */
    BEFORE,
    /** The database runs it, and the client gets no reply. */
    AFTER,
    /** As AFTER, but the database is not told that its client has gone. */
    STALL
  }

  private record Trap(Break kind, Predicate<String> statement, CompletableFuture<String> sprung) {}

  private enum State {
    OPEN,
    CUT,
    SWALLOWING
  }

  static final String COMMIT = "COMMIT";

  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final IntSupplier target;
  private final boolean toDatabase;
  private final ServerSocket listener;
  private final Set<Channel> channels = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private volatile State state = State.OPEN;
  private volatile long delayMillis;

  private FaultProxy(IntSupplier target, boolean toDatabase) {
    this.target = target;
    this.toDatabase = toDatabase;
    try {
      listener = new ServerSocket(0, 200, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Threads.start("link", this::accept);
  }

  static FaultProxy toDatabase(int port) {
    return new FaultProxy(() -> port, true);
  }

  /** The port is asked for at each connection, since a server that restarts gets a new one. */
  static FaultProxy toServer(IntSupplier port) {
    return new FaultProxy(port, false);
  }

  String address() {
    return LOOPBACK.getHostAddress() + ":" + listener.getLocalPort();
  }

  /** Closes every connection, and refuses new ones. */
  void cut() {
    state = State.CUT;
    channels.forEach(Channel::close);
  }

  /** Drops all traffic, and tells neither end. */
  void swallow() {
    state = State.SWALLOWING;
  }

  void delay(Duration each) {
    delayMillis = each.toMillis();
  }

  /**
   * Breaks one connection at the first statement that matches, and gives that statement. Towards a
   * server, each request counts as a COMMIT.
   */
  CompletableFuture<String> trap(Break kind, Predicate<String> statement) {
    Trap set = new Trap(kind, statement, new CompletableFuture<>());
    trap.set(set);
    return set.sprung();
  }

  /** Ends all faults. A connection that has lost bytes cannot go on, so it is closed. */
  void heal() {
    trap.set(null);
    delayMillis = 0;
    state = State.OPEN;
    channels.stream().filter(channel -> channel.damaged).forEach(Channel::close);
  }

  @Override
  public void close() {
    closeQuietly(listener);
    cut();
  }

  private void accept() throws IOException {
    while (!listener.isClosed()) {
      Channel channel = new Channel(listener.accept());
      Threads.start("link-up", channel::serve);
    }
  }

  private static void closeQuietly(AutoCloseable socket) {
    try {
      socket.close();
    } catch (Exception expected) {
      // It is closed either way.
    }
  }

  private final class Channel {
    private final Socket client;
    private final Socket server = new Socket();
    private volatile boolean damaged;
    private volatile boolean broken;
    private volatile Trap awaitingReply;

    Channel(Socket client) {
      this.client = client;
    }

    void serve() throws IOException, InterruptedException {
      channels.add(this);
      try {
        if (state == State.CUT) {
          return;
        }
        server.connect(new InetSocketAddress(LOOPBACK, target.getAsInt()));
        server.setTcpNoDelay(true);
        client.setTcpNoDelay(true);
        Threads.start("link-down", this::relayReplies);
        if (toDatabase) {
          relayStatements();
        } else {
          relayRequests();
        }
      } finally {
        if (!broken) {
          close();
        }
      }
    }

    private void relayStatements() throws IOException, InterruptedException {
      Wire wire = new Wire(new DataInputStream(new BufferedInputStream(client.getInputStream())));
      while (true) {
        String statement = wire.next();
        Trap sprung = statement == null ? null : spring(statement);
        if (sprung != null) {
          broken = true;
          if (sprung.kind() == Break.BEFORE) {
            wire.dropLast();
          }
          send(server.getOutputStream(), wire.take());
          if (sprung.kind() != Break.STALL) {
            server.shutdownOutput();
          }
          client.close();
          sprung.sprung().complete(statement);
          return;
        }
        if (wire.isDrained()) {
          send(server.getOutputStream(), wire.take());
        }
      }
    }

    private void relayRequests() throws IOException, InterruptedException {
      for (byte[] bytes = read(client); bytes.length > 0; bytes = read(client)) {
        if (awaitingReply == null) {
          awaitingReply = spring(COMMIT);
        }
        send(server.getOutputStream(), bytes);
      }
    }

    private void relayReplies() throws IOException, InterruptedException {
      try {
        for (byte[] bytes = read(server); bytes.length > 0; bytes = read(server)) {
          if (awaitingReply != null) {
            awaitingReply.sprung().complete(COMMIT);
            return;
          }
          if (!broken) {
            send(client.getOutputStream(), bytes);
          }
        }
      } finally {
        close();
      }
    }

    private Trap spring(String statement) {
      Trap set = trap.get();
      return set != null && set.statement().test(statement) && trap.compareAndSet(set, null)
          ? set
          : null;
    }

    private byte[] read(Socket socket) throws IOException {
      InputStream in = socket.getInputStream();
      byte[] buffer = new byte[Math.max(2048, in.available())];
      return Arrays.copyOf(buffer, Math.max(0, in.read(buffer)));
    }

    private void send(OutputStream out, byte[] bytes) throws IOException, InterruptedException {
      if (delayMillis > 0) {
        Thread.sleep(delayMillis);
      }
      if (state == State.SWALLOWING) {
        damaged = true;
      }
      if (!damaged) {
        out.write(bytes);
      } else if (state == State.OPEN) {
        close();
      }
    }

    void close() {
      if (state == State.SWALLOWING) {
        damaged = true; // The news that one end has closed is swallowed as well.
        return;
      }
      closeQuietly(client);
      closeQuietly(server);
      channels.remove(this);
    }
  }
}
