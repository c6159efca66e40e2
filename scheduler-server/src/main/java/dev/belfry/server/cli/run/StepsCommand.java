package dev.belfry.server.cli.run;

import dev.belfry.model.Limits;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.cli.support.TextTable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(description = "List the steps, snoozes and signals of an occurrence.")
public final class StepsCommand extends RemoteCommand {
  @Parameters(
      paramLabel = "RUN",
      description = "The id of any of its runs, or the occurrence's id.")
  private String reference = "";

  @Override
  public Integer call() {
    return printList(
        store().steps().list(OccurrenceArgument.resolve(this, reference)),
        "NAME KIND STATE STARTED ENDED DUE RUN RESULT",
        step ->
            TextTable.row(
                step.name(),
                step.kind(),
                step.settlement() == null ? step.state() : "settled",
                step.started(),
                step.ended(),
                step.due(),
                step.run(),
                Limits.truncate(step.result(), 80)));
  }
}
