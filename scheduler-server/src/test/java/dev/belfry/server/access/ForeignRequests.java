package dev.belfry.server.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.client.wire.Batch;
import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.CalendarBody;
import dev.belfry.client.wire.Wire;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Completion;
import dev.belfry.spi.HeartbeatRequest;
import dev.belfry.spi.Instance;
import dev.belfry.spi.ProgressReport;
import dev.belfry.time.CalendarDefinition;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** For each REST route, valid requests that aim at the state of the team "payments". */
final class ForeignRequests {
  /** {@code path} is below /api/v1. */
  record Request(String method, String path, String body) {}

  private static final String JOB = "{'group':'payments','name':'secret-job'}";
  private static final String OWN_JOB = "{'group':'reports','name':'daily'}";
  private static final String TIME = "'2099-01-01T00:00:00Z'";
  private static final List<String> TRIGGERS =
      List.of(
          "{'group':'payments','name':'secret-trigger'}",
          "{'group':'DEFAULT','name':'secret-shared-trigger'}",
          "{'group':'timers','name':'secret-timer'}",
          "{'group':'timers:secret-type','name':'secret-timer'}");

  private final TwoTeams cluster;
  private final List<Long> lanes;

  ForeignRequests(TwoTeams cluster) throws InterruptedException {
    this.cluster = cluster;
    lanes = cluster.listDueLanes();
  }

  /** {@code operation} is the route's entry in the OpenAPI document. */
  List<Request> list(String method, String template, JsonNode operation) {
    List<String> queries = new ArrayList<>(List.of(""));
    for (JsonNode parameter : operation.path("parameters")) {
      if (parameter.path("in").asString().equals("query")) {
        findQuery(parameter.path("name").asString()).ifPresent(query -> queries.add("?" + query));
      }
    }
    List<String> bodies =
        operation.has("requestBody") ? listBodies(method + " " + template) : List.of("");
    List<Request> requests = new ArrayList<>();
    for (String path : listPaths(template)) {
      for (String query :
          template.equals("/workers") ? List.of("?protocol=" + Wire.WORKER_PROTOCOL) : queries) {
        bodies.forEach(
            body -> requests.add(new Request(method, path + query, body.replace('\'', '"'))));
      }
    }
    return requests;
  }

  private Optional<String> findQuery(String parameter) {
    return Optional.ofNullable(
        switch (parameter) {
          case "group" -> "group=payments";
          case "search" -> "search=secret";
          case "job" -> "job=secret-job&jobGroup=payments";
          case "type" -> "type=secret-type";
          case "node" -> "node=worker";
          case "outcome" -> "outcome=unknown";
          case "awaitingOperator", "dryRun" -> parameter + "=true";
          default -> null;
        });
  }

  private List<String> listPaths(String template) {
    Map<String, List<?>> values = new LinkedHashMap<>();
    values.put(
        "/jobs/{group}/{name}", List.of("/jobs/payments/secret-job", "/jobs/timers/secret-type"));
    values.put(
        "/triggers/{group}/{name}",
        List.of(
            "/triggers/payments/secret-trigger",
            "/triggers/DEFAULT/secret-shared-trigger",
            "/triggers/timers/secret-timer",
            "/triggers/timers:secret-type/secret-timer"));
    values.put("/calendars/{name}", List.of("/calendars/holidays"));
    values.put("/tokens/{name}", List.of("/tokens/reports-VIEWER"));
    values.put("{name}", List.of("payments"));
    values.put("{signal}", List.of("approved"));
    values.put("{step}", List.of("charge"));
    values.put("{key}", List.of("secret-timer"));
    values.put("{id}", List.of(cluster.unknownRun, cluster.runningRun));
    values.put("{node}", List.of(cluster.workerNode));
    values.put("{occurrence}", List.of(cluster.waitingOccurrence, cluster.runningOccurrence));
    values.put("{instance}", List.of(new UUID(0, 1)));
    List<String> paths = List.of(template);
    for (Map.Entry<String, List<?>> entry : values.entrySet()) {
      paths =
          paths.stream()
              .flatMap(path ->
                  entry.getValue().stream()
                      .map(value -> path.replace(entry.getKey(), value.toString())))
              .distinct()
              .toList();
    }
    assertThat(paths)
        .as("Give each parameter of %s a value", template)
        .noneMatch(path -> path.contains("{"));
    return paths;
  }

  private List<String> listBodies(String route) {
    String runIds = "{'ids':['%d','%d']}".formatted(cluster.unknownRun, cluster.runningRun);
    List<String> selections = List.of(runIds, "{}", "{'outcome':'unknown'}", "{'job':" + JOB + "}");
    String range = "{'from':'2020-01-01T00:00:00Z','to':" + TIME + ",'force':true}";
    return switch (route) {
      case "POST /jobs" ->
          List.of(
              "{'key':{'group':'payments','name':'new'},'handler':'report'}",
              "{'key':{'group':'reports','name':'new'},'handler':'report','after':[" + JOB + "]}",
              "{'key':{'group':'reports','name':'new'},'handler':'secret-type'}");
      case "PUT /jobs/{group}/{name}" -> List.of("{'handler':'report'}");
      case "POST /triggers" ->
          List.of(
              "{'key':{'group':'reports','name':'new'},'job':" + JOB + ",'every':'1h'}",
              "{'key':{'group':'payments','name':'new'},'job':" + OWN_JOB + ",'every':'1h'}");
      case "PUT /triggers/{group}/{name}", "POST /triggers/{group}/{name}/reschedule" ->
          format("{'job':%s,'at':" + TIME + "}", List.of(JOB, OWN_JOB));
      case "PUT /calendars/{name}" ->
          List.of(
              Wire.text(
                  new CalendarBody(
                      null,
                      CalendarDefinition.business(
                              "holidays",
                              ZoneOffset.UTC,
                              Set.of(DayOfWeek.MONDAY),
                              Set.of(),
                              Set.of())
                          .layers())));
      case "POST /jobs/pause", "POST /jobs/resume", "POST /jobs/delete" ->
          List.of("{'keys':[" + JOB + "]}", "{'keys':[" + OWN_JOB + "," + JOB + "]}");
      case "POST /triggers/pause",
          "POST /triggers/resume",
          "POST /triggers/delete",
          "POST /triggers/cancel" ->
          format("{'keys':[%s]}", TRIGGERS);
      case "POST /calendars/delete" -> List.of("{'keys':[{'group':'DEFAULT','name':'holidays'}]}");
      case "POST /job-groups/keys",
          "POST /job-groups/pause",
          "POST /job-groups/resume",
          "POST /trigger-groups/keys",
          "POST /trigger-groups/pause",
          "POST /trigger-groups/resume" ->
          format(
              "{'groups':['%s']}",
              List.of(
                  "payments", "DEFAULT", "timers", "timers:secret-type", "secret-paused-group"));
      case "POST /jobs-file" ->
          List.of(
              "{'jobs':[{'group':'payments','name':'secret-job','handler':'report'}]}",
              "{'calendars':[{'name':'holidays','weekend':['mon']}],'jobs':[]}");
      case "POST /changes" ->
          Stream.concat(
                  format(
                      "{'mode':'replace','triggers':[{'key':%s,'job':"
                          + OWN_JOB
                          + ",'at':"
                          + TIME
                          + "}]}",
                      TRIGGERS)
                      .stream(),
                  Stream.of(
                      "{'jobs':[{'key':" + JOB + ",'handler':'report'}],'dryRun':true}",
                      "{'expected':[{'kind':'job','key':" + JOB + ",'version':1}]}",
                      "{'triggers':[{'key':{'group':'timers:secret-type','name':'new'},'job':"
                          + OWN_JOB
                          + ",'at':"
                          + TIME
                          + "}]}"))
              .toList();
      case "POST /timers" ->
          format(
              "{'replace':true,'timers':[{%s,'due':" + TIME + "}]}",
              List.of(
                  "'key':'new','job':" + JOB,
                  "'key':'new','handler':'secret-type'",
                  "'key':'new','handler':'other'",
                  "'key':'new','type':'secret-type','data':{}",
                  "'key':'secret-timer','job':" + OWN_JOB));
      case "POST /batch" ->
          List.of(
              Wire.text(
                  new Batch(
                      List.of(
                          new Batch.Item("POST", "/api/v1/jobs/payments/secret-job/run", "1", "{}"),
                          new Batch.Item("DELETE", "/api/v1/timers/secret-timer", "2", "")))));
      case "POST /jobs/{group}/{name}/run" -> List.of("{}", "{'data':{'amount':1}}");
      case "POST /runs/{id}/retry" -> List.of("{'reason':'checked'}");
      case "POST /runs/{id}/settle" -> List.of("{'outcome':'succeeded','note':'checked'}");
      case "POST /runs/retry" -> format("{'runs':%s,'reason':'checked'}", selections);
      case "POST /runs/settle" -> format("{'runs':%s,'outcome':'failed'}", selections);
      case "POST /triggers/{group}/{name}/backfill" -> List.of(range);
      case "POST /jobs/{group}/{name}/run-for-date" ->
          List.of("{'date':'2026-01-01','force':true}");
      case "POST /occurrences/{occurrence}/signals/{signal}",
          "POST /timers/{key}/signals/{signal}" ->
          List.of("{'payload':1}");
      case "POST /runs/{id}/steps/{step}/settle" -> List.of("{'result':1,'note':'checked'}");
      case "POST /workers/{node}/steps", "POST /workers/{node}/steps/discard" ->
          List.of(Wire.text(cluster.createStepWrite(cluster.runningRun)));
      case "POST /timers/{key}/reschedule" -> List.of("{'due':" + TIME + "}");
      case "POST /timers/cancel" ->
          format("{'timers':[{'key':'secret-timer'%s}]}", List.of("", ",'type':'secret-type'"));
      case "PUT /cluster/retention" -> List.of("{'retention':'P2D'}");
      case "PUT /queues/{name}/limit" -> List.of("{'limit':1}");
      case "POST /workers/{node}/rate-limited-starts" -> List.of("{'starts':[]}");
      case "PUT /queues/{name}/rate-limit" -> List.of("{'rateLimit':'1/s'}");
      case "POST /tokens" ->
          List.of(
              "{'name':'new','role':'admin'}",
              "{'name':'new','role':'viewer','groups':['reports']}");
      case "POST /cluster/claim" -> List.of("{'application':'reports'}");
      case "POST /instances" ->
          List.of(
              Wire.text(
                  new Instance(
                      new UUID(0, 1),
                      "a",
                      "n",
                      Instant.EPOCH,
                      Instance.Phase.STARTED,
                      Set.of(TwoTeams.JOB),
                      Set.of())));
      case "POST /workers" ->
          List.of("{'name':'w','workers':{'reports':1,'payments':1},'lease':'PT1M'}");
      case "POST /workers/{node}/heartbeat" ->
          List.of(Wire.text(new HeartbeatRequest(true, List.of())));
      case "POST /workers/{node}/reports" ->
          List.of(
              Wire.text(
                  new Bodies.Reports(
                      List.of(new ProgressReport(cluster.runningRun, 0.5, List.of(), null)))));
      case "POST /workers/{node}/confirmations", "POST /workers/{node}/starts" ->
          List.of(Wire.text(new Bodies.Unstarted(List.of(cluster.runningRun))));
      case "POST /work/due" -> List.of("{'queue':'payments','timeout':'PT0S'}");
      case "POST /work/claims" ->
          Stream.of("payments", "reports")
              .map(queue ->
                  Wire.text(
                      new ClaimRequest(
                          cluster.workerNode, queue, lanes, Set.of(), 1, 0, Duration.ofMinutes(1))))
              .toList();
      case "POST /work/completions" ->
          List.of(
              Wire.text(
                  new Bodies.Completions(
                      List.of(Completion.unstarted(cluster.workerNode, cluster.runningRun)))));
      case "POST /subscribers/{name}/delivered" -> List.of("{'alert':1}");
      default ->
          throw new AssertionError("Add a body for " + route + " that aims at another group");
    };
  }

  private static List<String> format(String template, List<String> values) {
    return values.stream().map(template::formatted).toList();
  }
}
