package dev.belfry.server.api;

import dev.belfry.Belfry;
import dev.belfry.NodeSettings;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/** A cluster of its own for each test, with a server in this JVM. Its schedulers are clients. */
public class TestService extends TestCluster {
  public static final String ADMIN_TOKEN = "test-admin-token";

  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A reply. */
  public record Answer(int status, String text, java.net.http.HttpHeaders headers) {
    public JsonNode json() {
      return Wire.read(text.getBytes(StandardCharsets.UTF_8), JsonNode.class);
    }

    public String at(String pointer) {
      return json().at(pointer).asString();
    }
  }

  private final List<ApiServer> servers = new CopyOnWriteArrayList<>();
  private Belfry ownNode;
  private String url;

  /** The servers' own node. It has no handler, and is not started unless a test starts it. */
  public synchronized Belfry ownNode() {
    if (ownNode == null) {
      ownNode = new BelfryScheduler(store(), new NodeSettings().name("server").workers(2), false);
    }
    return ownNode;
  }

  /** Starts one more server for the cluster. */
  public ApiServer serve(ApiServer.Options options, ApiServer.Extension... extensions) {
    ApiServer server =
        ApiServer.start(options, new PostgresServerStore(store()), ownNode(), extensions);
    servers.add(server);
    return server;
  }

  /** Starts one more server, and returns its URL. */
  public String serve() {
    return "http://127.0.0.1:" + serve(new ApiServer.Options(0, ADMIN_TOKEN)).port();
  }

  /** The URL of the first server. */
  public synchronized String url() {
    if (url == null) {
      url = serve();
    }
    return url;
  }

  public HttpStore admin() {
    return HttpStore.open(url(), ADMIN_TOKEN);
  }

  @Override
  protected Belfry connect(NodeSettings settings) {
    return BelfryClient.connect(url(), ADMIN_TOKEN, settings);
  }

  /** Calls the API as the admin. Single quotes in the body stand for double ones. */
  public Answer call(String method, String path, String body, String... headers) {
    return send(method, url() + Wire.BASE + path, ADMIN_TOKEN, body.replace('\'', '"'), headers);
  }

  public Answer get(String path) {
    return call("GET", path, "");
  }

  /** {@code token} may be null. */
  public static Answer send(
      String method, String url, String token, String body, String... headers) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .method(method, HttpRequest.BodyPublishers.ofString(body));
    if (token != null) {
      request.header("Authorization", "Bearer " + token);
    }
    if (headers.length > 0) {
      request.headers(headers);
    }
    HttpResponse<String> reply =
        HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString()).join();
    return new Answer(reply.statusCode(), reply.body(), reply.headers());
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (ownNode != null) {
      ownNode.drain(Duration.ofMillis(200));
    }
    super.afterEach(context);
    servers.forEach(ApiServer::close);
  }
}
