package dev.belfry.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.belfry.RunContext;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Key;
import dev.belfry.model.Outcome;
import dev.belfry.model.Overlap;
import dev.belfry.model.Retry;
import dev.belfry.model.RunQuery;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionException;
import org.quartz.JobKey;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.impl.matchers.GroupMatcher;

/** A feature of Belfry whose cost should grow no faster than its work. */
enum Feature {
  RETRIES("Retries, for each job that fails once") {
    @Override
    double measureMicros(Run run) throws Exception {
      JobOptions options = JobOptions.NONE.withRetry(Retry.of(2, Duration.ofMillis(1)));
      run.belfry()
          .wrapJobs(job ->
              context -> {
                if (RunContext.of(context).attempt() == 1) {
                  throw new JobExecutionException("The first attempt always fails");
                }
                job.execute(context);
              });
      return drainTimers(run, 1, options);
    }
  },

  DEPENDENCIES("Dependencies, for each pair of jobs") {
    @Override
    double measureMicros(Run run) throws Exception {
      BelfryDeployment belfry = run.belfry();
      run.forEachBatch(ids ->
          addJobs(belfry, ids, id -> BelfryDeployment.newDurableJob(PARENT + id, JobOptions.NONE)));
      run.forEachBatch(ids -> addJobs(belfry, ids, Feature::newChildJob));
      run.forEachBatch(ids -> belfry.addTimersFor(id -> new JobKey(PARENT + id), PARENT, ids));
      belfry.wrapJobs(job ->
          context -> {
            if (!context.getJobDetail().getKey().getName().startsWith(PARENT)) {
              job.execute(context);
            }
          });
      return drain(run);
    }
  },

  TRANSACTIONS("Transactional completion, for each job") {
    @Override
    double measureMicros(Run run) throws Exception {
      try (HikariDataSource pool = run.database().openPool(20)) {
        run.belfry()
            .wrapJobs(job ->
                context -> {
                  try (Connection connection = pool.getConnection()) {
                    connection.setAutoCommit(false);
                    RunContext.of(context).completeIn(connection);
                    connection.commit();
                  } catch (SQLException e) {
                    throw new JobExecutionException(e);
                  }
                  job.execute(context);
                });
        return drainTimers(run, 1, JobOptions.NONE);
      }
    }
  },

  NON_CONCURRENT("Non-concurrent jobs, for each run of 20 jobs") {
    @Override
    double measureMicros(Run run) throws Exception {
      return drainTimers(run, 20, JobOptions.NONE.withOverlap(Overlap.WAIT));
    }
  },

  HISTORY("History, for each query") {
    @Override
    double measureMicros(Run run) throws Exception {
      run.addBacklog();
      run.deployment().start();
      run.recorder().awaitCompletion();
      RunQuery newest = RunQuery.ALL.page(null, 10);
      List<RunQuery> queries =
          List.of(
              newest,
              newest.withJob(new Key(JobKey.DEFAULT_GROUP, "0")),
              newest.withOutcome(Outcome.FAILED),
              newest.onlyAwaitingOperator());
      int count = 25 * queries.size();
      long start = System.nanoTime();
      for (int i = 0; i < count; i++) {
        run.belfry().client().runs().list(queries.get(i % queries.size()));
      }
      double micros = 1e6 / Run.computeRateSince(start, count);
      run.awaitAndVerify();
      return micros;
    }
  },

  PAUSING("Pausing and resuming a group, for each trigger") {
    @Override
    double measureMicros(Run run) throws Exception {
      run.addBacklog();
      long start = System.nanoTime();
      run.belfry().client().pauseTriggers(GroupMatcher.triggerGroupEquals(JobKey.DEFAULT_GROUP));
      run.belfry().client().resumeTriggers(GroupMatcher.triggerGroupEquals(JobKey.DEFAULT_GROUP));
      double micros = 1e6 / Run.computeRateSince(start, run.jobCount());
      run.drain();
      return micros;
    }
  };

  private static final String PARENT = "parent-";

  final String label;

  Feature(String label) {
    this.label = label;
  }

  /** Uses the feature with the run's jobs, and returns the microseconds that its label names. */
  abstract double measureMicros(Run run) throws Exception;

  private static double drainTimers(Run run, int jobCount, JobOptions options) throws Exception {
    List<JobKey> jobs = new ArrayList<>();
    for (int i = 0; i < jobCount; i++) {
      jobs.add(run.belfry().addJob(BelfryDeployment.newDurableJob("job-" + i, options)));
    }
    run.forEachBatch(ids -> run.belfry().addTimersFor(id -> jobs.get(id % jobCount), "", ids));
    return drain(run);
  }

  /**
   * Timed from the nodes' start, since the recorder observes neither failed attempts nor parents.
   */
  private static double drain(Run run) throws Exception {
    run.deployment().start();
    long start = System.nanoTime();
    run.recorder().awaitCompletion();
    double micros = 1e6 / Run.computeRateSince(start, run.jobCount());
    run.awaitAndVerify();
    return micros;
  }

  private static JobBuilder newChildJob(int id) {
    JobOptions options = JobOptions.NONE.withAfter(new Key(JobKey.DEFAULT_GROUP, PARENT + id));
    return BelfryDeployment.newDurableJob("child-" + id, options)
        .usingJobData(SchedulerDeployment.ID, "" + id);
  }

  private static void addJobs(
      BelfryDeployment belfry, List<Integer> ids, IntFunction<JobBuilder> job)
      throws SchedulerException {
    Map<JobDetail, Set<? extends Trigger>> jobs = new LinkedHashMap<>();
    ids.forEach(id ->
        jobs.put(job.apply(id).usingJobData(new JobDataMap(belfry.data())).build(), Set.of()));
    belfry.client().scheduleJobs(jobs, false);
  }
}
