package dev.belfry.server.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.RunContext;
import dev.belfry.client.document.TextNormalizer;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** The handler "command": runs a program that this node allows, with no shell. */
public final class CommandJob implements Job {
  private static final int MAX_LINE_LENGTH = 4_000;

  private final List<Path> programs;
  private final Map<String, String> environment;

  /**
   * Creates the handler.
   *
   * @param programs absolute paths. A job names one by its path, or by its file's name.
   * @param environment all that the program's environment holds
   */
  public CommandJob(List<Path> programs, Map<String, String> environment) {
    this.programs = List.copyOf(programs);
    this.environment = Map.copyOf(environment);
  }

  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    RunContext run = RunContext.of(context);
    List<String> args = BuiltIns.readSettings(context, CommandSettings::read).args();
    List<String> command = new ArrayList<>(List.of(resolveProgram(args.get(0)).toString()));
    for (String arg : args.subList(1, args.size())) {
      command.add(Template.expand(arg, (kind, name) -> Template.getRunVariable(run, name)));
    }
    try {
      int status = waitForExit(new ProcessTree(command, environment), run);
      context.setResult("Exit status " + status);
      if (status != 0) {
        throw new JobExecutionException(command.get(0) + " ended with exit status " + status);
      }
    } catch (IOException e) {
      throw new JobExecutionException(e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobExecutionException(command.get(0) + " was killed");
    }
  }

  /** The failure is retryable, since the next attempt may go to a node that allows more. */
  private Path resolveProgram(String name) throws JobExecutionException {
    List<Path> matches =
        programs.stream()
            .filter(path ->
                name.equals(path.toString()) || name.equals(String.valueOf(path.getFileName())))
            .distinct()
            .toList();
    if (matches.size() != 1) {
      throw new JobExecutionException(
          matches.isEmpty()
              ? "This node's configuration does not allow the program " + TextNormalizer.quote(name)
              : "This node allows several programs named "
                  + TextNormalizer.quote(name)
                  + "; give its path");
    }
    return matches.get(0);
  }

  private static int waitForExit(ProcessTree tree, RunContext run)
      throws InterruptedException, IOException {
    Process process = tree.root();
    Thread reader = new Thread(() -> copyOutput(process, run), "belfry-output-" + run.runId());
    reader.setDaemon(true);
    try (tree) {
      reader.start();
      process.getOutputStream().close();
      for (long wait = 100; !process.waitFor(wait, TimeUnit.MILLISECONDS); wait = 1_000) {
        tree.trackDescendants();
      }
      return process.exitValue();
    } finally {
      // A child that was left in the background can keep the output open for ever.
      reader.join(2_000);
    }
  }

  private static void copyOutput(Process process, RunContext run) {
    StringBuilder line = new StringBuilder();
    try (Reader output = process.inputReader(UTF_8)) {
      for (int c = output.read(); c >= 0; c = output.read()) {
        if (c != '\n' && c != '\r') {
          line.append((char) c);
        }
        if (c == '\n'
            || (line.length() >= MAX_LINE_LENGTH - 1 && !Character.isHighSurrogate((char) c))) {
          run.log(line.toString());
          line.setLength(0);
        }
      }
    } catch (IOException e) {
      line.append(" (the rest of the output is lost: ").append(e.getMessage()).append(')');
    }
    if (!line.isEmpty()) {
      run.log(line.toString());
    }
  }
}
