package dev.belfry.server.cli.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Run;
import dev.belfry.model.RunQuery;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.store.Runs;
import picocli.CommandLine.Parameters;

/** A command whose parameter names one run. */
abstract class RunReferenceCommand extends RemoteCommand {
  @Parameters(paramLabel = "RUN", description = "A run's id, or a job for its newest run.")
  private String reference = "";

  final Run findRun() {
    Runs runs = store().runs();
    if (reference.matches("\\d{1,19}") && getNames().find(Kind.JOB, reference).isEmpty()) {
      return runs.find(Long.parseUnsignedLong(reference))
          .orElseThrow(() -> BelfryException.notFound("Run " + reference));
    }
    Key job = getNames().requireJob(reference);
    return runs.list(RunQuery.ALL.withJob(job).page(null, 1)).stream()
        .findFirst()
        .orElseThrow(() -> BelfryException.invalid(Kind.JOB.named(job) + " has not run yet"));
  }
}
