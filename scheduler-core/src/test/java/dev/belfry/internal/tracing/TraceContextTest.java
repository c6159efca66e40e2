package dev.belfry.internal.tracing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.belfry.model.Limits;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TraceContextTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String PARENT = "00-" + TRACE + "-00f067aa0ba902b7-01";

  @Test
  void headersSurviveARoundTrip() {
    Map<String, String> headers = Map.of("traceparent", PARENT, "tracestate", "vendor=a");

    TraceContext context = TraceContext.read(headers::get);

    assertThat(context.traceId()).isEqualTo(TRACE);
    assertThat(context.isSampled()).isTrue();
    assertThat(context.toHeaders()).isEqualTo(headers);
  }

  @Test
  void aLaterVersionIsReadAndAMalformedStateIsDropped() {
    Map<String, String> headers =
        Map.of("traceparent", "01" + PARENT.substring(2) + "-more", "tracestate", "a=b\r\nHost: c");

    assertThat(TraceContext.read(headers::get).toHeaders())
        .isEqualTo(Map.of("traceparent", PARENT));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        PARENT + "-more",
        PARENT + "\n",
        "ff-" + TRACE + "-00f067aa0ba902b7-01",
        "00-" + TRACE + "-0000000000000000-01",
        "00-00000000000000000000000000000000-00f067aa0ba902b7-01",
        "00-" + TRACE + "-00F067AA0BA902B7-01"
      })
  void aMalformedParentCountsAsAbsent(String parent) {
    assertThat(TraceContext.read(Map.of("traceparent", parent)::get)).isNull();
  }

  @Test
  void metadataThatHasAContextOrIsFullIsUnchanged() {
    TraceContext context = TraceContext.read(Map.of("traceparent", PARENT)::get);
    Map<String, String> traced = Map.of("traceparent", "other");
    Map<String, String> full = Map.of("a", "x".repeat(Limits.MAX_METADATA_LENGTH - 1));

    assertThat(context.addTo(traced)).isEqualTo(traced);
    assertThat(context.addTo(full)).isEqualTo(full);
    assertThat(context.addTo(Map.of("a", "b"))).containsOnlyKeys("a", "traceparent");
  }
}
