package dev.belfry.server.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.charset.IllegalCharsetNameException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Predicate;
import org.apache.hc.client5.http.DnsResolver;
import org.apache.hc.client5.http.SchemePortResolver;
import org.apache.hc.client5.http.classic.methods.HttpUriRequestBase;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.config.RequestConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.DefaultHttpClientConnectionOperator;
import org.apache.hc.client5.http.impl.io.ManagedHttpClientConnectionFactory;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.client5.http.impl.routing.DefaultRoutePlanner;
import org.apache.hc.client5.http.io.HttpClientConnectionOperator;
import org.apache.hc.client5.http.ssl.TlsSocketStrategy;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.Header;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.config.RegistryBuilder;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.TimeValue;
import org.apache.hc.core5.util.Timeout;
import org.jspecify.annotations.Nullable;

/** Makes single requests that can be interrupted, with no retry, redirect, cookie or proxy. */
public final class HttpSender implements AutoCloseable {
  /** The bytes that are read of a response body. */
  static final int MAX_BODY_BYTES = 8_192;

  private final CloseableHttpClient client;

  /** Requests run on these threads, so that a caller can time out during name resolution too. */
  private final ExecutorService executor =
      Executors.newThreadPerTaskExecutor(Thread.ofVirtual().name("belfry-http").factory());

  /**
   * A response.
   *
   * @param retryAfter the delay that its Retry-After header asks for, if valid
   * @param truncated whether the body is longer than {@code body}
   */
  public record Response(
      int status,
      @Nullable String location,
      @Nullable Duration retryAfter,
      String body,
      boolean truncated) {}

  public HttpSender(boolean allowLinkLocal) {
    this(address -> !allowLinkLocal && MetadataAddresses.contains(address));
  }

  HttpSender(Predicate<InetAddress> isBlocked) {
    client =
        HttpClients.custom()
            .setConnectionManager(
                new DirectConnectionManagerBuilder()
                    .setDnsResolver(new GuardedResolver(isBlocked))
                    .setMaxConnTotal(Integer.MAX_VALUE)
                    .setMaxConnPerRoute(Integer.MAX_VALUE)
                    .setDefaultConnectionConfig(
                        ConnectionConfig.custom()
                            .setConnectTimeout(Timeout.ofSeconds(10))
                            .setSocketTimeout(Timeout.DISABLED)
                            .setValidateAfterInactivity(TimeValue.ZERO_MILLISECONDS)
                            .build())
                    .setConnectionFactory(
                        ManagedHttpClientConnectionFactory.builder()
                            .http1Config(
                                Http1Config.custom()
                                    .setMaxLineLength(65_536)
                                    .setMaxHeaderCount(200)
                                    .build())
                            .build())
                    .build())
            // The default planner follows the JVM's http.proxyHost and https.proxyHost.
            .setRoutePlanner(new DefaultRoutePlanner(null))
            .evictIdleConnections(TimeValue.ofSeconds(30))
            .setUserAgent("Belfry")
            // Some reverse proxies reject a plain request that offers an upgrade to TLS.
            .setDefaultRequestConfig(
                RequestConfig.custom().setProtocolUpgradeEnabled(false).build())
            .disableAutomaticRetries()
            .disableRedirectHandling()
            .disableCookieManagement()
            .disableAuthCaching()
            .disableContentCompression()
            .build();
  }

  /** Opens sockets that ignore the JVM's socksProxyHost, which a default socket follows. */
  private static final class DirectConnectionManagerBuilder
      extends PoolingHttpClientConnectionManagerBuilder {
    @Override
    protected HttpClientConnectionOperator createConnectionOperator(
        SchemePortResolver ports, DnsResolver resolver, TlsSocketStrategy tls) {
      return new DefaultHttpClientConnectionOperator(
          _ -> new Socket(Proxy.NO_PROXY),
          ports,
          resolver,
          RegistryBuilder.<TlsSocketStrategy>create().register("https", tls).build());
    }
  }

  /** Sends one request. {@code timeout} covers everything up to the end of the response. */
  public Response send(
      String method,
      URI target,
      Map<String, String> headers,
      @Nullable String body,
      Duration timeout)
      throws IOException, InterruptedException, TimeoutException {
    HttpUriRequestBase request = new HttpUriRequestBase(method, target);
    headers.forEach(request::addHeader);
    if (body != null) {
      request.setEntity(new ByteArrayEntity(body.getBytes(UTF_8), null));
    }
    Future<Response> future = executor.submit(() -> executeRequest(request));
    try {
      return future.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    } finally {
      if (!future.isDone()) {
        request.cancel();
      }
    }
  }

  private Response executeRequest(HttpUriRequestBase request) throws IOException {
    ClassicHttpResponse response = client.executeOpen(null, request, null);
    HttpEntity entity = response.getEntity();
    byte[] bytes = new byte[0];
    try {
      if (entity != null) {
        bytes = entity.getContent().readNBytes(MAX_BODY_BYTES + 1);
      }
    } finally {
      // A fully read response has released its connection. This closes any other.
      request.cancel();
    }
    return new Response(
        response.getCode(),
        getHeader(response, "Location"),
        RetryAfter.parse(
            getHeader(response, "Retry-After"), getHeader(response, "Date"), Instant.now()),
        new String(bytes, 0, Math.min(bytes.length, MAX_BODY_BYTES), getCharset(entity)),
        bytes.length > MAX_BODY_BYTES);
  }

  private static @Nullable String getHeader(ClassicHttpResponse response, String name) {
    Header header = response.getFirstHeader(name);
    return header == null ? null : header.getValue();
  }

  /** A request that has taken effect must not fail for a malformed Content-Type. */
  private static Charset getCharset(@Nullable HttpEntity entity) {
    try {
      return entity == null
          ? UTF_8
          : ContentType.getCharset(ContentType.parseLenient(entity.getContentType()), UTF_8);
    } catch (IllegalCharsetNameException e) {
      return UTF_8;
    }
  }

  @Override
  public void close() {
    executor.shutdownNow();
    client.close(CloseMode.IMMEDIATE);
  }
}
