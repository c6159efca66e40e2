package dev.belfry.server.builtin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.belfry.RunContext;
import dev.belfry.internal.logging.Redactor;
import dev.belfry.internal.tracing.TraceContext;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One run's request: it expands the references, and follows redirects if the job allows it. */
final class HttpExchange {
  private static final int MAX_REDIRECTS = 5;

  private final HttpSettings settings;
  private final RunContext run;
  private final SecretTracker secrets;
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  /** The headers that a cross-origin redirect keeps. A secret's own hosts govern its header. */
  private final Set<String> crossOriginHeaders = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

  private URI target;
  private String method;
  private @Nullable String body;

  HttpExchange(HttpSettings settings, RunContext run, SecretTracker secrets, String nodeUrl) {
    this.settings = settings;
    this.run = run;
    this.secrets = secrets;
    method = settings.method();
    target =
        Urls.parse(
            expand(settings.url().replace(Template.NODE_URL, nodeUrl), HttpExchange::escapeUrl));
    settings.headers().forEach(this::addHeader);
    crossOriginHeaders.addAll(List.of("Content-Type", "Idempotency-Key"));
    headers.put("Idempotency-Key", run.occurrenceId().toString());
    if (!headers.containsKey(TraceContext.PARENT_HEADER)) {
      TraceContext.findCurrent().ifPresent(trace -> headers.putAll(trace.toHeaders()));
    }
    if (settings.body() != null) {
      String type =
          headers.computeIfAbsent(
              "Content-Type",
              name -> settings.json() ? "application/json" : "text/plain; charset=utf-8");
      body = expand(settings.body(), settings.json() ? Redactor::escapeJson : getEscaper(type));
    }
  }

  private void addHeader(String name, String value) {
    int before = secrets.resolvedCount();
    headers.put(name, expand(value, HttpExchange::checkHeaderValue));
    if (secrets.resolvedCount() > before) {
      crossOriginHeaders.add(name);
    }
  }

  HttpSender.Response execute(HttpSender sender)
      throws IOException, InterruptedException, TimeoutException {
    long deadline = System.nanoTime() + settings.timeout().toNanos();
    secrets.checkTarget(target);
    for (int redirects = 0; ; redirects++) {
      HttpSender.Response response =
          sender.send(
              method, target, headers, body, Duration.ofNanos(deadline - System.nanoTime()));
      run.log(
          secrets.redact(
              method + " " + Urls.getOrigin(target) + " answered " + response.status(), false));
      if (response.location() == null
          || settings.isSuccess(response.status())
          || !settings.followRedirects()
          || !shouldFollow(response.status())) {
        return response;
      }
      if (redirects == MAX_REDIRECTS) {
        throw new IOException("More than " + MAX_REDIRECTS + " redirects");
      }
      applyRedirect(response.status(), response.location());
    }
  }

  /**
   * Browsers turn a POST into a GET at 301 and 302, which would pass for success with no effect.
   */
  private boolean shouldFollow(int status) {
    return switch (status) {
      case 303, 307, 308 -> true;
      case 301, 302 -> method.equals("GET") || method.equals("HEAD");
      default -> false;
    };
  }

  private void applyRedirect(int status, String location) {
    URI next = Urls.resolveRedirect(target, location);
    secrets.checkTarget(next);
    if (!Urls.getOrigin(next).equalsIgnoreCase(Urls.getOrigin(target))) {
      // Any header that is written out in the job may be a credential, meant for no other host.
      headers.keySet().retainAll(crossOriginHeaders);
    }
    if (status == 303 && !method.equals("HEAD")) {
      method = "GET";
      body = null;
      headers.remove("Content-Type");
    }
    target = next;
  }

  private String expand(String text, UnaryOperator<String> escape) {
    return Template.expand(
        text,
        (kind, name) ->
            kind.equals(Template.SECRET)
                ? secrets.resolve(name, escape)
                : escape.apply(Template.getRunVariable(run, name)));
  }

  private static UnaryOperator<String> getEscaper(String contentType) {
    String type = contentType.toLowerCase(Locale.ROOT);
    if (type.contains("x-www-form-urlencoded")) {
      return HttpExchange::escapeUrl;
    }
    return type.contains("json") ? Redactor::escapeJson : UnaryOperator.identity();
  }

  /** Slashes stay, as the secret part of a webhook's address often spans several segments. */
  private static String escapeUrl(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20").replace("%2F", "/");
  }

  private static String checkHeaderValue(String text) {
    if (!HttpSettings.isHeaderValue(text)) {
      throw new IllegalArgumentException("a secret in a header must be one line of ASCII");
    }
    return text;
  }
}
