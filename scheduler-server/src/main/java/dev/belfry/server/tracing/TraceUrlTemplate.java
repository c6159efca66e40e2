package dev.belfry.server.tracing;

import dev.belfry.client.document.TextNormalizer;

/**
 * The address of a trace in a tracing backend, such as https://jaeger.example.com/trace/{traceId}.
 */
public record TraceUrlTemplate(String template) {
  private static final String PLACEHOLDER = "{traceId}";

  public TraceUrlTemplate {
    // Not parsed as a URI, because Grafana's addresses hold JSON.
    if (!template.matches("https?://\\S+") || !template.contains(PLACEHOLDER)) {
      throw new IllegalArgumentException(
          "expected an http or https URL that contains "
              + PLACEHOLDER
              + ", not "
              + TextNormalizer.quote(template));
    }
  }

  /** A trace id consists of letters, digits and hyphens, so it needs no escaping. */
  public String expand(String traceId) {
    return template.replace(PLACEHOLDER, traceId);
  }
}
