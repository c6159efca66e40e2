package dev.belfry.server.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.AlertListener;
import dev.belfry.model.Alert;
import dev.belfry.model.Limits;
import dev.belfry.server.builtin.HttpSender;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeoutException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Posts each alert, and throws unless it is accepted. No message holds the URL's credentials. */
public final class AlertWebhook implements AlertListener {
  /** The subscriber's name. It is the same on every node, so that one of them sends each alert. */
  public static final String NAME = "webhook";

  private static final Duration TIMEOUT = Duration.ofSeconds(10);
  private static final int MAX_LOGGED_BODY_LENGTH = 300;

  /** A part of a URL that is long enough to be a credential. */
  private static final Pattern URL_TOKEN = Pattern.compile("[\\w-]{6,}");

  private final HttpSender sender;
  private final WebhookSettings settings;
  private final String cluster;

  public AlertWebhook(HttpSender sender, WebhookSettings settings, String cluster) {
    this.sender = sender;
    this.settings = settings;
    this.cluster = cluster;
  }

  @Override
  public void alert(Alert alert) throws IOException, InterruptedException {
    WebhookRequest request = WebhookRequest.create(settings, cluster, alert, Instant.now());
    String key = UUID.nameUUIDFromBytes((cluster + "\n" + alert.id()).getBytes(UTF_8)).toString();
    Map<String, String> headers =
        Map.of("Content-Type", "application/json; charset=utf-8", "Idempotency-Key", key);
    HttpSender.Response response;
    try {
      response = sender.send("POST", request.url(), headers, request.body(), TIMEOUT);
    } catch (IOException | TimeoutException e) {
      throw new IOException("The alert webhook was not reached: " + e.getClass().getSimpleName());
    }
    boolean isSuccessStatus = response.status() / 100 == 2;
    if (!isSuccessStatus || !settings.format().isAccepted(response.body())) {
      throw new IOException(
          "The alert webhook answered "
              + response.status()
              + (isSuccessStatus ? " but did not accept the message; check its format: " : ": ")
              + Limits.truncate(redact(response.body(), settings.url()), MAX_LOGGED_BODY_LENGTH));
    }
  }

  /** An error page may repeat the path or the query of {@code url}. */
  private static String redact(String body, URI url) {
    String pathAndQuery =
        url.getPath() + " " + String.valueOf(url.getQuery()).replaceAll("(^|&)\\w+=", " ");
    return URL_TOKEN
        .matcher(pathAndQuery)
        .results()
        .map(MatchResult::group)
        .reduce(body, (text, token) -> text.replace(token, "[secret]"))
        .replaceAll("[\\s\\p{Cntrl}]+", " ");
  }
}
