package dev.belfry.client.document;

import static dev.belfry.client.document.Defaults.omitDefault;
import static dev.belfry.client.document.InvalidFieldException.convertField;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import dev.belfry.model.JobDefinition;
import dev.belfry.model.JobOptions;
import dev.belfry.model.JobSpec;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.model.Overlap;
import dev.belfry.model.RateLimit;
import dev.belfry.model.Retry;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A job, flat, and with defaults omitted. {@code data} is a JSON object as text. */
public record JobDocument(
    @JsonPropertyDescription("May be omitted where the path names it") @RestOnly @Nullable Key key,
    @Nullable String description,
    @JsonPropertyDescription("A job's class name, or a handler's name") String handler,
    @Nullable String data,
    @Nullable List<Key> after,
    @Nullable RetryDocument retry,
    @Nullable Duration timeout,
    @Nullable Duration deadline,
    @Nullable Overlap overlap,
    @Nullable String queue,
    @Nullable Integer shards,
    @Nullable Boolean broadcast,
    @Nullable RateLimit rateLimit,
    @Nullable Integer concurrencyLimit,
    @Nullable String limitKey,
    @Nullable Duration retention,
    @JsonPropertyDescription("Refuse a timer whose key history still has")
        @Nullable Boolean uniqueKeys,
    @JsonPropertyDescription("Runs again after a crash. Default: true") @Nullable Boolean recover,
    @JsonPropertyDescription("Stays without triggers. Default: true") @Nullable Boolean durable,
    @RestOnly @Nullable Boolean nonConcurrent,
    @RestOnly @Nullable Boolean persistData) {
  /** The delay defaults to 10 s, and the other defaults are those of {@link Retry#of}. */
  public record RetryDocument(
      Integer attempts,
      @Nullable Duration delay,
      @Nullable Double backoff,
      @Nullable Duration maxDelay,
      @Nullable Double jitter) {
    private static final Duration DEFAULT_DELAY = Duration.ofSeconds(10);

    static RetryDocument of(Retry retry, Syntax syntax) {
      Retry defaults = Retry.of(retry.attempts(), retry.delay());
      return new RetryDocument(
          retry.attempts(),
          retry.delay(),
          syntax.omitDefaultInFile(defaults.backoff(), retry.backoff()),
          syntax.omitDefaultInFile(defaults.maxDelay(), retry.maxDelay()),
          syntax.omitDefaultInFile(defaults.jitter(), retry.jitter()));
    }

    Retry toModel() {
      Retry defaults = Retry.of(attempts, requireNonNullElse(delay, DEFAULT_DELAY));
      return new Retry(
          attempts,
          defaults.delay(),
          requireNonNullElse(backoff, defaults.backoff()),
          requireNonNullElse(maxDelay, defaults.maxDelay()),
          requireNonNullElse(jitter, defaults.jitter()));
    }
  }

  public static JobDocument of(JobDefinition job) {
    return of(job, Syntax.REST);
  }

  public static JobDocument of(JobDefinition job, Syntax syntax) {
    JobSpec spec = job.spec();
    JobOptions options = spec.options();
    Retry retry = options.retry();
    return new JobDocument(
        job.key(),
        job.description(),
        spec.handler(),
        omitDefault(JobDefinition.NO_DATA, job.data()),
        omitDefault(List.of(), options.after()),
        retry == null ? null : RetryDocument.of(retry, syntax),
        options.timeout(),
        options.deadline(),
        omitDefault(Overlap.ALLOW, options.overlap()),
        omitDefault(JobOptions.DEFAULT_QUEUE, options.queue()),
        options.shards(),
        omitDefault(false, options.broadcast()),
        options.rateLimit(),
        options.concurrencyLimit(),
        options.limitKey(),
        options.retention(),
        omitDefault(false, options.uniqueKeys()),
        syntax.omitDefaultInFile(true, spec.recover()),
        syntax.omitDefaultInFile(true, job.durable()),
        omitDefault(false, spec.nonConcurrent()),
        omitDefault(false, spec.persistData()));
  }

  /** {@code pathKey} is the key that is given outside the document, if any. */
  public JobDefinition toModel(@Nullable Key pathKey) {
    JobOptions options =
        new JobOptions(
            convertField(
                "queue",
                () ->
                    Limits.checkName("queue", requireNonNullElse(queue, JobOptions.DEFAULT_QUEUE))),
            retry == null ? null : convertField("retry", retry::toModel),
            checkDuration("timeout", timeout),
            checkDuration("deadline", deadline),
            requireNonNullElse(overlap, Overlap.ALLOW),
            requireNonNullElse(after, List.of()),
            shards,
            requireNonNullElse(broadcast, false),
            rateLimit,
            concurrencyLimit,
            limitKey,
            checkDuration("retention", retention),
            requireNonNullElse(uniqueKeys, false));
    return new JobDefinition(
        Defaults.resolveIdentity("key", key, pathKey),
        new JobSpec(
            handler,
            requireNonNullElse(recover, true),
            requireNonNullElse(nonConcurrent, false),
            requireNonNullElse(persistData, false),
            options),
        requireNonNullElse(durable, true),
        description,
        requireNonNullElse(data, JobDefinition.NO_DATA));
  }

  private static @Nullable Duration checkDuration(String field, @Nullable Duration duration) {
    return duration == null
        ? null
        : convertField(
            field,
            () -> {
              Limits.checkDuration(field, duration);
              return duration;
            });
  }
}
