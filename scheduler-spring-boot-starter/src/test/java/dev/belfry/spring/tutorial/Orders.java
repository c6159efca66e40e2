package dev.belfry.spring.tutorial;

import dev.belfry.Belfry;
import dev.belfry.RunContext;
import dev.belfry.TimerType;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Retry;
import dev.belfry.spring.TimerHandler;
import java.time.Duration;
import java.time.Instant;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class Orders {
  public record Expiry(long orderId) {}

  public static final TimerType<Expiry> EXPIRY =
      TimerType.atLeastOnce("expire-order", Expiry.class)
          .withOptions(JobOptions.NONE.withRetry(Retry.of(5, Duration.ofSeconds(10))));

  private final JdbcClient jdbc;
  private final Belfry belfry;

  Orders(JdbcClient jdbc, Belfry belfry) {
    this.jdbc = jdbc;
    this.belfry = belfry;
  }

  @Transactional
  public long placeOrder() {
    String sql = "INSERT INTO shop_order DEFAULT VALUES RETURNING id";
    long orderId = jdbc.sql(sql).query(Long.class).single();
    Instant due = belfry.cluster().now().plusSeconds(60);
    belfry.addTimer(EXPIRY.newTimer("order-" + orderId, new Expiry(orderId), due));
    return orderId;
  }

  @Transactional
  public void payOrder(long orderId) {
    if (!updateUnpaidOrder(orderId, "PAID")) {
      throw new IllegalStateException("Order " + orderId + " is not in the state UNPAID");
    }
    belfry.cancelTimer(EXPIRY, "order-" + orderId);
  }

  @TimerHandler("expire-order")
  @Transactional
  public void expireOrder(Expiry expiry, RunContext run) {
    if (updateUnpaidOrder(expiry.orderId(), "EXPIRED")) {
      run.log("Expired order " + expiry.orderId());
    }
  }

  private boolean updateUnpaidOrder(long orderId, String state) {
    String sql = "UPDATE shop_order SET state = ? WHERE id = ? AND state = 'UNPAID'";
    return jdbc.sql(sql).params(state, orderId).update() == 1;
  }
}
