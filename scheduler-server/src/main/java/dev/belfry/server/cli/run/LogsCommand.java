package dev.belfry.server.cli.run;

import dev.belfry.model.LogLine;
import dev.belfry.model.Run;
import java.util.function.Consumer;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(description = "Print a run's log, and how it ended.")
public final class LogsCommand extends RunReferenceCommand {

  @Option(
      names = {"-f", "--follow"},
      description = "Go on until the run ends. With --json, one object a line.")
  private boolean follow;

  @Override
  public Integer call() throws InterruptedException {
    Run run = findRun();
    if (json && !follow) {
      printJson(store().runs().log(run.id(), 0));
      return OK;
    }
    Consumer<LogLine> printer =
        json ? this::printJson : line -> LogTail.formatLine(line).forEach(this::printLine);
    LogTail tail = new LogTail(store().runs(), printer, this::printNotice);
    return tail.print(run, follow).isPresent() ? OK : FAILED;
  }
}
