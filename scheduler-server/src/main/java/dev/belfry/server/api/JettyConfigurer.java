package dev.belfry.server.api;

import io.javalin.config.JavalinConfig;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.ssl.SslContextFactory;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;

/** Configures Jetty's connector, thread pool and URI compliance. */
final class JettyConfigurer {
  /** Enough for the permits and queues of all bulkheads, with a reserve for heartbeats. */
  private static final int MAX_THREADS = 2_000;

  /** Fits several names of the maximum length, percent-encoded. */
  private static final int MAX_HEADER_BYTES = 32 << 10;

  /** A name may hold any character, so an encoded slash, dot, percent or backslash is just text. */
  private static final UriCompliance ANY_NAME =
      UriCompliance.DEFAULT.with(
          "names",
          UriCompliance.Violation.AMBIGUOUS_PATH_SEPARATOR,
          UriCompliance.Violation.AMBIGUOUS_PATH_SEGMENT,
          UriCompliance.Violation.AMBIGUOUS_PATH_ENCODING,
          UriCompliance.Violation.SUSPICIOUS_PATH_CHARACTERS);

  private JettyConfigurer() {}

  static void configure(JavalinConfig config, String host, int port, @Nullable Tls tls) {
    QueuedThreadPool threads = new QueuedThreadPool(MAX_THREADS, 4);
    threads.setName("belfry-http");
    threads.setReservedThreads(2);
    config.jetty.threadPool = threads;
    config.jetty.modifyServer(server -> server.setStopTimeout(3_000));
    config.jetty.modifyServletContextHandler(
        context -> context.getServletHandler().setDecodeAmbiguousURIs(true));
    config.jetty.addConnector((server, http) -> {
      http.setUriCompliance(ANY_NAME);
      http.setRequestHeaderSize(MAX_HEADER_BYTES);
      http.setSendServerVersion(false);
      ServerConnector connector = createConnector(server, http, tls);
      connector.setHost(host);
      connector.setPort(port);
      connector.setAcceptQueueSize(1_024);
      connector.setShutdownIdleTimeout(50);
      return connector;
    });
  }

  private static ServerConnector createConnector(
      Server server, HttpConfiguration http, @Nullable Tls tls) {
    if (tls == null) {
      return new ServerConnector(server, new HttpConnectionFactory(http));
    }
    SslContextFactory.Server secure = new SslContextFactory.Server();
    secure.setSslContext(tls.context);
    http.addCustomizer(new SecureRequestCustomizer(false)); // Probes send no host name.
    return new ServerConnector(server, secure, new HttpConnectionFactory(http));
  }
}
