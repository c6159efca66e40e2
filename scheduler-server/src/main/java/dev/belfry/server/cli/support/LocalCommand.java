package dev.belfry.server.cli.support;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.document.TextNormalizer;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** The base of every command: output streams, environment and option parsing. */
public abstract class LocalCommand implements Callable<Integer> {
  public static final int OK = 0;
  public static final int FAILED = 1;

  @Spec private @Nullable CommandSpec spec;

  public final CommandSpec spec() {
    return requireNonNull(spec);
  }

  public final CommandContext getContext() {
    return (CommandContext) spec().root().userObject();
  }

  public final PrintWriter getOut() {
    return spec().commandLine().getOut();
  }

  /** Prints a line of the result on standard output. */
  public final void printLine(String line) {
    getOut().println(TextNormalizer.toSingleLine(line));
  }

  /** Prints a status line on standard error. */
  public final void printNotice(String line) {
    spec().commandLine().getErr().println(TextNormalizer.toSingleLine(line));
  }

  public final CommandLine.ParameterException usageError(String message) {
    return new CommandLine.ParameterException(spec().commandLine(), message);
  }

  /** Parses an option's value, and names the option in the error if it is invalid. */
  public final <T> T parseOption(String name, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (IllegalArgumentException e) {
      throw usageError(name + ": " + e.getMessage());
    }
  }
}
