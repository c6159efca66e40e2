package dev.belfry.benchmarks;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A loopback proxy to the database, which delays each request and counts statements. */
final class DatabaseProxy implements AutoCloseable {
  private final ServerSocket listener;
  private final Database target;
  private final long delayNanos;
  private final AtomicLong statements = new AtomicLong();
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();

  DatabaseProxy(Database target, Duration delay) throws IOException {
    this.listener = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
    this.target = target;
    this.delayNanos = delay.toNanos();
    threads.execute(this::acceptConnections);
  }

  Database database() {
    return target.viaProxy(listener.getLocalPort());
  }

  /** The statements sent so far, BEGIN, COMMIT and a pool's checks among them. */
  long statements() {
    return statements.get();
  }

  private void acceptConnections() {
    try {
      while (true) {
        Socket client = listener.accept();
        sockets.add(client);
        InetAddress host = InetAddress.getAllByName(target.getProperty("PGHOST"))[0];
        Socket server = new Socket(host, Integer.parseInt(target.getProperty("PGPORT")));
        threads.execute(() -> forwardBytes(client, server, new RequestReader()));
        threads.execute(() -> forwardBytes(server, client, null));
      }
    } catch (IOException e) {
      if (!listener.isClosed()) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private void forwardBytes(Socket from, Socket to, @Nullable RequestReader requests) {
    byte[] buffer = new byte[256 * 1024];
    try (from;
        to) {
      to.setTcpNoDelay(true);
      InputStream in = from.getInputStream();
      for (int length = in.read(buffer); length > 0; length = in.read(buffer)) {
        if (requests != null) {
          long releaseNanos = System.nanoTime() + delayNanos;
          requests.read(buffer, length);
          Threads.sleepUntil(releaseNanos);
        }
        to.getOutputStream().write(buffer, 0, length);
      }
    } catch (IOException e) {
      // The other direction has closed both sockets, which is how every connection ends.
    } finally {
      sockets.remove(from);
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdown();
  }

  /** Follows the client's messages: a type byte (the first has none), a length, then a body. */
  private final class RequestReader {
    private int headerBytes = 1;
    private int length;
    private int remainingBodyBytes;

    void read(byte[] bytes, int end) {
      int at = 0;
      while (at < end) {
        if (remainingBodyBytes > 0) {
          int skipped = Math.min(remainingBodyBytes, end - at);
          remainingBodyBytes -= skipped;
          at += skipped;
        } else {
          readHeaderByte(bytes[at++]);
        }
      }
    }

    private void readHeaderByte(byte next) {
      if (headerBytes == 0 && (next == 'Q' || next == 'E')) {
        statements.incrementAndGet();
      }
      // After four more bytes the type has been shifted out, and the length remains.
      length = (length << 8) | (next & 0xff);
      if (++headerBytes == 5) {
        remainingBodyBytes = length - 4;
        headerBytes = 0;
      }
    }
  }
}
