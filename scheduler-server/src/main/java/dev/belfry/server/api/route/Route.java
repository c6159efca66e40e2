package dev.belfry.server.api.route;

import static java.util.Objects.requireNonNull;

import dev.belfry.client.wire.Bodies;
import dev.belfry.client.wire.Wire;
import dev.belfry.jdbc.internal.page.Slice;
import dev.belfry.model.Limits;
import dev.belfry.server.access.Command;
import dev.belfry.server.access.Permission;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JavaType;

/** One operation of the API. It is served, and described in the OpenAPI document, from this. */
public final class Route {
  /** How a call is run. */
  public enum Mode {
    READ,
    /** In one transaction with its audit entries and its idempotency key. */
    WRITE,
    /** Several writes, which go only through group commit. */
    BATCH,
    /** A worker's call: never queued behind reads or writes, and not audited. */
    DISPATCH,
    /** A worker's call that waits, on a virtual thread. */
    LONG_POLL
  }

  /** A query parameter. */
  record Parameter(String name, Class<?> type, String description) {}

  public final String method;
  public final String path;
  public final Mode mode;
  public final Permission permission;
  final String summary;
  final List<Parameter> parameters = new ArrayList<>();

  @Nullable Class<?> body;
  Function<ApiCall, Object> reader = call -> Wire.readRequest(call.bytes(), requireNonNull(body));
  @Nullable JavaType reply;
  int status = 204;

  /** Whether it addresses one definition, and so returns an ETag or accepts If-Match. */
  boolean versioned;

  /** Selects the part of a reply that is stored with its idempotency key. */
  UnaryOperator<Object> storedReplyFilter = UnaryOperator.identity();

  Function<ApiCall, @Nullable Object> handler = call -> null;

  /** Null unless the route {@link #submits} a command. */
  @Nullable Function<ApiCall, CommandRoute.Bound<?>> commandBinder;

  /** Null unless the route {@link #authorizesWorker}. */
  @Nullable Consumer<ApiCall> workerCheck;

  Route(String method, String path, Mode mode, Permission permission, String summary) {
    this.method = method;
    this.path = path;
    this.mode = mode;
    this.permission = permission;
    this.summary = summary;
  }

  Route query(String name, Class<?> type, String description) {
    parameters.add(new Parameter(name, type, description));
    return this;
  }

  /** A key in two parameters, as {@link ApiCall#queryKey} reads it. */
  Route queryKey(String name) {
    return query(name, String.class, "Only those of the " + name + " with this name")
        .query(name + "Group", String.class, "The group of that " + name + ". Default: DEFAULT");
  }

  private Route takesCursor() {
    return query("cursor", String.class, "The \"next\" of the previous page");
  }

  private Route paged() {
    return takesCursor()
        .query(
            "limit",
            Integer.class,
            "Items in the page, from 1 to "
                + Limits.MAX_PAGE_SIZE
                + ". Default: "
                + ApiCall.DEFAULT_PAGE_SIZE);
  }

  public Route takes(Class<?> type) {
    body = type;
    return this;
  }

  /** Takes a text, which is parsed before the transaction begins. */
  Route takesText(Function<ApiCall, Object> parser) {
    reader = parser;
    return takes(String.class);
  }

  Route versioned() {
    versioned = true;
    return this;
  }

  /** Admits a worker that is limited to queues, unless {@code check} throws. */
  Route authorizesWorker(Consumer<ApiCall> check) {
    workerCheck = check;
    return this;
  }

  Route storesReplyAs(UnaryOperator<Object> part) {
    storedReplyFilter = part;
    return this;
  }

  <R> CommandRoute<R> submits(Function<ApiCall, Command<R>> parser) {
    return new CommandRoute<>(this, parser);
  }

  /** Whether {@code rawPath}, which has no query, fits this route's template. */
  public boolean matches(String requestMethod, String rawPath) {
    if (!method.equals(requestMethod) || rawPath.contains("?")) {
      return false;
    }
    String[] expected = (Wire.BASE + path).split("/", -1);
    String[] actual = rawPath.split("/", -1);
    return expected.length == actual.length
        && IntStream.range(0, actual.length)
            .allMatch(i -> expected[i].startsWith("{") || expected[i].equals(actual[i]));
  }

  void does(Consumer<ApiCall> action) {
    handler =
        call -> {
          action.accept(call);
          return null;
        };
  }

  public <T> void returns(Class<T> type, Function<ApiCall, T> function) {
    setHandler(200, Wire.type(type), function::apply);
  }

  <T> void creates(Class<T> type, Function<ApiCall, T> function) {
    setHandler(201, Wire.type(type), function::apply);
  }

  /** Answers with a whole list. */
  public <T> void lists(Class<T> item, Function<ApiCall, List<T>> function) {
    setHandler(200, Wire.pageOf(item), call -> new Bodies.Page<>(function.apply(call), null));
  }

  /** Answers with a page, whose last item gives the cursor of the next. */
  <T> void pages(Class<T> item, Function<ApiCall, Slice<T>> function, Function<T, String> cursor) {
    paged()
        .setHandler(
            200, Wire.pageOf(item), call -> toPage(function.apply(call), call.limit(), cursor));
  }

  /** As {@link #pages}, for a list that takes no limit: only the byte limit ends a page. */
  <T> void pagesByBytes(
      Class<T> item, Function<ApiCall, Slice<T>> function, Function<T, String> cursor) {
    takesCursor()
        .setHandler(
            200,
            Wire.pageOf(item),
            call -> toPage(function.apply(call), Integer.MAX_VALUE, cursor));
  }

  private static <T> Bodies.Page<T> toPage(Slice<T> slice, int limit, Function<T, String> cursor) {
    List<T> items = slice.items();
    boolean mayHaveMore = slice.truncated() || items.size() >= limit;
    return new Bodies.Page<>(
        items, mayHaveMore ? cursor.apply(items.getLast()) : null, slice.truncated() ? true : null);
  }

  void setHandler(int code, JavaType type, Function<ApiCall, @Nullable Object> function) {
    status = code;
    reply = type;
    handler = function;
  }

  public int getStatus() {
    return status;
  }

  public UnaryOperator<Object> getStoredReplyFilter() {
    return storedReplyFilter;
  }

  public Function<ApiCall, @Nullable Object> getHandler() {
    return handler;
  }

  public @Nullable Function<ApiCall, CommandRoute.Bound<?>> getCommandBinder() {
    return commandBinder;
  }
}
