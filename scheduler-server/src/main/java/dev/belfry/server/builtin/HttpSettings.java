package dev.belfry.server.builtin;

import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.TextNormalizer;
import dev.belfry.internal.json.Json;
import dev.belfry.server.document.Fields;
import dev.belfry.server.document.Value;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/**
 * The settings of an http job.
 *
 * @param json whether the body is JSON, so that what is put into it must be escaped
 * @param success statuses and ranges of them, such as "200-299"
 * @param storeResponse whether the body of a successful response is stored as the run's result
 */
record HttpSettings(
    String url,
    String method,
    Map<String, String> headers,
    @Nullable String body,
    boolean json,
    Duration timeout,
    List<String> success,
    boolean followRedirects,
    boolean storeResponse) {
  static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(30);

  private static final List<String> KEYS =
      List.of(
          "url",
          "method",
          "headers",
          "body",
          "json",
          "timeout",
          "success",
          "follow-redirects",
          "store-response");
  private static final List<String> DEFAULT_SUCCESS = List.of("200-299");
  private static final Pattern HEADER_NAME = Pattern.compile("[-!#$%&'*+.^_`|~0-9A-Za-z]+");
  private static final Pattern HEADER_VALUE = Pattern.compile("[\\t\\x20-\\x7E]*");
  private static final Pattern AFTER_ORIGIN = Pattern.compile("(?s)(?<!:|:/)[/?#].*");
  private static final Pattern STATUSES = Pattern.compile("[1-5]\\d\\d(-[1-5]\\d\\d)?");
  private static final Set<String> RESERVED_HEADERS =
      Set.of("content-length", "transfer-encoding", "host", "idempotency-key");

  private enum Method {
    GET,
    HEAD,
    POST,
    PUT,
    PATCH,
    DELETE,
    OPTIONS
  }

  static HttpSettings read(Value value) {
    if (!value.isMap()) {
      String url = value.as(HttpSettings::parseUrl);
      return new HttpSettings(
          url, "GET", Map.of(), null, false, DEFAULT_TIMEOUT, DEFAULT_SUCCESS, false, false);
    }
    Fields fields = value.fields(KEYS);
    String url = fields.get("url").as(HttpSettings::parseUrl);
    boolean json = fields.has("json");
    String body = null;
    if (json || fields.has("body")) {
      Value given = fields.get(fields.oneOf(List.of("body", "json")));
      if (!json && (given.isMap() || given.isList())) {
        throw given.error("a body is text. Put it in quotes, or use 'json' in place of 'body'");
      }
      body =
          given.checked(() -> Template.validate(json ? readJsonBody(given) : given.text(), true));
    }
    Method method =
        fields
            .find("method")
            .map(given -> given.choice(Method.class))
            .orElse(body == null ? Method.GET : Method.POST);
    if (method == Method.GET || method == Method.HEAD) {
      fields.refuse("cannot go with the method " + method, List.of("body", "json"));
    }
    Duration timeout = fields.find("timeout").map(Value::span).orElse(DEFAULT_TIMEOUT);
    List<String> success =
        fields.items("success").stream()
            .map(item -> item.as(HttpSettings::parseStatusRange))
            .toList();
    return new HttpSettings(
        url,
        method.name(),
        fields.find("headers").map(HttpSettings::parseHeaders).orElse(Map.of()),
        body,
        json,
        timeout,
        success.isEmpty() ? DEFAULT_SUCCESS : success,
        fields.find("follow-redirects").map(Value::bool).orElse(false),
        fields.find("store-response").map(Value::bool).orElse(false));
  }

  /** The stored form, without what is left at its default. */
  Map<String, Object> toJobData() {
    Map<String, Object> data = new HashMap<>(Map.of("url", url, "method", method));
    if (!headers.isEmpty()) {
      data.put("headers", headers);
    }
    if (body != null && json) {
      // As text, since job data would turn an amount of 1.10 into the double 1.1.
      data.put("json", body);
    } else if (body != null) {
      data.put("body", body);
    }
    if (!timeout.equals(DEFAULT_TIMEOUT)) {
      data.put("timeout", Durations.format(timeout));
    }
    if (!success.equals(DEFAULT_SUCCESS)) {
      data.put("success", success);
    }
    if (followRedirects) {
      data.put("follow-redirects", true);
    }
    if (storeResponse) {
      data.put("store-response", true);
    }
    return data;
  }

  /** The origin of its URL, and each secret that it refers to. */
  List<String> listCapabilities() {
    return Stream.concat(
            Stream.of("the host " + AFTER_ORIGIN.matcher(url).replaceFirst("")),
            Stream.concat(Stream.of(url, requireNonNullElse(body, "")), headers.values().stream())
                .flatMap(Template::findSecretNames)
                .map(name -> "the secret " + name))
        .toList();
  }

  boolean isSuccess(int status) {
    return success.stream()
        .anyMatch(range ->
            status >= Integer.parseInt(range.substring(0, 3))
                && status <= Integer.parseInt(range.substring(range.length() - 3)));
  }

  static boolean isHeaderValue(String text) {
    return HEADER_VALUE.matcher(text).matches();
  }

  /** Text under 'json' is JSON already. */
  private static String readJsonBody(Value given) {
    if (given.isMap() || given.isList()) {
      return given.json();
    }
    try {
      Json.MAPPER.readTree(given.text());
      return given.text();
    } catch (JacksonException e) {
      throw given.error("expected keys and values, a list, or valid JSON in quotes");
    }
  }

  private static String parseUrl(String input) {
    String url = input.strip();
    boolean isNodeUrl = url.startsWith(Template.NODE_URL + "/");
    String absoluteUrl =
        isNodeUrl ? "http://localhost" + url.substring(Template.NODE_URL.length()) : url;
    if (absoluteUrl.matches("(?s)[^/]*+(//[^/?#$]*+)?\\$\\{.*")) {
      throw new IllegalArgumentException("the URL's host must be written out");
    }
    Urls.parse(Template.expand(Template.validate(absoluteUrl, true), (kind, name) -> "x"));
    return url;
  }

  private static Map<String, String> parseHeaders(Value value) {
    Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    value
        .entries()
        .forEach((name, given) -> {
          String text = given.as(input -> Template.validate(input.strip(), true));
          if (!HEADER_NAME.matcher(name).matches()) {
            throw given.error(TextNormalizer.quote(name) + " is not a header's name");
          } else if (RESERVED_HEADERS.contains(name.toLowerCase(Locale.ROOT))) {
            throw given.error("Belfry sets this header itself");
          } else if (!isHeaderValue(text)) {
            throw given.error("a header's value must be one line of ASCII");
          } else if (Template.expand(text, (kind, key) -> "").contains("${")) {
            throw given.error("environment variables are not read here. Use ${secret:NAME}");
          } else if (headers.put(name, text) != null) {
            throw given.error("this header is given twice");
          }
        });
    return headers;
  }

  private static String parseStatusRange(String input) {
    String range =
        TextNormalizer.normalize(input).replace(" ", "").replaceFirst("(?i)^(\\d)xx$", "$100-$199");
    if (!STATUSES.matcher(range).matches()
        || range.substring(0, 3).compareTo(range.substring(range.length() - 3)) > 0) {
      throw new IllegalArgumentException(
          "expected a status such as 200, 2xx or 200-204, not " + TextNormalizer.quote(input));
    }
    return range;
  }
}
