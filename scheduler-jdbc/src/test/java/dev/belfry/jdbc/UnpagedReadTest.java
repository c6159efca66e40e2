package dev.belfry.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.impl.matchers.GroupMatcher;

/** Quartz's methods that return a whole list refuse one that could exhaust the heap. */
class UnpagedReadTest {
  @RegisterExtension final TestCluster cluster = new TestCluster();

  @Test
  void aListAboveTheLimitIsRefusedWithTheRemedy() throws Exception {
    Belfry belfry = cluster.scheduler();
    Instant due = Instant.parse("2090-01-01T00:00:00Z");
    List<Timer> timers =
        IntStream.range(0, Limits.MAX_LIST_SIZE)
            .mapToObj(i -> Timer.of("t" + i, "h", due))
            .toList();
    belfry.addTimers(timers);
    Key job = new Key(Timer.GROUP, "h");
    assertThat(belfry.catalog().hasMoreTriggersThan(job, Limits.MAX_LIST_SIZE)).isFalse();

    belfry.addTimer(Timer.of("last", "h", due));

    assertThatThrownBy(() -> belfry.getTriggersOfJob(Timer.jobKey("h")))
        .hasMessageContainingAll("more than 100000", "catalog()");
    assertThat(belfry.getTriggerKeys(GroupMatcher.anyGroup())).hasSize(Limits.MAX_LIST_SIZE + 1);
  }
}
