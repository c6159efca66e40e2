package dev.belfry.jdbc.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** One run of psql, pg_dump or pg_restore, from {@code -Dbelfry.test.bin} or else the PATH. */
record PostgresClient(int exitCode, String output) {
  static PostgresClient run(String program, String jdbcUrl, String... arguments)
      throws IOException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("belfry.test.bin", ""), program).toString());
    command.add("--dbname=" + jdbcUrl.substring("jdbc:".length()));
    command.addAll(List.of(arguments));
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    return new PostgresClient(process.onExit().join().exitValue(), output);
  }

  void assertSuccess() {
    if (exitCode != 0) {
      throw new AssertionError("Exit code " + exitCode + ": " + output);
    }
  }
}
