package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.wire.Wire;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.Cancellation;
import dev.belfry.model.JobOptions;
import java.sql.Connection;
import java.time.Instant;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobDataMap;
import org.quartz.JobKey;
import org.quartz.TriggerBuilder;

/** Counts the database round trips of the frequent writes, audit and idempotency key included. */
class RoundTripTest {
  private static final String TOKEN = TestService.ADMIN_TOKEN;
  private static final Instant DUE = Instant.parse("2099-01-01T00:00:00Z");
  private static final TimerType<Integer> EXPIRY = TimerType.atLeastOnce("expiry", Integer.class);
  private static final int CALL_COUNT = 7;

  private interface Call {
    void run(int index) throws Exception;
  }

  @RegisterExtension final TestService service = new TestService();

  private String url;

  /** The median leaves out first-use costs and the pool's occasional check of a connection. */
  private static int countRoundTrips(Call call) throws Exception {
    int[] counts = new int[CALL_COUNT];
    for (int i = 0; i < counts.length; i++) {
      int before = RoundTripCounter.COUNT.get();
      call.run(i);
      counts[i] = RoundTripCounter.COUNT.get() - before;
    }
    Arrays.sort(counts);
    return counts[CALL_COUNT / 2];
  }

  private static HikariDataSource openCountingPool(int size) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(TestDatabase.shared().url());
    pool.setMaximumPoolSize(size);
    pool.addDataSourceProperty("socketFactory", RoundTripCounter.class.getName());
    return pool;
  }

  private void send(String method, String path, String body) {
    TestService.Answer response =
        TestService.send(
            method,
            url + Wire.BASE + path,
            TOKEN,
            body.replace('\'', '"'),
            Wire.IDEMPOTENCY_KEY,
            UUID.randomUUID().toString());
    assertThat(response.status()).as(response.text()).isBetween(200, 204);
  }

  @Test
  void eachFrequentWriteTakesAtMostFourRoundTrips() throws Exception {
    try (HikariDataSource pool = openCountingPool(1)) {
      try (PostgresStore store = PostgresStore.open(pool, service.name());
          ApiServer server =
              ApiServer.start(
                  new ApiServer.Options(0, TOKEN),
                  new PostgresServerStore(store),
                  service.ownNode())) {
        url = "http://127.0.0.1:" + server.port();
        try (Belfry client = BelfryClient.connect(url, TOKEN)) {
          assertThat(countRoundTripsByCall(client))
              .allSatisfy((name, count) -> assertThat(count).as(name).isBetween(1, 4));
        }
      }
    }
  }

  @Test
  void overJdbcATimerIsAddedInATransactionOrCancelledInOneRoundTrip() throws Exception {
    TimerType<Integer> unique = EXPIRY.withUniqueKeys();
    try (HikariDataSource pool = openCountingPool(2);
        Belfry belfry = BelfrySchedulerFactory.builder(pool).cluster(service.name()).build();
        Connection connection = pool.getConnection()) {
      connection.setAutoCommit(false);
      Belfry view = belfry.within(connection);

      assertThat(countRoundTrips(i -> view.addTimer(Timer.of("a" + i, "h", DUE)))).isOne();
      assertThat(countRoundTrips(i -> view.addTimer(unique.newTimer("a" + i, i, DUE)))).isOne();
      assertThat(countRoundTrips(i -> view.addTimer(unique.newTimer("b" + i, i, DUE)))).isOne();
      assertThat(
              countRoundTrips(
                  i -> assertThat(view.cancelTimer(unique, "b" + i).payload()).contains(i)))
          .isOne();
      connection.commit();

      assertThat(
              countRoundTrips(
                  i -> assertThat(belfry.cancelTimer("a" + i)).isEqualTo(Cancellation.CANCELLED)))
          .isOne();
      assertThat(
              countRoundTrips(
                  i -> assertThat(belfry.cancelTimer(unique, "a" + i).payload()).contains(i)))
          .isOne();
    }
  }

  private Map<String, Integer> countRoundTripsByCall(Belfry client) throws Exception {
    send("PUT", "/jobs/DEFAULT/durable", "{'handler':'h'}");
    Map<String, Call> calls = new LinkedHashMap<>();
    calls.put("addTimer", i -> client.addTimer(Timer.of("java" + i, "h", DUE).with("order", i)));
    calls.put(
        "cancelTimer",
        i -> assertThat(client.cancelTimer("java" + i)).isEqualTo(Cancellation.CANCELLED));
    calls.put("addTimer with a type", i -> client.addTimer(EXPIRY.newTimer("java" + i, i, DUE)));
    calls.put(
        "cancelTimer with a type",
        i -> assertThat(client.cancelTimer(EXPIRY, "java" + i).changed()).isTrue());
    calls.put(
        "scheduleJob",
        i ->
            client.scheduleJob(
                BelfryJob.of("h", JobOptions.NONE).withIdentity("java" + i).build(),
                TriggerBuilder.newTrigger().build()));
    calls.put(
        "triggerJob",
        i -> client.triggerJob(JobKey.jobKey("durable"), new JobDataMap(Map.of("order", i))));
    calls.put(
        "POST /timers",
        i ->
            send(
                "POST",
                "/timers",
                "{'timers':[{'key':'plain%d','handler':'h','due':'%s','data':{'order':1}}]}"
                    .formatted(i, DUE)));
    calls.put("DELETE /timers", i -> send("DELETE", "/timers/plain" + i, ""));
    calls.put(
        "POST /changes",
        i ->
            send(
                "POST",
                "/changes",
                "{'mode':'add','jobs':[{'key':'plain%d','handler':'h'}],'triggers':[{'key':'plain%1$d','job':'plain%1$d','cron':'0 0 * * *'}]}"
                    .formatted(i)));
    calls.put("POST /run", _ -> send("POST", "/jobs/DEFAULT/durable/run", "{'data':{'order':1}}"));
    calls.put(
        "POST /batch of 32",
        i ->
            send(
                "POST",
                "/batch",
                BatchedWritesTest.toBatch(
                    IntStream.range(0, 32)
                        .mapToObj(n -> BatchedWritesTest.addTimerItem("batch" + i + "-" + n))
                        .toList())));
    Map<String, Integer> counts = new LinkedHashMap<>();
    for (Map.Entry<String, Call> call : calls.entrySet()) {
      counts.put(call.getKey(), countRoundTrips(call.getValue()));
    }
    return counts;
  }
}
