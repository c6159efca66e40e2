package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.belfry.internal.json.Json;
import dev.belfry.server.api.TestService.Answer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Calls every documented operation, and holds both request and reply to the document. */
class OpenApiTest {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  @RegisterExtension final TestService service = new TestService();

  private final Set<String> called = new TreeSet<>();
  private JsonNode document;

  /** By "METHOD /path". */
  static Map<String, JsonNode> operations(JsonNode document) {
    Map<String, JsonNode> all = new TreeMap<>();
    for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
      path.getValue()
          .properties()
          .forEach(each ->
              all.put(
                  each.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(), each.getValue()));
    }
    return all;
  }

  @Test
  void everyOperationAnswersAsDocumented() {
    document = service.get("/openapi.json").json();
    call("GET /openapi.json");
    define();
    pause();
    work();
    registerInstance();
    administer();
    remove();

    assertThat(called).containsExactlyElementsOf(operations(document).keySet());
    assertThat(operations(document).values())
        .extracting(each -> each.get("operationId"))
        .doesNotHaveDuplicates();
    assertThat(
            violations(
                document.at("/components/schemas/Problem"), service.get("/jobs/no/such").text()))
        .isEmpty();
    assertThat(
            violations(
                document.at("/components/schemas/StoredJob"), "{\"definition\":{\"handler\":1}}"))
        .isNotEmpty();
  }

  private void define() {
    call("POST /jobs-file?origin=f", "jobs: [{name: f, handler: f}]");
    call(
        "PUT /calendars/c",
        """
        {'layers':[{'zone':'Asia/Shanghai','excludes':{'type':'business','holidays':['2030-10-01']}},
                   {'zone':'UTC','excludes':{'type':'annual','days':['--12-25']}},
                   {'zone':'UTC','excludes':{'type':'daily','from':'01:00','until':'02:00'}}]}
        """);
    call("POST /jobs", "{'key':{'group':'g','name':'j'},'handler':'h','data':{'n':1}}");
    call(
        "PUT /jobs/g/next",
        "{'handler':'n','after':[{'group':'g','name':'j'}],'retry':{'attempts':3,'delay':'PT5S'},'overlap':'SKIP'}");
    call(
        "POST /triggers",
        "{'key':{'group':'g','name':'t'},'job':{'group':'g','name':'j'},'cron':'0 0 1 1 *','calendars':['c']}");
    call(
        "PUT /triggers/g/u",
        "{'job':{'group':'g','name':'j'},'every':'P1D','start':'2099-01-01T00:00:00Z','jitter':'PT1M'}");
    call(
        "POST /triggers/g/u/reschedule",
        "{'job':{'group':'g','name':'j'},'schedule':{'type':'calendar','interval':1,'unit':'MONTHS'},'start':'2099-01-01T00:00:00Z'}");
    call(
        "POST /changes",
        "{'origin':'o','jobs':[{'key':'k','handler':'k'}],'triggers':[{'key':'v','job':'k','delay':'PT1H'}]}");
    call(
        "POST /batch",
        "{'requests':[{'method':'DELETE','path':'/api/v1/timers/none','idempotencyKey':'k','body':''}]}");
    call(
        "POST /timers",
        "{'timers':[{'key':'later','handler':'x','due':'2099-01-01T00:00:00+08:00','data':{'a':1}}]}");
    call("GET /timers?search=lat");
    call("GET /timers/later");
    call("POST /timers/later/reschedule", "{'due':'2098-01-01T00:00:00Z'}");
    call("POST /timers/cancel", "{'timers':[{'key':'none'},{'type':'x','key':'none'}]}");
    for (String path :
        List.of(
            "/jobs?limit=1",
            "/jobs/g/next",
            "/jobs/g/j/dependents",
            "/triggers",
            "/triggers/g/t",
            "/calendars",
            "/calendars/c")) {
      call("GET " + path);
    }
  }

  private void pause() {
    for (String verb : List.of("pause", "resume")) {
      List.of("/jobs/g/j/", "/triggers/g/t/", "/queues/default/", "/cluster/")
          .forEach(path -> call("POST " + path + verb));
      for (String kind : List.of("job", "trigger")) {
        call("POST /" + kind + "s/" + verb, "{'keys':['k']}");
        call("POST /" + kind + "-groups/" + verb, "{'groups':['g']}");
        call("POST /" + kind + "-groups/keys", "{'groups':['g']}");
        call("GET /" + kind + "-groups");
        call("GET /" + kind + "-groups/paused");
      }
    }
    call("POST /triggers/g/t/reset");
  }

  private void registerInstance() {
    String id = "5f0d3694-6f49-45b1-8948-3015e5ccff28";
    call(
        "POST /instances",
        "{'id':'%s','application':'bank','node':'pod-0','startedAt':'2030-01-01T00:00:00Z','phase':'STARTED','jobs':[{'group':'g','name':'j'}],'triggers':[]}"
            .formatted(id));
    call("POST /instances/" + id + "/expire");
    call("GET /applications/bank/instances");
    call("DELETE /instances/" + id);
    call("POST /cluster/claim", "{'application':'bank'}");
  }

  private void work() {
    call("PUT /subscribers/pager");
    String node =
        call("POST /workers?protocol=2", "{'name':'w','workers':{'default':1},'lease':'PT10M'}")
            .at("/node");
    call("POST /jobs/g/j/run", "{'data':{'m':2}}");
    String first = claim(node);
    call("POST /workers/" + node + "/confirmations", "{'runs':[" + first + "]}");
    call("POST /workers/" + node + "/starts", "{'runs':[" + first + "]}");
    call(
        "POST /workers/" + node + "/rate-limited-starts",
        "{'starts':[{'run':" + first + ",'jobTime':'PT1S'}]}");
    call(
        "POST /workers/" + node + "/reports",
        "{'reports':[{'run':"
            + first
            + ",'progress':0.5,'log':[{'number':1,'time':'2030-01-01T00:00:00Z','text':'hi'}]}]}");
    String occurrence = callStepRoutes(node, first);
    call("POST /runs/" + first + "/interrupt");
    call("POST /runs/" + first + "/cancel");
    call("POST /workers/" + node + "/heartbeat", "{'lacks':['n']}");
    call("GET /workers/" + node + "/runs");
    call("GET /runs/" + first + "/log");
    complete(node, first, "CANCELLED");

    call("POST /runs/" + first + "/steps/pay/settle", "{'result':[1.50],'note':'checked'}");
    call("POST /runs/" + first + "/steps/mail/settle", "{'note':'checked'}");
    call("POST /occurrences/" + occurrence + "/cancel");
    call("POST /jobs/g/j/run", "{}");
    String cancelled = claim(node);
    complete(node, cancelled, "CANCELLED");
    call("POST /runs/" + cancelled + "/retry", "{'reason':'checked'}");
    call("GET /jobs/g/j/waiting");
    call("GET /jobs/g/j/occurrences/" + UUID.randomUUID() + "/shards");
    call("POST /occurrences/" + call("GET /runs/" + cancelled).at("/occurrence") + "/cancel");

    call("PUT /jobs/g/j", "{'handler':'h','retry':{'attempts':1,'delay':'PT1S'}}");
    call("PUT /triggers/g/now", "{'job':{'group':'g','name':'j'},'at':'2020-01-01T00:00:00Z'}");
    String second = claim(node);
    complete(node, second, "FAILED");
    call("GET /runs?awaitingOperator");
    call("POST /runs/retry", "{'runs':{'ids':['" + second + "','1']},'dryRun':true}");
    call(
        "POST /runs/settle",
        "{'runs':{'job':{'group':'g','name':'j'}},'outcome':'FAILED','dryRun':true}");
    call("POST /runs/" + second + "/settle", "{'outcome':'FAILED','note':'checked'}");
    call(
        "POST /subscribers/pager/delivered",
        "{'alert':" + call("POST /subscribers/pager/take").at("/items/0/id") + "}");
    call("POST /jobs/g/j/run-for-date", "{'date':'2019-01-01','force':true}");
    call(
        "POST /triggers/g/t/backfill",
        "{'from':'2020-01-01T00:00:00Z','to':'2021-01-01T00:00:00Z','force':true}");
    List.of("/runs", "/nodes", "/queues", "/job-metrics", "/alerts")
        .forEach(path -> assertThat(call("GET " + path).json().get("items")).isNotEmpty());
    call("DELETE /workers/" + node);
  }

  /** Leaves two at-most-once steps running, and returns the run's occurrence. */
  private String callStepRoutes(String node, String run) {
    String step =
        "{'run':"
            + run
            + ",'kind':'AT_MOST_ONCE','name':'%s','state':'RUNNING','started':'2030-01-01T00:00:00Z'}";
    Stream.of("pay", "mail", "discarded")
        .forEach(name -> call("POST /workers/" + node + "/steps", step.formatted(name)));
    call("POST /workers/" + node + "/steps/discard", step.formatted("discarded"));
    String occurrence =
        call("GET /workers/" + node + "/runs/" + run + "/steps").at("/items/0/occurrence");
    call("POST /occurrences/" + occurrence + "/signals/approved", "{'payload':'yes'}");
    call("POST /timers/later/signals/approved", "{'payload':{'by':'ann'}}");
    assertThat(call("GET /occurrences/" + occurrence + "/steps").at("/items/2/result"))
        .isEqualTo("yes");
    return occurrence;
  }

  private String claim(String node) {
    AtomicReference<String> run = new AtomicReference<>("");
    waitUntilAsserted(() -> {
      for (JsonNode lane :
          call("POST /work/due", "{'queue':'default','timeout':'PT1S'}").json().get("items")) {
        if (lane.get("handler").asString().equals("h")) {
          run.set(
              call(
                      "POST /work/claims",
                      "{'node':%s,'queue':'default','lanes':[%s],'nonConcurrent':[],'free':1,'misfireThreshold':'PT1M'}"
                          .formatted(node, lane.get("id")))
                  .at("/runs/0/id"));
        }
      }
      assertThat(run.get()).isNotEmpty();
    });
    return run.get();
  }

  private void complete(String node, String run, String outcome) {
    waitUntilAsserted(() ->
        assertThat(
                call(
                        "POST /work/completions",
                        "{'completions':[{'node':%s,'run':%s,'result':{'outcome':'%s','instruction':'NONE','savedData':{}}}]}"
                            .formatted(node, run, outcome))
                    .json()
                    .get("items"))
            .isEmpty());
  }

  private void administer() {
    call("PUT /queues/default/limit", "{'limit':2}");
    call("PUT /queues/default/rate-limit", "{'rateLimit':'5/s'}");
    call("PUT /cluster/retention", "{'retention':'P7D'}");
    call("POST /cluster/resume-after-restore");
    call("POST /tokens", "{'name':'ci','role':'VIEWER'}");
    List.of("/cluster", "/cluster/retention", "/tokens", "/audit")
        .forEach(path -> call("GET " + path));
    call("DELETE /tokens/ci");
  }

  private void remove() {
    List.of("/timers/later", "/triggers/g/t", "/jobs/g/next", "/calendars/c")
        .forEach(path -> call("DELETE " + path));
    List.of("/triggers/cancel", "/triggers/delete", "/jobs/delete", "/calendars/delete")
        .forEach(path -> call("POST " + path, "{'keys':['v','k']}"));
    call("POST /cluster/clear");
  }

  private Answer call(String request) {
    return call(request, "");
  }

  private Answer call(String request, String body) {
    String[] parts = request.split(" ", 2);
    Answer reply = service.call(parts[0], parts[1], body);
    String name =
        operations(document).keySet().stream()
            .filter(each -> request.matches(each.replaceAll("\\{\\w+}", "[^/?]+") + "(\\?.*)?"))
            .findFirst()
            .orElseThrow();
    called.add(name);
    JsonNode operation = operations(document).get(name);
    JsonNode response = operation.at("/responses/" + reply.status());
    assertThat(response.isObject()).as("%s gave %s", request, reply.text()).isTrue();
    check(
        request,
        operation.at("/requestBody/content/application~1json/schema"),
        operation.at("/requestBody/content").has("text/plain") ? "" : body.replace('\'', '"'));
    check(request, response.at("/content/application~1json/schema"), reply.text());
    assertThat(reply.headers().firstValue("ETag").isPresent() || !response.has("headers"))
        .as(request)
        .isTrue();
    return reply;
  }

  private void check(String request, JsonNode schema, String json) {
    assertThat(json.isEmpty()).as(request).isEqualTo(schema.isMissingNode());
    if (!json.isEmpty()) {
      assertThat(violations(schema, json)).as("%s: %s", request, json).isEmpty();
    }
  }

  private List<?> violations(JsonNode schema, String json) {
    ObjectNode whole = (ObjectNode) schema.deepCopy();
    whole.set("$defs", document.at("/components/schemas"));
    return SCHEMAS
        .getSchema(whole.toString().replace("#/components/schemas/", "#/$defs/"))
        .validate(Json.read(json, JsonNode.class));
  }
}
