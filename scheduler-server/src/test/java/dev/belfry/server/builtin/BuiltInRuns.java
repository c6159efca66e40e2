package dev.belfry.server.builtin;

import dev.belfry.jdbc.TestCluster;
import dev.belfry.model.Key;
import dev.belfry.model.LogLine;
import dev.belfry.model.Outcome;
import dev.belfry.model.Run;
import dev.belfry.server.document.Document;
import dev.belfry.server.jobsfile.JobsFile;
import java.util.List;

/** Runs single built-in jobs on a real node. */
final class BuiltInRuns extends TestCluster {
  private int count;

  /** Stores a job from the rest of its entry in a jobs file, and starts it. Returns its name. */
  String start(String entry, String runData) {
    String name = "job" + ++count;
    JobsFile file =
        JobsFile.parseJob(Document.parse("test", "{name: " + name + ", " + entry + "}"));
    store().definitions().apply(file.change(store(), false));
    store().runs().runNow(Key.of(name), runData);
    return name;
  }

  Run run(String entry, Outcome expected) {
    return awaitOutcomes(start(entry, "{}"), expected).get(0);
  }

  List<String> getLogLines(Run run) {
    return store().runs().log(run.id(), 0).stream().map(LogLine::text).toList();
  }
}
