package dev.belfry.spring;

import static dev.belfry.spring.TestApplications.EVENTS;
import static dev.belfry.spring.TestApplications.awaitEvent;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.BelfryJob;
import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import java.util.List;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.springframework.context.annotation.Bean;

class ShardedBeansTest {

  @RegisterExtension final TestApplications apps = new TestApplications();

  public static final class AccrueShard implements Job {

    private final List<Long> accounts = LongStream.range(0, 20).boxed().toList();

    @Override
    public void execute(JobExecutionContext context) {
      RunContext run = RunContext.of(context);
      for (long account : accounts) {
        if (account % run.shardCount() == run.shardIndex()) {
          accrue(account, run.occurrenceId());
        }
      }
    }

    private static void accrue(long account, UUID idempotencyKey) {
      EVENTS.add(account + " " + idempotencyKey);
    }
  }

  static class Jobs {
    @Bean
    JobDetail accrueJob() {
      return BelfryJob.of(AccrueShard.class, JobOptions.NONE.withShards(8))
          .withIdentity("accrue")
          .requestRecovery()
          .storeDurably()
          .build();
    }

    @Bean
    JobDetail refreshJob() {
      return BelfryJob.of(
              RecordingJob.class, JobOptions.NONE.withBroadcast(true).withAfter(Key.of("accrue")))
          .withIdentity("refresh")
          .storeDurably()
          .build();
    }
  }

  @Test
  void aShardedBeanCoversEachAccountOnceAndThenABroadcastBeanRuns() throws Exception {
    apps.start(Jobs.class).getBean(Scheduler.class).triggerJob(JobKey.jobKey("accrue"));

    awaitEvent("refresh", 1);

    List<String[]> accruals =
        EVENTS.subList(0, EVENTS.indexOf("refresh")).stream()
            .map(event -> event.split(" ", 2))
            .toList();
    assertThat(accruals).extracting(fields -> fields[0]).hasSize(20).doesNotHaveDuplicates();
    assertThat(accruals.stream().map(fields -> fields[1]).distinct()).hasSize(8);
  }
}
