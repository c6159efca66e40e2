package dev.belfry.server.builtin;

import static java.util.Objects.requireNonNull;

import dev.belfry.NonRetryableException;
import dev.belfry.RetryAfterException;
import dev.belfry.RunContext;
import dev.belfry.client.document.Durations;
import dev.belfry.model.Limits;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.quartz.Job;
import org.quartz.JobExecutionContext;
import org.quartz.JobExecutionException;

/** The handler "http": one request, whose status decides the outcome. */
public final class HttpJob implements Job {
  private static final int MAX_ERROR_LENGTH = 500;

  private final HttpSender sender;
  private final Map<String, Secret> secrets;
  private final String nodeUrl;

  /** {@code nodeUrl} is what <code>${node:url}</code> stands for. */
  public HttpJob(HttpSender sender, Map<String, Secret> secrets, String nodeUrl) {
    this.sender = sender;
    this.secrets = Map.copyOf(secrets);
    this.nodeUrl = nodeUrl;
  }

  @Override
  public void execute(JobExecutionContext context) throws JobExecutionException {
    HttpSettings settings = BuiltIns.readSettings(context, HttpSettings::read);
    SecretTracker tracker = new SecretTracker(secrets);
    // Causes are omitted: their messages can repeat a URL or a response that holds a secret.
    try {
      HttpSender.Response response =
          new HttpExchange(settings, RunContext.of(context), tracker, nodeUrl).execute(sender);
      boolean succeeded = settings.isSuccess(response.status());
      String summary = "HTTP " + response.status();
      if (!succeeded && response.status() / 100 == 3 && response.location() != null) {
        summary +=
            settings.followRedirects()
                ? " (a redirect that would drop the request's method or body)"
                : " (a redirect, and follow-redirects is not set)";
      }
      // A successful response may hold a credential, and every viewer can read a run's result.
      if (!succeeded || settings.storeResponse()) {
        summary = (summary + " " + tracker.redact(response.body(), response.truncated())).strip();
      }
      context.setResult(summary);
      if (!succeeded) {
        throw toException(summary, response.retryAfter());
      }
    } catch (IllegalArgumentException | GuardedResolver.BlockedAddressException e) {
      throw new NonRetryableException(
          "The request was refused: " + tracker.redact(e.getMessage(), false));
    } catch (IOException e) {
      throw new JobExecutionException("The request failed: " + tracker.redact(e.toString(), false));
    } catch (TimeoutException e) {
      throw new JobExecutionException("No reply within " + Durations.format(settings.timeout()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new JobExecutionException("The request was interrupted");
    }
  }

  private static JobExecutionException toException(String summary, @Nullable Duration retryAfter) {
    String message = requireNonNull(Limits.truncate(summary, MAX_ERROR_LENGTH));
    return retryAfter == null
        ? new JobExecutionException(message)
        : new RetryAfterException(
            message + " (Retry-After: " + Durations.format(retryAfter) + ")", retryAfter);
  }
}
