package dev.belfry.server.cli.definition;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.server.jobsfile.JobsExport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Print the cluster's jobs, triggers and calendars as a jobs file.")
public final class ExportCommand extends RemoteCommand {
  @Option(
      names = "--origin",
      paramLabel = "NAME",
      description = "Only what this origin declared, such as jobs.yaml.")
  private @Nullable String origin;

  @Override
  public Integer call() {
    JobsExport export = JobsExport.of(store(), origin);
    if (origin != null
        && export.document().path("jobs").isEmpty()
        && !export.document().has("calendars")
        && export.complete()) {
      throw BelfryException.invalid("Nothing has the origin " + TextNormalizer.quote(origin));
    }
    getOut().print(json ? export.document().toPrettyString() + "\n" : export.yaml());
    getOut().flush();
    export.notes().forEach(this::printNotice);
    return export.complete() ? OK : FAILED;
  }
}
