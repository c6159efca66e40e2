package dev.belfry.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a main class in a new JVM that has this JVM's options, class path and standard streams. */
final class ChildJvm {
  private ChildJvm() {}

  /** Returns the exit code. The URL is passed in the environment, as it may contain a password. */
  static int runMain(
      Class<?> mainClass, List<String> jvmOptions, List<String> arguments, Database database)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(jvmOptions);
    command.add("-XX:+ExitOnOutOfMemoryError");
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), mainClass.getName()));
    command.addAll(arguments);
    ProcessBuilder child = new ProcessBuilder(command).inheritIO();
    child.environment().put(Options.DB_VARIABLE, database.url());
    return child.start().waitFor();
  }
}
