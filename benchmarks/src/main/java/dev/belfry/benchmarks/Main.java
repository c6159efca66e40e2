package dev.belfry.benchmarks;

import dev.belfry.embedded.EmbeddedDatabase;
import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Runs the selected scenarios and prints the table. Exits with 1 if a run of Belfry failed. */
public final class Main {
  private final Options options;
  private final List<String> arguments;
  private final List<Scenario> scenarios;
  private final ResultTable table;

  private Main(Options options, List<String> arguments) {
    options.validate();
    this.options = options;
    this.arguments = arguments;
    this.scenarios = options.getSelectedScenarios();
    this.table = new ResultTable(options.getSelectedAdapters());
  }

  public static void main(String[] arguments) throws IOException, InterruptedException {
    try {
      Options options = CommandLine.populateCommand(new Options(), arguments);
      if (options.help) {
        CommandLine.usage(options, System.out);
        return;
      }
      System.exit(new Main(options, withoutDatabase(arguments)).run() ? 0 : 1);
    } catch (ParameterException
        | IllegalArgumentException
        | IllegalStateException
        | SQLException e) {
      System.err.println(e.getMessage());
      System.exit(2);
    }
  }

  private boolean run() throws SQLException, IOException, InterruptedException {
    if (options.db != null) {
      return run(new Database(options.db));
    }
    try (EmbeddedDatabase embedded = EmbeddedDatabase.temporary()) {
      return run(
          new Database(embedded.jdbcUrl())
              .withParameters("user=" + embedded.user() + "&password=" + embedded.password()));
    }
  }

  private boolean run(Database server) throws SQLException, IOException, InterruptedException {
    requireDurable(server);
    if (options.rowsOf == null) {
      System.out.printf(
          "`benchmarks/run%s`: %d cores, Java %s, PostgreSQL %s. Medians; rounds: %d.%n%n%s%n",
          arguments.stream().map(argument -> " " + argument).collect(Collectors.joining()),
          Runtime.getRuntime().availableProcessors(),
          System.getProperty("java.version"),
          server.queryString("SHOW server_version"),
          options.rounds,
          table.formatHeader());
    }
    RoundRunner rounds = new RoundRunner(server, table.adapters(), options.rounds);
    List<String> costs = new ArrayList<>();
    boolean succeeded = true;
    for (Scenario scenario : scenarios) {
      if (table.adapters().stream().noneMatch(scenario::appliesTo)) {
        continue;
      }
      if (scenario.heapMegabytes() > 0 && options.rowsOf == null) {
        succeeded &= runInSmallHeap(scenario, server);
        continue;
      }
      try (scenario) {
        Results results = rounds.runScenario(scenario, options.resolveWorkload(scenario));
        scenario.rows().forEach(row -> System.out.println(table.formatRow(row, results)));
        table.formatWriteCountersRow(scenario.name(), results).ifPresent(costs::add);
        succeeded &= !table.hasBelfryFailed(results);
      }
    }
    if (!costs.isEmpty()) {
      System.out.println(
          "\n" + table.formatWriteCountersHeader() + "\n" + String.join("\n", costs));
    }
    return succeeded;
  }

  private boolean runInSmallHeap(Scenario scenario, Database server)
      throws IOException, InterruptedException {
    List<String> childArguments = new ArrayList<>(List.of("--rows-of=" + scenario.name()));
    childArguments.addAll(arguments);
    List<String> heapLimit = List.of("-Xmx" + scenario.heapMegabytes() + "m");
    return ChildJvm.runMain(Main.class, heapLimit, childArguments, server) == 0;
  }

  private static void requireDurable(Database server) throws SQLException {
    String host = server.getProperty("PGHOST");
    for (String setting : List.of("fsync", "synchronous_commit")) {
      if (server.queryString("SHOW " + setting).equals("off")) {
        throw new IllegalArgumentException(
            setting + " is off on " + host + ". Only durable commits are measured.");
      }
    }
  }

  /** The URL may contain a password, so it is neither printed nor put on a command line. */
  private static List<String> withoutDatabase(String[] arguments) {
    return IntStream.range(0, arguments.length)
        .filter(
            i -> !arguments[i].startsWith("--db") && (i == 0 || !arguments[i - 1].equals("--db")))
        .mapToObj(i -> arguments[i])
        .toList();
  }
}
