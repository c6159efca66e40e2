package dev.belfry.server.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.SocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.quartz.SchedulerException;

class HttpJobTest {
  private static final String SECRET = "s3cr3t \"&value";

  @RegisterExtension final BuiltInRuns jobs = new BuiltInRuns();

  private final MockHttpServer mockServer = new MockHttpServer();
  private final MockHttpServer otherServer = new MockHttpServer();

  /** Replaces the metadata rule: it blocks the mock servers when they are named "localhost". */
  private final HttpSender sender =
      new HttpSender(address -> address.toString().startsWith("localhost/"));

  @BeforeEach
  void startNode() throws SchedulerException {
    Secret secret = new Secret(SECRET, List.of(Secret.Host.parse(mockServer.getAddress())));
    Secret shared = new Secret("both", List.of(Secret.Host.parse("127.0.0.1")));
    jobs.node(
        Map.of(
            BuiltIns.HTTP,
            new HttpJob(
                sender,
                Map.of("key", secret, "shared", shared),
                "http://" + mockServer.getAddress())));
  }

  @AfterEach
  void close() {
    sender.close();
    mockServer.close();
    otherServer.close();
  }

  private Run call(String url, String more, Outcome expected) {
    return jobs.run("http: {url: '" + url + "', " + more + "}", expected);
  }

  @Test
  void sendsWhatTheJobSaysAndKeepsTheReply() {
    mockServer.addResponse("/pay", 201, "paid é");
    Run run =
        call(
            "${node:url}/pay?n=${run:attempt}&day=${run:business-date}",
            "store-response: true, method: put, headers: {X-A: 010}, json: {amount: 1.10, to: é}",
            Outcome.SUCCEEDED);

    MockHttpServer.Request request = mockServer.requests.get(0);
    assertThat(request.method() + " " + request.target() + " " + request.body())
        .isEqualTo("PUT /pay?n=1&day=" + run.businessDate() + " {\"amount\":1.10,\"to\":\"é\"}");
    assertThat(request.headers().getFirst("X-A")).isEqualTo("010");
    assertThat(request.headers().getFirst("Content-Type")).isEqualTo("application/json");
    assertThat(run.result()).isEqualTo("HTTP 201 paid é");
  }

  @Test
  void retriesCarryTheSameIdempotencyKeyAndTheClientAddsNoneOfItsOwn() {
    String job =
        jobs.start(
            "http: '"
                + mockServer.addResponse("/", 503, "busy")
                + "', retry: {attempts: 2, delay: 1ms}",
            "{}");
    List<Run> runs = jobs.awaitOutcomes(job, Outcome.FAILED, Outcome.FAILED);
    String key = runs.get(0).occurrence().toString();
    assertThat(mockServer.requests)
        .extracting(request -> request.headers().getFirst("Idempotency-Key"))
        .containsExactly(key, key);
    assertThat(runs.get(0).error()).contains("HTTP 503 busy");
  }

  @Test
  void eachShardSendsItsIndexTheCountAndAnIdempotencyKeyOfItsOwn() {
    String url =
        mockServer.addResponse("/accrue", 200, "")
            + "?shard=${run:shard-index}&of=${run:shard-count}";
    String job = jobs.start("http: '" + url + "', shards: 2", "{}");

    jobs.awaitOutcomes(job, Outcome.SUCCEEDED, Outcome.SUCCEEDED, Outcome.SUCCEEDED);
    assertThat(mockServer.requests)
        .extracting(request -> request.target())
        .containsExactlyInAnyOrder("/accrue?shard=0&of=2", "/accrue?shard=1&of=2");
    assertThat(mockServer.requests)
        .extracting(request -> request.headers().getFirst("Idempotency-Key"))
        .doesNotHaveDuplicates();
  }

  @Test
  void theJobSaysWhichStatusesSucceed() {
    call(mockServer.addResponse("/gone", 404, ""), "success: [404]", Outcome.SUCCEEDED);
    call(mockServer.addResponse("/ok", 200, ""), "success: [201-204]", Outcome.FAILED);
  }

  @Test
  void anEndlessReplyIsCut() {
    String url =
        mockServer.addHandler(
            "/",
            exchange -> {
              exchange.sendResponseHeaders(200, 0);
              while (true) {
                exchange.getResponseBody().write("x".repeat(1_000).getBytes(UTF_8));
              }
            });
    assertThat(call(url, "store-response: true", Outcome.SUCCEEDED).result())
        .endsWith("x…")
        .hasSizeLessThan(HttpSender.MAX_BODY_BYTES + 20);
  }

  @Test
  void aSilentServerHoldsNoWorkerPastEitherTimeout() {
    String url =
        mockServer.addHandler("/", exchange -> LockSupport.parkNanos(TimeUnit.MINUTES.toNanos(5)));
    assertThat(call(url, "timeout: 100ms", Outcome.FAILED).error())
        .contains("No reply within 100ms");
    jobs.run("http: {url: '" + url + "', timeout: 1h}, timeout: 100ms", Outcome.TIMED_OUT);
  }

  @Test
  void aSecretIsEscapedWhereItGoesAndHiddenWhenEchoed() {
    Run run =
        call(
            mockServer.addResponse("/", 400, "bad key " + SECRET) + "?k=${secret:key}",
            "headers: {X-Key: '${secret:key}'}, json: {k: '${secret:key}'}",
            Outcome.FAILED);

    MockHttpServer.Request request = mockServer.requests.get(0);
    assertThat(request.target()).isEqualTo("/?k=s3cr3t%20%22%26value");
    assertThat(request.headers().getFirst("X-Key")).isEqualTo(SECRET);
    assertThat(request.body()).isEqualTo("{\"k\":\"s3cr3t \\\"&value\"}");
    assertThat(run + " " + jobs.getLogLines(run))
        .contains("bad key [secret]")
        .doesNotContain("s3cr3t");
  }

  @Test
  void aSecretNeverReachesAnotherHostNotEvenByRedirect() {
    String otherOrigin = otherServer.addResponse("/", 200, "");
    String header = "follow-redirects: true, headers: {X-Key: '${secret:key}'}";
    assertThat(call(otherOrigin, header, Outcome.FAILED).error())
        .contains("the secret 'key' may not go to");
    assertThat(
            call(mockServer.addRedirect("/away", 307, otherOrigin), header, Outcome.FAILED).error())
        .contains("may not go to");
    assertThat(call(otherOrigin + "${secret:kye}", "", Outcome.FAILED).error())
        .contains("no secret 'kye'");
    assertThat(otherServer.requests).isEmpty();
  }

  @ParameterizedTest
  @CsvSource({
    "a.test, https://A.test:81/, true",
    "a.test, http://a.test/, false",
    "*.a.test, http://x.a.test/, false",
    "http://a.test, http://a.test/, true",
    "localhost, http://localhost:81/, true",
    "https://localhost, http://localhost/, false",
    "127.0.0.1.a.test, http://127.0.0.1.a.test/, false",
    "a.test, https://a.test.b.test/, false",
    "*.a.test, https://x.a.test/, true",
    "*.a.test, https://xa.test/, false",
    "https://a.test, http://a.test/, false",
    "a.test:443, https://a.test/, true",
    "http://my_service, http://my_service:8080/, true",
    "[::1]:80, http://[::1]/, true"
  })
  void aBindingMatchesWholeNames(String host, String url, boolean matches) {
    assertThat(Secret.Host.parse(host).matches(Urls.parse(url))).isEqualTo(matches);
  }

  @Test
  void redirectsKeepTheRequestWholeOrAreNotFollowed() {
    String end = otherServer.addResponse("/end", 200, "");
    call(
        mockServer.addRedirect("/kept", 308, end),
        "follow-redirects: true, body: text, headers: {Authorization: own, X-Api-Key: own, X-Run: 'k${run:attempt}'}",
        Outcome.SUCCEEDED);
    assertThat(
            call(
                    mockServer.addRedirect("/lossy", 302, end),
                    "follow-redirects: true, body: text",
                    Outcome.FAILED)
                .error())
        .contains("HTTP 302");
    assertThat(
            call(
                    mockServer.addRedirect("/loop", 302, "loop"),
                    "follow-redirects: true",
                    Outcome.FAILED)
                .error())
        .contains("More than 5 redirects");
    call(
        mockServer.addRedirect("/see", 303, end),
        "follow-redirects: true, body: text",
        Outcome.SUCCEEDED);

    assertThat(otherServer.requests)
        .extracting(request -> request.method() + " " + request.body())
        .containsExactly("POST text", "GET ");
    assertThat(otherServer.requests.get(0).headers().keySet())
        .map(name -> name.toLowerCase(Locale.ROOT))
        .contains("content-type", "idempotency-key")
        .doesNotContain("authorization", "x-api-key", "x-run");
  }

  @Test
  void aRefusedAddressIsCaughtAfterResolutionOnRedirectsAndAsALiteral() {
    String literal = otherServer.addResponse("/", 200, "");
    String byName = literal.replace("127.0.0.1", "localhost");
    assertThat(call(byName, "", Outcome.FAILED).error()).contains("link-local");
    assertThat(
            call(mockServer.addRedirect("/", 302, byName), "follow-redirects: true", Outcome.FAILED)
                .error())
        .contains("link-local");
    try (HttpSender strict = new HttpSender(InetAddress::isLoopbackAddress)) {
      assertThatThrownBy(
              () -> strict.send("GET", URI.create(literal), Map.of(), null, Duration.ofMinutes(1)))
          .isInstanceOf(GuardedResolver.BlockedAddressException.class);
    }
    assertThat(otherServer.requests).isEmpty();
  }

  @Test
  void aRetryWaitsForRetryAfter() {
    String url =
        mockServer.addHandler(
            "/",
            exchange -> {
              exchange.getResponseHeaders().add("Retry-After", "600");
              exchange.sendResponseHeaders(429, -1);
            });
    String job = jobs.start("http: '" + url + "', retry: {attempts: 3, delay: 1ms}", "{}");

    Run failed = jobs.awaitOutcomes(job, Outcome.FAILED).getFirst();
    assertThat(failed.error()).contains("HTTP 429 (Retry-After: 10m)");
    assertThat(jobs.store().runs().waiting(failed.job()).getFirst().due())
        .isBetween(failed.ended().plusSeconds(600), failed.ended().plusSeconds(700));
  }

  @Test
  void aRedirectFailsByDefault() {
    String signIn = otherServer.addResponse("/sign-in", 200, "Please sign in");
    for (int status : List.of(301, 302, 303, 307, 308)) {
      assertThat(
              call(mockServer.addRedirect("/" + status, status, signIn), "", Outcome.FAILED)
                  .error())
          .contains("HTTP " + status, "follow-redirects is not set");
    }
    assertThat(otherServer.requests).isEmpty();
  }

  @Test
  void aSuccessfulResponseBodyIsNotStoredByDefault() {
    Run run = call(mockServer.addResponse("/", 200, "token=abc123"), "", Outcome.SUCCEEDED);
    assertThat(run.result()).isEqualTo("HTTP 200");
    assertThat(run + " " + jobs.getLogLines(run)).doesNotContain("token=");
  }

  @Test
  void theJvmsProxySettingsAreIgnored() throws Exception {
    URI target = URI.create(mockServer.addResponse("/", 200, "direct"));
    URI proxy = URI.create(otherServer.addResponse("/", 200, "proxied"));
    ProxySelector original = ProxySelector.getDefault();
    ProxySelector.setDefault(
        new ProxySelector() {
          @Override
          public List<Proxy> select(URI uri) {
            Proxy.Type type = uri.getScheme().equals("socket") ? Proxy.Type.SOCKS : Proxy.Type.HTTP;
            return uri.getPort() == target.getPort()
                ? List.of(new Proxy(type, new InetSocketAddress(proxy.getHost(), proxy.getPort())))
                : original.select(uri);
          }

          @Override
          public void connectFailed(URI uri, SocketAddress address, IOException e) {}
        });
    try (HttpSender direct = new HttpSender(false)) {
      assertThat(direct.send("GET", target, Map.of(), null, Duration.ofSeconds(30)).body())
          .isEqualTo("direct");
    } finally {
      ProxySelector.setDefault(original);
    }
    assertThat(otherServer.requests).isEmpty();
  }

  @Test
  void dataGivenToARunCannotRedirectIt() {
    String job =
        jobs.start(
            "http: '" + mockServer.addResponse("/", 200, "") + "'",
            "{\"url\":\"" + otherServer.addResponse("/", 200, "") + "\"}");
    assertThat(jobs.awaitOutcomes(job, Outcome.FAILED).get(0).error()).contains("takes no data");
    assertThat(otherServer.requests).isEmpty();
  }

  @Test
  void aHeaderWithASecretFollowsARedirectToAnotherOfItsHosts() {
    String url = mockServer.addRedirect("/away", 307, otherServer.addResponse("/", 200, ""));
    call(url, "follow-redirects: true, headers: {X-Key: '${secret:shared}'}", Outcome.SUCCEEDED);
    assertThat(otherServer.requests.get(0).headers().getFirst("X-Key")).isEqualTo("both");
  }

  @Test
  void noRedirectLeavesTls() {
    URI secure = Urls.parse("https://a.test/pay");
    assertThat(Urls.resolveRedirect(secure, "paid")).hasToString("https://a.test/paid");
    assertThatThrownBy(() -> Urls.resolveRedirect(secure, "http://a.test/pay"))
        .hasMessageContaining("from https to http");
  }

  @Test
  void noUpgradeIsOfferedAndAMalformedCharsetFailsNothing() {
    String url =
        mockServer.addHandler(
            "/",
            exchange -> {
              exchange.getResponseHeaders().add("Content-Type", "text/html; charset='utf-8'");
              exchange.sendResponseHeaders(200, 0);
            });

    call(url, "method: GET", Outcome.SUCCEEDED);

    assertThat(mockServer.requests.get(0).headers()).doesNotContainKey("Upgrade");
  }
}
