package dev.belfry.server.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.belfry.client.wire.ChangeBody;
import dev.belfry.client.wire.RawJson;
import dev.belfry.model.Applied;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.TimerKey;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.server.access.Command;
import dev.belfry.server.access.Permission;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.Value;
import dev.belfry.server.jobsfile.Attachments;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.spi.Change;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Many definitions in one atomic call. */
public final class BulkRoutes {
  /** As {@link dev.belfry.Timer}: it names a type, a handler or a job. */
  record TimerBody(
      String key,
      @JsonPropertyDescription("A timer type that has been declared; data is then its payload")
          @Nullable String type,
      @JsonPropertyDescription("A class or handler; its timers share one job")
          @Nullable String handler,
      @JsonPropertyDescription("A job that exists, in place of a handler") @Nullable Key job,
      Instant due,
      @RawJson @Nullable String data) {}

  record Timers(
      List<TimerBody> timers,
      @JsonPropertyDescription("Take the place of timers with the same keys") boolean replace) {}

  private static final String TIMERS = dev.belfry.Timer.GROUP;

  private BulkRoutes() {}

  public static void addTo(Routes routes) {
    routes
        .post(
            "/jobs-file",
            Permission.ADMINISTER,
            "Apply a jobs file, in YAML or JSON: all of it or none")
        .query("origin", String.class, "The file's name, unless its text gives an origin")
        .query("prune", Boolean.class, "Remove what the text's own origin now leaves out")
        .query("enforce", Boolean.class, "Revert later edits of what it declares. Default: true")
        .query("dryRun", Boolean.class, "Answer with the differences, and store nothing")
        .takesText(BulkRoutes::jobsFile)
        .returns(Applied.class, BulkRoutes::declare);
    routes
        .post(
            "/changes",
            Permission.PRODUCE,
            "Store calendars, jobs and triggers together: all or none. A producer stores only timers")
        .takes(ChangeBody.class)
        .submits(call ->
            new Command.Apply(
                call.request.addTrace(call.body(ChangeBody.class).toModel(call::now))))
        .returns(Applied.class, applied -> applied);
    routes
        .post("/timers", Permission.PRODUCE, "Add timers: all or none")
        .takes(Timers.class)
        .submits(call -> new Command.Apply(call.request.addTrace(change(call.body(Timers.class)))))
        .returnsNoContent();
  }

  private static JobsFile jobsFile(ApiCall call) {
    try {
      var body = new ByteArrayInputStream(call.bytes());
      Value document =
          call.request.hasJsonContentType()
              ? Document.readJson("The jobs file", body)
              : Document.read("The jobs file", body);
      return JobsFile.parse(document, call.query("origin"), Attachments.NONE);
    } catch (IOException e) {
      throw new IllegalArgumentException("The jobs file is not text in UTF-8", e);
    }
  }

  private static Applied declare(ApiCall call) {
    Change change =
        call.body(JobsFile.class)
            .change(call.store, call.flag("prune"))
            .withEnforce(call.query("enforce") == null || call.flag("enforce"));
    return call.operations.definitions().apply(call.flag("dryRun") ? change.asDryRun() : change);
  }

  private static Change change(Timers request) {
    List<JobDefinition> shared =
        request.timers().stream()
            .flatMap(timer -> Stream.ofNullable(timer.handler()))
            .distinct()
            .map(handler -> JobDefinition.forTimers(JobSpec.of(handler, true, JobOptions.NONE)))
            .toList();
    return Change.of(
            request.replace() ? Change.Mode.REPLACE : Change.Mode.ADD,
            List.of(),
            ChangeBody.convert("timers", request.timers(), BulkRoutes::trigger))
        .withFallbackJobs(shared);
  }

  private static TriggerDefinition trigger(TimerBody timer) {
    if (Stream.of(timer.type(), timer.handler(), timer.job()).filter(Objects::nonNull).count()
        != 1) {
      throw new IllegalArgumentException("A timer needs either a handler or a job or a type");
    }
    if (timer.type() != null && timer.data() == null) {
      throw new IllegalArgumentException("A timer with a type needs data, which is its payload");
    }
    String sharedJob = timer.type() != null ? timer.type() : timer.handler();
    return TriggerDefinition.oneShot(
        new TimerKey(timer.type(), timer.key()).toTriggerKey(),
        sharedJob == null ? requireNonNull(timer.job()) : new Key(TIMERS, sharedJob),
        timer.due(),
        requireNonNullElse(timer.data(), JobDefinition.NO_DATA));
  }
}
