package dev.belfry.server.faults;

import dev.belfry.embedded.JavaProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;

/** A place in the cluster, filled by one process after another. Its traffic goes through links. */
final class NodeProcess implements AutoCloseable {
  enum Role {
    NODE,
    /** A node that also serves remote workers. */
    SERVER,
    WORKER
  }

  /** What a process says of itself. The heap is measured after a full collection. */
  record Statistics(long heapBytes, long threads, long wallMillis) {}

  final Role role;
  final String name;
  final List<FaultProxy> links;

  private final ClusterFixture fixture;
  private final Duration lease;
  private SkewedClock clock;
  private Kind missingKind = Kind.ONE_SHOT;
  private JavaProcess process;
  private volatile int port;

  private NodeProcess(
      ClusterFixture fixture, Role role, String name, Duration lease, List<FaultProxy> links) {
    this.fixture = fixture;
    this.role = role;
    this.name = name;
    this.lease = lease;
    this.links = links;
  }

  static NodeProcess node(ClusterFixture fixture, String name, Duration lease) {
    return fixture.register(
        new NodeProcess(fixture, Role.NODE, name, lease, List.of(fixture.link())));
  }

  static NodeProcess server(ClusterFixture fixture, String name, Duration lease) {
    return fixture.register(
        new NodeProcess(fixture, Role.SERVER, name, lease, List.of(fixture.link())));
  }

  static NodeProcess worker(
      ClusterFixture fixture, String name, Duration lease, List<NodeProcess> servers) {
    List<FaultProxy> links =
        servers.stream()
            .map(server -> fixture.register(FaultProxy.toServer(() -> server.port)))
            .toList();
    return fixture.register(new NodeProcess(fixture, Role.WORKER, name, lease, links));
  }

  static void startAll(List<NodeProcess> members) {
    members.forEach(NodeProcess::launch);
    members.forEach(NodeProcess::awaitReady);
  }

  /** Gives its processes a wall clock that can be moved. */
  NodeProcess withClock() throws IOException {
    clock = new SkewedClock(fixture.ledger.directory().resolve(name + ".clock"));
    return this;
  }

  SkewedClock clock() {
    return clock;
  }

  /** Sets the release of its next process: BLUE or GREEN, which lacks the other's job class. */
  NodeProcess release(Kind colour) {
    missingKind = colour == Kind.BLUE ? Kind.GREEN : Kind.BLUE;
    return this;
  }

  /** The release that it does not have. */
  Kind missingKind() {
    return missingKind;
  }

  JavaProcess process() {
    return process;
  }

  NodeProcess start() {
    startAll(List.of(this));
    return this;
  }

  /** Starts a new process, once the old one has ended. */
  void restart() throws IOException {
    process.awaitExit();
    close();
    start();
  }

  /** Sends a command of {@link NodeProcessMain}, and waits for the words of its answer. */
  String[] sendCommand(String command) {
    String token = UUID.randomUUID().toString();
    process.send(command + " " + token);
    return process.awaitLine(token).split(" ");
  }

  Statistics getStatistics() {
    String[] answer = sendCommand("vitals");
    return new Statistics(
        Long.parseLong(answer[1]), Long.parseLong(answer[2]), Long.parseLong(answer[3]));
  }

  /** Kills the process, and keeps its output beside the ledger. */
  @Override
  public void close() throws IOException {
    if (process != null) {
      process.kill();
      Path log = fixture.ledger.directory().resolve(name + ".log");
      Files.writeString(
          log, process.output() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }
  }

  void launch() {
    JavaProcess.Builder builder =
        JavaProcess.of(NodeProcessMain.class)
            .env(
                NodeProcessMain.URL,
                role == Role.WORKER
                    ? links.stream()
                        .map(link -> "http://" + link.address())
                        .collect(Collectors.joining(","))
                    : fixture.url(links.get(0)));
    if (clock != null) {
      clock.applyTo(builder);
    }
    process =
        builder.start(
            role.name(),
            name,
            lease.toString(),
            missingKind == Kind.ONE_SHOT ? "" : missingKind.type().getName(),
            fixture.ledger.directory().toString(),
            Long.toString(fixture.ledger.clockOffset()));
  }

  private void awaitReady() {
    if (role == Role.SERVER) {
      String line = process.awaitLine(NodeProcessMain.PORT);
      port = Integer.parseInt(line.substring(NodeProcessMain.PORT.length()));
    }
    process.awaitLine(NodeProcessMain.READY, Duration.ofMinutes(5));
  }
}
