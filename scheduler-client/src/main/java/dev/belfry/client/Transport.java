package dev.belfry.client;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Problem;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.BelfryException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.NoSuchAlgorithmException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLHandshakeException;
import javax.net.ssl.SSLParameters;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests. All calls stay with one server until it fails, and then move to the next. Each
 * request in progress has its own connection, so none waits behind another.
 */
final class Transport {
  private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(2);
  private static final long MAX_BACKOFF_MILLIS = 1_000;

  private static final String PROBLEM_TYPE_PREFIX = "urn:belfry:problem:";

  private final List<String> servers;
  private final Supplier<String> token;
  private final Duration retryTimeout;
  private final HttpClient http;
  private final AtomicInteger currentServerIndex = new AtomicInteger();
  private volatile boolean hasConnected;
  private volatile boolean closed;

  Transport(ClientSettings settings) {
    servers = settings.urls;
    token = settings.token;
    retryTimeout = settings.patience;
    HttpClient.Builder builder =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(CONNECT_TIMEOUT)
            .executor(Runnable::run);
    if (settings.tls != null) {
      builder.sslContext(settings.tls);
    } else if (servers.stream().noneMatch(url -> url.matches("(?i)https.*"))) {
      // Loading the trust store would be much of the run time of a short command.
      builder.sslContext(createUnusedSslContext()).sslParameters(new SSLParameters());
    }
    http = builder.build();
  }

  private static SSLContext createUnusedSslContext() {
    try {
      return SSLContext.getInstance("TLS");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Requests in progress complete, and then the connections and the client's thread end. */
  void close() {
    closed = true;
    http.shutdown();
  }

  int serverCount() {
    return servers.size();
  }

  <T> T fetch(Request request, Class<T> type) {
    return decode(send(request), json -> Wire.read(json, type));
  }

  <T> List<T> list(Request request, Class<T> item) {
    return decode(send(request), json -> Wire.readItems(json, item));
  }

  /**
   * Lists up to {@code limit} items. A server may end a page early at its byte limit, so this
   * follows {@code next}: to a caller of the store, a short list means that there are no more.
   *
   * @param limit null for a list that takes none
   */
  <T> List<T> listPages(
      Supplier<Request> request, @Nullable Object cursor, @Nullable Integer limit, Class<T> item) {
    List<T> items = new ArrayList<>();
    do {
      Request pageRequest =
          request
              .get()
              .with("cursor", cursor)
              .with("limit", limit == null ? null : limit - items.size());
      Bodies.Page<T> page = decode(send(pageRequest), json -> Wire.readPage(json, item));
      items.addAll(page.items());
      cursor = page.next();
    } while (cursor != null && (limit == null || items.size() < limit));
    return Collections.unmodifiableList(items);
  }

  <T> Optional<T> find(Request request, Class<T> type) {
    try {
      return Optional.of(fetch(request, type));
    } catch (BelfryException e) {
      if (e.reason() == BelfryException.Reason.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }

  static <T> T decode(byte[] json, Function<byte[], T> reader) {
    try {
      return reader.apply(json);
    } catch (IllegalArgumentException e) {
      throw new BelfryException(
          BelfryException.Reason.UNAVAILABLE,
          "The reply cannot be read; is the server a Belfry of this version? " + e.getMessage(),
          e);
    }
  }

  /** Returns the body of the reply, or throws what the server's store threw. */
  byte[] send(Request request) {
    Duration timeout = request.timeout;
    Map<String, String> failures = new LinkedHashMap<>();
    for (int round = 0; ; round++) {
      int first = currentServerIndex.get();
      boolean connectTimedOut = false;
      for (int i = 0;
          i < (request.retryPolicy == Request.RetryPolicy.ONCE ? 1 : servers.size());
          i++) {
        int server = (first + i) % servers.size();
        try {
          return sendOnce(servers.get(server), request, timeout);
        } catch (IOException e) {
          if (request.interruptible && Thread.currentThread().isInterrupted()) {
            throw unavailableError(failures);
          }
          failures.put(servers.get(server), describe(e));
          hasConnected |= !wasNotSent(e);
          connectTimedOut |= e instanceof HttpConnectTimeoutException;
          currentServerIndex.compareAndSet(server, (server + 1) % servers.size());
          if (e instanceof HttpTimeoutException && !wasNotSent(e)) {
            timeout = timeout.multipliedBy(2); // The call itself may be what is slow.
          }
        }
      }
      // If no server was ever reached, a wrong address is more likely than an outage. But a cold
      // JVM can exceed the connect timeout in its first TLS handshake.
      boolean mayBeReachable = hasConnected || (connectTimedOut && round == 0);
      if (request.retryPolicy != Request.RetryPolicy.UNTIL_TIMEOUT
          || !mayBeReachable
          || closed
          || System.nanoTime() - request.createdAtNanos >= retryTimeout.toNanos()
          || !backOff(round)) {
        throw unavailableError(failures);
      }
    }
  }

  private byte[] sendOnce(String server, Request request, Duration timeout) throws IOException {
    HttpRequest.Builder builder =
        HttpRequest.newBuilder(URI.create(server + request.target))
            .header("Authorization", "Bearer " + token.get())
            .method(request.method, HttpRequest.BodyPublishers.ofByteArray(request.body));
    if (request.body.length > 0) {
      builder.header("Content-Type", "application/json");
    }
    if (request.idempotencyKey != null) {
      builder.header(Wire.IDEMPOTENCY_KEY, request.idempotencyKey);
    }
    HttpResponse<byte[]> reply =
        await(
            http.sendAsync(builder.build(), HttpResponse.BodyHandlers.ofByteArray()),
            timeout,
            request.interruptible);
    hasConnected = true;
    int status = reply.statusCode();
    if (status / 100 == 2) {
      return reply.body();
    }
    Optional<Problem> problem = readProblem(reply);
    if (problem.isPresent() && status != 503) {
      throw problem.get().toException();
    }
    if (status >= 500 || status == 429) {
      throw new IOException(problem.map(Problem::detail).orElse("HTTP " + status));
    }
    throw BelfryException.invalid(server + " answered HTTP " + status + ", and not as Belfry does");
  }

  /** Returns empty unless the reply is a Belfry server's problem: a gateway may send its own. */
  private static Optional<Problem> readProblem(HttpResponse<byte[]> reply) {
    if (!reply.headers().firstValue("Content-Type").orElse("").startsWith(Problem.MEDIA_TYPE)) {
      return Optional.empty();
    }
    try {
      return Optional.of(Wire.read(reply.body(), Problem.class))
          .filter(problem -> problem.type().startsWith(PROBLEM_TYPE_PREFIX));
    } catch (IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** As with JDBC, an interrupt does not abandon a call, whose outcome would then be unknown. */
  private static <T> T await(Future<T> reply, Duration timeout, boolean interruptible)
      throws IOException {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      while (!(interrupted && interruptible)) {
        try {
          return reply.get(timeout.toNanos() - (System.nanoTime() - start), TimeUnit.NANOSECONDS);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
      throw new IOException("interrupted");
    } catch (TimeoutException e) {
      throw new HttpTimeoutException("no reply within " + timeout.toMillis() + " ms");
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      reply.cancel(true);
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static boolean backOff(int round) {
    long maxMillis = Math.min(MAX_BACKOFF_MILLIS, 50L << Math.min(round, 10));
    try {
      Thread.sleep(ThreadLocalRandom.current().nextLong(maxMillis / 2, maxMillis));
      return true;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      return false;
    }
  }

  private static boolean wasNotSent(IOException e) {
    return e instanceof ConnectException
        || e instanceof HttpConnectTimeoutException
        || e instanceof SSLHandshakeException;
  }

  private static String describe(IOException e) {
    return e instanceof ConnectException
        ? "cannot connect"
        : requireNonNullElse(e.getMessage(), e.toString());
  }

  private static BelfryException unavailableError(Map<String, String> failures) {
    return new BelfryException(
        BelfryException.Reason.UNAVAILABLE,
        failures.entrySet().stream()
            .map(failure -> failure.getKey() + " (" + failure.getValue() + ")")
            .collect(Collectors.joining(", ", "No server could take the call: ", "")));
  }
}
