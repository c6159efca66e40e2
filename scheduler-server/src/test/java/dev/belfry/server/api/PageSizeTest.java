package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.BelfrySchedulerFactory;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.AuditTable;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.jdbc.internal.report.JobQueries;
import dev.belfry.jdbc.internal.service.AuditLog;
import dev.belfry.model.AuditEntry;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.KeyQuery;
import dev.belfry.model.Kind;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.model.StoredJob;
import dev.belfry.spi.Change;
import dev.belfry.store.Catalog;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The server ends each page at its byte limit, and the client still returns whole lists. */
class PageSizeTest {
  private static final String MEGABYTE = "x".repeat(1_000_000);
  private static final Instant DUE = Instant.parse("2099-01-01T00:00:00Z");

  @RegisterExtension final TestService service = new TestService();

  /** Adds jobs with 1 MB of data each, which the database generates. */
  static void addJobs(TestCluster cluster, int count) throws SQLException {
    JobSpec spec = JobSpec.of("h", true, JobOptions.NONE);
    List<JobDefinition> jobs =
        IntStream.range(0, count)
            .mapToObj(
                i -> new JobDefinition(new Key(cluster.name(), "j" + i), spec, true, null, "{}"))
            .toList();
    cluster.store().definitions().apply(Change.of(Change.Mode.ADD, jobs, List.of()));
    TestCluster.sql(
        "UPDATE belfry.job SET data = '{\"text\":\"' || repeat('x', 1000000) || '\"}' WHERE strpos(key, ?) > 0",
        cluster.name());
  }

  private static void assertTruncated(TestService.Answer page, int totalCount) {
    assertThat(page.at("/truncated")).isEqualTo("true");
    assertThat(page.json().get("items").size()).isBetween(1, totalCount - 1);
    assertThat(page.text().length()).isLessThan(Slice.MAX_BYTES * 3 / 2);
  }

  @Test
  void jobsAndTriggersArriveWholeAndWithinTheRequestedLimit() throws SQLException {
    addJobs(service, 7);
    service
        .scheduler()
        .addTimers(
            IntStream.range(0, 7)
                .mapToObj(i -> Timer.of("t" + i, "h", DUE).with("text", MEGABYTE))
                .toList());
    Catalog remote = service.admin().catalog();
    Catalog direct = service.store().catalog();
    KeyQuery firstSix = KeyQuery.ALL.inGroup(service.name()).page(null, 6);

    assertTruncated(service.get("/jobs"), 7);
    assertTruncated(service.get("/triggers"), 7);
    assertThat(remote.jobs(firstSix).equals(direct.jobs(firstSix))).isTrue();
    assertThat(remote.triggers(KeyQuery.ALL))
        .extracting(trigger -> trigger.definition().key().name())
        .containsExactly("t0", "t1", "t2", "t3", "t4", "t5", "t6");
    assertThat(service.get("/jobs?limit=1").json().has("truncated")).isFalse();

    JobQueries dashboard = new JobQueries(service.store());
    JobQueries.Filter filter = new JobQueries.Filter(null, null, null, null);
    JobQueries.Page<StoredJob> first = dashboard.findJobs(filter, null, 50);
    assertThat(first.items().size()).isBetween(1, 6);
    assertThat(first.items().size() + dashboard.findJobs(filter, first.next(), 50).items().size())
        .isEqualTo(8);
  }

  @Test
  void auditEntriesArriveWhole() {
    String state = "{\"text\":\"" + "x".repeat(60_000) + "\"}";
    new AuditTable(service.store())
        .add(
            "admin",
            Collections.nCopies(50, new AuditLog.Entry("edit", "Job j", null, state, state)));

    assertTruncated(service.get("/audit"), 50);
    assertThat(service.admin().audit(null, 100).stream().map(AuditEntry::id))
        .hasSize(50)
        .doesNotHaveDuplicates();
  }

  @Test
  void runsArriveWhole() throws Exception {
    Belfry direct =
        BelfrySchedulerFactory.builder(TestCluster.dataSource()).cluster(service.name()).build();
    try (direct) {
      List<String> keys = IntStream.range(0, 150).mapToObj(i -> "t" + i).toList();
      direct.addTimers(keys.stream().map(key -> Timer.of(key, "h", DUE)).toList());
      direct.cancelTimers(keys);
    }
    TestCluster.sql(
        "UPDATE belfry.history SET error = repeat('e', 16000), result = repeat('r', 16000)"
            + " WHERE cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
        service.name());

    assertTruncated(service.get("/runs?limit=1000"), 150);
    assertThat(service.admin().runs().list(RunQuery.ALL.page(null, 1000)).stream().map(Run::id))
        .hasSize(150)
        .doesNotHaveDuplicates();
  }

  @Test
  void theKeysOfSeveralGroupsArriveWhole() {
    // Three bytes for each character, so that few keys fill a page.
    String padding = "名".repeat(240);
    List<String> groups = List.of("c" + padding, "a" + padding, "b" + padding);
    JobSpec spec = JobSpec.of("h", true, JobOptions.NONE);
    List<JobDefinition> jobs =
        IntStream.range(0, 3_000)
            .mapToObj(i ->
                new JobDefinition(new Key(groups.get(i % 3), i + padding), spec, true, null, "{}"))
            .toList();
    service.store().definitions().apply(Change.of(Change.Mode.ADD, jobs, List.of()));

    assertTruncated(
        service.call("POST", "/job-groups/keys", Wire.text(new Bodies.GroupList(groups))), 3_000);
    assertThat(service.admin().catalog().keys(Kind.JOB, groups))
        .hasSize(3_000)
        .isEqualTo(service.store().catalog().keys(Kind.JOB, groups));
  }
}
