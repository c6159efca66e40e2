package dev.belfry.server.faults;

import static dev.belfry.jdbc.TestCluster.waitUntilAsserted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.BelfryException;
import dev.belfry.server.faults.Checker.Rule;
import dev.belfry.spi.Store;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;

/** Breaks Belfry from outside, to show that a check which passes means something. */
class CheckerTest extends FaultTestBase {
  @Test
  void brokenFencingIsCaught() throws Exception {
    loseANodeInMidPayment(CheckerTest::withoutFence);

    assertThat(fixture.check()).containsOnlyKeys(Rule.NOT_PAID_EXACTLY_ONCE);
  }

  @Test
  void aRemovedVersionFenceIsCaught() throws Exception {
    fixture.execute(
        """
        CREATE FUNCTION keep_version() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.version := OLD.version; RETURN NEW; END';
        CREATE TRIGGER keep_version BEFORE UPDATE ON belfry.job FOR EACH ROW EXECUTE FUNCTION keep_version()
        """);
    fixture.node("node", LONG, fixture.pool());
    OperatorLoad operator = fixture.register(new OperatorLoad(fixture.client, fixture.ledger));
    operator.newBatch().held(Kind.STATEFUL).add();
    awaitStarts(Kind.STATEFUL, 1);

    operator.editData();
    fixture.ledger.openGate();
    operator.newBatch().once(Kind.STATEFUL, "a", 10).add();

    assertThat(fixture.check()).containsOnlyKeys(Rule.EDIT_REVERTED);
  }

  @Test
  void forgottenStepsSignalsAndPermitsAreCaught() throws Exception {
    fixture.execute(
        """
        CREATE FUNCTION forget() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            DELETE FROM belfry.step WHERE occurrence = NEW.occurrence AND name IN ('reserve', 'transfer', 'pay');
            RETURN NEW; END $$;
        CREATE TRIGGER forget BEFORE INSERT ON belfry.run FOR EACH ROW EXECUTE FUNCTION forget();
        CREATE FUNCTION lose_payload() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN NEW.result := 0; RETURN NEW; END';
        CREATE TRIGGER lose_payload BEFORE INSERT ON belfry.step FOR EACH ROW WHEN (NEW.is_signal) EXECUTE FUNCTION lose_payload();
        CREATE FUNCTION forget_permits() RETURNS trigger LANGUAGE plpgsql
        AS $$ BEGIN NEW.permits := NULL; NEW.idle_at := 0; NEW.ready_at := CASE WHEN NEW.waiting THEN belfry.real_ms() END; RETURN NEW; END $$;
        CREATE TRIGGER forget_permits BEFORE UPDATE ON belfry.limiter FOR EACH ROW EXECUTE FUNCTION forget_permits()
        """);
    fixture.node("node", LONG, fixture.pool());
    Workload.Batch batch =
        fixture.load.batch().workflow(Kind.WORKFLOW, 0, 0).workflow(Kind.WORKFLOW_PAYMENT, 0, 0);
    for (int i = 0; i < 2 * Kind.RATE_LIMIT.count(); i++) {
      batch.once(Kind.RATE_LIMITED, "a", 0).withKey("x", 0);
    }
    batch.add();

    assertThat(fixture.check())
        .containsOnlyKeys(
            Rule.FINISHED_STEP_REPEATED,
            Rule.STEP_RESULT_CHANGED,
            Rule.AT_MOST_ONCE_STEP_BEGAN_TWICE,
            Rule.STEP_NOT_PAID_EXACTLY_ONCE,
            Rule.SIGNAL_LOST,
            Rule.RATE_LIMIT_EXCEEDED,
            Rule.CONCURRENCY_LIMIT_EXCEEDED);
  }

  @Test
  void aWrongOrderShardCountAttemptNumberAndStepResultAreCaught() throws Exception {
    fixture.node("node", LONG, fixture.pool());
    fixture.load.batch().once(Kind.SHARDED_WORKFLOW, "a", 0).add();
    fixture
        .register(new OperatorLoad(fixture.client, fixture.ledger))
        .backfillOrderedJob(Kind.ORDERED);
    assertNoViolations();

    fixture.execute(
        """
        UPDATE belfry.history SET scheduled_at = (
            SELECT min(scheduled_at) + max(scheduled_at) FROM belfry.history WHERE shard_count IS NULL) - scheduled_at
        WHERE shard_count IS NULL;
        UPDATE belfry.history SET shard_count = 3 WHERE shard_index = 1;
        UPDATE belfry.history SET attempt = 1 WHERE outcome = 'SUSPENDED'
        """);
    long run = fixture.ledger.starts(Kind.SHARDED_WORKFLOW).getFirst().run();
    try (Ledger.Appender steps = fixture.ledger.open(Ledger.STEPS)) {
      steps.write(run, UUID.randomUUID(), "reserve", "returned", run);
    }

    assertThat(fixture.check())
        .containsOnlyKeys(
            Rule.ORDER_VIOLATED,
            Rule.SHARD_NOT_ENDED_ONCE,
            Rule.SUSPENSION_USED_AN_ATTEMPT,
            Rule.STEP_RESULT_SHARED);
  }

  @Test
  void brokenRecoveryIsCaught() throws Exception {
    fixture.execute(
        """
        CREATE FUNCTION forget() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NULL; END';
        CREATE TRIGGER forget BEFORE INSERT ON belfry.trigger
        FOR EACH ROW WHEN (NEW.cause = 'RECOVERY') EXECUTE FUNCTION forget()
        """);

    loseANodeInMidPayment(store -> store);

    // The trigger waits for a recovery that never comes, so there is no idle cluster to wait for.
    try (Connection connection = fixture.connect()) {
      assertThat(Checker.check(connection, fixture.ledger)).containsOnlyKeys(Rule.LOST, Rule.STUCK);
    }
  }

  @Test
  void aLedgerThatContradictsHistoryIsCaught() throws Exception {
    fixture.node("node", LONG, fixture.pool());
    fixture.load.batch().once(Kind.EXCLUSIVE_AT_MOST_ONCE, "a", 0).add();
    assertNoViolations();
    UUID occurrence =
        UUID.fromString(fixture.queryColumn("SELECT occurrence FROM belfry.history").get(0));
    long scheduled = fixture.queryLong("SELECT scheduled_at FROM belfry.history");
    long micros = fixture.ledger.starts(Kind.EXCLUSIVE_AT_MOST_ONCE).get(0).micros();

    // A second run of the same occurrence, which starts early and ends after the first has begun.
    fixture.execute(
        """
        CREATE TEMP TABLE copy AS SELECT * FROM belfry.history;
        UPDATE copy SET id = id + 1;
        INSERT INTO belfry.history SELECT * FROM copy
        """);
    long run = fixture.queryLong("SELECT max(id) FROM belfry.history");
    try (Ledger.Appender starts = fixture.ledger.open(Ledger.STARTS);
        Ledger.Appender ends = fixture.ledger.open(Ledger.ENDS)) {
      Kind kind = Kind.EXCLUSIVE_AT_MOST_ONCE;
      starts.write(run, occurrence, kind, "a", "t1", scheduled, 2, "x", (scheduled - 5) * 1_000);
      ends.write(run, micros + 1, "failed");
    }

    assertThat(fixture.check())
        .containsOnlyKeys(
            Rule.STARTED_EARLY,
            Rule.ENDED_TWICE,
            Rule.AT_MOST_ONCE_STARTED_TWICE,
            Rule.SUCCESS_NOT_IN_LEDGER,
            Rule.TWO_OWNERS,
            Rule.NON_CONCURRENT_OVERLAP);
  }

  /** The node is cut off, but its job can still reach the database when it comes to pay. */
  private void loseANodeInMidPayment(UnaryOperator<Store> wrap) throws Exception {
    FaultProxy link = fixture.link();
    fixture.node("lost", SHORT, fixture.pool(link), fixture.pool(), wrap);
    Ledger.Start payment = hold(Kind.PAYMENT);
    link.cut();
    fixture.node("peer", LONG, fixture.pool());
    waitUntilAsserted(() -> assertThat(fixture.getOutcomes(Kind.PAYMENT)).contains("LOST"));
    fixture.ledger.openGate();
    awaitEnd(payment);
    link.heal();
  }

  /** A store that keeps quiet when a job may no longer complete its run. */
  private static Store withoutFence(Store store) {
    return (Store)
        Proxy.newProxyInstance(
            Store.class.getClassLoader(),
            new Class<?>[] {Store.class},
            (proxy, method, arguments) -> {
              try {
                return method.invoke(store, arguments);
              } catch (InvocationTargetException e) {
                if (e.getCause() instanceof BelfryException refusal
                    && refusal.reason() == BelfryException.Reason.FENCED) {
                  return null;
                }
                throw e.getCause();
              }
            });
  }
}
