package dev.belfry.server.api;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.Belfry;
import dev.belfry.BelfryJob;
import dev.belfry.NodeSettings;
import dev.belfry.RunContext;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.HttpStore;
import dev.belfry.embedded.JavaProcess;
import dev.belfry.embedded.TestDatabase;
import dev.belfry.internal.facade.BelfryScheduler;
import dev.belfry.jdbc.ConnectionPool;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Role;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.JobExecutionContext;
import org.quartz.SchedulerException;

/** Three servers and two remote workers, each a process. One of each is killed in mid-run. */
class KilledProcessesTest {
  private static final int TIMERS = 200;

  @RegisterExtension final TestCluster cluster = new TestCluster();

  private final List<JavaProcess> processes = new ArrayList<>();

  /** Arguments: the database's URL and the cluster. */
  public static final class Server {
    public static void main(String[] arguments) throws SchedulerException {
      DataSource pool = ConnectionPool.open(arguments[0], null, null, ConnectionPool.DEFAULT_SIZE);
      PostgresStore store = PostgresStore.open(pool, arguments[1]);
      Belfry node = new BelfryScheduler(store, new NodeSettings().workers(1), false);
      ApiServer server =
          ApiServer.start(
              new ApiServer.Options(0, TestService.ADMIN_TOKEN),
              new PostgresServerStore(store),
              node);
      node.start();
      System.out.println("serving=http://127.0.0.1:" + server.port());
    }
  }

  /** Arguments: the servers, the token, its name, and handlers that wait for a line of input. */
  public static final class Worker {
    public static void main(String[] arguments) throws SchedulerException, IOException {
      Belfry worker =
          BelfryClient.connect(
              arguments[0], arguments[1], new NodeSettings().name(arguments[2]).workers(8));
      CompletableFuture<String> released = new CompletableFuture<>();
      worker.handle("quick", Worker::announce);
      for (String handler : Arrays.copyOfRange(arguments, 3, arguments.length)) {
        worker.handle(
            handler,
            context -> {
              announce(context);
              released.join();
            });
      }
      worker.start();
      released.complete(
          new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).readLine());
    }

    private static void announce(JobExecutionContext context) {
      RunContext run = RunContext.of(context);
      System.out.println(
          "started "
              + context.getJobDetail().getKey().getName()
              + " "
              + run.occurrenceId()
              + " "
              + run.attempt());
    }
  }

  @AfterEach
  void killRemainingProcesses() {
    processes.forEach(JavaProcess::close);
  }

  @Test
  void theGuaranteesHoldAndTheCallerSeesNoError() throws Exception {
    cluster.store();
    List<JavaProcess> servers =
        Stream.generate(() -> start(Server.class, TestDatabase.shared().url(), cluster.name()))
            .limit(3)
            .toList();
    String urls =
        servers.stream()
            .map(server -> server.awaitLine("serving=").split("=", 2)[1])
            .collect(Collectors.joining(","));
    HttpStore admin = HttpStore.open(urls, TestService.ADMIN_TOKEN);
    String token = admin.createToken("workers", Role.WORKER).secret();
    JavaProcess victim = start(Worker.class, urls, token, "victim", "recovers", "once");
    try (Belfry client = BelfryClient.connect(urls, TestService.ADMIN_TOKEN)) {
      schedule(client, "recovers", true);
      schedule(client, "once", false);
      schedule(client, "survives", false);
      victim.awaitLine("started recovers");
      victim.awaitLine("started once");
      JavaProcess survivor =
          start(Worker.class, urls, token, "survivor", "recovers", "once", "survives");
      survivor.awaitLine("started survives");

      CountDownLatch underWay = new CountDownLatch(TIMERS / 4);
      CompletableFuture<Void> adding =
          CompletableFuture.runAsync(() -> {
            for (int i = 0; i < TIMERS; i++) {
              client.addTimer(Timer.of("t" + i, "quick", Instant.EPOCH));
              underWay.countDown();
            }
          });
      assertThat(underWay.await(60, TimeUnit.SECONDS)).isTrue();
      servers.get(0).kill(); // The one that the client and both workers talk to.
      victim.kill();
      Instant killedAt = cluster.store().cluster().now();
      // This spares the test most of the dead worker's lease.
      TestCluster.sql(
          "UPDATE belfry.node SET lease = 2000 WHERE name = 'victim' AND cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
          cluster.name());
      adding.get(120, TimeUnit.SECONDS);
      survivor.awaitLine("started recovers");
      waitUntilAsserted(() ->
          assertThat(cluster.store().cluster().nodes())
              .as("the survivor renews its lease through another server")
              .anyMatch(node ->
                  node.info().name().equals("survivor") && node.renewed().isAfter(killedAt)));
      survivor.send("go");

      assertThat(
              cluster.awaitOutcomes("recovers", Outcome.LOST, Outcome.SUCCEEDED).stream()
                  .map(Run::occurrence)
                  .distinct())
          .hasSize(1);
      cluster.awaitOutcomes("once", Outcome.UNKNOWN);
      cluster.awaitOutcomes("survives", Outcome.SUCCEEDED);
      RunQuery succeeded =
          RunQuery.ALL
              .withJob(new Key(Timer.GROUP, "quick"))
              .withOutcome(Outcome.SUCCEEDED)
              .page(null, 1000);
      waitUntilAsserted(() ->
          assertThat(client.runs().list(succeeded).stream().map(Run::trigger).distinct())
              .hasSize(TIMERS));
      assertThat(client.runs().list(succeeded)).hasSize(TIMERS);
      assertThat(
              (victim.output() + "\n" + survivor.output())
                  .lines()
                  .filter(line -> line.startsWith("started ")))
          .doesNotHaveDuplicates()
          .filteredOn(line -> line.startsWith("started once"))
          .hasSize(1);
      assertThat(admin.audit(null, 1000))
          .filteredOn(entry -> entry.subject().startsWith("Trigger timers/"))
          .hasSize(TIMERS);
    }
  }

  private static void schedule(Belfry client, String name, boolean recover)
      throws SchedulerException {
    client.scheduleJob(
        BelfryJob.of(name, JobOptions.NONE).withIdentity(name).requestRecovery(recover).build(),
        newTrigger().build());
  }

  private JavaProcess start(Class<?> main, String... arguments) {
    JavaProcess process = JavaProcess.start(main, arguments);
    processes.add(process);
    return process;
  }
}
