package dev.belfry.server.faults;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.jdbc.BelfryBuilder;
import dev.belfry.jdbc.internal.sql.ConnectionSupplier;
import dev.belfry.jdbc.internal.store.PostgresStore;
import dev.belfry.model.JobOptions;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Lane;
import dev.belfry.spi.Store;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class NetworkFaultsTest extends FaultTestBase {
  private static final String LOCKS_ROWS = "FOR NO KEY UPDATE SKIP LOCKED";
  private static final String STORES_RUNS = "INSERT INTO belfry.run ";
  private static final String ENDS_RUNS = "DELETE FROM belfry.run ";

  @ParameterizedTest
  @ValueSource(strings = {LOCKS_ROWS, STORES_RUNS})
  void aNodeThatStallsBetweenReadingAndClaimingCausesNoSecondRun(String before) throws Exception {
    FaultProxy link = fixture.link();
    CompletableFuture<Void> stalled = new CompletableFuture<>();
    CompletableFuture<Void> resume = new CompletableFuture<>();
    CompletableFuture<String> _ =
        link.trap(
            FaultProxy.Break.BEFORE,
            sql -> {
              // The database ends a stalled transaction. The claim after it must not win the row.
              if (sql.contains(stalled.isDone() ? LOCKS_ROWS : before)) {
                stalled.complete(null);
                resume.join();
              }
              return false;
            });
    Belfry slow = fixture.node("slow", SHORT, fixture.pool(link));
    fixture.load.batch().once(Kind.AT_MOST_ONCE, "a", 0).add();
    stalled.get(1, MINUTES);

    fixture.node("quick", LONG, fixture.pool());
    awaitStarts(Kind.AT_MOST_ONCE, 1);
    resume.complete(null);
    slow.close();

    assertNoViolations();
    assertThat(fixture.ledger.starts(Kind.AT_MOST_ONCE))
        .map(Ledger.Start::node)
        .containsExactly("quick");
  }

  @ParameterizedTest
  @ValueSource(strings = {STORES_RUNS, ENDS_RUNS})
  void aClientThatVanishesInMidBatchDoesNotKeepItsLocks(String after) throws Exception {
    FaultProxy link = fixture.link();
    CompletableFuture<String> sprung =
        link.trap(FaultProxy.Break.STALL, sql -> sql.contains(after));
    fixture.node("node", SHORT, fixture.pool(link));

    fixture.load.batch().once(Kind.AT_MOST_ONCE, "a", 0).add();

    sprung.get(1, MINUTES);
    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).containsExactly("SUCCEEDED");
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "add, , INSERT INTO belfry.trigger",
    "claim, belfry-claims-default, " + STORES_RUNS,
    "complete, belfry-completions, " + ENDS_RUNS
  })
  void aCutBeforeAndAfterEachStatementLosesAndRepeatsNothing(
      String step, String thread, String mark) throws Exception {
    FaultProxy link = thread == null ? fixture.clientLink : fixture.link();
    DataSource sound = fixture.pool();
    DataSource fragile = fixture.pool(link);
    ConnectionSupplier byThread =
        () -> (Thread.currentThread().getName().equals(thread) ? fragile : sound).getConnection();
    fixture.node("node", LONG, byThread.asDataSource());

    int cuts = 0;
    for (FaultProxy.Break side : List.of(FaultProxy.Break.BEFORE, FaultProxy.Break.AFTER)) {
      String cutAt = "";
      for (int index = 0; !cutAt.equals(FaultProxy.COMMIT); index++, cuts++) {
        CompletableFuture<String> sprung = link.trap(side, new Nth(index, mark));
        boolean returned =
            fixture
                .load
                .batch()
                .once(Kind.AT_MOST_ONCE, "a", 0)
                .once(Kind.ONE_SHOT, "a", 0)
                .tryAdd();
        assertThat(returned).isEqualTo(thread != null);
        cutAt = sprung.get(1, MINUTES);
        fixture.awaitIdle();
      }
    }

    // Of the adds that were cut, only the one whose commit got through has any effect.
    int added = thread == null ? 1 : cuts;
    awaitStarts(Kind.AT_MOST_ONCE, added);
    assertNoViolations();
    assertThat(cuts).as("cuts of %s", step).isGreaterThanOrEqualTo(8);
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).hasSize(added).containsOnly("SUCCEEDED");
    assertThat(fixture.getOutcomes(Kind.ONE_SHOT)).hasSize(added).containsOnly("SUCCEEDED");
  }

  @Test
  void aNodeThatIsCutOffInterruptsItsNonConcurrentJobBeforeAPeerTakesIt() throws Exception {
    FaultProxy link = fixture.link();
    fixture.node("cut-off", Duration.ofSeconds(5), fixture.pool(link));
    Ledger.Start first = hold(Kind.EXCLUSIVE);
    fixture.node("peer", LONG, fixture.pool());

    link.swallow();

    Ledger.Start recovery = awaitStarts(Kind.EXCLUSIVE, 2).get(1);
    assertThat(awaitEnd(first).status()).isEqualTo("interrupted");
    assertThat(awaitEnd(first).micros()).isLessThan(recovery.micros());
    link.heal();
    assertNoViolations();
  }

  /** As when a request waits in a frozen server. The test makes the late claim for the node. */
  @Test
  void aClaimThatCommitsLongAfterItWasGivenUpIsHandedBack() throws Exception {
    Duration lease = Duration.ofSeconds(2);
    FaultProxy link = fixture.link();
    CompletableFuture<String> givenUp =
        link.trap(FaultProxy.Break.BEFORE, sql -> sql.contains(LOCKS_ROWS));
    Belfry node = fixture.node("node", lease, fixture.pool(link));
    fixture.load.batch().once(Kind.ONE_SHOT, "a", 0).add();
    givenUp.get(1, MINUTES);
    fixture.awaitIdle();
    node.standby();
    Thread.sleep(lease.multipliedBy(3).dividedBy(2).toMillis());
    fixture.load.batch().once(Kind.AT_MOST_ONCE, "a", 0).add();
    try (Store store = PostgresStore.open(fixture.pool(), BelfryBuilder.DEFAULT_CLUSTER)) {
      String queue = JobOptions.DEFAULT_QUEUE;
      List<Long> lanes =
          store.dispatch().awaitDue(queue, Set.of(), LONG).stream().map(Lane::id).toList();
      long id = store.cluster().nodes().get(0).id();
      ClaimRequest request = new ClaimRequest(id, queue, lanes, Set.of(), 1, 0, LONG);
      assertThat(store.dispatch().claim(request).runs()).hasSize(1);
    }

    node.start();

    assertNoViolations();
    assertThat(fixture.getOutcomes(Kind.AT_MOST_ONCE)).containsExactly("SUCCEEDED");
  }

  /** Matches a transaction's statement by its index, or else the commit of one with the mark. */
  private static final class Nth implements Predicate<String> {
    private final int index;
    private final String mark;

    /** A link has a thread for each connection, and a pool sets up new ones at any moment. */
    private Thread connection;

    private int position;
    private boolean marked;

    Nth(int index, String mark) {
      this.index = index;
      this.mark = mark;
    }

    @Override
    public synchronized boolean test(String sql) {
      boolean begins = sql.equals("BEGIN");
      if (begins) {
        connection = Thread.currentThread();
      } else if (!Thread.currentThread().equals(connection)) {
        return false;
      }
      position = begins ? 0 : position + 1;
      marked = !begins && (marked || sql.contains(mark));
      if (sql.equals(FaultProxy.COMMIT)) {
        connection = null;
        return marked;
      }
      return position == index;
    }
  }
}
