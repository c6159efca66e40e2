package dev.belfry.server.tracing;

import dev.belfry.JobInterceptor;
import dev.belfry.server.builtin.Urls;
import dev.belfry.telemetry.OpenTelemetryTracing;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigurationException;
import java.net.URI;
import java.util.Map;
import org.slf4j.bridge.SLF4JBridgeHandler;

/** Sends the spans of a server's runs to an OTLP/HTTP endpoint. Closing it flushes them. */
public final class TraceExporter implements AutoCloseable {
  private final OpenTelemetrySdk sdk;

  /** The standard {@code OTEL_} variables set the sampler, the headers and the resource. */
  public TraceExporter(URI endpoint, String nodeName) {
    // The SDK reports a failed export through java.util.logging.
    SLF4JBridgeHandler.removeHandlersForRootLogger();
    SLF4JBridgeHandler.install();
    try {
      sdk =
          AutoConfiguredOpenTelemetrySdk.builder()
              .disableShutdownHook()
              .addPropertiesSupplier(() -> Map.of("otel.service.name", "belfry"))
              .addResourceCustomizer((resource, _) ->
                  resource.toBuilder().put("service.instance.id", nodeName).build())
              .addPropertiesCustomizer(_ ->
                  Map.of(
                      "otel.traces.exporter", "otlp",
                      "otel.exporter.otlp.traces.protocol", "http/protobuf",
                      "otel.exporter.otlp.traces.endpoint", endpoint.toString(),
                      "otel.metrics.exporter", "none",
                      "otel.logs.exporter", "none"))
              .build()
              .getOpenTelemetrySdk();
    } catch (ConfigurationException e) {
      throw new IllegalArgumentException("An OTEL_ variable is invalid: " + e.getMessage(), e);
    }
  }

  /** Parses a collector's base URL, or its URL for traces, and returns the latter. */
  public static URI parseEndpoint(String url) {
    return Urls.parse(url.strip().replaceFirst("(/v1/traces)?/?$", "/v1/traces"));
  }

  public JobInterceptor createInterceptor() {
    return OpenTelemetryTracing.createInterceptor(sdk);
  }

  @Override
  public void close() {
    sdk.close();
  }
}
