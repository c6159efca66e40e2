package dev.belfry.server.dashboard;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.Key;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.api.ApiServer;
import dev.belfry.server.api.TestService;
import dev.belfry.server.tracing.TraceUrlTemplate;
import io.javalin.http.Context;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.quartz.JobExecutionException;
import org.quartz.SchedulerException;

/**
 * One cluster, server and signed-in browser for all the tests that register this extension. Each
 * test uses names of its own, and leaves the queue "default" running.
 */
final class SharedDashboard implements BeforeEachCallback, AfterEachCallback {
  static final String TRACE_URL = "http://127.0.0.1/trace/";

  private static final class SharedCluster extends TestDashboard implements AutoCloseable {
    private volatile Predicate<Context> isBlocked = _ -> false;
    private volatile CountDownLatch released = new CountDownLatch(0);

    @Override
    public String serve() {
      ApiServer.Extension blocker =
          (config, _) ->
              config.routes.before(http -> {
                if (isBlocked.test(http)) {
                  released.await();
                }
              });
      Dashboard dashboard = new Dashboard(new TraceUrlTemplate(TRACE_URL + "{traceId}"));
      return "http://127.0.0.1:"
          + serve(new ApiServer.Options(0, ADMIN_TOKEN), blocker, dashboard).port();
    }

    @Override
    public void close() {
      afterEach(null);
    }
  }

  private SharedCluster cluster;

  @Override
  public void beforeEach(ExtensionContext context) {
    Browser.getShared();
    cluster =
        context
            .getRoot()
            .getStore(ExtensionContext.Namespace.GLOBAL)
            .computeIfAbsent(SharedCluster.class, _ -> startCluster(), SharedCluster.class);
  }

  private static SharedCluster startCluster() {
    SharedCluster cluster = new SharedCluster();
    cluster.ownNode().handle("succeed", _ -> {});
    cluster
        .ownNode()
        .handle(
            "fail",
            _ -> {
              throw new JobExecutionException("no funds");
            });
    try {
      cluster.ownNode().start();
    } catch (SchedulerException e) {
      throw new IllegalStateException(e);
    }
    Browser.getShared().signIn(cluster.url() + "/ui/calendars", TestService.ADMIN_TOKEN);
    return cluster;
  }

  TestDashboard getCluster() {
    return cluster;
  }

  Browser open(String path) {
    Browser.getShared().driver.get(cluster.url() + path);
    return Browser.getShared();
  }

  /**
   * The server answers no request that matches, until {@link #releaseRequests} or the test's end.
   */
  void blockRequests(Predicate<Context> filter) {
    cluster.released = new CountDownLatch(1);
    cluster.isBlocked = filter;
  }

  void releaseRequests() {
    cluster.isBlocked = _ -> false;
    cluster.released.countDown();
  }

  /**
   * Runs a job by hand {@code count} times, and waits until that many of its runs await an
   * operator.
   */
  List<Run> createFailures(Key job, int count) {
    IntStream.range(0, count)
        .forEach(_ -> cluster.store().runs().runNow(job, JobDefinition.NO_DATA));
    waitUntilAsserted(() -> assertThat(listAwaiting(job)).hasSize(count));
    return listAwaiting(job);
  }

  List<Run> listAwaiting(Key job) {
    return cluster.store().runs().list(RunQuery.ALL.withJob(job).onlyAwaitingOperator());
  }

  /** Records a run that awaits an operator as if its node had been lost. */
  void markUnknown(Run run) throws SQLException {
    for (String table : List.of("history", "attention")) {
      TestCluster.sql(
          "UPDATE belfry." + table + " SET outcome = 'UNKNOWN' WHERE id = ? AND occurrence = ?",
          run.id(),
          run.occurrence());
    }
  }

  @Override
  public void afterEach(ExtensionContext context) {
    if (cluster != null) {
      releaseRequests();
      Browser.getShared().runScript("sessionStorage.clear()");
      assertThat(Browser.getShared().getErrors()).isEmpty();
    }
  }
}
