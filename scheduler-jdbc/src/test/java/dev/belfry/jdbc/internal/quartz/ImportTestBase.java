package dev.belfry.jdbc.internal.quartz;

import static org.quartz.JobBuilder.newJob;
import static org.quartz.TriggerBuilder.newTrigger;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.jdbc.internal.quartz.table.DataClasses;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** The fixtures of the cutover tests: Quartz's tables, a cluster of the same name, and jobs. */
abstract class ImportTestBase implements QuartzImport.Listener {
  static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");
  static final Duration HOUR = Duration.ofHours(1);

  /** By the name of the cluster. */
  private static final Map<String, List<JobExecutionContext>> EXECUTIONS =
      new ConcurrentHashMap<>();

  @RegisterExtension final StockQuartz tables = new StockQuartz();
  @RegisterExtension final TestCluster cluster = new TestCluster();

  final List<String> progress = new ArrayList<>();
  final List<String> problems = new ArrayList<>();
  final List<String> differences = new ArrayList<>();

  public static class Recorded implements Job {
    @Override
    public void execute(JobExecutionContext context) throws JobExecutionException {
      try {
        getExecutions(context.getScheduler().getSchedulerName()).add(context);
      } catch (SchedulerException e) {
        throw new JobExecutionException(e);
      }
    }
  }

  static List<JobExecutionContext> getExecutions(String cluster) {
    return EXECUTIONS.computeIfAbsent(cluster, name -> new CopyOnWriteArrayList<>());
  }

  static JobBuilder newRecordedJob(String name) {
    return newJob(Recorded.class).withIdentity(name);
  }

  static TriggerBuilder<Trigger> newTriggerAt(String name, String start) {
    return newTrigger().withIdentity(name).startAt(Date.from(Instant.parse(start)));
  }

  /** A job and a trigger of this name, to fire once, now. */
  static void scheduleOnce(Scheduler quartz, String name, boolean recover)
      throws SchedulerException {
    quartz.scheduleJob(
        newRecordedJob(name).requestRecovery(recover).usingJobData("product", "savings").build(),
        newTrigger().withIdentity(name).withPriority(7).usingJobData("account", 5L).build());
  }

  List<QuartzImport.Summary> runImport(ZoneId zone, boolean dryRun) {
    return new QuartzImport(tables.prefix(), zone, dryRun, false, DataClasses.NONE)
        .run(TestCluster.dataSource(), TestCluster.dataSource(), this);
  }

  QuartzImport.Summary runImport() {
    return runImport(null, false).get(0);
  }

  QuartzImport.Summary runReplacingImport() {
    return new QuartzImport(tables.prefix(), null, false, true, DataClasses.NONE)
        .run(TestCluster.dataSource(), TestCluster.dataSource(), this)
        .getFirst();
  }

  void checkGuard(boolean skipImport) throws SchedulerException {
    String name = cluster.store().name();
    new CutoverGuard(tables.prefix(), skipImport, "belfry.skipImport")
        .check(TestCluster.dataSource(), name);
  }

  @Override
  public void onProgress(String message) {
    progress.add(message);
  }

  @Override
  public void onConversionError(String message) {
    problems.add(message);
  }

  @Override
  public void onDifference(String message) {
    differences.add(message);
  }
}
