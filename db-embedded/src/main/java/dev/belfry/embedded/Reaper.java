package dev.belfry.embedded;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Stops and deletes a temporary server. The work is done by a shell that waits for the end of its
 * input, so it happens even if the JVM is killed.
 */
final class Reaper {
  private static final String SCRIPT =
      "trap '' INT TERM HUP; home=$1; shift; read -r line; \"$@\"; rm -rf \"$home\"";
  private static final Set<Reaper> PENDING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> PENDING.forEach(Reaper::reap), "belfry-db-reaper"));
  }

  private final Process shell;

  Reaper(Path home, List<String> stopCommand) throws IOException {
    List<String> command = new ArrayList<>(List.of("/bin/sh", "-c", SCRIPT, "sh", home.toString()));
    command.addAll(stopCommand);
    shell =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(Redirect.DISCARD)
            .start();
    PENDING.add(this);
  }

  /** Returns once the server and its directory are gone. */
  void reap() {
    try {
      shell.getOutputStream().close();
    } catch (IOException e) {
      throw new IllegalStateException("Cannot delete the temporary database", e);
    }
    shell.onExit().join();
    PENDING.remove(this);
  }
}
