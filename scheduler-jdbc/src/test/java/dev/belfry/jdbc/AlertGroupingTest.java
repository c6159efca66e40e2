package dev.belfry.jdbc;

import static dev.belfry.model.Alert.Type.JOB_FAILING;
import static dev.belfry.model.Alert.Type.JOB_RECOVERED;
import static dev.belfry.model.Alert.Type.NODE_LOST;
import static dev.belfry.model.Alert.Type.OUTCOME_UNKNOWN;
import static dev.belfry.model.Alert.Type.OUT_OF_ATTEMPTS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import dev.belfry.jdbc.internal.sql.Sql;
import dev.belfry.jdbc.internal.table.AlertTable;
import dev.belfry.jdbc.internal.table.AlertTable.NewAlert;
import dev.belfry.model.Alert;
import dev.belfry.model.Key;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** No node runs here, so each test decides when events are published. */
class AlertGroupingTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();
  private final AtomicLong runIds = new AtomicLong();
  private Database database;

  @BeforeEach
  void subscribe() {
    database = cluster.store().database();
    cluster.store().dispatch().subscribe("pager");
  }

  private List<NewAlert> createEvents(Alert.Type type, int count, IntFunction<String> jobName) {
    return IntStream.range(0, count)
        .mapToObj(index -> {
          long run = runIds.incrementAndGet();
          String job = jobName.apply(index);
          String jobKey = job == null ? null : cluster.store().tables().keys().encode(Key.of(job));
          return new NewAlert(type, "run " + run, "event " + run, jobKey, run);
        })
        .toList();
  }

  private void raise(Alert.Type type, int count, IntFunction<String> jobName) {
    List<NewAlert> events = createEvents(type, count, jobName);
    database.execute(tx -> AlertTable.raise(tx, events));
  }

  private List<Alert> publishAndDeliver() {
    database.execute(AlertTable::publish);
    List<Alert> delivered = new ArrayList<>();
    Optional<Alert> next = cluster.store().dispatch().takeAlert("pager");
    while (next.isPresent()) {
      delivered.add(next.get());
      cluster.store().dispatch().acknowledgeAlert("pager", next.get().id());
      next = cluster.store().dispatch().takeAlert("pager");
    }
    return delivered;
  }

  /** Moves every window back, so that it closed {@code millis} ago. */
  private void closeWindows(long millis) {
    Sql close =
        new Sql(
            "UPDATE belfry.alert_window SET opened_at = belfry.real_ms() - length - :millis WHERE cluster = :cluster");
    database.execute(tx -> tx.run(close.with("millis", millis)));
  }

  private List<Alert> listAlerts() {
    return cluster.store().cluster().alerts(null, 100);
  }

  @Test
  void theFirstEventGoesAtOnceAndTheRestOfAnOutageIsCountedByJob() {
    raise(OUT_OF_ATTEMPTS, 1, _ -> "pay");
    assertThat(publishAndDeliver()).extracting(Alert::message).containsExactly("event 1");

    raise(OUT_OF_ATTEMPTS, 5_000, index -> index < 4_000 ? "pay" : "cancel");
    raise(OUTCOME_UNKNOWN, 1, _ -> "pay");
    assertThat(publishAndDeliver()).extracting(Alert::type).containsExactly(OUTCOME_UNKNOWN);
    List<Alert> listedWhilePending = listAlerts();

    closeWindows(0);
    List<Alert> groups = publishAndDeliver();
    assertThat(groups)
        .extracting(Alert::job, Alert::count, Alert::run)
        .containsExactly(
            tuple(Key.of("pay"), 4_000L, 4_001L), tuple(Key.of("cancel"), 1_000L, 5_001L));
    assertThat(groups.getFirst().message())
        .startsWith("4,000 times OUT_OF_ATTEMPTS since")
        .endsWith("event 4001");
    assertThat(listAlerts()).hasSize(4).isEqualTo(listedWhilePending).containsAll(groups);
    assertThat(cluster.store().cluster().alerts(groups.getLast().id(), 1))
        .containsExactly(groups.getFirst());
  }

  @Test
  void manyJobsShareOneAlertThatNamesThoseWithTheMostEvents() {
    raise(OUT_OF_ATTEMPTS, 7, _ -> "order-77");
    raise(OUT_OF_ATTEMPTS, 5_000, index -> "order-" + index);

    assertThat(publishAndDeliver())
        .singleElement()
        .satisfies(alert -> {
          assertThat(alert.job()).isNull();
          assertThat(alert.count()).isEqualTo(5_007);
          assertThat(alert.group().jobCount()).isEqualTo(5_000);
          assertThat(alert.group().jobs())
              .hasSize(10)
              .startsWith(new Alert.JobCount(Key.of("order-77"), 8));
          assertThat(alert.message())
              .contains("5,007 times", "for 5,000 jobs", "Jobs: order-77 (8), ");
        });
  }

  @Test
  void aFewEventsWithoutAJobStaySeparate() {
    raise(NODE_LOST, 3, _ -> null);
    assertThat(publishAndDeliver())
        .extracting(Alert::message)
        .containsExactly("event 1", "event 2", "event 3");
    raise(NODE_LOST, 4, _ -> null);
    closeWindows(0);
    assertThat(publishAndDeliver()).extracting(Alert::count).containsExactly(4L);
  }

  @Test
  void aWindowDoublesUpToFiveMinutesAndAQuietMinuteResetsIt() {
    Sql length = new Sql("SELECT length / 1000 FROM belfry.alert_window WHERE cluster = :cluster");
    List<Long> seconds = new ArrayList<>();
    for (int round = 0; round < 9; round++) {
      closeWindows(round == 8 ? 61_000 : 0);
      raise(OUT_OF_ATTEMPTS, 1, _ -> "pay");
      assertThat(publishAndDeliver()).hasSize(1);
      seconds.addAll(database.query(length.call(), Row::getLong));
    }
    assertThat(seconds).containsExactly(5L, 10L, 20L, 40L, 80L, 160L, 300L, 300L, 5L);
  }

  @Test
  void aRecoveryDoesNotOvertakeItsFailure() {
    raise(JOB_FAILING, 1, _ -> "a");
    publishAndDeliver();
    raise(JOB_FAILING, 1, _ -> "b");
    raise(JOB_RECOVERED, 1, _ -> "b");
    assertThat(publishAndDeliver()).isEmpty();
    closeWindows(0);
    assertThat(publishAndDeliver())
        .extracting(Alert::type)
        .containsExactly(JOB_FAILING, JOB_RECOVERED);
  }

  @Test
  void aMergedEventIsNotRaisedAgain() {
    List<NewAlert> events = createEvents(OUT_OF_ATTEMPTS, 3, _ -> "pay");
    database.execute(tx -> AlertTable.raise(tx, events));
    assertThat(publishAndDeliver()).hasSize(1);
    database.execute(tx -> AlertTable.raise(tx, events));
    closeWindows(0);
    assertThat(publishAndDeliver()).isEmpty();
  }

  @Test
  void anOpenTransactionBlocksNeitherAnotherEventOfItsGroupNorPublishers() throws Exception {
    try (Connection connection = TestCluster.dataSource().getConnection()) {
      connection.setAutoCommit(false);
      List<NewAlert> uncommitted = createEvents(OUT_OF_ATTEMPTS, 1, _ -> "pay");
      database.on(connection).execute(tx -> AlertTable.raise(tx, uncommitted));

      raise(OUT_OF_ATTEMPTS, 2, _ -> "pay");
      Stream.generate(() ->
              CompletableFuture.runAsync(
                  () -> database.execute(AlertTable::publish), Thread::startVirtualThread))
          .limit(4)
          .toList()
          .forEach(CompletableFuture::join);
      assertThat(publishAndDeliver()).extracting(Alert::count).containsExactly(2L);
      connection.commit();
    }
    closeWindows(0);
    assertThat(publishAndDeliver()).extracting(Alert::message).containsExactly("event 1");
  }
}
