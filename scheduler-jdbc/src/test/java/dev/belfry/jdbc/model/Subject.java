package dev.belfry.jdbc.model;

import dev.belfry.model.Attempt;
import dev.belfry.model.Cause;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Outcome;
import dev.belfry.model.StoredJob;
import dev.belfry.model.StoredTrigger;
import dev.belfry.model.Waiting;
import dev.belfry.spi.AttemptResult;
import dev.belfry.spi.Change;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** The calls that a random sequence makes, on the state machine alone or on the real store. */
interface Subject {
  /** Identifies a claimed run in both subjects, whose ids differ. */
  record RunKey(Key job, Instant scheduled, int number, Cause cause) {
    static RunKey of(Attempt attempt) {
      return new RunKey(
          attempt.job().key(), attempt.scheduled(), attempt.number(), attempt.cause());
    }
  }

  /** A history row; {@code through} is the end of a range, or else the scheduled time. */
  record HistoryRow(
      Key job,
      Instant scheduled,
      Instant through,
      int number,
      Outcome outcome,
      boolean awaitsOperator) {}

  /** All that users can see, apart from ids and versions. */
  record View(
      List<String> jobs, List<String> triggers, List<String> pending, List<HistoryRow> history) {
    List<String> toLines() {
      return Stream.of(jobs, triggers, pending, history)
          .flatMap(List::stream)
          .map(Object::toString)
          .toList();
    }

    static View of(
        Stream<StoredJob> jobs,
        Stream<StoredTrigger> triggers,
        Stream<Waiting> pending,
        Stream<HistoryRow> history) {

      return new View(
          jobs.map(job -> job.definition() + " " + job.paused()).sorted().toList(),
          triggers
              .map(t ->
                  List.of(t.definition().key(), t.definition().timing(), t.cursor(), t.state())
                      .toString())
              .sorted()
              .toList(),
          pending
              .map(w ->
                  List.of(w.job(), w.cause(), w.attempt(), w.scheduled(), w.due(), w.paused())
                      .toString())
              .sorted()
              .toList(),
          history.sorted(Comparator.comparing(HistoryRow::toString)).toList());
    }
  }

  void setTime(Instant now);

  void apply(Change change);

  void setPaused(Kind kind, Key key, boolean paused);

  void remove(Kind kind, Key key);

  /** Claims once from all lanes, with unlimited capacity. */
  List<RunKey> claim();

  boolean confirm(RunKey run);

  /** A null result releases the run. */
  void complete(RunKey run, AttemptResult result);

  View getView();
}
