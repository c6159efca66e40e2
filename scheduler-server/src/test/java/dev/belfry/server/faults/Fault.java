package dev.belfry.server.faults;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** The faults of a seeded run. Each is injected, held for a while and healed. */
enum Fault {
  KILL(2),
  TERMINATE(1),
  /** Replaces a process with one that has other job classes. */
  DEPLOY(1),
  FREEZE(3),
  CUT(3),
  DELAY(2),
  SWALLOW(3),
  /** A commit, or a request to a server, takes effect and its reply is lost. */
  LOSE_REPLY(3),
  /** The same for the client that adds the load. */
  LOSE_REPLY_TO_ADD(1),
  /** A client vanishes in the middle of a claim or a completion, and the database is not told. */
  STALL(1),
  EXHAUST_POOL(2),
  SKEW_CLOCK(2),
  CRASH_DATABASE(1),
  READ_ONLY(1);

  private static final List<Duration> SKEWS =
      List.of(Duration.ofSeconds(60), Duration.ofMinutes(-10), Duration.ofDays(1));

  /** How often it comes in each round of faults. */
  final int weight;

  Fault(int weight) {
    this.weight = weight;
  }

  boolean needsMember() {
    return this != CRASH_DATABASE && this != READ_ONLY && this != LOSE_REPLY_TO_ADD;
  }

  boolean suits(NodeProcess member) {
    return switch (this) {
      case STALL, EXHAUST_POOL -> member.role != NodeProcess.Role.WORKER;
      case SKEW_CLOCK -> member.clock() != null;
      default -> true;
    };
  }

  /** Returns false if the fault found nothing to strike, such as no commit whose reply to lose. */
  boolean inject(ClusterFixture fixture, NodeProcess member, Duration lease, Random random)
      throws Exception {
    long millis = lease.toMillis();
    // From well within the lease to well past it.
    long any = 200 + random.nextLong(2 * millis);
    switch (this) {
      case KILL -> {
        member.process().kill();
        Thread.sleep(random.nextInt(1_000));
        member.restart();
      }
      case TERMINATE, DEPLOY -> {
        member.process().terminate();
        if (this == DEPLOY) {
          member.release(member.missingKind());
        }
        member.restart();
      }
      case FREEZE -> {
        member.process().freeze();
        Thread.sleep(millis + random.nextLong(millis));
        member.process().thaw();
      }
      case CUT -> impair(member, FaultProxy::cut, any);
      case SWALLOW -> impair(member, FaultProxy::swallow, any);
      case DELAY -> impair(member, link -> link.delay(Duration.ofMillis(any / 8)), any);
      case LOSE_REPLY -> {
        return trap(member.links, FaultProxy.Break.AFTER, FaultProxy.COMMIT::equals);
      }
      case LOSE_REPLY_TO_ADD -> {
        return trap(List.of(fixture.clientLink), FaultProxy.Break.AFTER, FaultProxy.COMMIT::equals);
      }
      case STALL -> {
        String within =
            random.nextBoolean() ? "INSERT INTO belfry.run " : "DELETE FROM belfry.run ";
        return trap(member.links, FaultProxy.Break.STALL, sql -> sql.contains(within));
      }
      case EXHAUST_POOL -> {
        boolean exhausted = Boolean.parseBoolean(member.sendCommand("exhaust")[1]);
        Thread.sleep(any);
        member.sendCommand("release");
        return exhausted;
      }
      case SKEW_CLOCK ->
          member.clock().set(SKEWS.get(random.nextInt(SKEWS.size())).plusMillis(any));
      case CRASH_DATABASE -> crash(fixture, Duration.ofMillis(any / 2));
      case READ_ONLY -> {
        fixture.setReadOnly(true);
        Thread.sleep(any);
        fixture.setReadOnly(false);
      }
    }
    return true;
  }

  static void crash(ClusterFixture fixture, Duration outage) throws InterruptedException {
    fixture.crashDatabase();
    Thread.sleep(outage.toMillis());
    fixture.restartDatabase();
  }

  private static void impair(NodeProcess member, Consumer<FaultProxy> harm, long millis)
      throws InterruptedException {
    member.links.forEach(harm);
    Thread.sleep(millis);
    member.links.forEach(FaultProxy::heal);
  }

  private static boolean trap(
      List<FaultProxy> links, FaultProxy.Break kind, Predicate<String> statement) {
    CompletableFuture<?>[] traps =
        links.stream().map(link -> link.trap(kind, statement)).toArray(CompletableFuture<?>[]::new);
    Object sprung =
        CompletableFuture.anyOf(traps).completeOnTimeout(null, 3, TimeUnit.SECONDS).join();
    links.forEach(FaultProxy::heal);
    return sprung != null;
  }
}
