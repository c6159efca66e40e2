package dev.belfry.server.cli.run;

import dev.belfry.model.BelfryException;
import dev.belfry.model.SignalReceipt;
import dev.belfry.model.TimerKey;
import dev.belfry.server.cli.support.RemoteCommand;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(description = "Send a signal to an occurrence or a timer.")
public final class SignalCommand extends RemoteCommand {
  @Parameters(
      index = "0",
      paramLabel = "WHAT",
      description = "The id of an occurrence, or of any of its runs.")
  private String target = "";

  @Parameters(index = "1", paramLabel = "SIGNAL", description = "The signal's name.")
  private String name = "";

  @Option(names = "--timer", description = "WHAT is the key of a plain timer.")
  private boolean timer;

  @Option(
      names = "--type",
      paramLabel = "TYPE",
      description = "WHAT is the key of a timer of this type.")
  private @Nullable String type;

  @Option(names = "--payload", paramLabel = "JSON", description = "Any JSON value.")
  private @Nullable String payload;

  @Override
  public Integer call() {
    SignalReceipt receipt =
        timer || type != null
            ? store().steps().sendSignal(new TimerKey(type, target), name, payload)
            : store().steps().sendSignal(OccurrenceArgument.resolve(this, target), name, payload);
    String occurrence = "Occurrence " + receipt.occurrence() + " of job " + receipt.job();
    return switch (receipt.status()) {
      case ACCEPTED -> printResult(receipt, occurrence + " has received the signal");
      case DUPLICATE ->
          printResult(receipt, occurrence + " had this signal already, and keeps its payload");
      case TOO_LATE ->
          throw BelfryException.conflict(occurrence + " has ended, or its wait has timed out");
    };
  }
}
