package dev.belfry.server.api.route;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.service.ServerStore;
import dev.belfry.model.Key;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Access;
import dev.belfry.server.access.Caller;
import dev.belfry.server.access.Operations;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A request, as its route's handler sees it. Bad input throws IllegalArgumentException. */
public final class ApiCall {
  /** The size of a page, unless the request gives one. */
  static final int DEFAULT_PAGE_SIZE = 100;

  private static final Pattern VERSION = Pattern.compile("(?:W/)?\"?([1-9][0-9]{0,17})\"?");

  public final Caller caller;

  /** In a write, a view of its transaction. */
  ServerStore store;

  Operations operations;

  /** The version for the reply's ETag. */
  @Nullable Long version;

  public final Route route;
  public final ApiRequest request;
  private @Nullable Object body;
  private @Nullable Instant now;

  public ApiCall(Route route, ApiRequest request, Caller caller, Access access) {
    this.route = route;
    this.request = request;
    this.caller = caller;
    store = access.store();
    operations = access.operations(caller);
  }

  /** Makes the handler work in a write's transaction. */
  public void joinTransaction(ServerStore view, Operations viewOperations) {
    store = view;
    operations = viewOperations;
  }

  public @Nullable Long getVersion() {
    return version;
  }

  /** Refuses input that the route would silently ignore, and parses the body. */
  public void parseRequest() {
    List<String> known = route.parameters.stream().map(Route.Parameter::name).toList();
    request
        .queryParameters()
        .forEach((name, values) -> {
          if (!name.isEmpty() && !known.contains(name)) {
            throw new IllegalArgumentException(
                "Unknown parameter \""
                    + name
                    + "\"; this call takes "
                    + (known.isEmpty() ? "none" : String.join(", ", known)));
          }
          if (values.size() > 1) {
            throw new IllegalArgumentException("The parameter \"" + name + "\" is given twice");
          }
        });
    byte[] bytes = request.body();
    if (route.mode == Route.Mode.WRITE && !route.versioned && expectedVersion() != null) {
      throw new IllegalArgumentException(
          "Only PUT and DELETE of one definition take If-Match or If-None-Match");
    }
    if (route.body != null) {
      body = route.reader.apply(this);
    } else if (bytes.length > 0
        && !Wire.read(bytes, JsonNode.class).equals(Wire.MAPPER.createObjectNode())) {
      throw new IllegalArgumentException("This call takes no body");
    }
  }

  /** Runs the route's handler, to which the store shows only what is in the caller's scope. */
  public @Nullable Object invokeHandler() {
    return caller
        .callFiltered(route.permission, () -> Optional.ofNullable(route.handler.apply(this)))
        .orElse(null);
  }

  /** An absent body is equivalent to an empty object. */
  public byte[] bytes() {
    byte[] bytes = request.body();
    return bytes.length == 0 && route.body != String.class ? new byte[] {'{', '}'} : bytes;
  }

  public <T> T body(Class<T> type) {
    return type.cast(requireNonNull(body));
  }

  /** Javalin's own path parameters lose a literal "%2B", so this decodes the raw path. */
  String path(String name) {
    int index = List.of((Wire.BASE + route.path).split("/", -1)).indexOf("{" + name + "}");
    String raw = request.rawPath().split("/", -1)[index];
    return Limits.checkName(
        name, URLDecoder.decode(raw.replace("+", "%2B"), StandardCharsets.UTF_8));
  }

  <T> T path(String name, Function<String, T> parser) {
    return parse(name, path(name), parser);
  }

  /** The key that the path names. */
  Key key() {
    return route.path.contains("{group}")
        ? new Key(path("group"), path("name"))
        : Key.of(path("name"));
  }

  @Nullable String query(String name) {
    List<String> values = request.queryParameters().getOrDefault(name, List.of());
    return values.isEmpty() ? null : values.getFirst();
  }

  <T> @Nullable T query(String name, Function<String, T> parser) {
    String text = query(name);
    return text == null ? null : parse(name, text, parser);
  }

  /** A parameter that is spelt as it would be in JSON, such as a time or a constant. */
  <T> @Nullable T queryAs(String name, Class<T> type) {
    // An unescaped "+" in a time's offset arrives as a space.
    return query(name, text -> Wire.readText(text.replace(' ', '+'), type));
  }

  /** A parameter without a value counts as true. */
  boolean flag(String name) {
    return "".equals(query(name)) || Boolean.TRUE.equals(queryAs(name, Boolean.class));
  }

  @Nullable Key queryKey(String name) {
    String named = query(name);
    String group = query(name + "Group");
    if (named == null && group != null) {
      throw new IllegalArgumentException(
          "The parameter \"" + name + "Group\" needs \"" + name + "\"");
    }
    return named == null ? null : new Key(requireNonNullElse(group, Key.DEFAULT_GROUP), named);
  }

  int limit() {
    int limit = requireNonNullElse(query("limit", Integer::valueOf), DEFAULT_PAGE_SIZE);
    Limits.checkPageSize(limit);
    return limit;
  }

  /** The version that If-Match asks for, 0 for {@code If-None-Match: *}, and otherwise null. */
  public @Nullable Long expectedVersion() {
    String match = request.ifMatch();
    String noneMatch = request.ifNoneMatch();
    if (match == null && noneMatch == null) {
      return null;
    }
    if (match == null && "*".equals(noneMatch)) {
      return 0L;
    }
    Matcher tag = VERSION.matcher(requireNonNullElse(match, ""));
    if (noneMatch != null || !tag.matches()) {
      throw new IllegalArgumentException(
          "Send either If-Match with one ETag, such as \"3\", or If-None-Match: *");
    }
    return Long.valueOf(tag.group(1));
  }

  /** The store's time, the same throughout the call. */
  Instant now() {
    if (now == null) {
      now = store.cluster().now();
    }
    return now;
  }

  private static <T> T parse(String name, String text, Function<String, T> parser) {
    try {
      return parser.apply(text);
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException("Bad \"" + name + "\": expected a whole number", e);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new IllegalArgumentException("Bad \"" + name + "\": " + e.getMessage(), e);
    }
  }

  public ServerStore getStore() {
    return store;
  }
}
