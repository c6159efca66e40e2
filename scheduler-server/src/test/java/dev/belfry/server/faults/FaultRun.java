package dev.belfry.server.faults;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Injects overlapping faults into a cluster under load, lets it heal, and checks it. The seed fixes
 * the load, the order of the faults and their lengths. What each strikes also depends on timing.
 */
final class FaultRun {
  /** Short, so that many faults outlast it. */
  static final Duration LEASE = Duration.ofSeconds(3);

  /**
   * The size of a run. It goes on until it has had both its faults and its runs.
   *
   * @param ofEach how many nodes there are, and servers, and remote workers
   * @param pace the mean time from one fault to the next
   * @param outage a stop of the database that comes once, half way; zero for none
   */
  record Size(int faults, int runs, int ofEach, Duration pace, Duration outage) {}

  /** {@code outcomes} are those in history, each with its count. */
  record Report(
      Map<Fault, Integer> faults,
      long runs,
      List<String> outcomes,
      Map<Checker.Rule, String> broken) {
    int faultCount() {
      return faults.values().stream().mapToInt(Integer::intValue).sum();
    }
  }

  private final ClusterFixture fixture;
  private final long seed;
  private final Size size;
  private final Random random;
  private final List<NodeProcess> members = new ArrayList<>();
  private final List<Fault> remainingFaults = new ArrayList<>();

  /** What is suffering a fault. Each has one at a time. The rig stands for its database. */
  private final Set<Object> busy = ConcurrentHashMap.newKeySet();

  private final List<CompletableFuture<Void>> injections = new ArrayList<>();
  private final Map<Fault, Integer> injectedCounts = new ConcurrentSkipListMap<>();

  private FaultRun(ClusterFixture fixture, long seed, Size size) {
    this.fixture = fixture;
    this.seed = seed;
    this.size = size;
    random = new Random(seed);
  }

  static Report perform(Path directory, long seed, Size size) throws Exception {
    try (ClusterFixture fixture = new ClusterFixture(directory)) {
      return new FaultRun(fixture, seed, size).perform();
    }
  }

  private Report perform() throws Exception {
    startProcesses();
    Duration planned = size.pace().multipliedBy(size.faults());
    int rate = (int) Math.max(100, 1.25 * size.runs() / Math.max(1, planned.toSeconds()));
    SteadyLoad load = new SteadyLoad(fixture, seed, rate, planned.multipliedBy(3).plusMinutes(3));
    OperatorLoad operator = fixture.register(new OperatorLoad(fixture.client, fixture.ledger));
    operator.start(seed);
    try (Ledger.Appender faultLog = fixture.ledger.open("faults")) {
      boolean outageIsOwed = !size.outage().isZero();
      // The margin is for the occurrences that are skipped, and so are no runs.
      while (!load.hasEnded()
          && (faultCount() < size.faults() || fixture.load.occurrences() < size.runs() * 1.02)) {
        if (outageIsOwed && faultCount() >= size.faults() / 2 && busy.add(fixture)) {
          outageIsOwed = false;
          Fault.crash(fixture, size.outage());
          injectedCounts.merge(Fault.CRASH_DATABASE, 1, Integer::sum);
          busy.remove(fixture);
        }
        injectNext(faultLog);
        Thread.sleep(random.nextLong(2 * size.pace().toMillis()));
      }
      injections.forEach(CompletableFuture::join);
    }
    load.stop();
    operator.stop();
    deployBothReleases();
    fixture.awaitIdle();
    try (Connection connection = fixture.connect()) {
      Map<Checker.Rule, String> broken = Checker.check(connection, fixture.ledger);
      return new Report(
          injectedCounts,
          Long.parseLong(Checker.column(connection, "SELECT count(*) FROM starts").get(0)),
          Checker.column(
              connection,
              "SELECT outcome || ' ' || count(*) FROM past GROUP BY outcome ORDER BY 1"),
          broken);
    }
  }

  private void startProcesses() throws IOException {
    List<NodeProcess> servers = new ArrayList<>();
    for (int i = 1; i <= size.ofEach(); i++) {
      servers.add(NodeProcess.server(fixture, "server-" + i, LEASE));
      members.add(NodeProcess.node(fixture, "node-" + i, LEASE));
    }
    members.addAll(servers);
    for (int i = 1; i <= size.ofEach(); i++) {
      members.add(NodeProcess.worker(fixture, "worker-" + i, LEASE, servers));
    }
    for (int i = 0; i < members.size(); i++) {
      members.get(i).release(i % 2 == 0 ? Kind.BLUE : Kind.GREEN);
      if (i % 2 == 0 && SkewedClock.isAvailable()) {
        members.get(i).withClock();
      }
    }
    if (!SkewedClock.isAvailable()) {
      System.out.println(SkewedClock.MISSING);
    }
    NodeProcess.startAll(members);
  }

  private int faultCount() {
    return injectedCounts.values().stream().mapToInt(Integer::intValue).sum();
  }

  /** The first round has each fault once, so that a short run meets them all. */
  private Fault nextFault() {
    if (remainingFaults.isEmpty()) {
      for (Fault fault : Fault.values()) {
        if (members.stream().anyMatch(fault::suits)) {
          remainingFaults.addAll(
              Collections.nCopies(injections.isEmpty() ? 1 : fault.weight, fault));
        }
      }
      Collections.shuffle(remainingFaults, random);
    }
    return remainingFaults.remove(0);
  }

  private void injectNext(Ledger.Appender faultLog) throws InterruptedException {
    Fault fault = nextFault();
    Random own = new Random(random.nextLong());
    List<Object> targets = new ArrayList<>();
    if (fault.needsMember()) {
      members.stream().filter(fault::suits).forEach(targets::add);
      Collections.shuffle(targets, own);
    } else {
      targets.add(fault == Fault.LOSE_REPLY_TO_ADD ? fixture.clientLink : fixture);
    }
    Object target = acquireTarget(targets);
    NodeProcess member = target instanceof NodeProcess one ? one : null;
    injections.add(
        Threads.fork(
            "fault",
            () -> {
              long start = fixture.ledger.micros();
              boolean hit = fault.inject(fixture, member, LEASE, own);
              faultLog.write(
                  start, fixture.ledger.micros(), fault, member == null ? "" : member.name, hit);
              if (hit) {
                injectedCounts.merge(fault, 1, Integer::sum);
              }
              busy.remove(target);
            }));
  }

  /** Every wait within a fault is bounded, so a target comes free or its fault fails. */
  private Object acquireTarget(List<Object> targets) throws InterruptedException {
    while (true) {
      injections.stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
      for (Object target : targets) {
        if (busy.add(target)) {
          return target;
        }
      }
      Thread.sleep(50);
    }
  }

  /** The deploys may have left no process with one of the two job classes. */
  private void deployBothReleases() throws Exception {
    if (members.stream().map(NodeProcess::missingKind).distinct().count() == 1) {
      Fault.DEPLOY.inject(fixture, members.get(0), LEASE, random);
    }
  }
}
