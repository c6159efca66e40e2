package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.BelfryException;
import dev.belfry.server.cli.support.RemoteCommand;
import java.util.UUID;

/** An argument that is the id of a run or of an occurrence. */
final class OccurrenceArgument {
  private OccurrenceArgument() {}

  static boolean isRunId(String text) {
    return text.matches("\\d{1,19}");
  }

  /** Returns the occurrence with this id, or that of the run with this id. */
  static UUID resolve(RemoteCommand command, String text) {
    if (isRunId(text)) {
      return command
          .store()
          .runs()
          .find(Long.parseUnsignedLong(text))
          .orElseThrow(() -> BelfryException.notFound("Run " + text))
          .occurrence();
    }
    if (!text.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw command.usageError(
          TextNormalizer.quote(text)
              + " is not the id of a run (see belfry runs) or of an occurrence (see belfry jobs JOB)");
    }
    return UUID.fromString(text);
  }
}
