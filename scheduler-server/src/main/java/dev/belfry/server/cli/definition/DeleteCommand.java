package dev.belfry.server.cli.definition;

import dev.belfry.model.Kind;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.spi.Definitions;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    description = "Remove jobs with their triggers. History stays, and running attempts go on.")
public final class DeleteCommand extends RemoteCommand {
  @Parameters(arity = "1..*", paramLabel = "NAME", description = "NAME or GROUP/NAME.")
  private List<String> names = new ArrayList<>();

  @Option(names = "--trigger", description = "The names are of triggers.")
  private boolean trigger;

  @Option(names = "--calendar", description = "The names are of calendars.")
  private boolean calendar;

  @Override
  public Integer call() {
    if (trigger && calendar) {
      throw usageError("Give --trigger or --calendar, not both");
    }
    Kind kind = trigger ? Kind.TRIGGER : calendar ? Kind.CALENDAR : Kind.JOB;
    Definitions.Removed removed =
        store()
            .definitions()
            .remove(kind, names.stream().map(name -> getNames().require(kind, name)).toList());
    return printResult(
        removed,
        "Removed: jobs %d, triggers %d, calendars %d"
            .formatted(
                removed.jobs().size(), removed.triggers().size(), removed.calendars().size()));
  }
}
