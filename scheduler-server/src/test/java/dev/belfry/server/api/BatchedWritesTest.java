package dev.belfry.server.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.client.BelfryClient;
import dev.belfry.client.wire.Batch;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Role;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Writes that share a request or a transaction each behave as they would alone. */
class BatchedWritesTest {
  private static final Instant DUE = Instant.parse("2099-01-01T00:00:00Z");

  @RegisterExtension final TestService service = new TestService();

  static Batch.Item addTimerItem(String key) {
    return new Batch.Item(
        "POST",
        Wire.BASE + "/timers",
        "add-" + key,
        "{\"timers\":[{\"key\":\"%s\",\"handler\":\"h\",\"due\":\"%s\",\"data\":{\"n\":1}}]}"
            .formatted(key, DUE));
  }

  static String toBatch(List<Batch.Item> items) {
    return Wire.text(new Batch(items));
  }

  private static Batch.Item cancelItem(String key) {
    return new Batch.Item("DELETE", Wire.BASE + "/timers/" + key, "cancel-" + key, "");
  }

  private List<Batch.Result> sendBatch(String token, Batch.Item... items) {
    String body =
        TestService.send(
                "POST", service.url() + Wire.BASE + Batch.PATH, token, toBatch(List.of(items)))
            .text();
    return Wire.readItems(body.getBytes(StandardCharsets.UTF_8), Batch.Result.class);
  }

  private TestService.Answer sendAlone(Batch.Item item) {
    return TestService.send(
        item.method(),
        service.url() + item.path(),
        TestService.ADMIN_TOKEN,
        item.body(),
        Wire.IDEMPOTENCY_KEY,
        item.idempotencyKey());
  }

  private List<String> listTimerKeys() {
    return service.store().catalog().keys(Kind.TRIGGER, List.of(Timer.GROUP)).stream()
        .map(Key::name)
        .toList();
  }

  private List<String> listTriggerAuditEntries() {
    return service.admin().audit(null, 1000).stream()
        .filter(entry -> entry.subject().startsWith("Trigger"))
        .map(entry ->
            entry.actor() + " " + entry.action() + " " + entry.subject().replaceAll(".*/", ""))
        .toList();
  }

  @Test
  void aRefusedItemStoresNothingAndTheOthersCommitWithTheirAuditEntriesAndKeys() {
    service.scheduler().addTimers(List.of(Timer.of("taken", "h", DUE), Timer.of("old", "h", DUE)));
    Batch.Item malformed = new Batch.Item("POST", Wire.BASE + "/timers", "malformed", "{");
    Batch.Item notBatchable = new Batch.Item("POST", Wire.BASE + "/cluster/clear", "clear", "");

    List<Batch.Result> results =
        sendBatch(
            TestService.ADMIN_TOKEN,
            addTimerItem("a"),
            addTimerItem("taken"),
            cancelItem("old"),
            malformed,
            addTimerItem("b"),
            addTimerItem("b"),
            notBatchable,
            cancelItem("absent"));

    assertThat(results)
        .extracting(Batch.Result::applied)
        .containsExactly(true, false, true, false, true, false, false, true);
    assertThat(results.get(2).body()).containsIgnoringCase("cancelled");
    assertThat(results.get(7).body()).containsIgnoringCase("absent");
    assertThat(sendAlone(addTimerItem("taken")).at("/reason")).isEqualTo("EXISTS");
    assertThat(sendAlone(addTimerItem("b")).headers().firstValue("Idempotent-Replayed"))
        .contains("true");
    assertThat(sendAlone(cancelItem("old")).text()).isEqualTo(results.get(2).body());
    assertThat(listTimerKeys()).containsExactly("a", "b", "taken");
    assertThat(listTriggerAuditEntries())
        .containsExactlyInAnyOrder(
            "admin create taken",
            "admin create old",
            "admin create a",
            "admin create b",
            "admin cancel old");
  }

  @Test
  void eachItemNeedsTheRoleOfItsOwnRoute() {
    service.call("PUT", "/jobs/g/j", "{'handler':'h'}");
    String operator = service.admin().createToken("operator", Role.OPERATOR).secret();
    String runPath = Wire.BASE + "/jobs/g/j/run";

    List<Batch.Result> results =
        sendBatch(
            operator,
            addTimerItem("a"),
            new Batch.Item("POST", runPath, "plain", ""),
            new Batch.Item("POST", runPath, "with-data", "{\"data\":{\"amount\":1}}"));

    assertThat(results).extracting(Batch.Result::applied).containsExactly(false, true, false);
    assertThat(listTimerKeys()).isEmpty();
    assertThat(service.store().runs().waiting(new Key("g", "j"))).hasSize(1);
  }

  @Test
  void aFullBatchAuditsEveryItemAndALargerOneIsRefused() {
    List<Batch.Item> items =
        IntStream.rangeClosed(0, Batch.MAX_SIZE).mapToObj(i -> addTimerItem("t" + i)).toList();

    assertThat(service.call("POST", Batch.PATH, toBatch(items)).at("/detail"))
        .contains("the limit is 256");
    assertThat(service.call("POST", Batch.PATH, toBatch(items.subList(0, Batch.MAX_SIZE))).status())
        .isEqualTo(200);

    assertThat(listTriggerAuditEntries()).hasSize(Batch.MAX_SIZE).doesNotHaveDuplicates();
  }

  @Test
  void concurrentCallersOfTwoClientsEachGetTheirOwnResult() throws Exception {
    String secret = service.admin().createToken("second", Role.ADMIN).secret();
    int callerCount = 24;
    CyclicBarrier barrier = new CyclicBarrier(callerCount);
    try (Belfry second = BelfryClient.connect(service.url(), secret);
        ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      List<Belfry> clients = List.of(service.scheduler(), second);
      List<Callable<String>> callers = new ArrayList<>();
      for (int i = 0; i < callerCount; i++) {
        int index = i;
        Belfry client = clients.get(index % 2);
        callers.add(() -> {
          barrier.await();
          client.addTimer(Timer.of("own" + index, "h", DUE));
          String contested;
          try {
            client.addTimer(Timer.of("contested", "h", DUE));
            contested = "ADDED";
          } catch (BelfryException e) {
            contested = e.reason().name();
          }
          assertThat(client.cancelTimer((index % 3 == 0 ? "absent" : "own") + index))
              .isEqualTo(index % 3 == 0 ? Cancellation.ABSENT : Cancellation.CANCELLED);
          return contested;
        });
      }
      List<String> contestedResults = new ArrayList<>();
      for (Future<String> result : threads.invokeAll(callers)) {
        contestedResults.add(result.get());
      }
      assertThat(contestedResults).containsOnly("ADDED", "EXISTS").containsOnlyOnce("ADDED");
    }

    assertThat(listTimerKeys()).hasSize(1 + callerCount / 3);
    assertThat(listTriggerAuditEntries())
        .hasSize(1 + callerCount + callerCount * 2 / 3)
        .contains(
            "admin create own2", "second create own1", "admin cancel own2", "second cancel own1");
  }

  @Test
  void aCallerThatWaitsForALockDoesNotBlockOtherCallersOfItsClient() throws Exception {
    Belfry client = service.scheduler();
    client.addTimer(Timer.of("locked", "h", DUE));
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
        Connection holder = TestCluster.dataSource().getConnection()) {
      holder.setAutoCommit(false);
      service.store().within(holder).definitions().cancel(List.of(new Key(Timer.GROUP, "locked")));
      Future<Cancellation> blocked = threads.submit(() -> client.cancelTimer("locked"));
      TestCluster.waitUntilAsserted(() ->
          assertThat(Thread.getAllStackTraces().values())
              .anyMatch(stack ->
                  Arrays.toString(stack).contains(IdempotentWriteHandler.class.getName())));

      client.addTimer(Timer.of("other", "h", DUE));

      assertThat(blocked).isNotDone();
      holder.rollback();
      assertThat(blocked.get()).isEqualTo(Cancellation.CANCELLED);
    }
    assertThat(listTimerKeys()).containsExactly("other");
  }
}
