package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Runs PostgreSQL's executables, such as initdb and pg_ctl. */
final class PostgresCommands {
  /**
   * PostgreSQL refuses to run as root. In a new user namespace it is "nobody", with no privileges,
   * yet still owns root's files, so the home can stay under a private directory such as /root.
   */
  private static final List<String> AS_NOBODY = List.of("unshare", "--user");

  private final Path binaries;
  private final Path workingDirectory;
  private final List<String> prefix;

  PostgresCommands(Path binaries, Path workingDirectory) throws IOException {
    this.binaries = binaries;
    this.workingDirectory = workingDirectory;
    this.prefix = PrivateFiles.getOwnerUid(workingDirectory) == 0 ? AS_NOBODY : List.of();
    if (!prefix.isEmpty()) {
      try {
        run("pg_ctl", workingDirectory, List.of("--version")).requireSuccess();
      } catch (IOException e) {
        throw new IOException(
            "PostgreSQL does not run as root, and this system gives it no user namespace ("
                + e.getMessage()
                + "). Run as an ordinary user, or use a database of your own",
            e);
      }
    }
  }

  List<String> buildCommand(String program, List<String> arguments) {
    List<String> command = new ArrayList<>(prefix);
    command.add(binaries.resolve("bin").resolve(program).toString());
    command.addAll(arguments);
    return command;
  }

  Result run(String program, Path data, List<String> arguments) throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(buildCommand(program, arguments))
            .directory(workingDirectory.toFile())
            .redirectInput(new File("/dev/null"))
            .redirectErrorStream(true);
    // The server outlives this process, so it gets none of its secrets or PG* settings.
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.put("LC_ALL", "C");
    // Not an argument, which pg_ctl would pass through a shell.
    environment.put("PGDATA", data.toString());
    Process process = builder.start();
    try (InputStream in = process.getInputStream()) {
      String output = new String(in.readAllBytes(), UTF_8).strip();
      return new Result(program, process.onExit().join().exitValue(), output);
    }
  }

  record Result(String program, int status, String output) {
    void requireSuccess() throws IOException {
      if (status != 0) {
        throw new IOException(program + " failed: " + output);
      }
    }
  }
}
