package dev.belfry.examples;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Retry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import javax.sql.DataSource;

/**
 * A shop that cancels an order which is not paid within 15 minutes.
 *
 * <p>Each order has a timer, which is added and cancelled in the order's own transaction. So there
 * is never an order without a timer, nor a timer without an order, wherever a process dies.
 */
public final class UnpaidOrders {
  public static final String SCHEMA =
      "CREATE TABLE IF NOT EXISTS orders (id bigint PRIMARY KEY, state text NOT NULL)";

  /** The payload of an order's timer. */
  public record Expiry(long order) {}

  public static final TimerType<Expiry> EXPIRY =
      TimerType.atLeastOnce("expire-order", Expiry.class)
          .withOptions(JobOptions.NONE.withRetry(Retry.of(5, Duration.ofSeconds(10))));

  private static final Duration TIME_TO_PAY = Duration.ofMinutes(15);

  private final DataSource database;
  private final Belfry belfry;

  /** Every instance of the shop does this, and any of them may run a timer. */
  public UnpaidOrders(DataSource database, Belfry belfry) {
    this.database = database;
    this.belfry = belfry;
    belfry.handle(EXPIRY, this::expireOrder);
  }

  public void place(long order) throws SQLException {
    Instant due = belfry.cluster().now().plus(TIME_TO_PAY);
    try (Connection connection = Jdbc.begin(database)) {
      belfry.within(connection).addTimer(EXPIRY.newTimer("order-" + order, new Expiry(order), due));
      Jdbc.update(connection, "INSERT INTO orders VALUES (?, 'UNPAID')", order);
      connection.commit();
    }
  }

  /** Returns false if it is too late to pay. */
  public boolean pay(long order) throws SQLException {
    try (Connection connection = Jdbc.begin(database)) {
      // The order's row decides a race with the timer: whichever changes it first wins.
      boolean paid = leaveUnpaid(connection, order, "PAID");
      belfry.within(connection).cancelTimer(EXPIRY, "order-" + order);
      connection.commit();
      return paid;
    }
  }

  /**
   * Gives the buyer the full time to pay again. Returns false if the order has expired or is paid.
   */
  public boolean extendDeadline(long order) {
    Instant due = belfry.cluster().now().plus(TIME_TO_PAY);
    return belfry.rescheduleTimer(EXPIRY, "order-" + order, due).changed();
  }

  /** A timer runs again after a crash, which is harmless here: an order changes only once. */
  private void expireOrder(Expiry expiry, RunContext run) throws SQLException {
    try (Connection connection = Jdbc.begin(database)) {
      if (leaveUnpaid(connection, expiry.order(), "CANCELLED")) {
        run.log("Cancelled order " + expiry.order());
      }
      connection.commit();
    }
  }

  private static boolean leaveUnpaid(Connection connection, long order, String state)
      throws SQLException {
    String sql = "UPDATE orders SET state = ? WHERE id = ? AND state = 'UNPAID'";
    return Jdbc.update(connection, sql, state, order) == 1;
  }
}
