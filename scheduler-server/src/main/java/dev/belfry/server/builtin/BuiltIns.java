package dev.belfry.server.builtin;

import dev.belfry.NonRetryableException;
import dev.belfry.internal.json.Json;
import dev.belfry.model.JobDefinition;
import dev.belfry.server.document.Document;
import dev.belfry.server.document.Value;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** The handlers "http" and "command". A job keeps its settings in its own data. */
public final class BuiltIns {
  public static final String HTTP = "http";
  public static final String COMMAND = "command";

  private static final String NO_RUN_DATA =
      "A built-in job takes no data from its trigger or its run";

  private BuiltIns() {}

  public static boolean isBuiltIn(String handler) {
    return handler.equals(HTTP) || handler.equals(COMMAND);
  }

  /** A bad status or exit code is not a bug in Belfry, so its error has no stack frames. */
  public static Job withoutStackTraces(Job handler) {
    return context -> {
      try {
        handler.execute(context);
      } catch (JobExecutionException e) {
        e.setStackTrace(new StackTraceElement[0]);
        throw e;
      }
    };
  }

  /** Checks a built-in job's settings, and returns them as job data. */
  public static String toJobData(String handler, Value settings) {
    Map<String, Object> data =
        handler.equals(HTTP)
            ? HttpSettings.read(settings).toJobData()
            : CommandSettings.read(settings).toJobData();
    return Json.write(new TreeMap<>(data));
  }

  /**
   * The job as it is to be stored: a JSON body becomes text, so that its numbers are sent as
   * written. Throws {@link IllegalArgumentException} for a built-in job whose data is invalid.
   */
  public static JobDefinition validate(JobDefinition job) {
    if (!isBuiltIn(job.spec().handler())) {
      return job;
    }
    Value settings = parseSettings(job);
    String data = toJobData(job.spec().handler(), settings);
    return settings.tree().path("json").isContainer() ? job.withData(data) : job;
  }

  /** What a built-in job uses of its node: a command line, or a host and secrets. */
  public static List<String> listCapabilities(JobDefinition job) {
    if (!isBuiltIn(job.spec().handler())) {
      return List.of();
    }
    Value settings = parseSettings(job);
    return job.spec().handler().equals(HTTP)
        ? HttpSettings.read(settings).listCapabilities()
        : List.of("the command " + Json.write(CommandSettings.read(settings).args()));
  }

  private static Value parseSettings(JobDefinition job) {
    return Document.parseJson("The data of job " + job.key(), job.data());
  }

  /**
   * Throws {@link IllegalArgumentException} for a built-in job, which would fail with such data.
   */
  public static void rejectRunData(JobDefinition job) {
    if (isBuiltIn(job.spec().handler())) {
      throw new IllegalArgumentException("Job " + job.key() + ": " + NO_RUN_DATA);
    }
  }

  /**
   * The settings of a running job. They come from the job alone, so that whoever may only start it
   * cannot point it elsewhere.
   */
  static <T> T readSettings(JobExecutionContext context, Function<Value, T> reader)
      throws NonRetryableException {
    // Recovery adds Quartz's own keys to the trigger's data.
    if (!context.getTrigger().getJobDataMap().keySet().stream()
        .allMatch(key -> key.startsWith("QRTZ_"))) {
      throw new NonRetryableException(NO_RUN_DATA);
    }
    try {
      String json = Json.write(context.getJobDetail().getJobDataMap().getWrappedMap());
      return reader.apply(Document.parseJson("The job's data", json));
    } catch (IllegalArgumentException e) {
      throw new NonRetryableException(String.valueOf(e.getMessage()));
    }
  }
}
