package dev.belfry.benchmarks;

import java.time.Duration;
import java.util.Random;

/**
 * The workload of one run.
 *
 * @param workerCount on each node
 * @param callerCount the threads that add jobs concurrently
 * @param recover whether jobs run again after a crash
 * @param fresh whether each job has an int in its data, and a checkpoint precedes the measurement
 */
record WorkloadParameters(
    int nodeCount,
    int workerCount,
    int jobCount,
    int dataBytes,
    Duration jobDuration,
    int callerCount,
    boolean recover,
    boolean fresh) {
  static WorkloadParameters of(int jobs) {
    return new WorkloadParameters(2, 20, jobs, 0, Duration.ZERO, 1, true, false);
  }

  WorkloadParameters withNodeCount(int count) {
    return new WorkloadParameters(
        count, workerCount, jobCount, dataBytes, jobDuration, callerCount, recover, fresh);
  }

  WorkloadParameters withWorkerCount(int count) {
    return new WorkloadParameters(
        nodeCount, count, jobCount, dataBytes, jobDuration, callerCount, recover, fresh);
  }

  WorkloadParameters withJobCount(int count) {
    return new WorkloadParameters(
        nodeCount, workerCount, count, dataBytes, jobDuration, callerCount, recover, fresh);
  }

  WorkloadParameters withDataBytes(int size) {
    return new WorkloadParameters(
        nodeCount, workerCount, jobCount, size, jobDuration, callerCount, recover, fresh);
  }

  WorkloadParameters withJobDuration(Duration length) {
    return new WorkloadParameters(
        nodeCount, workerCount, jobCount, dataBytes, length, callerCount, recover, fresh);
  }

  WorkloadParameters withCallerCount(int count) {
    return new WorkloadParameters(
        nodeCount, workerCount, jobCount, dataBytes, jobDuration, count, recover, fresh);
  }

  WorkloadParameters atMostOnce() {
    return new WorkloadParameters(
        nodeCount, workerCount, jobCount, dataBytes, jobDuration, callerCount, false, fresh);
  }

  WorkloadParameters asFresh() {
    return new WorkloadParameters(
        nodeCount, workerCount, jobCount, dataBytes, jobDuration, callerCount, recover, true);
  }

  /**
   * A peer node's pool size: one connection per worker, within the default max_connections of 100.
   */
  int getPeerPoolSize() {
    return Math.max(4, Math.min(workerCount + 4, 80 / nodeCount));
  }

  /** Each job's data: random letters, which PostgreSQL cannot compress. */
  String generatePayload() {
    return new Random(dataBytes)
        .ints(dataBytes, 'a', 'z' + 1)
        .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
        .toString();
  }
}
