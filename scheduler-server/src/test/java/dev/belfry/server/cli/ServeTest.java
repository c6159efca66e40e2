package dev.belfry.server.cli;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.embedded.EmbeddedDatabase;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.json.Json;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.server.api.TestService;
import dev.belfry.server.builtin.MockHttpServer;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.Value;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.JsonNode;

/** The server as users run it: in processes of its own. */
class ServeTest {
  private static final String TOKEN = "serve-test-token";

  @RegisterExtension final TestCluster cluster = new TestCluster();
  @TempDir Path directory;

  private final List<JavaProcess> processes = new ArrayList<>();

  @AfterEach
  void stopAll() {
    processes.forEach(JavaProcess::close);
    // After a failure, a database that its servers left behind is adopted and stopped.
    if (Files.exists(directory.resolve("home/token"))) {
      EmbeddedDatabase.open(directory.resolve("home")).close();
    }
  }

  private JavaProcess start(Map<String, String> environment, List<String> args) {
    JavaProcess.Builder builder =
        JavaProcess.of(Main.class).env("BELFRY_HOME", directory.resolve("home").toString());
    // The test class path has a configuration of its own, which would win.
    builder.jvmOptions("-Dlogback.configurationFile=logback.xml");
    builder.env("BELFRY_TOKEN", "").env("BELFRY_DB_URL", "");
    environment.forEach(builder::env);
    JavaProcess process = builder.start(args.toArray(String[]::new));
    processes.add(process);
    return process;
  }

  private JavaProcess startEmbedded() {
    return start(Map.of(), List.of("serve", "--port", "0", "--jobs", "../examples/jobs.yaml"));
  }

  private JavaProcess startExternal(Map<String, String> more, String... options) {
    Map<String, String> environment = new HashMap<>(more);
    environment.putAll(Map.of("BELFRY_TOKEN", TOKEN, "BELFRY_DB_URL", TestDatabase.shared().url()));
    List<String> args =
        new ArrayList<>(List.of("serve", "--port", "0", "--cluster", cluster.name()));
    args.addAll(List.of(options));
    return start(environment, args);
  }

  private static String awaitUrl(JavaProcess server) {
    return server.awaitLine("Belfry is running at ").replaceFirst(".* ", "");
  }

  private CliResult runCli(JavaProcess server, String... args) {
    Map<String, String> environment =
        new HashMap<>(
            Map.of(
                "BELFRY_URL",
                awaitUrl(server),
                "BELFRY_HOME",
                directory.resolve("home").toString()));
    if (server.awaitLine("Admin token").contains("BELFRY_TOKEN")) {
      environment.put("BELFRY_TOKEN", TOKEN);
    }
    return CliResult.run(environment, "", args);
  }

  private void assertEmbeddedDatabaseIsRestarted(JavaProcess server) {
    String url = awaitUrl(server);
    try (EmbeddedDatabase database = EmbeddedDatabase.open(directory.resolve("home"))) {
      // The restart can win the race with this request, so the crash is repeated until it loses.
      waitUntilAsserted(() -> {
        database.crash();
        assertThat(TestService.send("GET", url + "/health/live", null, "").status()).isEqualTo(503);
      });
    }
    waitUntilAsserted(() -> runCli(server, "nodes").assertSuccess());
    assertThat(TestService.send("GET", url + "/health/live", null, "").status()).isEqualTo(200);
  }

  private String writeFile(String name, String text) throws IOException {
    return Files.writeString(directory.resolve(name), text).toString();
  }

  @Test
  void serversShareAnEmbeddedDatabaseThatSurvivesAKill() throws IOException {
    JavaProcess first = startEmbedded();
    first.awaitLine("Job ping succeeded");
    Path tokenFile = directory.resolve("home/token");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(tokenFile)))
        .isEqualTo("rw-------");
    assertThat(first.awaitLine("Second node")).contains("serve --port");
    assertThat(first.output())
        .doesNotContain(Files.readString(tokenFile).strip(), "password", "WARN");
    assertThat(
            runCli(
                    first,
                    "apply",
                    Path.of("../examples/jobs.yaml").toAbsolutePath().toString(),
                    "--prune")
                .assertSuccess())
        .isEqualTo("No changes.\n");
    String occurrence = runCli(first, "runs", "--json").parseJson().at("/0/occurrence").asString();

    first.kill();
    JavaProcess again = startEmbedded();
    JavaProcess second = startEmbedded();

    assertThat(again.awaitLine("Loaded")).endsWith("changes 0");
    assertThat(runCli(second, "runs", "--json").assertSuccess()).contains(occurrence);
    waitUntilAsserted(() ->
        assertThat(runCli(again, "nodes").assertSuccess().lines())
            .filteredOn(line -> line.contains(" active "))
            .hasSize(2));
    again.terminate();
    again.awaitExit();
    assertEmbeddedDatabaseIsRestarted(second);
    runCli(second, "run", "ping", "--wait").assertSuccess();
    second.terminate();
    second.awaitExit();
    try (Stream<Path> files = Files.walk(directory)) {
      assertThat(files).noneMatch(file -> file.endsWith("postmaster.pid"));
    }
  }

  @Test
  void aNodeStartsPausedRunsClassesFromLibAndDrainsOnSigterm() throws IOException {
    Path lib = Files.createDirectory(directory.resolve("lib"));
    String source =
        writeFile(
            "Gated.java",
            """
            public class Gated implements org.quartz.Job {
              public void execute(org.quartz.JobExecutionContext context) {
                org.slf4j.LoggerFactory.getLogger("gated").info("at the gate");
                while (!new java.io.File(context.getMergedJobDataMap().getString("gate")).exists()) {
                  java.util.concurrent.locks.LockSupport.parkNanos(10_000_000);
                }
              }
            }
            """);
    assertThat(
            javax.tools.ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, "-proc:none", "-d", lib.toString(), source))
        .isZero();
    String jobs =
        writeFile(
            "jobs.yaml",
            "jobs: [{name: gated, class: Gated, data: {gate: '%s'}, triggers: [{every: 1d}]}]"
                .formatted(directory.resolve("gate")));
    JavaProcess server =
        startExternal(
            Map.of(),
            "--jobs",
            jobs,
            "--lib",
            lib.toString(),
            "--start-paused",
            "--queue",
            "batch=2",
            "--allow-program",
            "/usr/bin/env");

    assertThat(server.awaitLine("Second node"))
        .contains("--queue batch=2 --allow-program /usr/bin/env");
    assertThat(new AuditTable(cluster.store()).list(null, 20))
        .allMatch(entry -> entry.actor().equals("serve"))
        .extracting(AuditEntry::action)
        .contains("pause", "create");
    assertThat(runCli(server, "queues").assertSuccess()).containsPattern("default +paused");
    assertThat(cluster.runs("gated")).isEmpty();
    runCli(server, "resume", "--all-queues").assertSuccess();
    assertThat(server.awaitLine("at the gate"))
        .contains("[job=gated run=" + cluster.runs("gated").get(0).id() + "]");

    server.terminate();
    server.awaitLine("Stopping");
    waitUntilAsserted(() ->
        assertThat(TestService.send("GET", awaitUrl(server) + "/health/ready", null, "").status())
            .isEqualTo(503));
    writeFile("gate", "");
    server.awaitExit();
    assertThat(cluster.runs("gated")).extracting(Run::outcome).containsExactly(Outcome.SUCCEEDED);
    assertThat(cluster.store().cluster().nodes()).isEmpty();
  }

  @Test
  void theConfigurationGivesANodeItsProgramsSecretsQueuesAndWebhook()
      throws IOException, SQLException {
    try (MockHttpServer mockServer = new MockHttpServer()) {
      AtomicInteger calls = new AtomicInteger();
      String webhookUrl =
          mockServer.addHandler(
              "/hook/hush-hush",
              exchange ->
                  exchange.sendResponseHeaders(calls.incrementAndGet() == 1 ? 500 : 204, -1));
      writeFile("key.txt", "key-from-file\n");
      String config =
          writeFile(
              "node.yaml",
              """
              name: trusted
              queues: {batch: 2}
              lease: 30s
              retention: 7d
              programs: [/usr/bin/env]
              environment: [SHOWN]
              secrets: {key: {file: key.txt, hosts: ["%s"]}}
              alert-webhook: {env: HOOK}
              oidc: {issuer: "http://%1$s", client-id: belfry, client-secret: {file: key.txt}, public-url: "http://localhost", roles: [{claim: a, value: b, role: viewer}]}
              """
                  .formatted(mockServer.getAddress()));
      String jobs =
          writeFile(
              "jobs.yaml",
              """
              jobs:
                - {name: env, command: [env], triggers: [{every: 1d}]}
                - {name: call, queue: batch, retry: {attempts: 1}, http: "%s?k=${secret:key}", triggers: [{every: 1d}]}
              """
                  .formatted(mockServer.addResponse("/call", 500, "")));
      startExternal(Map.of(), "--jobs", jobs).awaitLine("Job env waits for a node");
      waitUntilAsserted(() ->
          assertThat(cluster.store().cluster().nodes())
              .singleElement()
              .matches(node -> node.lacks().contains("command")));

      JavaProcess trusted =
          startExternal(Map.of("HOOK", webhookUrl, "SHOWN", "1"), "--config", config);

      assertThat(cluster.awaitOutcomes("env", Outcome.SUCCEEDED).get(0).node())
          .isEqualTo("trusted");
      assertThat(runCli(trusted, "logs", "env").assertSuccess())
          .endsWith(" SHOWN=1\n")
          .hasLineCount(1);
      trusted.awaitLine("webhook answered 500");
      // This spares the test the 15 s until a failed delivery is due again.
      TestCluster.sql(
          "UPDATE belfry.delivery SET due_at = 0 WHERE cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
          cluster.name());
      waitUntilAsserted(() -> assertThat(calls).hasValueGreaterThan(1));
      waitUntilAsserted(() ->
          assertThat(mockServer.requests)
              .anyMatch(request -> request.body().contains("OUT_OF_ATTEMPTS")));
      assertThat(mockServer.requests)
          .anyMatch(request -> request.target().equals("/call?k=key-from-file"));
      assertThat(cluster.store().cluster().retention()).hasDays(7);
      assertThat(TestService.send("GET", awaitUrl(trusted) + "/sign-in", null, "").text())
          .contains("Sign in with SSO");
      assertThat(new AuditTable(cluster.store()).list(null, 1))
          .extracting(AuditEntry::subject)
          .containsExactly("Retention");
      assertThat(trusted.output()).doesNotContain("hush-hush", "key-from-file", TOKEN);
    }
  }

  @Test
  void theComposeFilesThreeCommandsFormACluster() {
    Map<String, Value> services =
        Document.read(Path.of("../docker-compose.yml")).entries().get("services").entries();
    List<JavaProcess> nodes = new ArrayList<>();
    for (String name : List.of("node1", "node2", "node3")) {
      Map<String, Value> service = services.get(name).entries();
      String[] volume = service.get("volumes").items().get(0).text().split(":", -1);
      // What a container has to itself is replaced: its address, its port and its mounted file.
      Map<String, String> local =
          Map.of("0.0.0.0", "127.0.0.1", "7700", "0", volume[1], "../" + volume[0]);
      List<String> args = new ArrayList<>();
      service
          .get("command")
          .items()
          .forEach(arg -> args.add(local.getOrDefault(arg.text(), arg.text())));
      assertThat(args).contains("--plain-http");
      args.addAll(List.of("--cluster", cluster.name()));
      org.postgresql.ds.PGSimpleDataSource source =
          (org.postgresql.ds.PGSimpleDataSource) TestDatabase.shared().dataSource();
      Map<String, String> environment =
          Map.of(
              "BELFRY_DB_URL", TestDatabase.shared().url().replaceFirst("\\?.*", ""),
              "BELFRY_DB_USER", source.getUser(),
              "BELFRY_DB_PASSWORD", requireNonNullElse(source.getPassword(), ""),
              "BELFRY_TOKEN", TOKEN);
      Map<String, Value> declared = service.get("environment").entries();
      assertThat(declared.keySet()).isEqualTo(environment.keySet());
      assertThat(List.of("BELFRY_TOKEN", "BELFRY_DB_PASSWORD"))
          .allMatch(key -> declared.get(key).text().startsWith("${" + key + ":?"));
      nodes.add(start(environment, args));
    }

    List<Value> check =
        services.get("node1").entries().get("healthcheck").entries().get("test").items();
    String path = URI.create(check.getLast().text()).getPath();
    for (JavaProcess node : nodes) {
      waitUntilAsserted(() ->
          assertThat(TestService.send("GET", awaitUrl(node) + path, null, "").status())
              .isEqualTo(200));
    }
    assertThat(runCli(nodes.get(2), "nodes").assertSuccess()).contains("node1", "node2", "node3");
    waitUntilAsserted(
        () -> assertThat(cluster.runs("ping")).anyMatch(run -> run.outcome() == Outcome.SUCCEEDED));
    assertThat(cluster.store().catalog().triggers(KeyQuery.ALL)).hasSize(3);
    // The later nodes found the file applied, and changed nothing.
    assertThat(new AuditTable(cluster.store()).list(null, 100))
        .extracting(AuditEntry::action)
        .containsOnly("create");
  }

  @Test
  void aFailedStartIsOneLineAndStoresNothing() throws IOException {
    String valid = writeFile("sound.yaml", "jobs: [{name: a, handler: h}]");
    String absent =
        writeFile(
            "absent.yaml",
            "jobs:\n- {name: a, handler: h}\n- {name: b, class: com.example.Absent}");
    try (MockHttpServer taken = new MockHttpServer()) {
      String port = taken.getAddress().replaceFirst(".*:", "");
      String db = TestDatabase.shared().url();
      Map<String, List<String>> cases =
          Map.of(
              "line 3, jobs[1].class: the job class com.example.Absent was not found",
                  List.of("--port", "0", "--db", db, "--jobs", absent),
              "Cannot listen on", List.of("--port", port, "--db", db, "--jobs", valid),
              "Cannot connect to",
                  List.of(
                      "--port",
                      "0",
                      "--db",
                      db.replaceFirst("belfry_test_", "absent_") + "&x=hush"));
      Map<String, JavaProcess> servers = new HashMap<>();
      cases.forEach((message, options) -> {
        List<String> args = new ArrayList<>(List.of("serve", "--cluster", cluster.name()));
        args.addAll(options);
        servers.put(message, start(Map.of("BELFRY_TOKEN", TOKEN), args));
      });
      servers.forEach((message, server) -> {
        assertThat(server.awaitExit()).isOne();
        assertThat(server.output())
            .startsWith("belfry: ")
            .contains(message)
            .doesNotContain("hush")
            .hasLineCount(1);
      });
    }
    assertThat(cluster.store().catalog().jobs(KeyQuery.ALL)).isEmpty();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          --config | wokers: 3 | Did you mean 'workers'?
          --config | lease: 1s | line 1, lease: The lease must be from 2 s
          --config | programs: [ls] | absolute path
          --config | secrets: {a: {env: UNSET, hosts: [h]}} | UNSET is not set
          --config | secrets: {a: {env: UNSET}} | 'hosts' is missing
          --config | alert-webhook: hush | must start with http
          --config | alert-webhook: {url: 'http://localhost/hush', format: slak} | slack
          --config | alert-webhook: {url: 'http://localhost/hush', env: A} | 'env'
          --config | alert-webhook: {url: 'http://localhost/hush', format: wecom, signing-secret: {env: BELFRY_TOKEN}} | dingtalk or feishu
          --lib | text | is not a jar
          --jobs | jobs: [ | not valid YAML
          --tls-cert | text | both --tls-cert and --tls-key
          """)
  void aWrongSettingIsNamed(String option, String file, String message) throws IOException {
    Map<String, String> environment =
        Map.of("BELFRY_TOKEN", TOKEN, "BELFRY_DB_URL", "never reached");
    assertThat(
            CliResult.run(environment, "", "serve", option, writeFile("given", file))
                .assertFailure())
        .contains(message)
        .doesNotContain("hush");
  }

  /** Each is refused before the database is opened, so nothing listens. */
  @Test
  void beyondLoopbackItNeedsTlsOrPlainHttpAndALongToken() {
    Map<String, String> environment =
        Map.of("BELFRY_TOKEN", "fifteen-letters", "BELFRY_DB_URL", "never reached");
    assertThat(CliResult.run(environment, "", "serve", "--host", "0.0.0.0").assertFailure())
        .contains("--plain-http");
    assertThat(
            CliResult.run(environment, "", "serve", "--host", "0.0.0.0", "--plain-http")
                .assertFailure())
        .contains("at least 16 characters");
  }

  @ParameterizedTest
  @CsvSource({"BELFRY_DB_USER", "BELFRY_DB_PASSWORD"})
  void databaseCredentialsWithoutAUrlAreRefused(String variable) {
    Path home = directory.resolve("home");
    Map<String, String> environment =
        Map.of("BELFRY_HOME", home.toString(), "BELFRY_DB_URL", " ", variable, "hush");
    assertThat(CliResult.run(environment, "", "serve", "--port", "0").assertFailure())
        .contains(variable + " is set, but BELFRY_DB_URL is blank")
        .doesNotContain("hush");
    assertThat(home).doesNotExist();
  }

  @Test
  void pruningNeedsAnOriginInTheFile() throws IOException {
    Map<String, String> environment =
        Map.of("BELFRY_TOKEN", TOKEN, "BELFRY_DB_URL", "never reached");
    String jobs = writeFile("jobs.yaml", "jobs: []");
    assertThat(CliResult.run(environment, "", "serve", "--jobs", jobs, "--prune").assertFailure())
        .contains("needs the key 'origin'");
  }

  @Test
  void aServerExportsSpansCapturesLogsAndLogsJson() throws IOException {
    String traceId = "4bf92f3577b34da6a3ce929d0e0e4736";
    try (MockHttpServer collector = new MockHttpServer()) {
      collector.addResponse("/v1/traces", 200, "");
      String config =
          writeFile(
              "node.yaml",
              "{capture-logs: true, secrets: {bank: {env: BANK_KEY, hosts: [localhost]}}}");
      String jobs =
          writeFile(
              "jobs.yaml",
              "jobs: [{name: pay, class: '%s'}]".formatted(LoggingJob.class.getName()));
      JavaProcess server =
          startExternal(
              Map.of("BELFRY_LOG_FORMAT", "json", "BANK_KEY", "key-4711"),
              "--config",
              config,
              "--jobs",
              jobs,
              "--otlp-endpoint",
              "http://" + collector.getAddress());
      String url =
          Json.read(server.awaitLine("Belfry is running at "), JsonNode.class)
              .path("message")
              .asString()
              .replaceFirst(".* ", "");
      Map<String, String> cliEnvironment = Map.of("BELFRY_URL", url, "BELFRY_TOKEN", TOKEN);

      TestService.send(
          "POST",
          url + "/api/v1/jobs/DEFAULT/pay/run",
          TOKEN,
          "",
          "traceparent",
          "00-" + traceId + "-00f067aa0ba902b7-01");

      Run run = cluster.awaitOutcomes("pay", Outcome.SUCCEEDED).getFirst();
      CliResult logs = CliResult.run(cliEnvironment, "", "logs", "pay");
      assertThat(logs.assertSuccess())
          .contains("INFO Payouts Paying with [secret]")
          .doesNotContain("key-4711");
      assertThat(logs.err()).contains("Trace: " + traceId);
      assertThat(CliResult.run(cliEnvironment, "", "runs").assertSuccess())
          .contains("TRACE", traceId);
      server.terminate();
      server.awaitExit();
      assertThat(collector.requests)
          .singleElement()
          .extracting(MockHttpServer.Request::body)
          .asString()
          .contains("run pay", "belfry.run.id");
      assertThat(server.output().lines().map(line -> Json.read(line, JsonNode.class)))
          .filteredOn(event -> event.path("logger").asString().equals("com.example.Payouts"))
          .singleElement()
          .satisfies(event ->
              assertThat(
                      Stream.of("level", "job", "run", "traceId")
                          .map(field -> event.path(field).asString()))
                  .containsExactly("INFO", "pay", Long.toString(run.id()), traceId));
    }
    assertThat(
            CliResult.run(
                    Map.of("BELFRY_LOG_FORMAT", "xml", "BELFRY_HOME", directory.toString()),
                    "",
                    "serve",
                    "--port",
                    "0")
                .assertFailure())
        .contains("BELFRY_LOG_FORMAT must be text or json");
  }

  public static final class LoggingJob implements org.quartz.Job {
    @Override
    public void execute(org.quartz.JobExecutionContext context) {
      LoggerFactory.getLogger("com.example.Payouts")
          .info("Paying with {}", System.getenv("BANK_KEY"));
    }
  }
}
