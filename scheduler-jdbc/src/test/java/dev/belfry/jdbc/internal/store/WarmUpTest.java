package dev.belfry.jdbc.internal.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.Belfry;
import dev.belfry.jdbc.contract.Contract;
import dev.belfry.model.QueueStatus;
import dev.belfry.model.RunQuery;
import org.junit.jupiter.api.Test;
import org.quartz.JobKey;
import org.quartz.impl.matchers.GroupMatcher;

class WarmUpTest extends Contract {
  @Test
  void itRunsOnlyItsOwnJobAndStoresNothing() throws Exception {
    Belfry scheduler = scheduler();
    scheduler.scheduleJob(job("j"), trigger("t", "j").build());
    PostgresStore store = cluster.store();

    assertThat(WarmUp.run(store.database(), store.tables().keys())).isEqualTo(1);

    assertThat(scheduler.getJobKeys(GroupMatcher.anyJobGroup()))
        .containsExactly(JobKey.jobKey("j"));
    assertThat(scheduler.runs().list(RunQuery.ALL)).isEmpty();
    assertThat(scheduler.cluster().nodes()).isEmpty();
    assertThat(scheduler.cluster().queues())
        .extracting(QueueStatus::name)
        .containsExactly("default");
  }
}
