package dev.belfry.server.builtin;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A program and the processes that it starts, which end with this JVM however that ends.
 *
 * <p>The program leads a process group, which holds even children whose parent has gone. Those that
 * leave the group are tracked as they are found. Beside it runs a watchdog: a shell that reads what
 * to kill from a pipe, and kills it when the pipe closes, as it does when the JVM dies. The
 * watchdog sees only numbers, so no shell has the program's arguments or adds to its environment.
 */
final class ProcessTree implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(ProcessTree.class);

  /** The last whole line counts. Signals that only ask the node to drain are ignored. */
  private static final String WATCHDOG_SCRIPT =
      """
      trap '' HUP INT TERM
      while read -r line; do targets=$line; done
      [ -z "$targets" ] || kill -9 $targets
      """;

  /** Java cannot start a process group. Linux has this program for it, and macOS has none. */
  private static final List<String> SETSID_PREFIX =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(path -> Files.isExecutable(Path.of(path)))
          .limit(1)
          .toList();

  private final Process watchdog;
  private final Process root;
  private final Set<ProcessHandle> members = new LinkedHashSet<>();
  private String sentTargets = "";

  /** Starts a program with just this environment, and with its two output streams as one. */
  ProcessTree(List<String> command, Map<String, String> environment) throws IOException {
    watchdog =
        createBuilder(List.of("/bin/sh", "-c", WATCHDOG_SCRIPT, "belfry-watchdog"), Map.of())
            .redirectOutput(Redirect.DISCARD)
            .start();
    try {
      root = createBuilder(command, environment).start();
    } catch (IOException | RuntimeException e) {
      watchdog.destroyForcibly();
      throw e;
    }
    sendTargets("-" + root.pid() + " " + root.pid());
    members.add(root.toHandle());
  }

  private static ProcessBuilder createBuilder(
      List<String> command, Map<String, String> environment) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.concat(SETSID_PREFIX.stream(), command.stream()).toList());
    builder.environment().clear();
    builder.environment().putAll(environment);
    return builder.redirectErrorStream(true);
  }

  Process root() {
    return root;
  }

  void trackDescendants() {
    members.removeIf(member -> !member.isAlive());
    Set<ProcessHandle> found = new LinkedHashSet<>();
    for (ProcessHandle member : members) {
      if (!found.contains(member)) {
        member.descendants().forEach(found::add);
      }
    }
    members.addAll(found);
    StringBuilder targets = new StringBuilder("-" + root.pid());
    members.forEach(member -> targets.append(' ').append(member.pid()));
    sendTargets(targets.toString());
  }

  private void sendTargets(String targets) {
    if (targets.equals(sentTargets)) {
      return;
    }
    sentTargets = targets;
    try {
      watchdog.getOutputStream().write(targets.getBytes(US_ASCII));
      watchdog.getOutputStream().write('\n');
      watchdog.getOutputStream().flush();
    } catch (IOException e) {
      LOG.warn("The watchdog of process {} has exited: {}", root.pid(), e.getMessage());
    }
  }

  /** Kills them all, unless the program has ended by itself. */
  @Override
  public void close() throws IOException {
    if (root.isAlive()) {
      trackDescendants();
    } else {
      members.clear();
      sendTargets("");
    }
    try {
      if (watchdog.isAlive()) {
        watchdog.getOutputStream().close();
        watchdog.onExit().join();
      }
    } finally {
      // Someone may have killed the watchdog. Parents go first, so that none takes its next step.
      members.forEach(ProcessHandle::destroyForcibly);
    }
  }
}
