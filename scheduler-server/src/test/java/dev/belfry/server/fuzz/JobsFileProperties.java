package dev.belfry.server.fuzz;

import static dev.belfry.server.fuzz.FuzzTarget.tryParse;
import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.JobDefinition;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.DocumentException;
import dev.belfry.server.document.YamlText;
import dev.belfry.server.jobsfile.Attachments;
import dev.belfry.server.jobsfile.FileFormatter;
import dev.belfry.server.jobsfile.JobsFile;
import dev.belfry.spi.Change;
import dev.belfry.spi.Store;
import java.lang.reflect.Proxy;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The export of an accepted jobs file is accepted too, and declares the same. */
final class JobsFileProperties {
  private static final Instant NOW = Instant.parse("2030-01-07T00:00:00Z");
  private static final Store EMPTY_STORE = createEmpty(Store.class);

  private JobsFileProperties() {}

  static boolean check(String text) {
    Optional<Change> accepted = tryParse(DocumentException.class, () -> parse(text));
    accepted.ifPresent(change -> {
      String exported = export(change);
      Change reparsed = parse(exported);
      assertThat(reparsed.calendars()).isEqualTo(change.calendars());
      assertThat(reparsed.jobs()).isEqualTo(change.jobs());
      assertThat(reparsed.queues()).isEqualTo(change.queues());
      // An export omits a trigger's start if that has no effect, so triggers are compared as text.
      assertThat(export(reparsed)).isEqualTo(exported);
    });
    return accepted.isPresent();
  }

  private static Change parse(String text) {
    return JobsFile.parse(Document.parse("jobs.yaml", text), "jobs.yaml", Attachments.NONE)
        .change(EMPTY_STORE, false);
  }

  private static String export(Change change) {
    ObjectNode file = JsonNodeFactory.instance.objectNode();
    file.putArray("calendars")
        .addAll(change.calendars().stream().map(FileFormatter::formatCalendar).toList());
    file.putArray("queues")
        .addAll(change.queues().stream().map(FileFormatter::formatQueue).toList());
    for (JobDefinition job : change.jobs()) {
      ObjectNode entry = FileFormatter.formatJob(job);
      change.triggers().stream()
          .filter(trigger -> trigger.job().equals(job.key()))
          .map(trigger -> FileFormatter.formatTrigger(trigger, NOW))
          .forEach(entry.putArray("triggers")::add);
      file.withArrayProperty("jobs").add(entry);
    }
    return YamlText.of(file);
  }

  /** A store, or a part of one, whose queries find nothing. PostgreSQL is too slow for fuzzing. */
  private static <T> T createEmpty(Class<T> type) {
    return type.cast(
        Proxy.newProxyInstance(
            type.getClassLoader(),
            new Class<?>[] {type},
            (_, method, _) ->
                switch (method.getReturnType().getSimpleName()) {
                  case "Optional" -> Optional.empty();
                  case "List" -> List.of();
                  case "Instant" -> NOW;
                  default -> createEmpty(method.getReturnType());
                }));
  }
}
