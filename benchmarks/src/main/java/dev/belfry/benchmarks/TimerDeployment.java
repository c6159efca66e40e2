package dev.belfry.benchmarks;

import dev.belfry.Belfry;
import dev.belfry.Timer;
import dev.belfry.TimerType;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.function.ObjIntConsumer;
import org.quartz.JobDataMap;
import org.quartz.Scheduler;

/**
 * Belfry over JDBC, where each job is a timer of one named handler, with its id and payload as
 * data.
 */
final class TimerDeployment extends SchedulerDeployment {
  /** The payload of a typed timer. It has the entries of a plain timer's data. */
  record Order(int id, String payload) {}

  private interface TimerFactory {
    Timer createTimer(int id, String payload, Instant due);
  }

  private static final String HANDLER = "order";

  private final Belfry client;
  private final String payload;
  private final TimerFactory factory;

  private TimerDeployment(
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      Belfry client,
      Callable<Scheduler> newNode,
      TimerFactory factory)
      throws Exception {
    super(workload, recorder, client, newNode);
    this.client = client;
    this.payload = workload.generatePayload();
    this.factory = factory;
  }

  /** {@code handlers} gives the handler of the node with an index. */
  static TimerDeployment ofTypedTimers(
      Database database,
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      IntFunction<TimerType.Handler<Order>> handlers)
      throws Exception {
    TimerType<Order> type = TimerType.atLeastOnce(HANDLER, Order.class);
    return create(
        database,
        workload,
        recorder,
        (node, index) -> node.handle(type, handlers.apply(index)),
        (id, payload, due) -> type.newTimer("" + id, new Order(id, payload), due));
  }

  static TimerDeployment ofPlainTimers(
      Database database, WorkloadParameters workload, ExecutionRecorder recorder) throws Exception {
    return create(
        database,
        workload,
        recorder,
        (node, index) ->
            node.handle(
                HANDLER,
                context -> {
                  JobDataMap data = context.getMergedJobDataMap();
                  recorder.executeJob("" + data.getInt(ID), index, data.getString(PAYLOAD));
                }),
        (id, payload, due) -> Timer.of("" + id, HANDLER, due).with(ID, id).with(PAYLOAD, payload));
  }

  private static TimerDeployment create(
      Database database,
      WorkloadParameters workload,
      ExecutionRecorder recorder,
      ObjIntConsumer<Belfry> registerHandler,
      TimerFactory factory)
      throws Exception {
    AtomicInteger nodeCount = new AtomicInteger();
    return new TimerDeployment(
        workload,
        recorder,
        BelfryAdapter.connect(database, workload),
        () -> {
          Belfry node = BelfryAdapter.connect(database, workload);
          registerHandler.accept(node, nodeCount.getAndIncrement());
          return node;
        },
        factory);
  }

  @Override
  public void add(int id) {
    client.addTimer(factory.createTimer(id, payload, Instant.now()));
  }

  @Override
  public void addAll(List<Integer> ids, IntFunction<Instant> due) {
    client.addTimers(
        ids.stream().map(id -> factory.createTimer(id, payload, due.apply(id))).toList());
  }
}
