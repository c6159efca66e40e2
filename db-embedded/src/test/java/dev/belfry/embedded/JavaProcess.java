package dev.belfry.embedded;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * A child JVM that runs a main class from the test class path. Its two output streams are read as
 * one. A wait that fails throws an {@link AssertionError} that shows the output.
 */
public final class JavaProcess implements AutoCloseable {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofMinutes(2);
  private static final Set<Process> RUNNING = ConcurrentHashMap.newKeySet();

  static {
    Runtime.getRuntime()
        .addShutdownHook(new Thread(() -> RUNNING.forEach(Process::destroyForcibly)));
  }

  private final Process process;
  private final List<String> lines = new ArrayList<>();
  private boolean ended;

  private JavaProcess(Process process) {
    this.process = process;
    RUNNING.add(process);
    Thread reader = new Thread(this::readOutput, "output-of-" + process.pid());
    reader.setDaemon(true);
    reader.start();
  }

  public static JavaProcess start(Class<?> main, String... arguments) {
    return of(main).start(arguments);
  }

  /** For a child that needs environment variables or JVM options. */
  public static Builder of(Class<?> main) {
    return new Builder(main);
  }

  /** What to start. */
  public static final class Builder {
    private final Class<?> main;
    private final List<String> launcher = new ArrayList<>();
    private final List<String> options = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();

    private Builder(Class<?> main) {
      this.main = main;
    }

    public Builder env(String name, String value) {
      environment.put(name, value);
      return this;
    }

    public Builder jvmOptions(String... more) {
      options.addAll(List.of(more));
      return this;
    }

    /** Puts a command, such as {@code setsid}, in front of {@code java}. */
    public Builder through(String... command) {
      launcher.addAll(List.of(command));
      return this;
    }

    public JavaProcess start(String... arguments) {
      List<String> command = new ArrayList<>(launcher);
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
      command.addAll(List.of("-Xmx512m", "-Dfile.encoding=UTF-8"));
      command.addAll(options);
      command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
      command.addAll(List.of(arguments));
      ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
      builder.environment().putAll(environment);
      try {
        return new JavaProcess(builder.start());
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  public long pid() {
    return process.pid();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Returns the first line, past or future, that contains {@code text}. Waits two minutes. */
  public String awaitLine(String text) {
    return awaitLine(text, DEFAULT_TIMEOUT);
  }

  public synchronized String awaitLine(String text, Duration timeout) {
    long deadline = System.nanoTime() + timeout.toNanos();
    for (int next = 0; ; next++) {
      while (next == lines.size()) {
        if (ended) {
          throw createFailure("ended without printing \"" + text + "\"");
        }
        awaitChange(deadline, "has not printed \"" + text + "\"");
      }
      if (lines.get(next).contains(text)) {
        return lines.get(next);
      }
    }
  }

  /** Everything printed so far. */
  public synchronized String output() {
    return String.join("\n", lines);
  }

  /** Writes a line to the child's input. */
  public void send(String line) {
    try {
      process.getOutputStream().write((line + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends SIGKILL and waits until the process is gone. */
  public void kill() {
    // Through the handle, because Process.destroy also closes the output before it is all read.
    process.toHandle().destroyForcibly();
    process.onExit().join();
    RUNNING.remove(process);
  }

  /** Sends SIGTERM and returns at once. */
  public void terminate() {
    process.toHandle().destroy();
  }

  /** Sends SIGSTOP. */
  public void freeze() {
    signal("STOP", process.pid());
  }

  /** Sends SIGCONT. */
  public void thaw() {
    signal("CONT", process.pid());
  }

  /** Waits two minutes for the process and its output to end, and returns its exit status. */
  public synchronized int awaitExit() {
    long deadline = System.nanoTime() + DEFAULT_TIMEOUT.toNanos();
    while (!ended) {
      awaitChange(deadline, "has not ended");
    }
    return process.exitValue();
  }

  /** Kills the process if it still runs. */
  @Override
  public void close() {
    kill();
  }

  /** Signals a process, or with a negative id a process group. */
  static void signal(String name, long pid) {
    try {
      Process kill = new ProcessBuilder("/bin/sh", "-c", "kill -s " + name + " -- " + pid).start();
      if (kill.onExit().join().exitValue() != 0) {
        throw new AssertionError("Cannot send SIG" + name + " to " + pid);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void awaitChange(long deadline, String description) {
    long remainingNanos = deadline - System.nanoTime();
    if (remainingNanos <= 0) {
      throw createFailure(description);
    }
    try {
      TimeUnit.NANOSECONDS.timedWait(this, remainingNanos);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw createFailure(description + ", and the wait was interrupted");
    }
  }

  private AssertionError createFailure(String description) {
    return new AssertionError(
        "Process " + pid() + " " + description + ". Its output:\n" + output());
  }

  private void readOutput() {
    try (BufferedReader reader = process.inputReader(UTF_8)) {
      for (String line = reader.readLine(); line != null; line = reader.readLine()) {
        addLine(line);
      }
    } catch (IOException e) {
      addLine("(the rest of the output is lost: " + e + ")");
    }
    process.onExit().join();
    synchronized (this) {
      ended = true;
      notifyAll();
    }
  }

  private synchronized void addLine(String line) {
    lines.add(line);
    notifyAll();
  }
}
