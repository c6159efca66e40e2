package dev.belfry.client;

import dev.belfry.client.wire.Wire;
import dev.belfry.model.BelfryException;
import dev.belfry.model.Key;
import dev.belfry.model.Kind;
import dev.belfry.model.Limits;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One request to the REST API, with its timeout and retry policy. */
final class Request {
  /** What follows a failed attempt. */
  enum RetryPolicy {
    /** Nothing. The next call goes to another server. */
    ONCE,
    /** The other servers are tried, each once. */
    EACH_SERVER,
    /** The servers are tried in turn until the client's retry timeout. */
    UNTIL_TIMEOUT
  }

  /** The retry timeout runs from here, and so includes an attempt in a batch. */
  final long createdAtNanos = System.nanoTime();

  final String method;
  final StringBuilder target;
  byte[] body = {};
  RetryPolicy retryPolicy = RetryPolicy.UNTIL_TIMEOUT;
  Duration timeout = Duration.ofSeconds(10);
  @Nullable String idempotencyKey;
  boolean interruptible;

  /** Each {@code {}} in the path takes one of the names. */
  Request(String method, String path, Object... names) {
    this.method = method;
    target = new StringBuilder(Wire.BASE).append(path);
    for (Object name : names) {
      int at = target.indexOf("{}");
      target.replace(at, at + 2, encode(Limits.checkName("name", name.toString())));
    }
  }

  static Request get(String path, Object... names) {
    return new Request("GET", path, names);
  }

  /** A POST that changes nothing, or can be repeated as it is. */
  static Request post(String path, Object... names) {
    return new Request("POST", path, names);
  }

  /** A write with an idempotency key, which takes effect once however often it is sent. */
  static Request write(String method, String path, Object... names) {
    Request request = new Request(method, path, names);
    request.idempotencyKey = UUID.randomUUID().toString();
    return request;
  }

  /** The collection of a kind of definition, such as "/jobs". */
  static String getCollectionPath(Kind kind) {
    return "/" + kind.name().toLowerCase(Locale.ROOT) + "s";
  }

  /** The groups of a kind of definition, such as "/job-groups". */
  static String getGroupsPath(Kind kind) {
    return "/" + requirePausable(kind).name().toLowerCase(Locale.ROOT) + "-groups";
  }

  static Kind requirePausable(Kind kind) {
    if (kind == Kind.CALENDAR) {
      throw BelfryException.invalid("Calendars have no groups, and cannot be paused");
    }
    return kind;
  }

  static String getPauseSuffix(boolean paused) {
    return paused ? "/pause" : "/resume";
  }

  /** Adds a query parameter, unless its value is null. */
  Request with(String name, @Nullable Object value) {
    if (value != null) {
      target
          .append(target.indexOf("?") < 0 ? '?' : '&')
          .append(name)
          .append('=')
          .append(encode(value.toString()));
    }
    return this;
  }

  /** Adds a key as two parameters, such as {@code job} and {@code jobGroup}. */
  Request withKey(String name, @Nullable Key key) {
    return key == null ? this : with(name, key.name()).with(name + "Group", key.group());
  }

  Request body(Object value) {
    body = Wire.write(value);
    if (body.length > Wire.MAX_BODY_BYTES) {
      throw BelfryException.invalid(
          "The request has "
              + body.length
              + " bytes; the limit is "
              + Wire.MAX_BODY_BYTES
              + ". Split the call.");
    }
    timeout = timeout.plusMillis(body.length / 200);
    return this;
  }

  Request withRetryPolicy(RetryPolicy policy) {
    retryPolicy = policy;
    return this;
  }

  /** Sets how long the first attempt may take. */
  Request withTimeout(Duration length) {
    timeout = length;
    return this;
  }

  private static String encode(String text) {
    String encoded = URLEncoder.encode(text, StandardCharsets.UTF_8).replace("+", "%20");
    return text.equals(".") || text.equals("..") ? encoded.replace(".", "%2E") : encoded;
  }
}
