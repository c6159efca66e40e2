package dev.belfry.spring.tutorial;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;

@SpringBootApplication
public class ShopApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(ShopApplication.class, arguments);
  }

  /** Places three orders at each start, and pays the first. */
  @Bean
  ApplicationRunner sampleOrders(Orders orders) {
    return _ -> {
      orders.payOrder(orders.placeOrder());
      orders.placeOrder();
      orders.placeOrder();
    };
  }
}
