package dev.belfry.benchmarks;

import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Date;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import org.quartz.CronScheduleBuilder;
import org.quartz.Job;
import org.quartz.JobBuilder;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.ScheduleBuilder;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;

/** Drives any Quartz {@link Scheduler}: one job and one trigger for each id. */
class SchedulerDeployment implements Deployment {
  static final String ID = "id";
  static final String PAYLOAD = "payload";

  private static final JobKey ON_DEMAND = new JobKey("on-demand");

  private final WorkloadParameters workload;
  private final ExecutionRecorder recorder;
  private final Scheduler client;
  private final Callable<Scheduler> newNode;
  private final List<Scheduler> nodes = new ArrayList<>();
  private final Map<String, String> data;
  private Consumer<Scheduler> nodeCustomizer = _ -> {};
  private UnaryOperator<Job> wrapper = UnaryOperator.identity();

  SchedulerDeployment(
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      Scheduler client,
      Callable<Scheduler> newNode)
      throws SchedulerException {
    this.workload = workload;
    this.recorder = recorder;
    this.client = client;
    this.newNode = newNode;
    this.data = workload.dataBytes() == 0 ? Map.of() : Map.of(PAYLOAD, workload.generatePayload());
    client.addJob(newJobBuilder(ON_DEMAND.getName()).storeDurably().build(), true);
  }

  /** The job data that the recorder expects. */
  Map<String, String> data() {
    return data;
  }

  /** Sets what is done to each node before it starts. */
  void customizeNodes(Consumer<Scheduler> customizer) {
    nodeCustomizer = customizer;
  }

  /** Sets a decorator for every job. Call it before {@link #start}. */
  void wrapJobs(UnaryOperator<Job> decorator) {
    wrapper = decorator;
  }

  @Override
  public void add(int id) throws SchedulerException {
    client.scheduleJob(jobWithId(id), newTrigger(id, Instant.now(), newOneShotSchedule()));
  }

  @Override
  public void runNow(int id) throws SchedulerException {
    client.triggerJob(ON_DEMAND, new JobDataMap(Map.of(ID, "" + id)));
  }

  @Override
  public void addAll(List<Integer> ids, IntFunction<Instant> due) throws SchedulerException {
    addEach(ids, id -> newTrigger(id, due.apply(id), newOneShotSchedule()));
  }

  @Override
  public void addDaily(List<Integer> ids, Instant first, boolean asCron) throws SchedulerException {
    ScheduleBuilder<?> schedule =
        asCron
            ? CronScheduleBuilder.cronSchedule(Deployment.formatDailyCron(first))
                .inTimeZone(TimeZone.getTimeZone(ZoneOffset.UTC))
                .withMisfireHandlingInstructionIgnoreMisfires()
            : SimpleScheduleBuilder.repeatHourlyForever(24)
                .withMisfireHandlingInstructionIgnoreMisfires();
    addEach(ids, id -> newTrigger(id, first, schedule));
  }

  @Override
  public void start() throws Exception {
    for (int i = 0; i < workload.nodeCount(); i++) {
      Scheduler node = newNode.call();
      nodes.add(node);
      nodeCustomizer.accept(node);
      Job job = wrapper.apply(new RecordingJob(recorder, i));
      node.setJobFactory((bundle, scheduler) -> job);
    }
    Threads.runConcurrently(nodes.size(), i -> nodes.get(i).start());
  }

  /** Stops the nodes from claiming jobs. */
  void standby() {
    Threads.runConcurrently(nodes.size(), i -> nodes.get(i).standby());
  }

  @Override
  public void close() {
    Threads.runConcurrently(
        nodes.size() + 1, i -> (i == 0 ? client : nodes.get(i - 1)).shutdown(true));
  }

  private void addEach(List<Integer> ids, IntFunction<Trigger> trigger) throws SchedulerException {
    Map<JobDetail, Set<? extends Trigger>> jobs = new LinkedHashMap<>();
    ids.forEach(id -> jobs.put(jobWithId(id), Set.of(trigger.apply(id))));
    client.scheduleJobs(jobs, false);
  }

  private JobDetail jobWithId(int id) {
    JobBuilder job = newJobBuilder("" + id);
    return (workload.fresh() ? job.usingJobData(ID, id) : job).build();
  }

  private JobBuilder newJobBuilder(String name) {
    return JobBuilder.newJob(RecordingJob.class)
        .withIdentity(name)
        .requestRecovery(workload.recover())
        .usingJobData(new JobDataMap(data));
  }

  /** A backlog that is slow to load or drain must not cause misfire handling. */
  private static ScheduleBuilder<?> newOneShotSchedule() {
    return SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires();
  }

  private static Trigger newTrigger(int id, Instant start, ScheduleBuilder<?> schedule) {
    return TriggerBuilder.newTrigger()
        .withIdentity("" + id)
        .startAt(Date.from(start))
        .withSchedule(schedule)
        .build();
  }

  /** The quartz.properties keys that Quartz and Belfry share. */
  static Properties createProperties(Database database, String source, int workers) {
    Properties properties = new Properties();
    properties.setProperty("org.quartz.scheduler.instanceName", "benchmark");
    properties.setProperty("org.quartz.threadPool.threadCount", "" + workers);
    properties.setProperty("org.quartz.jobStore.dataSource", source);
    String prefix = "org.quartz.dataSource." + source + ".";
    properties.setProperty(prefix + "URL", database.url());
    properties.setProperty(prefix + "user", database.getProperty("user"));
    properties.setProperty(prefix + "password", database.getProperty("password"));
    return properties;
  }

  /** Its id is in its data, or else is its trigger's name. */
  public static final class RecordingJob implements Job {
    private final ExecutionRecorder recorder;
    private final int node;

    RecordingJob(ExecutionRecorder recorder, int node) {
      this.recorder = recorder;
      this.node = node;
    }

    @Override
    public void execute(JobExecutionContext context) {
      JobDataMap data = context.getMergedJobDataMap();
      String id =
          data.containsKey(ID)
              ? String.valueOf(data.get(ID))
              : context.getTrigger().getKey().getName();
      recorder.executeJob(id, node, data.getString(PAYLOAD));
    }
  }
}
