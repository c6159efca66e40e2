package dev.belfry.server.api.route;

import dev.belfry.client.wire.Batch;
import dev.belfry.client.wire.Wire;
import dev.belfry.internal.tracing.TraceContext;
import dev.belfry.model.TriggerDefinition;
import dev.belfry.spi.Change;
import io.javalin.http.Context;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The parts of a request that the API reads: of an HTTP request, or of one item of a batch.
 *
 * @param trace null for an item of a batch, which can come from any of its sender's traces
 * @param rawPath percent-encoded, as it was sent
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record ApiRequest(
    String rawPath,
    @Nullable String queryString,
    Map<String, List<String>> queryParameters,
    @Nullable String ifMatch,
    @Nullable String ifNoneMatch,
    @Nullable String idempotencyKey,
    @Nullable TraceContext trace,
    boolean hasJsonContentType,
    byte[] body) {

  public static ApiRequest of(Context http, byte[] body) {
    return new ApiRequest(
        http.req().getRequestURI(),
        http.queryString(),
        http.queryParamMap(),
        http.header("If-Match"),
        http.header("If-None-Match"),
        http.header(Wire.IDEMPOTENCY_KEY),
        TraceContext.read(http::header),
        http.isJson(),
        body);
  }

  public static ApiRequest of(Batch.Item item) {
    return new ApiRequest(
        item.path(),
        null,
        Map.of(),
        null,
        null,
        item.idempotencyKey(),
        null,
        true,
        item.body().getBytes(StandardCharsets.UTF_8));
  }

  /** Returns {@code metadata} with the caller's trace, if the request has one. */
  Map<String, String> addTrace(Map<String, String> metadata) {
    return trace == null ? metadata : trace.addTo(metadata);
  }

  TriggerDefinition addTrace(TriggerDefinition trigger) {
    return trace == null ? trigger : trigger.withMetadata(trace.addTo(trigger.metadata()));
  }

  Change addTrace(Change change) {
    return trace == null
        ? change
        : change.withTriggers(change.triggers().stream().map(this::addTrace).toList());
  }
}
