package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import dev.belfry.client.ClientSettings;
import dev.belfry.client.HttpStore;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.server.access.IdentityProvider;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.TestService;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.server.dashboard.web.Links;
import dev.belfry.server.document.Document;
import dev.belfry.server.oidc.OidcProvider;
import dev.belfry.server.oidc.OidcSettings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import no.nav.security.mock.oauth2.token.KeyProvider;
import no.nav.security.mock.oauth2.token.OAuth2TokenProvider;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Signs in against mock-oauth2-server on loopback, which checks the PKCE verifier. */
class OidcTest {
  private static final String CLIENT_SECRET = "the client's secret, long enough to be an HMAC key";

  private static final String ROLES =
      """
      roles:
        - {claim: groups, value: payments-oncall, role: operator, groups: [payments]}
        - {claim: /realm_access/roles, value: reader, role: viewer, groups: [reports]}
        - {claim: scope, value: timers, role: producer}
        - {claim: email, value: root@example.com, role: admin}
      """;

  private static final String ANN =
      "{\"email\":\"ann@example.com\",\"groups\":[\"staff\",\"payments-oncall\"],\"realm_access\":{\"roles\":[\"reader\"]}}";

  private static volatile RSAKey signingKey;
  private static RSAKey otherKey;
  private static MockOAuth2Server provider;
  private static String issuer;

  @RegisterExtension final TestDashboard cluster = new TestDashboard();

  @BeforeAll
  static void startProvider(@TempDir Path directory) throws Exception {
    signingKey = new RSAKeyGenerator(2048).keyID("first").keyUse(KeyUse.SIGNATURE).generate();
    otherKey = new RSAKeyGenerator(2048).keyID("second").keyUse(KeyUse.SIGNATURE).generate();
    KeyProvider keys =
        new KeyProvider() {
          @Override
          public JWK signingKey(String keyId) {
            return signingKey;
          }
        };
    // The provider's own page loads fonts from the internet.
    Path loginPage =
        Files.writeString(
            directory.resolve("login.html"),
            "<main><form method=post><input name=username><input name=claims><button>Log in</button></form></main>");
    provider =
        new MockOAuth2Server(
            new OAuth2Config(
                true, loginPage.toString(), null, false, new OAuth2TokenProvider(keys)));
    provider.start(InetAddress.getLoopbackAddress(), 0);
    issuer = provider.issuerUrl("acme").toString();
    // A cold provider on a busy machine can take longer than the server's timeout.
    for (String path : List.of("/.well-known/openid-configuration", "/jwks")) {
      assertThat(TestService.send("GET", issuer + path, null, "").status()).isEqualTo(200);
    }
    assertThat(requestAccessToken()).isNotEmpty();
  }

  @AfterAll
  static void stopProvider() {
    provider.shutdown();
  }

  private static OidcSettings parseSettings(String yaml) {
    return new OidcSettings(Document.parse("oidc", yaml), _ -> CLIENT_SECRET);
  }

  private String serve(int port, String settings) {
    IdentityProvider oidc = new OidcProvider(parseSettings(settings));
    ApiServer.Options options =
        new ApiServer.Options(
            ApiServer.Options.LOOPBACK, port, TestService.ADMIN_TOKEN, null, oidc);
    return "http://127.0.0.1:" + cluster.serve(options, new Dashboard(null)).port();
  }

  private String serveApi() {
    return serve(0, "issuer: " + issuer + "\naudience: belfry-api\n" + ROLES);
  }

  private static String createSignInSettings(int publicPort) {
    return "issuer: %s\nclient-id: belfry\nclient-secret: {env: SECRET}\npublic-url: http://127.0.0.1:%d\n"
        .formatted(issuer, publicPort);
  }

  private static int findFreePort() throws IOException {
    try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  private void declareJobs() {
    cluster.declare(
        "jobs: [{group: payments, name: payout, handler: h}, {group: reports, name: daily, handler: h}, {group: hr, name: payroll, handler: h}]");
  }

  @Test
  void aBrowserSignsInThroughOneServerAndReturnsToAnother() throws IOException {
    declareJobs();
    int publicPort = findFreePort();
    String settings = createSignInSettings(publicPort) + ROLES;
    String publicUrl = serve(publicPort, settings);
    Browser browser = Browser.getShared();

    browser.driver.get(serve(0, settings) + "/ui/job?group=payments&name=payout");
    logIn(browser, "{\"groups\":[\"staff\"]}");
    browser.waitForText("main", "No claim of oidc:u-17 is mapped");
    logIn(browser, ANN);

    browser.waitForText(".account", "oidc:ann@example.com", "Asia/Shanghai");
    assertThat(browser.driver.getCurrentUrl())
        .isEqualTo(publicUrl + "/ui/job?group=payments&name=payout");
    browser.clickText("Pause");
    waitUntilAsserted(() ->
        assertThat(cluster.admin().audit(null, 10))
            .extracting(AuditEntry::actor)
            .containsExactly("oidc:ann@example.com"));
    browser.driver.get(publicUrl + "/ui/jobs");
    browser.waitForText("main", "payout", "daily");
    assertThat(browser.driver.getPageSource()).doesNotContain("payroll");

    // A session follows the mapping that is configured now.
    browser.driver.get(
        serve(0, createSignInSettings(publicPort) + "roles: [{claim: a, value: b, role: admin}]")
            + "/ui/jobs");
    browser.waitForText("main", "Sign in to Belfry");
    assertThat(browser.getErrors()).isEmpty();
  }

  private static void logIn(Browser browser, String claims) {
    browser.clickText("Sign in with SSO");
    browser.type("username", "u-17");
    browser.type("claims", claims);
    browser.clickText("Log in");
  }

  /** A sign-in for which the provider has issued a code. */
  private record PendingSignIn(String cookie, String callbackUrl) {
    static PendingSignIn begin(String serverUrl, UnaryOperator<String> editRequest) {
      Answer redirect =
          TestService.send("GET", serverUrl + "/sign-in/oidc?back=//example.com", null, "");
      String request = redirect.headers().firstValue("Location").orElseThrow();
      assertThat(request)
          .contains("code_challenge_method=S256", "response_type=code")
          .doesNotContain("secret");
      Answer login =
          TestService.send(
              "POST",
              editRequest.apply(request),
              null,
              Links.withQuery("", "username", "u-17", "claims", ANN).substring(1),
              "Content-Type",
              "application/x-www-form-urlencoded");
      return new PendingSignIn(
          redirect.headers().firstValue("Set-Cookie").orElseThrow().split(";", 2)[0],
          login.headers().firstValue("Location").orElseThrow());
    }

    Answer complete() {
      return TestService.send("GET", callbackUrl, null, "", "Cookie", cookie);
    }
  }

  @Test
  void signInsThatWaitForTheProviderDelayNoRead() throws Exception {
    CountDownLatch released = new CountDownLatch(1);
    Semaphore arrivals = new Semaphore(0);
    ApiServer.Extension blockedSignIn =
        (config, _) -> config.routes.get(IdentityProvider.CALLBACK_PATH, _ -> released.await());
    ApiServer.Extension counter = (config, _) -> config.routes.before(_ -> arrivals.release());
    String url =
        "http://127.0.0.1:"
            + cluster
                .serve(new ApiServer.Options(0, TestService.ADMIN_TOKEN), blockedSignIn, counter)
                .port();
    int signInCount = 6;
    try (ExecutorService browsers = Executors.newVirtualThreadPerTaskExecutor()) {
      try {
        for (int i = 0; i < signInCount; i++) {
          browsers.execute(
              () -> TestService.send("GET", url + IdentityProvider.CALLBACK_PATH, null, ""));
        }
        arrivals.acquire(signInCount);

        assertThat(
                TestService.send("GET", url + "/api/v1/jobs", TestService.ADMIN_TOKEN, "").status())
            .isEqualTo(200);
      } finally {
        released.countDown();
      }
    }
  }

  @Test
  void aSignInIsBoundToItsStateNonceAndCodeVerifier() throws IOException {
    int port = findFreePort();
    String url = serve(port, createSignInSettings(port) + ROLES);
    PendingSignIn valid = PendingSignIn.begin(url, request -> request);
    PendingSignIn other = PendingSignIn.begin(url, request -> request);

    assertThat(new PendingSignIn(other.cookie(), valid.callbackUrl()).complete().text())
        .contains("another browser");
    assertThat(
            PendingSignIn.begin(url, request -> request.replace("nonce=", "nonce=x"))
                .complete()
                .text())
        .contains("nonce");
    assertThat(
            PendingSignIn.begin(
                    url, request -> request.replace("code_challenge=", "code_challenge=x"))
                .complete()
                .text())
        .contains("invalid_grant");
    assertThat(
            new PendingSignIn(
                    other.cookie(), other.callbackUrl().replace("code=", "error=access_denied&x="))
                .complete()
                .text())
        .contains("access_denied");

    Answer signedIn = valid.complete();
    assertThat(signedIn.headers().firstValue("Location")).contains("/");
    assertThat(signedIn.headers().allValues("Set-Cookie"))
        .anyMatch(cookie -> cookie.matches("belfry-session-.*Max-Age=3600.*HttpOnly.*"));
    assertThat(listJobs(url, sign(signingKey, createClaims())).at("/detail"))
        .contains("no 'audience'");
  }

  private static JWTClaimsSet.Builder createClaims() {
    return new JWTClaimsSet.Builder()
        .issuer(issuer)
        .subject("u-17")
        .audience("belfry-api")
        .expirationTime(Date.from(Instant.now().plusSeconds(600)))
        .claim("groups", List.of("payments-oncall"));
  }

  private static String sign(RSAKey key, JWTClaimsSet.Builder claims) {
    SignedJWT jwt =
        new SignedJWT(
            new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
            claims.build());
    try {
      jwt.sign(new RSASSASigner(key));
    } catch (JOSEException e) {
      throw new AssertionError(e);
    }
    return jwt.serialize();
  }

  private static String requestAccessToken() {
    return TestService.send(
            "POST",
            provider.tokenEndpointUrl("acme").toString(),
            null,
            "grant_type=client_credentials&client_id=checkout&client_secret=s&scope=belfry-api",
            "Content-Type",
            "application/x-www-form-urlencoded")
        .at("/access_token");
  }

  private static Answer listJobs(String url, String token) {
    return TestService.send("GET", url + "/api/v1/jobs", token, "");
  }

  @Test
  void eachRoleOfABearerTokenAppliesToItsOwnGroups() {
    declareJobs();
    String url = serveApi();
    AtomicReference<JWTClaimsSet.Builder> claims =
        new AtomicReference<>(
            createClaims().claim("realm_access", Map.of("roles", List.of("reader"))));
    HttpStore store = HttpStore.open(new ClientSettings(url, () -> sign(signingKey, claims.get())));

    assertThat(store.catalog().groups(Kind.JOB)).containsExactly("payments", "reports");
    store.runs().runNow(new Key("payments", "payout"), "{}");
    assertThatThrownBy(() -> store.runs().runNow(new Key("reports", "daily"), "{}"))
        .hasMessageContaining("Job reports/daily needs the role");
    claims.set(createClaims().subject("checkout").claim("scope", "openid timers"));
    store.runs().runNow(new Key("hr", "payroll"), "{\"month\":1}");
    claims.set(createClaims().claim("email", "root@example.com"));
    assertThatThrownBy(store::tokens).hasMessageContaining("needs the role admin");
    claims.get().claim("email_verified", true);

    assertThat(store.audit(null, 10))
        .extracting(AuditEntry::actor)
        .containsExactly("oidc:checkout", "oidc:u-17");
    assertThat(listJobs(url, requestAccessToken()).at("/detail"))
        .endsWith("oidc:checkout has no role");
  }

  @Test
  void aTokenThatIsExpiredWronglySignedOrForAnotherAudienceIsRefused() throws JOSEException {
    String url = serveApi();
    SignedJWT hmac = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), createClaims().build());
    hmac.sign(new MACSigner(CLIENT_SECRET));
    Instant now = Instant.now();

    Map.of(
            sign(signingKey, createClaims().expirationTime(Date.from(now.minusSeconds(120)))),
            "Expired",
            sign(signingKey, createClaims().expirationTime(null)),
            "exp",
            sign(signingKey, createClaims().notBeforeTime(Date.from(now.plusSeconds(300)))),
            "before use",
            sign(signingKey, createClaims().audience("other")),
            "aud",
            sign(signingKey, createClaims().issuer(issuer + "2")),
            "iss",
            sign(new RSAKey.Builder(otherKey).keyID(signingKey.getKeyID()).build(), createClaims()),
            "Invalid signature",
            new PlainJWT(createClaims().build()).serialize(),
            "plain",
            hmac.serialize(),
            "algorithm",
            "not.a.jwt",
            "not valid")
        .forEach((token, cause) -> {
          Answer answer = listJobs(url, token);
          assertThat(answer.status()).as(cause).isEqualTo(401);
          assertThat(answer.at("/detail")).contains(cause).doesNotContain(token);
        });
    assertThat(listJobs(url, sign(signingKey, createClaims())).status()).isEqualTo(200);
  }

  @Test
  void anIdTokenIsNoBearerTokenEvenIfItHasTheAudience() {
    String url = serve(0, createSignInSettings(1) + "audience: belfry-api\n" + ROLES);
    JWTClaimsSet.Builder claims = createClaims().audience(List.of("belfry", "belfry-api"));

    assertThat(listJobs(url, sign(signingKey, claims)).status()).isEqualTo(200);
    assertThat(listJobs(url, sign(signingKey, claims.claim("nonce", "n"))).at("/detail"))
        .contains("it is an ID token");
  }

  @Test
  void aRotatedKeyIsAcceptedAndTheWithdrawnOneIsNot() {
    String url = serveApi();
    RSAKey withdrawn = signingKey;
    assertThat(listJobs(url, sign(withdrawn, createClaims())).status()).isEqualTo(200);

    signingKey = otherKey;
    otherKey = withdrawn;

    assertThat(listJobs(url, sign(signingKey, createClaims())).status()).isEqualTo(200);
    assertThat(listJobs(url, sign(withdrawn, createClaims())).status()).isEqualTo(401);
  }

  @Test
  void ownTokensWorkWhileTheProviderCannotBeUsed() {
    // A server of this cluster is no provider: it has no discovery document.
    String url =
        serve(0, createSignInSettings(1).replace(issuer, cluster.url()) + "audience: a\n" + ROLES);

    assertThat(listJobs(url, sign(signingKey, createClaims())).status()).isEqualTo(503);
    assertThat(
            TestService.send("GET", url + "/metrics", sign(signingKey, createClaims()), "")
                .status())
        .isEqualTo(503);
    assertThat(TestService.send("GET", url + "/sign-in/oidc", null, "").text())
        .contains("identity provider cannot be used", "name=\"token\"");
    assertThat(listJobs(url, TestService.ADMIN_TOKEN).status()).isEqualTo(200);
  }

  @Test
  void unsafeOrIncompleteSettingsAreRefused() {
    String start = "issuer: https://login.example.com\n";

    Map.of(
            "issuer: http://login.example.com\naudience: a\n" + ROLES,
            "expected an https URL",
            start + ROLES,
            "'client-id' for the dashboard",
            start + "client-id: c\n" + ROLES,
            "public-url",
            start + "audience: a\nscopes: [groups]\n" + ROLES,
            "needs 'client-id'",
            createSignInSettings(1) + "audience: belfry\n" + ROLES,
            "must differ from 'client-id'",
            start + "audience: a",
            "must map at least one claim",
            start + "audience: a\nroles: [{claim: c, value: v, role: admin, groups: []}]",
            "name at least one",
            start + "audience: a\nroles: [{claim: c, value: v, role: admin, groups: null}]",
            "name at least one",
            start + "audience: a\nroles: [{claim: c, value: v, role: worker, groups: [g]}]",
            "limited by queues")
        .forEach((yaml, message) ->
            assertThatThrownBy(() -> parseSettings(yaml)).as(yaml).hasMessageContaining(message));
  }
}
