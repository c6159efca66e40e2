package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.awaitCondition;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.model.Key;
import dev.belfry.model.TimerState;
import dev.belfry.spring.tutorial.Orders;
import dev.belfry.spring.tutorial.ShopApplication;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;

/** Runs the application of docs/tutorial.md. */
class TutorialTest {
  @RegisterExtension final TestApplications apps = new TestApplications();

  private ConfigurableApplicationContext startShop() {
    return apps.start(
        ShopApplication.class,
        "spring.sql.init.mode=always",
        "spring.sql.init.schema-locations=classpath:dev/belfry/spring/tutorial/schema.sql");
  }

  @Test
  void theSecondNodeExpiresAndInvoicesTheOrdersOfTheFirst() {
    ConfigurableApplicationContext firstNode = startShop();
    ConfigurableApplicationContext secondNode = startShop();
    firstNode.close();
    Belfry belfry = secondNode.getBean(Belfry.class);
    JdbcTemplate jdbc = secondNode.getBean(JdbcTemplate.class);
    Instant now = belfry.cluster().now();
    LocalDate today = LocalDate.ofInstant(now, ZoneOffset.UTC);

    belfry.rescheduleTimer(Orders.EXPIRY, "order-2", now);
    belfry.runs().runForDate(Key.of("invoice"), today, false);

    String sql = "SELECT concat_ws(' ', state, invoice_date) FROM shop_order ORDER BY id LIMIT 2";
    awaitCondition()
        .untilAsserted(() ->
            assertThat(jdbc.queryForList(sql, String.class))
                .containsExactly("PAID " + today, "EXPIRED"));
    assertThat(belfry.findTimer(Orders.EXPIRY, "order-1").state()).isEqualTo(TimerState.CANCELLED);
    assertThatThrownBy(() -> belfry.runs().runForDate(Key.of("invoice"), today, false))
        .hasMessageContaining(today.toString());
  }
}
