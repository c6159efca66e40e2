package com.example;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.belfry.Timer;
import dev.belfry.test.BelfryExtension;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class NodeTest {
  @RegisterExtension final BelfryExtension belfry = new BelfryExtension();

  @Test
  void aNodeRunsATimerWhenItIsDue() {
    AtomicInteger runs = new AtomicInteger();
    belfry.scheduler().handle("count", context -> runs.incrementAndGet());
    belfry.scheduler().addTimer(Timer.of("first", "count", belfry.now().plus(Duration.ofDays(1))));
    belfry.advance(Duration.ofDays(2));
    assertEquals(1, runs.get());
  }
}
