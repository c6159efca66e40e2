package dev.belfry.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.server.cli.cluster.ClusterCommands;
import dev.belfry.server.cli.cluster.MigrateCommand;
import dev.belfry.server.cli.cluster.ServeCommand;
import dev.belfry.server.cli.cluster.TokenCommand;
import dev.belfry.server.cli.definition.ApplyCommand;
import dev.belfry.server.cli.definition.DeleteCommand;
import dev.belfry.server.cli.definition.ExportCommand;
import dev.belfry.server.cli.definition.JobsCommand;
import dev.belfry.server.cli.definition.NextCommand;
import dev.belfry.server.cli.definition.PauseCommand;
import dev.belfry.server.cli.definition.TimersCommand;
import dev.belfry.server.cli.run.BackfillCommand;
import dev.belfry.server.cli.run.CancelCommand;
import dev.belfry.server.cli.run.LogsCommand;
import dev.belfry.server.cli.run.RetryCommand;
import dev.belfry.server.cli.run.RunCommand;
import dev.belfry.server.cli.run.RunsCommand;
import dev.belfry.server.cli.run.SettleCommand;
import dev.belfry.server.cli.run.ShardsCommand;
import dev.belfry.server.cli.run.SignalCommand;
import dev.belfry.server.cli.run.StepsCommand;
import dev.belfry.server.cli.support.CommandContext;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.importer.ExportQuartzCommand;
import dev.belfry.server.importer.ImportQuartzCommand;
import dev.belfry.server.importer.ShadowQuartzCommand;
import dev.belfry.server.serve.Environment;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.quartz.SchedulerException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command {@code belfry}. It exits with 0, with 1 for a failure, or with 2 for bad usage. */
@Command(
    name = "belfry",
    description = "A clustered, persistent job scheduler on PostgreSQL.",
    synopsisSubcommandLabel = "COMMAND")
public final class Main implements CommandContext {
  private static final Map<String, Class<?>> COMMANDS = new LinkedHashMap<>();

  static {
    COMMANDS.put("serve", ServeCommand.class);
    COMMANDS.put("next", NextCommand.class);
    COMMANDS.put("apply", ApplyCommand.class);
    COMMANDS.put("export", ExportCommand.class);
    COMMANDS.put("jobs", JobsCommand.class);
    COMMANDS.put("timers", TimersCommand.class);
    COMMANDS.put("runs", RunsCommand.class);
    COMMANDS.put("logs", LogsCommand.class);
    COMMANDS.put("shards", ShardsCommand.class);
    COMMANDS.put("steps", StepsCommand.class);
    COMMANDS.put("run", RunCommand.class);
    COMMANDS.put("signal", SignalCommand.class);
    COMMANDS.put("pause", PauseCommand.Pause.class);
    COMMANDS.put("resume", PauseCommand.Resume.class);
    COMMANDS.put("cancel", CancelCommand.class);
    COMMANDS.put("retry", RetryCommand.class);
    COMMANDS.put("settle", SettleCommand.class);
    COMMANDS.put("backfill", BackfillCommand.class);
    COMMANDS.put("delete", DeleteCommand.class);
    COMMANDS.put("nodes", ClusterCommands.Nodes.class);
    COMMANDS.put("queues", ClusterCommands.Queues.class);
    COMMANDS.put("alerts", ClusterCommands.Alerts.class);
    COMMANDS.put("audit", ClusterCommands.Audit.class);
    COMMANDS.put("token", TokenCommand.class);
    COMMANDS.put("migrate", MigrateCommand.class);
    COMMANDS.put("import-quartz", ImportQuartzCommand.class);
    COMMANDS.put("export-quartz", ExportQuartzCommand.class);
    COMMANDS.put("shadow-quartz", ShadowQuartzCommand.class);
    COMMANDS.put("completion", CompletionCommand.class);
  }

  private final Environment environment;
  private final InputStream in;

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = CommandLine.ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(names = "--version", versionHelp = true, description = "Show the version.")
  boolean version;

  private Main(Environment environment, InputStream in) {
    this.environment = environment;
    this.in = in;
  }

  @Override
  public Environment getEnvironment() {
    return environment;
  }

  @Override
  public InputStream getStandardInput() {
    return in;
  }

  public static void main(String[] args) {
    Class<?> command = args.length == 0 ? null : COMMANDS.get(args[0]);
    if (command != null && RemoteCommand.class.isAssignableFrom(command)) {
      RemoteCommand.prepareReadersInBackground();
    }
    System.exit(
        run(
            args,
            System.getenv(),
            System.in,
            openWriter(FileDescriptor.out),
            openWriter(FileDescriptor.err)));
  }

  static int run(
      String[] args,
      Map<String, String> variables,
      InputStream in,
      PrintWriter out,
      PrintWriter err) {
    CommandLine line = new CommandLine(new Main(new Environment(variables), in));
    line.getCommandSpec()
        .version(
            "Belfry "
                + requireNonNullElse(
                    Main.class.getPackage().getImplementationVersion(), "(unpackaged)"));
    // Building the model of every command takes longer than a short command runs.
    boolean isSingleCommand =
        args.length > 0 && COMMANDS.containsKey(args[0]) && !args[0].equals("completion");
    COMMANDS.forEach((name, type) -> {
      if (!isSingleCommand || name.equals(args[0])) {
        line.addSubcommand(name, type);
      }
    });
    line.setOut(out)
        .setErr(err)
        .setExpandAtFiles(false) // "@daily" is a schedule.
        .setParameterExceptionHandler((e, given) -> handleUsageError(e))
        .setExecutionExceptionHandler((e, command, parsed) -> handleFailure(e, err));
    int status = line.execute(args);
    closeConnections(line);
    if (out.checkError() && status == 0) {
      err.println("belfry: the output could not be written in full");
      status = CommandLine.ExitCode.SOFTWARE;
    }
    err.flush();
    return status;
  }

  private static void closeConnections(CommandLine line) {
    for (CommandLine command :
        line.getParseResult() == null
            ? List.<CommandLine>of()
            : line.getParseResult().asCommandLineList()) {
      if (command.getCommand() instanceof RemoteCommand remote) {
        remote.close();
      }
    }
  }

  private static int handleUsageError(CommandLine.ParameterException e) {
    CommandLine command = e.getCommandLine();
    PrintWriter err = command.getErr();
    printError(err, e.getMessage());
    if (!CommandLine.UnmatchedArgumentException.printSuggestions(e, err)) {
      if (command.getSubcommands().isEmpty()) {
        err.println("See " + command.getCommandSpec().qualifiedName() + " --help");
      } else {
        command.usage(err);
      }
    }
    return CommandLine.ExitCode.USAGE;
  }

  /** Any other exception is a bug in Belfry, and keeps its stack trace. */
  private static int handleFailure(Exception e, PrintWriter err) throws Exception {
    if (!(e instanceof BelfryException
        || e instanceof IllegalArgumentException
        || e instanceof IllegalStateException
        || e instanceof SchedulerException
        || e instanceof IOException)) {
      throw e;
    }
    printError(err, e.getMessage());
    return CommandLine.ExitCode.SOFTWARE;
  }

  /** A misplaced argument is repeated in the error message, and may be a database's URL. */
  private static void printError(PrintWriter err, @Nullable String message) {
    String safe =
        String.valueOf(message).replaceAll("(?i)(password=)(?!SECRET\\b)[^&\\s']+", "$1...");
    err.println("belfry: " + TextNormalizer.toSingleLine(safe));
  }

  private static PrintWriter openWriter(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}
