package dev.belfry.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.wire.Wire;
import dev.belfry.model.JobOptions;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.quartz.JobKey;
import org.quartz.TriggerBuilder;

/**
 * Single calls from many threads: over JDBC, through the Java client, and as plain HTTP requests
 * with idempotency keys. The peers' metric is their own single add.
 */
final class SingleCallScenario extends Scenario {
  /** The call that is measured. */
  enum Call {
    ADD_TIMER("addTimer"),
    SCHEDULE_JOB("scheduleJob"),
    TRIGGER_JOB("triggerJob"),
    CANCEL_TIMER("cancelTimer");

    private final String methodName;

    Call(String methodName) {
      this.methodName = methodName;
    }
  }

  private enum Transport {
    JDBC,
    CLIENT,
    PLAIN_HTTP
  }

  private static final String CLIENT_SHARE = "client-share";
  private static final String PLAIN_SHARE = "plain-share";
  private static final String HANDLER = "handler";
  private static final JobKey JOB = JobKey.jobKey("durable");
  private static final Instant DUE = Instant.parse("2099-01-01T00:00:00Z");

  private final Call call;

  SingleCallScenario(String name, Call call) {
    super(
        name,
        WorkloadParameters.of(20_000).withCallerCount(32),
        List.of(
            Row.rate(
                "Single " + call.methodName + " through the Java client, 32 callers",
                call == Call.CANCEL_TIMER ? null : Target.times(1, "db-scheduler")),
            Row.higher("The same, against JDBC", CLIENT_SHARE, "%", Target.of(33)),
            Row.higher(
                "The same as plain HTTP requests, against JDBC", PLAIN_SHARE, "%", Target.of(20))));
    this.call = call;
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return !adapter.isPeer() || call != Call.CANCEL_TIMER;
  }

  @Override
  Map<String, Double> measure(Trial trial) throws Exception {
    if (trial.adapter().isPeer()) {
      try (Run run = trial.scaledIfSlow().openRun()) {
        double rate =
            AddScenario.measureRate(
                run.jobCount(), trial.workload().callerCount(), run.deployment()::add);
        run.drain();
        return Map.of(RATE, rate);
      }
    }
    List<Transport> order = new ArrayList<>(List.of(Transport.values()));
    Collections.rotate(order, trial.round());
    Map<Transport, Double> rates = new EnumMap<>(Transport.class);
    for (Transport transport : order) {
      rates.put(transport, measureRate(trial, transport));
    }
    double jdbcRate = requireNonNull(rates.get(Transport.JDBC));
    double clientRate = requireNonNull(rates.get(Transport.CLIENT));
    double plainRate = requireNonNull(rates.get(Transport.PLAIN_HTTP));
    return Map.of(
        RATE,
        clientRate,
        CLIENT_SHARE,
        100 * clientRate / jdbcRate,
        PLAIN_SHARE,
        100 * plainRate / jdbcRate);
  }

  private double measureRate(Trial trial, Transport transport) throws Exception {
    int callCount = trial.workload().jobCount();
    Database database = trial.server().create();
    try (InProcessServer service = new InProcessServer(database);
        Belfry client = BelfryClient.connect(service.url(), service.token())) {
      Belfry jdbc = service.node();
      jdbc.addJob(
          BelfryJob.of(HANDLER, JobOptions.NONE).withIdentity(JOB).storeDurably().build(), false);
      if (call == Call.CANCEL_TIMER) {
        Run.forEachBatch(
            callCount,
            ids -> jdbc.addTimers(ids.stream().map(SingleCallScenario::createTimer).toList()));
      }
      Threads.Task task =
          switch (transport) {
            case JDBC -> id -> invoke(jdbc, id);
            case CLIENT -> id -> invoke(client, id);
            case PLAIN_HTTP -> id -> sendPlainRequest(service, id);
          };
      double rate = AddScenario.measureRate(callCount, trial.workload().callerCount(), task);
      int rowCount = Integer.parseInt(database.queryString("SELECT count(*) FROM belfry.trigger"));
      int expectedRowCount = call == Call.CANCEL_TIMER ? 0 : callCount;
      if (rowCount != expectedRowCount) {
        throw new IllegalStateException(
            "Expected " + expectedRowCount + " triggers, but found " + rowCount);
      }
      return rate;
    } finally {
      trial.server().drop(database);
    }
  }

  private static Timer createTimer(int id) {
    return Timer.of("t" + id, HANDLER, DUE).with("id", id);
  }

  private void invoke(Belfry belfry, int id) throws Exception {
    switch (call) {
      case ADD_TIMER -> belfry.addTimer(createTimer(id));
      case SCHEDULE_JOB ->
          belfry.scheduleJob(
              BelfryJob.of(HANDLER, JobOptions.NONE)
                  .withIdentity("j" + id)
                  .usingJobData("id", id)
                  .build(),
              TriggerBuilder.newTrigger().withIdentity("t" + id).build());
      case TRIGGER_JOB -> belfry.triggerJob(JOB);
      case CANCEL_TIMER -> belfry.cancelTimer("t" + id);
    }
  }

  private void sendPlainRequest(InProcessServer service, int id) throws Exception {
    switch (call) {
      case ADD_TIMER ->
          send(
              service,
              "POST",
              "/timers",
              "{'timers':[{'key':'t%d','handler':'%s','due':'%s','data':{'id':%1$d}}]}"
                  .formatted(id, HANDLER, DUE));
      case SCHEDULE_JOB ->
          send(
              service,
              "POST",
              "/changes",
              ("{'mode':'add','jobs':[{'key':'j%d','handler':'%s','durable':false,'data':{'id':%1$d}}],"
                      + "'triggers':[{'key':'t%1$d','job':'j%1$d','at':'%s'}]}")
                  .formatted(id, HANDLER, DUE));
      case TRIGGER_JOB ->
          send(service, "POST", "/jobs/" + JOB.getGroup() + "/" + JOB.getName() + "/run", "");
      case CANCEL_TIMER -> send(service, "DELETE", "/timers/t" + id, "");
    }
  }

  /** Single quotes in {@code body} stand for double ones. */
  private static void send(InProcessServer service, String method, String path, String body)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(service.url() + Wire.BASE + path))
            .header("Authorization", "Bearer " + service.token())
            .header(Wire.IDEMPOTENCY_KEY, UUID.randomUUID().toString())
            .method(method, HttpRequest.BodyPublishers.ofString(body.replace('\'', '"')))
            .build();
    HttpResponse<String> response =
        InProcessServer.HTTP.send(request, HttpResponse.BodyHandlers.ofString());
    if (response.statusCode() / 100 != 2) {
      throw new IllegalStateException(method + " " + path + " failed: " + response.body());
    }
  }
}
