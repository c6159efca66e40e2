package dev.belfry.internal.step;

import dev.belfry.internal.json.Json;
import dev.belfry.internal.json.PayloadCodec;
import dev.belfry.model.Limits;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.json.JsonMapper;

/** The JSON of step results and signal payloads. Each method throws IllegalArgumentException. */
public final class StepCodec {
  /** Leaves room for the envelope within the REST API's limit. */
  private static final int MAX_DEPTH = 100;

  private static final JsonMapper MAPPER =
      Json.newBuilder(StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build()).build();

  private StepCodec() {}

  public static @Nullable String encodePayload(@Nullable Object payload) {
    return encode("signal's payload", payload);
  }

  /** {@code what} names the value in an error. */
  static @Nullable String encode(String what, @Nullable Object value) {
    String json;
    try {
      json = PayloadCodec.write(value);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("The " + what + " cannot be stored. " + e.getMessage(), e);
    }
    return check(what, json);
  }

  @SuppressWarnings("NullAway") // It is null only if the job or the sender gave null.
  static <T> T decode(String what, @Nullable String json, Class<T> type) {
    try {
      return json == null ? null : PayloadCodec.read(json, type);
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException("The " + what + " is unreadable. " + e.getMessage(), e);
    }
  }

  /** Returns {@code json} if it is one JSON value within the limits, and null for JSON's null. */
  public static @Nullable String check(String what, @Nullable String json) {
    if (json == null) {
      return null;
    }
    Limits.checkText(what, json, Limits.MAX_STEP_RESULT_LENGTH);
    try (JsonParser in = MAPPER.createParser(json)) {
      if (in.nextToken() == null || in.skipChildren().nextToken() != null) {
        throw new IllegalArgumentException("The " + what + " must be exactly one JSON value");
      }
    } catch (JacksonException e) {
      throw new IllegalArgumentException(
          "The " + what + " must be valid JSON with at most " + MAX_DEPTH + " levels of nesting");
    }
    return json.strip().equals("null") ? null : json;
  }
}
