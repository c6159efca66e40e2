package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Cancellation;
import dev.belfry.model.Key;
import dev.belfry.server.cli.support.RemoteCommand;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Stop a running attempt, or drop one that has not started.")
public final class CancelCommand extends RemoteCommand {
  @Parameters(paramLabel = "WHAT", description = "A run's id, or the id of a waiting occurrence.")
  private String target = "";

  @Option(names = "--timer", description = "WHAT is the key of a timer.")
  private boolean timer;

  @Override
  public Integer call() {
    if (timer) {
      Cancellation answer =
          store().definitions().cancel(List.of(new Key(dev.belfry.Timer.GROUP, target))).get(0);
      return printCancellation(
          answer == Cancellation.CANCELLED,
          "Timer " + target + ": " + TextNormalizer.formatConstant(answer));
    }
    if (OccurrenceArgument.isRunId(target)) {
      boolean signalled = store().runs().cancel(Long.parseUnsignedLong(target));
      return printCancellation(
          signalled, "Run " + target + (signalled ? " was told to stop" : " is not running"));
    }

    boolean dropped = store().runs().cancelWaiting(OccurrenceArgument.resolve(this, target));
    return printCancellation(
        dropped, "Occurrence " + target + (dropped ? " was cancelled" : " is not waiting"));
  }

  private int printCancellation(boolean cancelled, String message) {
    if (!cancelled) {
      throw BelfryException.conflict(message);
    }
    return printResult(Map.of("cancelled", target), message);
  }
}
