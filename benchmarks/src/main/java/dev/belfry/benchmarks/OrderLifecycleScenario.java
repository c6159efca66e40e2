package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;

/**
 * Each order is inserted in one transaction with its expiry timer, and nine timers in ten are then
 * cancelled. Nodes start after the measurement, to verify that exactly the remaining timers run.
 */
final class OrderLifecycleScenario extends PopulatedDatabaseScenario {
  private static final int ORDERS_PER_EXPIRY = 10;

  private static final Duration PAYMENT_TIMEOUT = Duration.ofMinutes(15);

  private final int storedCount;

  OrderLifecycleScenario(int storedCount, Target peerTarget) {
    super(
        "orders",
        // The job count is that of the timers that run.
        WorkloadParameters.of(1000).withCallerCount(8),
        Row.higher(
            "Orders: add in a transaction, cancel nine in ten; no timers stored",
            toBaselineKey(RATE),
            "/s",
            null),
        Row.rate(
            "The same, with " + ResultTable.formatNumber(storedCount) + " timers stored",
            peerTarget),
        Row.higher("The same, against none stored", toRelativeKey(RATE), "%", Target.of(80)));
    this.storedCount = storedCount;
  }

  @Override
  boolean supports(SchedulerAdapter adapter) {
    return adapter instanceof BelfryAdapter || adapter instanceof DbSchedulerAdapter;
  }

  @Override
  void populate(Run run) throws Exception {
    ((TimerClient) run.deployment())
        .storeTimers(run.database(), storedCount, Instant.now().plus(Duration.ofDays(365)));
  }

  @Override
  Map<String, Double> takeSample(Run run) throws Exception {
    run.database().execute("DROP TABLE IF EXISTS orders; CREATE TABLE orders (id int PRIMARY KEY)");
    int orderCount = run.jobCount() * ORDERS_PER_EXPIRY;
    TimerClient timers = (TimerClient) run.deployment();
    int callerCount = run.workload().callerCount();
    double rate;
    try (HikariDataSource pool = run.database().openPool(callerCount)) {
      rate = AddScenario.measureRate(orderCount, callerCount, id -> processOrder(timers, pool, id));
    }
    run.drain();
    return Map.of(RATE, rate);
  }

  private static void processOrder(TimerClient timers, HikariDataSource pool, int orderId)
      throws SQLException {
    boolean expires = orderId % ORDERS_PER_EXPIRY == 0;
    // A run with a key that is not a number fails the trial.
    String key = expires ? "" + orderId / ORDERS_PER_EXPIRY : "paid-" + orderId;
    try (Connection connection = pool.getConnection();
        PreparedStatement insert = connection.prepareStatement("INSERT INTO orders VALUES (?)")) {
      connection.setAutoCommit(false);
      insert.setInt(1, orderId);
      insert.executeUpdate();
      // The timers that are not cancelled are due at once, so that the drain can verify them.
      timers.addTimer(
          connection, key, Instant.now().plus(expires ? Duration.ZERO : PAYMENT_TIMEOUT));
      connection.commit();
    }
    if (!expires) {
      timers.cancelTimer(key);
    }
  }
}
