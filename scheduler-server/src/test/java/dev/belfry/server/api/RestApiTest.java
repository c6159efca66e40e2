package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.HttpStore;
import dev.belfry.client.wire.Problem;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.json.Json;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.Role;
import dev.belfry.model.StoredJob;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.api.TestService.Answer;
import dev.belfry.spi.Change;
import dev.belfry.time.Misfire;
import dev.belfry.time.Plan;
import dev.belfry.time.Schedule;
import dev.belfry.time.Timing;
import dev.belfry.time.Zones;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;

class RestApiTest {
  @RegisterExtension final TestService service = new TestService();

  @Test
  void jobDataIsRealJsonAndComesBackExactly() {
    String data =
        "{\"z\":0.10,\"big\":123456789012345678901234567890,\"e\":1E+2,\"s\":\"利\\u0000\",\"l\":{\"@long\":\"5\"},\"n\":[null]}";

    service.call(
        "PUT", "/jobs/g/j", "\uFEFF{'description':'利息','data': " + data + " ,'handler':'h'}");

    assertThat(service.get("/jobs/g/j").text()).contains("\"data\":" + data + ",");
    assertThat(service.store().catalog().job(new Key("g", "j")).orElseThrow().definition().data())
        .isEqualTo(data);
  }

  @Test
  void omittedFieldsGetSafeDefaults() {
    service.call(
        "POST",
        "/jobs",
        "{'key':'j','handler':'h','overlap':'skip','retry':{'attempts':3,'delay':'PT5S'}}");
    service.call(
        "POST",
        "/triggers",
        "{'key':{'name':'t'},'job':'j','cron':'0 9 * * *','misfire':'FIRE-ALL'}");

    JobOptions options =
        JobOptions.NONE.withOverlap(Overlap.SKIP).withRetry(Retry.of(3, Duration.ofSeconds(5)));
    assertThat(service.store().catalog().job(Key.of("j")).orElseThrow().definition())
        .isEqualTo(
            new JobDefinition(Key.of("j"), JobSpec.of("h", true, options), true, null, "{}"));
    assertThat(
            service
                .store()
                .catalog()
                .trigger(Key.of("t"))
                .orElseThrow()
                .definition()
                .timing()
                .plan())
        .isEqualTo(Plan.of(Schedule.Cron.of("0 9 * * *"), Zones.UTC).withMisfire(Misfire.FIRE_ALL));
  }

  @Test
  void badInputIsRefusedByName() {
    String[][] cases = {
      {
        "PUT /jobs/g/j",
        "{'handler':'h','timeuot':'PT1S'}",
        "timeuot: unknown field; the known ones are after,"
      },
      {"PUT /jobs/g/j", "{}", "handler: a value is required"},
      {"PUT /jobs/g/j", "{'handler':null}", "handler: a value is required"},
      {"PUT /jobs/g/j", "{'handler':'h','timeout':30}", "timeout: expected an ISO-8601 duration"},
      {"PUT /jobs/g/j", "{'handler':'h','overlap':'never'}", "overlap: expected one of [\"ALLOW\""},
      {
        "PUT /jobs/g/j",
        "{'handler':'h','handler':'i'}",
        "\"handler\": the syntax is wrong, or a field is repeated"
      },
      {
        "PUT /jobs/g/j",
        "{'handler':'h','shards':99999999999}",
        "\"shards\": the number is out of range"
      },
      {"PUT /jobs/g/j", "{'handler':'h','after':[null]}", "after[0]: a value is required"},
      {"PUT /jobs/g/j", "{'handler':'h','after':['a/b']}", "after[0]: a slash"},
      {"PUT /jobs/g/j", "{'handler':'h','key':'other'}", "the path names g/j"},
      {"PUT /jobs/g/j", "{'handler':'h','data':[1]}", "data: Job data must be a JSON object"},
      {
        "PUT /jobs/g/j",
        "{'handler':'h','data':{'n':{'@long':'x'}}}",
        "Job g/j: Cannot read job data \"n\""
      },
      {"PUT /jobs/g/j", "{'handler':'h','data':{'pin':hunter2}}", "not valid JSON at line 1"},
      {
        "PUT /jobs/g/j",
        "{'handler':'h','retry':{'attempts':1.5,'delay':'PT1S'}}",
        "retry.attempts: expected"
      },
      {"PUT /jobs/g/j", "{'handler':'h'} {}", "The body: expected one object"},
      {"PUT /jobs/g/j", "null", "must be a JSON object"},
      {"PUT /jobs/g/" + "n".repeat(251), "{'handler':'h'}", "the limit is 250"},
      {"PUT /triggers/g/t", "{'job':'j'}", "exactly one of at, cron"},
      {"PUT /triggers/g/t", "{'job':'j','at':1893456000}", "at: expected a time with its offset"},
      {"PUT /triggers/g/t", "{'job':'j','every':'PT1S','dialect':'unix'}", "goes only with"},
      {"PUT /triggers/g/t", "{'job':'j','every':'PT1S','zone':'Mars/Base'}", "zone: "},
      {
        "POST /changes", "{'triggers':[{'key':'t','job':'j','cron':'61 * * * *'}]}", "triggers[0]: "
      },
      {
        "POST /timers",
        "{'timers':[{'key':'t','due':'2030-01-01T00:00:00Z'}]}",
        "timers[0]: A timer needs either"
      },
      {"PUT /jobs/g/j", "{'handler':'http','data':{'ulr':'http://localhost/'}}", "ulr"},
      {"POST /jobs-file", "jobs:\n  - name: j\n    handler: h\n    timeuot: 5s", "timeout"},
      {
        "POST /changes",
        "{'jobs':[{'key':'j','handler':'http','data':{'url':'http://localhost/'}}],"
            + "'triggers':[{'key':'t','job':'j','cron':'0 2 * * *','data':{'a':1}}]}",
        "takes no data"
      },
      {"PUT /jobs/g/j", "{'handler':'command','data':{'args':['echo hi']}}", "items of their own"},
      {"POST /jobs-file?prune", "jobs: []", "origin"},
      {"POST /cluster/pause", "{'groups':['g']}", "takes no body"},
      {"GET /jobs?grop=g", "", "Unknown parameter \"grop\"; this call takes group,"},
      {"GET /jobs?limit=0", "", "from 1 to 1000"},
      {"GET /jobs?limit=1&limit=2", "", "given twice"},
      {"GET /jobs?cursor=abc", "", "Bad \"cursor\""},
      {"GET /runs?outcome=fine", "", "Bad \"outcome\": expected one of"},
      {"GET /runs?jobGroup=g", "", "needs \"job\""},
      {"GET /runs/abc", "", "Bad \"id\": expected a whole number"},
      {
        "PUT /jobs/g/j",
        "{'handler':'h','data':{'a':" + "[".repeat(100) + "]".repeat(100) + "}}",
        "nests more than 64"
      },
      {"PUT /jobs/g/j", "{'handler':'h','data':{'a':" + "[".repeat(100_000), "past a limit"},
      {"PUT /jobs/g/j", "{'handler':'h','data':{'a':'" + "x".repeat(1 << 20) + "'}}", "1 MiB"},
      {
        "POST /jobs/delete",
        "{'keys':[" + "'a',".repeat(Wire.MAX_ITEMS) + "'a']}",
        "at most 200000 items"
      },
    };
    org.assertj.core.api.SoftAssertions.assertSoftly(softly -> {
      for (String[] each : cases) {
        String[] request = each[0].split(" ", 2);
        Answer reply = service.call(request[0], request[1], each[1]);
        softly.assertThat(reply.status()).as(each[2]).isEqualTo(400);
        softly.assertThat(reply.headers().firstValue("Content-Type")).contains(Problem.MEDIA_TYPE);
        softly
            .assertThat(reply.at("/detail"))
            .contains(each[2])
            .doesNotContain("hunter2", "dev.belfry", "jackson");
      }
    });
    assertThat(service.store().catalog().jobs(KeyQuery.ALL)).isEmpty();
  }

  @Test
  void aBodyPastTheLimitIsRefusedBeforeItIsSent() throws IOException {
    try (Socket socket =
        new Socket(InetAddress.getLoopbackAddress(), URI.create(service.url()).getPort())) {
      socket
          .getOutputStream()
          .write(
              "POST /api/v1/changes HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n\r\n"
                  .formatted(TestService.ADMIN_TOKEN, Wire.MAX_BODY_BYTES + 1)
                  .getBytes(StandardCharsets.UTF_8));

      assertThat(new String(socket.getInputStream().readNBytes(12), StandardCharsets.UTF_8))
          .isEqualTo("HTTP/1.1 413");
    }
  }

  @Test
  void anEtagGuardsEditsAndDeletions() {
    Answer created = service.call("PUT", "/jobs/g/j", "{'handler':'a'}", "If-None-Match", "*");
    String first = created.headers().firstValue("ETag").orElseThrow();
    Answer edited = service.call("PUT", "/jobs/g/j", "{'handler':'b'}", "If-Match", first);
    String second = edited.headers().firstValue("ETag").orElseThrow();

    assertThat(service.call("PUT", "/jobs/g/j", "{'handler':'c'}", "If-Match", first).status())
        .isEqualTo(412);
    assertThat(service.call("PUT", "/jobs/g/j", "{'handler':'c'}", "If-None-Match", "*").status())
        .isEqualTo(412);
    assertThat(service.call("DELETE", "/jobs/g/j", "", "If-Match", first).status()).isEqualTo(412);
    assertThat(service.call("POST", "/jobs/g/j/pause", "", "If-Match", first).status())
        .isEqualTo(400);
    assertThat(
            service.call("GET", "/jobs/g/j", "", "If-None-Match", second).at("/definition/handler"))
        .isEqualTo("b");
    assertThat(service.call("DELETE", "/jobs/g/j", "", "If-Match", second).status()).isEqualTo(200);
    assertThat(service.call("DELETE", "/jobs/g/j", "").status()).isEqualTo(404);
    assertThat(service.call("POST", "/jobs/g/j/pause", "").status()).isEqualTo(404);
  }

  @Test
  void cursorsPageThroughTenThousandJobsThatOneCallDeclared() {
    List<String> names = IntStream.range(10_000, 20_000).mapToObj(i -> "j" + i).toList();
    String jobs =
        names.stream()
            .map("{'key':'%s','handler':'h'}"::formatted)
            .collect(Collectors.joining(","));
    assertThat(service.call("POST", "/changes", "{'jobs':[" + jobs + "]}").json().get("diffs"))
        .hasSize(names.size());

    List<String> seen = new ArrayList<>();
    String cursor = "";
    do {
      JsonNode page = service.get("/jobs?limit=999" + cursor).json();
      page.get("items").forEach(job -> seen.add(job.at("/definition/key/name").asString()));
      cursor = page.has("next") ? "&cursor=" + page.get("next").asString() : "";
    } while (!cursor.isEmpty());

    assertThat(seen).isEqualTo(names);
  }

  @Test
  void aKeySentToTwoServersAtOnceTakesEffectOnce() throws Exception {
    service.call("PUT", "/jobs/g/j", "{'handler':'h'}");
    List<String> servers = List.of(service.url(), service.serve());
    List<Callable<Answer>> calls = new ArrayList<>();
    for (int i = 0; i < 8; i++) {
      String url = servers.get(i % 2) + "/api/v1/jobs/g/j/run";
      calls.add(() ->
          TestService.send("POST", url, TestService.ADMIN_TOKEN, "", Wire.IDEMPOTENCY_KEY, "k"));
    }
    ExecutorService threads = Executors.newCachedThreadPool();
    List<Answer> answers = new ArrayList<>();
    for (Future<Answer> reply : threads.invokeAll(calls)) {
      answers.add(reply.get());
    }
    threads.shutdown();

    assertThat(service.store().runs().waiting(new Key("g", "j")))
        .singleElement()
        .satisfies(waiting ->
            assertThat(answers)
                .allMatch(
                    reply -> reply.at("/occurrence").equals(waiting.occurrence().toString())));
    assertThat(answers)
        .filteredOn(reply -> reply.headers().firstValue("Idempotent-Replayed").isEmpty())
        .hasSize(1);
    assertThat(
            service
                .call("POST", "/jobs/g/j/run", "{'data':{'a':1}}", Wire.IDEMPOTENCY_KEY, "k")
                .at("/detail"))
        .contains("different request");
  }

  @Test
  void aJobsFileIsDryRunAppliedAndPruned() {
    String one =
        "jobs:\n  - {name: ping, http: {url: 'http://localhost/ping'}, triggers: [{every: 5s}]}\n";
    String two = one + "  - {name: pay, handler: pay, data: {rate: 0.5}}\n";

    Answer tried = service.call("POST", "/jobs-file?origin=jobs.yaml&dryRun", two);
    assertThat(tried.json().get("diffs")).hasSize(3);
    assertThat(tried.text()).contains("\"data\":{\"rate\":0.5}");
    assertThat(service.store().catalog().jobs(KeyQuery.ALL)).isEmpty();

    service.call("POST", "/jobs-file?origin=jobs.yaml", two);
    assertThat(service.call("POST", "/jobs-file?origin=jobs.yaml&prune=true", one).status())
        .isEqualTo(400);
    Answer pruned = service.call("POST", "/jobs-file?prune=true", "origin: jobs.yaml\n" + one);

    assertThat(pruned.json().get("diffs"))
        .extracting(diff -> diff.at("/key/name").asString())
        .containsExactly("pay");
    assertThat(service.store().catalog().jobs(KeyQuery.ALL))
        .extracting(StoredJob::origin)
        .containsExactly("file:jobs.yaml");
  }

  @Test
  void idempotencyKeysAreScopedToTheToken() {
    service.call("PUT", "/jobs/g/j", "{'handler':'h'}");
    String other = service.admin().createToken("other", Role.OPERATOR).secret();

    for (String token : List.of(TestService.ADMIN_TOKEN, other)) {
      TestService.send(
          "POST", service.url() + "/api/v1/jobs/g/j/run", token, "", Wire.IDEMPOTENCY_KEY, "k");
    }

    assertThat(service.store().runs().waiting(new Key("g", "j"))).hasSize(2);
  }

  @Test
  void aStoredBuiltInJobRefusesDataFromATriggerOrARun() {
    service.call(
        "PUT", "/jobs/DEFAULT/ping", "{'handler':'http','data':{'url':'http://localhost/'}}");
    HttpStore admin = service.admin();
    TriggerDefinition trigger =
        new TriggerDefinition(
            Key.of("t"),
            Key.of("ping"),
            new Timing(Plan.TIMER, Instant.EPOCH, null),
            5,
            null,
            "{\"a\":1}");

    assertThatThrownBy(() -> admin.runs().runNow(Key.of("ping"), trigger.data()))
        .hasMessageContaining("takes no data");
    assertThatThrownBy(() ->
            admin.definitions().apply(Change.of(Change.Mode.ADD, List.of(), List.of(trigger))))
        .hasMessageContaining("takes no data");
  }

  @Test
  void theNumbersOfAnHttpJobsBodyAreStoredAsWritten() {
    service.call(
        "PUT",
        "/jobs/g/pay",
        "{'handler':'http','data':{'url':'http://localhost/','json':{'amount':12500000.50}}}");

    String data =
        service.store().catalog().job(new Key("g", "pay")).orElseThrow().definition().data();
    assertThat(Json.read(data, JsonNode.class).get("json").stringValue(null))
        .isEqualTo("{\"amount\":12500000.50}");
  }
}
