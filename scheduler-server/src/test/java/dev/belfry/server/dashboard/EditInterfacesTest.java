package dev.belfry.server.dashboard;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Outcome;
import dev.belfry.server.api.TestService;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.SchedulerException;

/** The same edit has the same effect through REST, a jobs file and the form. */
class EditInterfacesTest {
  private static final String JOB =
      "jobs: [{name: %s, handler: h, triggers: [{name: %<s, every: %s}]}]";

  @RegisterExtension final TestDashboard cluster = new TestDashboard();

  @Test
  void aNewIntervalWithoutAStartDoesNotFireAtOnce() throws SchedulerException {
    List<String> jobs = List.of("rest", "file", "form");
    cluster.node(Map.of("h", context -> {}));
    jobs.forEach(job -> cluster.declare(JOB.formatted(job, "1d")));
    jobs.forEach(job -> cluster.awaitOutcomes(job, Outcome.SUCCEEDED));
    List<Instant> starts =
        jobs.stream()
            .map(job -> cluster.getTriggers(job).getFirst().definition().timing().start())
            .toList();

    assertThat(
            cluster.call("PUT", "/triggers/DEFAULT/rest", "{'job':'rest','every':'2d'}").status())
        .isEqualTo(200);
    assertThat(cluster.call("POST", "/jobs-file", JOB.formatted("file", "2d")).status())
        .isEqualTo(200);
    TestDashboard.User admin = cluster.signIn(TestService.ADMIN_TOKEN);
    String form = admin.getPage("/ui/job/edit?name=form");
    admin.post(
        "/ui/job/save",
        "versions",
        TestDashboard.getInputValue(form, "versions"),
        "was",
        TestDashboard.getInputValue(form, "was"),
        "name",
        "form",
        "handler",
        "h",
        "durable",
        "on",
        "0.stored",
        TestDashboard.getInputValue(form, "0.stored"),
        "0.name",
        "form",
        "0.type",
        "every",
        "0.schedule",
        "2d");

    for (int i = 0; i < jobs.size(); i++) {
      String job = jobs.get(i);
      assertThat(cluster.getTriggers(job).getFirst().cursor().due())
          .as(job)
          .isEqualTo(starts.get(i).plus(Duration.ofDays(2)));
      assertThat(cluster.runs(job)).as(job).hasSize(1);
    }
  }
}
