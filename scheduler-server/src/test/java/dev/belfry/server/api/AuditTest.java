package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.admin.PostgresServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Role;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class AuditTest {
  @RegisterExtension final TestService service = new TestService();

  private List<String> listAuditActions() {
    List<String> all = new ArrayList<>();
    service
        .admin()
        .audit(null, 1000)
        .forEach(entry -> all.add(0, entry.action() + " " + entry.subject()));
    return all;
  }

  @Test
  void anEditShowsWhoChangedWhatAndHidesJobData() {
    String secret = service.admin().createToken("deploy", Role.ADMIN).secret();
    service.call(
        "PUT",
        "/jobs/pay/out",
        "{'handler':'h','timeout':'PT1M','data':{'password':'hunter2','bank':'B1'}}");

    TestService.send(
        "PUT",
        service.url() + "/api/v1/jobs/pay/out",
        secret,
        "{'handler':'h','timeout':'PT2M','data':{'password':'hunter3','bank':'B1'}}"
            .replace('\'', '"'));

    TestService.Answer audit = service.get("/audit");
    assertThat(audit.text()).doesNotContain("hunter", "\"B1\"");
    assertThat(
            Stream.of(
                    "actor",
                    "action",
                    "subject",
                    "before/timeout",
                    "after/timeout",
                    "after/data/password",
                    "after/data/bank")
                .map(field -> audit.at("/items/0/" + field)))
        .containsExactly(
            "deploy", "edit", "Job pay/out", "PT1M", "PT2M", "(hidden, changed)", "(hidden)");
  }

  @Test
  void eachKindOfChangeLeavesAnEntryAndNothingElseDoes() {
    service.call("POST", "/jobs", "{'key':'j','handler':'h'}");
    service.call("POST", "/jobs", "{'key':'j','handler':'refused'}");
    service.call("POST", "/changes", "{'dryRun':true,'jobs':[{'key':'dry','handler':'h'}]}");
    service.call("PUT", "/jobs/DEFAULT/j", "{'handler':'h'}");
    service.call("POST", "/changes", "{'mode':'replace','jobs':[{'key':'j','handler':'other'}]}");
    service.call("PUT", "/triggers/DEFAULT/t", "{'job':'j','cron':'0 0 * * *'}");
    service.call("POST", "/triggers/DEFAULT/t/pause", "");
    service.call("POST", "/jobs/DEFAULT/j/resume", "");
    service.call("POST", "/jobs/DEFAULT/j/run", "{'data':{'pin':'s3cret'}}");
    service.call("POST", "/trigger-groups/pause", "{'groups':['g']}");
    service.call("PUT", "/queues/q/limit", "{'limit':3}");
    service.call("PUT", "/cluster/retention", "{'retention':'P2D'}");
    service.call("DELETE", "/jobs/DEFAULT/j", "");
    service.call("POST", "/cluster/clear", "");

    assertThat(listAuditActions())
        .containsExactly(
            "create Job j",
            "replace Job j",
            "create Trigger t",
            "pause Trigger t",
            "resume Job j",
            "run Job j",
            "pause Trigger group g",
            "limit Queue q",
            "edit Retention",
            "delete Job j",
            "delete along Trigger t",
            "clear All definitions");
    assertThat(service.get("/audit").text()).doesNotContain("s3cret");
  }

  @Test
  void aChangeAndItsEntryRollBackTogether() {
    Access access = new Access(new PostgresServerStore(service.store()), "secret");

    assertThatThrownBy(() ->
            access.runInTransaction(
                Caller.ADMIN,
                (operations, view) -> {
                  operations.setRetention(Duration.ofDays(2));
                  return operations.runNow(Key.of("absent"), "{}");
                }))
        .hasMessageContaining("does not exist");

    assertThat(listAuditActions()).isEmpty();
    assertThat(service.store().cluster().retention()).isEqualTo(Duration.ofDays(30));
  }

  @Test
  void idempotencyKeysExpireAfterOneDayAndAuditEntriesAfterFourHundred() throws Exception {
    service.call("POST", "/jobs", "{'key':'j','handler':'h'}", Wire.IDEMPOTENCY_KEY, "k");
    service.call("PUT", "/cluster/retention", "{'retention':'P1D'}");
    Supplier<Integer> repeat =
        () ->
            service
                .call("POST", "/jobs", "{'key':'j','handler':'h'}", Wire.IDEMPOTENCY_KEY, "k")
                .status();

    ageAndPurge(Duration.ofHours(23));
    assertThat(repeat.get()).isEqualTo(201);
    ageAndPurge(Duration.ofDays(398));
    assertThat(repeat.get()).isEqualTo(409);
    assertThat(listAuditActions()).hasSize(2);
    ageAndPurge(Duration.ofDays(2));
    assertThat(listAuditActions()).isEmpty();
  }

  private void ageAndPurge(Duration by) throws SQLException {
    for (String table : List.of("belfry.receipt", "belfry.audit")) {
      TestCluster.sql(
          "UPDATE "
              + table
              + " SET made_at = made_at - ? WHERE cluster = (SELECT id FROM belfry.cluster WHERE name = ?)",
          by.toMillis(),
          service.name());
    }
    new AdminRetentionTask(new PostgresServerStore(service.store())).purge();
  }
}
