package dev.belfry.server.cli.run;

import dev.belfry.client.document.TextNormalizer;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.server.cli.support.RemoteCommand;
import dev.belfry.store.Runs;
import java.time.temporal.ChronoUnit;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Prints a run's log as it grows, with its progress and its end as notes. */
public record LogTail(Runs runs, Consumer<LogLine> printer, Consumer<String> notices) {
  static Stream<String> formatLine(LogLine line) {
    return (line.time().truncatedTo(ChronoUnit.SECONDS) + " " + line.text()).lines();
  }

  /** Returns the run as it stood last, or nothing if its node handed it back unstarted. */
  public Optional<Run> print(Run first, boolean follow) throws InterruptedException {
    Run run = first;
    long seen = 0;
    Double progress = null;
    while (true) {
      // The log is read after the run, so a run that is seen to have ended has lost no line.
      for (LogLine line : runs.log(run.id(), seen)) {
        if (line.number() > seen + 1) {
          notices.accept("(" + (line.number() - seen - 1) + " lines were dropped)");
        }
        printer.accept(line);
        seen = line.number();
      }
      if (!follow || run.outcome() != Outcome.RUNNING) {
        break;
      }
      if (run.progress() != null && !run.progress().equals(progress)) {
        progress = run.progress();
        notices.accept("Progress: " + Math.round(progress * 100) + "%");
      }
      RemoteCommand.sleepPollInterval();
      Optional<Run> later = runs.find(run.id());
      if (later.isEmpty()) {
        notices.accept("Run " + run.id() + " was handed back unstarted, and will get another id");
        return later;
      }
      run = later.get();
    }
    notices.accept(
        "Run "
            + run.id()
            + " of "
            + run.job()
            + (run.shard() == null ? "" : ", " + run.shard().describe())
            + ": "
            + TextNormalizer.formatConstant(run.outcome()));
    if (run.delayedBy() != null) {
      notices.accept("It waited for " + run.delayedBy());
    }
    if (run.traceId() != null) {
      notices.accept("Trace: " + run.traceId());
    }
    Stream.of(run.result(), run.error())
        .filter(Objects::nonNull)
        .flatMap(String::lines)
        .forEach(notices);
    return Optional.of(run);
  }
}
