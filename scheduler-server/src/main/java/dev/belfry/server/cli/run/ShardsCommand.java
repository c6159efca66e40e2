package dev.belfry.server.cli.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Run;
import dev.belfry.model.ShardStatus;
import dev.belfry.server.cli.support.TextTable;
import java.util.List;
import java.util.UUID;
import picocli.CommandLine.Command;

@Command(description = "List the shards of a run's occurrence, each with its latest attempt.")
public final class ShardsCommand extends RunReferenceCommand {

  @Override
  public Integer call() {
    Run run = findRun();
    UUID parent = run.shard() == null ? run.occurrence() : run.shard().parent();
    List<ShardStatus> shards = store().runs().shards(run.job(), parent);
    if (shards.isEmpty()) {
      throw BelfryException.invalid("Run " + run.id() + " of job " + run.job() + " has no shards");
    }
    return printList(
        shards,
        "SHARD RUN ATTEMPT OUTCOME NODE OCCURRENCE",
        status ->
            TextTable.row(
                status.shard().index(),
                status.run(),
                status.attempt(),
                status.outcome() == null
                    ? "waiting"
                    : RunsCommand.formatOutcome(status.outcome(), status.awaitsOperator()),
                status.node(),
                status.occurrence()));
  }
}
