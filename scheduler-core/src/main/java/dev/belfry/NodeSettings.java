package dev.belfry;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.json.BeanResolver;
import dev.belfry.model.JobOptions;
import dev.belfry.model.Limits;
import dev.belfry.model.NodeInfo;
import java.time.Duration;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * The settings of one scheduler. Each setter checks its value at once, throws {@link
 * IllegalArgumentException}, and returns this object. Set them before the scheduler is created.
 */
public final class NodeSettings {
  /** The maximum number of workers for one queue. */
  public static final int MAX_WORKERS = 100_000;

  private @Nullable String name;
  private final Map<String, Integer> workers =
      new LinkedHashMap<>(Map.of(JobOptions.DEFAULT_QUEUE, 20));
  private Duration lease = Duration.ofSeconds(10);
  private Duration misfireThreshold = Duration.ofSeconds(60);
  private ThreadFactory workerThreads = Thread::new;
  private @Nullable Executor executor;
  private String threadName = "belfry";
  private boolean daemon;
  private boolean captureLogs;
  private List<String> secrets = List.of();
  private List<String> dataPackages = List.of();
  private @Nullable BeanResolver beanResolver;
  private ClassLoader classLoader =
      requireNonNullElse(
          Thread.currentThread().getContextClassLoader(), NodeSettings.class.getClassLoader());
  private boolean interruptOnShutdown;
  private boolean interruptOnShutdownWithWait;

  /** The name in history and in the list of nodes. Default: host, process id and a random part. */
  public NodeSettings name(String nodeName) {
    name = Limits.checkName("node name", nodeName);
    return this;
  }

  public String name() {
    if (name == null) {
      String process = java.lang.management.ManagementFactory.getRuntimeMXBean().getName();
      name = process + "-" + UUID.randomUUID().toString().substring(0, 4);
    }
    return name;
  }

  /** Workers for the default queue. Default: 20. */
  public NodeSettings workers(int count) {
    return queue(JobOptions.DEFAULT_QUEUE, count);
  }

  public Map<String, Integer> workers() {
    return Map.copyOf(workers);
  }

  /** Serves a queue with workers of its own. With 0, this node does not serve it. */
  public NodeSettings queue(String queue, int count) {
    Limits.checkName("queue", queue);
    if (count < 0 || count > MAX_WORKERS) {
      throw new IllegalArgumentException(
          "The worker count of queue %s must be between 0 and %d, but was %d"
              .formatted(queue, MAX_WORKERS, count));
    }
    if (count == 0) {
      workers.remove(queue);
    } else {
      workers.put(queue, count);
    }
    return this;
  }

  /** How long after its last heartbeat the node loses its runs; 2 s to 1 h. Default: 10 s. */
  public NodeSettings lease(Duration length) {
    lease = NodeInfo.checkLease(length);
    return this;
  }

  public Duration lease() {
    return lease;
  }

  /** The lateness that counts as a misfire, for triggers without their own. Default: 60 s. */
  public NodeSettings misfireThreshold(Duration threshold) {
    Limits.checkDuration("misfire threshold", threshold);
    misfireThreshold = threshold;
    return this;
  }

  public Duration misfireThreshold() {
    return misfireThreshold;
  }

  /** Runs jobs on virtual threads. Default: platform threads. */
  public NodeSettings virtualThreads() {
    return workerThreads(Thread.ofVirtual().factory());
  }

  /** Creates the workers' threads. Belfry then sets their names and context class loader. */
  public NodeSettings workerThreads(ThreadFactory factory) {
    workerThreads = factory;
    return this;
  }

  public ThreadFactory workerThreads() {
    return workerThreads;
  }

  /**
   * Executes every job on this executor, one task for each attempt. The worker counts still limit
   * how many run at once. A run that the executor rejects, or has not started after 100 ms, is
   * released for any node to claim. Belfry never shuts the executor down. Default: none.
   */
  public NodeSettings executor(Executor jobExecutor) {
    executor = jobExecutor;
    return this;
  }

  public @Nullable Executor executor() {
    return executor;
  }

  /** The start of each thread's name. Default: "belfry". */
  public NodeSettings threadName(String prefix) {
    threadName = Limits.checkName("thread name", prefix);
    return this;
  }

  public String threadName() {
    return threadName;
  }

  /** Whether the JVM may exit while the scheduler is started. Default: false. */
  public NodeSettings daemon(boolean mayExit) {
    daemon = mayExit;
    return this;
  }

  public boolean daemon() {
    return daemon;
  }

  /**
   * Whether what a job logs through SLF4J is also added to its run's log. SLF4J's provider must be
   * Logback. Default: false.
   */
  public NodeSettings captureLogs(boolean enabled) {
    String provider = LoggerFactory.getILoggerFactory().getClass().getName();
    if (enabled && !provider.equals("ch.qos.logback.classic.LoggerContext")) {
      throw new IllegalArgumentException(
          "Log capture needs Logback as SLF4J's provider, but the logger factory is " + provider);
    }
    captureLogs = enabled;
    return this;
  }

  public boolean capturesLogs() {
    return captureLogs;
  }

  /** Values that are replaced by {@code [secret]} in a run's log, error and span. Default: none. */
  public NodeSettings secrets(Collection<String> values) {
    secrets = List.copyOf(values);
    return this;
  }

  public List<String> secrets() {
    return secrets;
  }

  /** Packages, with their subpackages, whose classes may be job data. Default: none. */
  public NodeSettings dataPackages(List<String> packages) {
    dataPackages = List.copyOf(packages);
    return this;
  }

  public List<String> dataPackages() {
    return dataPackages;
  }

  /** Stores the beans that {@code resolver} knows by name in job data. Default: none. */
  public NodeSettings beanResolver(BeanResolver resolver) {
    beanResolver = resolver;
    return this;
  }

  public @Nullable BeanResolver beanResolver() {
    return beanResolver;
  }

  /** Loads job and data classes. Default: the context class loader of the calling thread. */
  public NodeSettings classLoader(ClassLoader loader) {
    classLoader = loader;
    return this;
  }

  public ClassLoader classLoader() {
    return classLoader;
  }

  /**
   * Whether shutdown interrupts each {@code InterruptableJob}, by how it was called. Default: no.
   */
  public NodeSettings interruptOnShutdown(boolean withoutWait, boolean withWait) {
    interruptOnShutdown = withoutWait;
    interruptOnShutdownWithWait = withWait;
    return this;
  }

  public boolean interruptsOnShutdown(boolean waiting) {
    return waiting ? interruptOnShutdownWithWait : interruptOnShutdown;
  }
}
