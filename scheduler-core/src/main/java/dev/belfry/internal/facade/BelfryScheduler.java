package dev.belfry.internal.facade;

import dev.belfry.AlertListener;
import dev.belfry.Belfry;
import dev.belfry.JobInterceptor;
import dev.belfry.NodeSettings;
import dev.belfry.RunObserver;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import dev.belfry.internal.engine.Engine;
import dev.belfry.internal.mapping.QuartzMapper;
import dev.belfry.internal.step.StepCodec;
import dev.belfry.internal.step.StepScope;
import dev.belfry.model.Applied;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Kind;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.spi.Change;
import dev.belfry.spi.ClaimRequest;
import dev.belfry.spi.Definitions;
import dev.belfry.spi.Instances;
import dev.belfry.spi.Store;
import dev.belfry.store.Catalog;
import dev.belfry.store.Cluster;
import dev.belfry.store.Runs;
import dev.belfry.store.Steps;
import dev.belfry.store.Timers;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.quartz.Calendar;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.JobKey;
import org.quartz.ListenerManager;
import org.quartz.SchedulerContext;
import org.quartz.SchedulerException;
import org.quartz.SchedulerMetaData;
import org.quartz.Trigger;
import org.quartz.TriggerKey;
import org.quartz.UnableToInterruptJobException;
import org.quartz.impl.matchers.GroupMatcher;
import org.quartz.spi.ClassLoadHelper;
import org.quartz.spi.JobFactory;
import org.quartz.spi.SchedulerPlugin;

/**
 * The facade over a store. Applications get one from {@code BelfrySchedulerFactory} or {@code
 * BelfryClient}. It only delegates: to the node, which all views share, and to one collaborator for
 * each kind of call on this view's store.
 */
public final class BelfryScheduler implements Belfry {
  private final Store store;
  private final boolean isView;
  private final SchedulerNode node;
  private final QuartzCalls quartz;
  private final DefinitionReader reader;
  private final DefinitionWriter writer;
  private final RemovalOperations removals;
  private final PauseOperations pauses;
  private final RunInterrupter interrupter;
  private final TimerOperations timers;

  /**
   * Creates a scheduler that closes the store when it has shut down.
   *
   * @param remote whether the store is reached through a server
   */
  public BelfryScheduler(Store store, NodeSettings settings, boolean remote) {
    this(store, false, self -> new SchedulerNode(store, settings, remote, self));
  }

  private BelfryScheduler(
      Store store, boolean isView, Function<Belfry, SchedulerNode> nodeFactory) {
    this.store = store;
    this.isView = isView;
    node = nodeFactory.apply(this);
    quartz = new QuartzCalls(node);
    reader = new DefinitionReader(store, node);
    writer = new DefinitionWriter(store, node);
    removals = new RemovalOperations(store, node.listeners);
    pauses = new PauseOperations(store, node.listeners);
    interrupter = new RunInterrupter(store, node);
    timers = new TimerOperations(store, node);
  }

  /** The implementation of a scheduler that one of Belfry's factories created. */
  public static BelfryScheduler unwrap(Belfry scheduler) {
    return (BelfryScheduler) scheduler;
  }

  /** The store's SPI, for other modules. It bypasses interceptors and listeners. */
  public Definitions definitions() {
    node.requireOpen();
    return store.definitions();
  }

  /** For the warm-up of a JVM; see {@link Engine#runOnCallingThread}. */
  public int runOnCallingThread(ClaimRequest request) {
    return node.engine.runOnCallingThread(request);
  }

  /** The registry of application instances, for other modules. */
  public Instances instances() {
    return store.instances();
  }

  /** Sets what surrounds the code of this node's steps, for other modules. */
  public void setStepScope(StepScope scope) {
    node.runner.setStepScope(scope);
  }

  /** As {@link Store#findCallerConnection}, for other modules. */
  public Optional<Connection> findCallerConnection() {
    return store.findCallerConnection();
  }

  /** Initialises a plugin, and starts and stops it with the scheduler. */
  public void addPlugin(String name, SchedulerPlugin plugin, ClassLoadHelper helper)
      throws SchedulerException {
    plugin.initialize(name, this, helper);
    node.plugins.add(plugin);
  }

  /** Resolves the names of job classes through {@code helper}. */
  public void setLoadHelper(ClassLoadHelper helper) {
    node.handlers.setLoadHelper(helper);
  }

  /** Runs an action when the scheduler has shut down and its last job has ended. */
  public void addCloseAction(Runnable action) {
    node.closeActions.add(action);
  }

  @Override
  public Belfry within(Connection connection) {
    return new BelfryScheduler(store.within(connection), true, _ -> node);
  }

  @Override
  public Catalog catalog() {
    return store.catalog();
  }

  @Override
  public Runs runs() {
    return new InterceptedRuns(store.runs(), node.interceptors);
  }

  @Override
  public Steps steps() {
    return store.steps();
  }

  @Override
  public SignalReceipt.Status sendSignal(UUID occurrence, String name, @Nullable Object payload) {
    return steps().sendSignal(occurrence, name, StepCodec.encodePayload(payload)).status();
  }

  @Override
  public SignalReceipt.Status sendSignal(
      TimerType<?> type, String key, String name, @Nullable Object payload) {
    return steps().sendSignal(type.timerKey(key), name, StepCodec.encodePayload(payload)).status();
  }

  @Override
  public SignalReceipt.Status sendSignal(String timerKey, String name, @Nullable Object payload) {
    return steps()
        .sendSignal(new TimerKey(null, timerKey), name, StepCodec.encodePayload(payload))
        .status();
  }

  @Override
  public Timers timers() {
    node.requireOpen();
    return store.timers();
  }

  @Override
  public Cluster cluster() {
    return store.cluster();
  }

  @Override
  public String getSchedulerName() {
    return store.name();
  }

  @Override
  public String getSchedulerInstanceId() {
    return node.settings.name();
  }

  @Override
  public SchedulerContext getContext() {
    return node.context;
  }

  @Override
  public SchedulerMetaData getMetaData() {
    return node.createMetaData();
  }

  @Override
  public ListenerManager getListenerManager() {
    return node.listeners.getManager();
  }

  @Override
  public void setJobFactory(JobFactory factory) {
    node.runner.setJobFactory(factory);
  }

  @Override
  public void handle(String name, Job handler) {
    node.handlers.register(name, handler);
  }

  @Override
  public <P> void handle(TimerType<P> type, TimerType.Handler<? super P> handler) {
    timers.registerHandler(type, handler);
  }

  @Override
  public void declareTimerType(TimerType<?> type) {
    timers.declare(type);
  }

  @Override
  public void addAlertListener(String name, AlertListener listener) {
    node.engine.subscribe(name, listener);
  }

  @Override
  public void addInterceptor(JobInterceptor interceptor) {
    node.interceptors.add(interceptor);
  }

  @Override
  public void addRunObserver(RunObserver observer) {
    node.interceptors.addObserver(observer);
  }

  @Override
  public void start() throws SchedulerException {
    quartz.run(node::start);
  }

  @Override
  public void startDelayed(int seconds) throws SchedulerException {
    quartz.run(() -> node.startDelayed(seconds));
  }

  @Override
  public boolean isStarted() {
    return node.isStarted();
  }

  @Override
  public void standby() {
    node.standby();
  }

  @Override
  public boolean isInStandbyMode() {
    return !node.engine.isActive();
  }

  @Override
  public void shutdown() {
    shutdown(false);
  }

  @Override
  public void shutdown(boolean waitForJobsToComplete) {
    node.shutdown(waitForJobsToComplete, SchedulerNode.NO_TIMEOUT);
  }

  @Override
  public void drain(Duration timeout) {
    node.shutdown(true, timeout);
  }

  @Override
  public void close() {
    if (!isView) {
      shutdown(true);
    }
  }

  @Override
  public boolean isShutdown() {
    return node.isShutDown();
  }

  @Override
  public boolean isHealthy() {
    return node.isHealthy();
  }

  @Override
  public List<JobExecutionContext> getCurrentlyExecutingJobs() {
    return node.runner.listInJobBody();
  }

  @Override
  public int busyWorkers() {
    return node.runner.listExecuting().size();
  }

  @Override
  public boolean interrupt(JobKey key) throws UnableToInterruptJobException {
    return interrupter.interruptJob(key);
  }

  @Override
  public boolean interrupt(String fireInstanceId) throws UnableToInterruptJobException {
    return interrupter.interruptRun(fireInstanceId);
  }

  @Override
  public List<String> getJobGroupNames() throws SchedulerException {
    return quartz.call(() -> new ArrayList<>(catalog().groups(Kind.JOB)));
  }

  @Override
  public List<String> getTriggerGroupNames() throws SchedulerException {
    return quartz.call(() -> new ArrayList<>(catalog().groups(Kind.TRIGGER)));
  }

  @Override
  public Set<String> getPausedTriggerGroups() throws SchedulerException {
    return quartz.call(() -> new LinkedHashSet<>(catalog().pausedGroups(Kind.TRIGGER)));
  }

  @Override
  public List<String> getCalendarNames() throws SchedulerException {
    return quartz.call(() -> new ArrayList<>(catalog().calendarNames()));
  }

  @Override
  public Set<JobKey> getJobKeys(GroupMatcher<JobKey> matcher) throws SchedulerException {
    return quartz.call(() -> reader.listKeys(Kind.JOB, matcher, QuartzMapper::toJobKey));
  }

  @Override
  public Set<TriggerKey> getTriggerKeys(GroupMatcher<TriggerKey> matcher)
      throws SchedulerException {
    return quartz.call(() -> reader.listKeys(Kind.TRIGGER, matcher, QuartzMapper::toTriggerKey));
  }

  @Override
  public @Nullable JobDetail getJobDetail(JobKey key) throws SchedulerException {
    return quartz.call(() -> reader.findJob(key)).orElse(null);
  }

  @Override
  public List<JobDetail> getJobDetails(GroupMatcher<JobKey> matcher) throws SchedulerException {
    return quartz.call(() -> reader.listJobs(matcher));
  }

  @Override
  public List<? extends Trigger> getTriggersOfJob(JobKey key) throws SchedulerException {
    return quartz.call(() -> reader.listTriggers(key));
  }

  @Override
  public @Nullable Trigger getTrigger(TriggerKey key) throws SchedulerException {
    return quartz.call(() -> reader.findTrigger(key)).orElse(null);
  }

  @Override
  public Trigger.TriggerState getTriggerState(TriggerKey key) throws SchedulerException {
    return quartz.call(() -> reader.getTriggerState(key));
  }

  @Override
  public boolean checkExists(JobKey key) throws SchedulerException {
    return quartz.call(() -> catalog().job(QuartzMapper.toKey(key))).isPresent();
  }

  @Override
  public boolean checkExists(TriggerKey key) throws SchedulerException {
    return quartz.call(() -> catalog().trigger(QuartzMapper.toKey(key))).isPresent();
  }

  @Override
  public @Nullable Calendar getCalendar(String name) throws SchedulerException {
    return quartz.call(() -> reader.findCalendar(name)).orElse(null);
  }

  @Override
  public Date scheduleJob(JobDetail job, Trigger trigger) throws SchedulerException {
    return quartz.call(() -> writer.schedule(job, trigger));
  }

  @Override
  public Date scheduleJob(Trigger trigger) throws SchedulerException {
    return quartz.call(() -> writer.schedule(List.of(), trigger));
  }

  @Override
  public void scheduleJob(JobDetail job, Set<? extends Trigger> triggers, boolean replace)
      throws SchedulerException {
    scheduleJobs(Collections.singletonMap(job, triggers), replace);
  }

  @Override
  public void scheduleJobs(Map<JobDetail, Set<? extends Trigger>> jobs, boolean replace)
      throws SchedulerException {
    quartz.run(() -> writer.scheduleAll(jobs, replace));
  }

  @Override
  public Applied declare(String origin, Map<JobDetail, Set<? extends Trigger>> jobs) {
    return declare(origin, jobs, UnaryOperator.identity());
  }

  /** As {@link #declare(String, Map)}, for a caller that adjusts the change before it is stored. */
  public Applied declare(
      String origin,
      Map<JobDetail, Set<? extends Trigger>> jobs,
      UnaryOperator<Change> customizer) {
    return writer.declare(origin, jobs, customizer);
  }

  @Override
  public void addJob(JobDetail job, boolean replace) throws SchedulerException {
    addJob(job, replace, false);
  }

  @Override
  public void addJob(JobDetail job, boolean replace, boolean storeNonDurableWhileAwaitingScheduling)
      throws SchedulerException {
    quartz.run(() -> writer.addJob(job, replace, storeNonDurableWhileAwaitingScheduling));
  }

  @Override
  public void updateJob(JobDetail job, long version) {
    writer.updateJob(job, version);
  }

  @Override
  public void updateTrigger(Trigger trigger, long version) {
    writer.updateTrigger(trigger, version);
  }

  @Override
  public @Nullable Date rescheduleJob(TriggerKey key, Trigger trigger) throws SchedulerException {
    if (key == null || trigger == null) {
      throw new IllegalArgumentException("rescheduleJob needs a key and a trigger");
    }
    return quartz.call(() -> writer.reschedule(key, trigger)).orElse(null);
  }

  @Override
  public void triggerJob(JobKey key) throws SchedulerException {
    triggerJob(key, null);
  }

  @Override
  public void triggerJob(JobKey key, @Nullable JobDataMap data) throws SchedulerException {
    quartz.run(() -> writer.triggerJob(key, data));
  }

  @Override
  public void addTimers(Collection<Timer> timers) {
    writer.addTimers(timers, false);
  }

  @Override
  public void replaceTimer(Timer timer) {
    writer.addTimers(List.of(timer), true);
  }

  @Override
  public void addCalendar(String name, Calendar calendar, boolean replace, boolean updateTriggers)
      throws SchedulerException {
    // Triggers are always recomputed, or they could fire on a day that the calendar now excludes.
    quartz.run(() -> writer.addCalendar(name, calendar, replace));
  }

  @Override
  public void updateCalendar(String name, Calendar calendar, long version) {
    writer.updateCalendar(name, calendar, version);
  }

  @Override
  public void resetTriggerFromErrorState(TriggerKey key) throws SchedulerException {
    quartz.run(() -> definitions().resetError(QuartzMapper.toKey(key)));
  }

  @Override
  public List<Cancellation> cancelTimers(List<String> keys) {
    node.requireOpen();
    return removals.cancelTimers(keys);
  }

  @Override
  public boolean unscheduleJob(TriggerKey key) throws SchedulerException {
    return unscheduleJobs(Collections.singletonList(key));
  }

  @Override
  public boolean unscheduleJobs(List<TriggerKey> keys) throws SchedulerException {
    return quartz.call(() -> removals.removeTriggers(keys));
  }

  @Override
  public boolean deleteJob(JobKey key) throws SchedulerException {
    return deleteJobs(Collections.singletonList(key));
  }

  @Override
  public boolean deleteJobs(List<JobKey> keys) throws SchedulerException {
    return quartz.call(() -> removals.removeJobs(keys));
  }

  @Override
  public boolean deleteCalendar(String name) throws SchedulerException {
    return quartz.call(() -> removals.removeCalendar(name));
  }

  @Override
  public void clear() throws SchedulerException {
    quartz.run(removals::clear);
  }

  @Override
  public void pauseJob(JobKey key) throws SchedulerException {
    quartz.run(() -> pauses.setJobPaused(key, true));
  }

  @Override
  public void resumeJob(JobKey key) throws SchedulerException {
    quartz.run(() -> pauses.setJobPaused(key, false));
  }

  @Override
  public void pauseTrigger(TriggerKey key) throws SchedulerException {
    quartz.run(() -> pauses.setTriggerPaused(key, true));
  }

  @Override
  public void resumeTrigger(TriggerKey key) throws SchedulerException {
    quartz.run(() -> pauses.setTriggerPaused(key, false));
  }

  @Override
  public void pauseJobs(GroupMatcher<JobKey> matcher) throws SchedulerException {
    quartz.run(() -> pauses.setJobGroupsPaused(matcher, true));
  }

  @Override
  public void resumeJobs(GroupMatcher<JobKey> matcher) throws SchedulerException {
    quartz.run(() -> pauses.setJobGroupsPaused(matcher, false));
  }

  @Override
  public void pauseTriggers(GroupMatcher<TriggerKey> matcher) throws SchedulerException {
    quartz.run(() -> pauses.setTriggerGroupsPaused(matcher, true));
  }

  @Override
  public void resumeTriggers(GroupMatcher<TriggerKey> matcher) throws SchedulerException {
    quartz.run(() -> pauses.setTriggerGroupsPaused(matcher, false));
  }

  @Override
  public void pauseAll() throws SchedulerException {
    quartz.run(() -> pauses.setAllPaused(true));
  }

  @Override
  public void resumeAll() throws SchedulerException {
    quartz.run(() -> pauses.setAllPaused(false));
  }
}
