package dev.belfry.client.wire;

import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.TokenStreamLocation;
import tools.jackson.core.exc.InputCoercionException;
import tools.jackson.core.exc.StreamConstraintsException;
import tools.jackson.core.exc.StreamReadException;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.exc.InvalidNullException;
import tools.jackson.databind.exc.InvalidTypeIdException;
import tools.jackson.databind.exc.MismatchedInputException;
import tools.jackson.databind.exc.UnrecognizedPropertyException;

/** Says why a body cannot be read, in the API's terms rather than Java's, and quotes no data. */
final class JsonErrorFormatter {
  private JsonErrorFormatter() {}

  static String formatError(JacksonException failure) {
    if (failure instanceof DatabindException mapping
        && !(mapping.getCause() instanceof StreamReadException)
        && !(mapping.getCause() instanceof StreamConstraintsException)) {
      String path = formatPath(mapping);
      return (path.isEmpty() ? "The body" : path) + ": " + formatReason(mapping);
    }
    Throwable cause = failure instanceof DatabindException ? failure.getCause() : failure;
    if (cause instanceof StreamConstraintsException limit) {
      return "The body is past a limit: "
          + limit.getOriginalMessage().replaceAll(", from `.*`", "");
    }
    if (cause instanceof StreamReadException syntax && syntax.getLocation() != null) {
      TokenStreamLocation at = syntax.getLocation();
      JsonParser parser = syntax.processor();
      String field = parser == null ? null : parser.streamReadContext().currentName();
      return "The body is not valid JSON at line "
          + at.getLineNr()
          + ", column "
          + at.getColumnNr()
          + (field == null ? "" : ", at the field \"" + field + "\"")
          + (syntax instanceof InputCoercionException
              ? ": the number is out of range"
              : ": the syntax is wrong, or a field is repeated");
    }
    return "The body is not valid JSON in UTF-8";
  }

  private static String formatPath(DatabindException failure) {
    StringBuilder path = new StringBuilder();
    for (JacksonException.Reference step : failure.getPath()) {
      if (step.getPropertyName() == null) {
        path.append('[').append(step.getIndex()).append(']');
      } else {
        path.append(path.isEmpty() ? "" : ".").append(step.getPropertyName());
      }
    }
    return path.toString();
  }

  static String formatReason(DatabindException failure) {
    if (failure instanceof UnrecognizedPropertyException unknown) {
      return "unknown field; the known ones are "
          + unknown.getKnownPropertyIds().stream()
              .map(String::valueOf)
              .sorted()
              .collect(Collectors.joining(", "));
    }
    if (failure instanceof InvalidTypeIdException) {
      return "\"type\" is missing or unknown";
    }
    // A missing field is noticed at the end of its object.
    if (failure instanceof InvalidNullException
        || (failure instanceof MismatchedInputException missing
            && missing.getCurrentToken() == JsonToken.END_OBJECT)) {
      return "a value is required";
    }
    if (failure.getCause() instanceof RuntimeException refusal) {
      return String.valueOf(refusal.getMessage());
    }
    if (failure instanceof MismatchedInputException mismatch && mismatch.getTargetType() != null) {
      return "expected " + describeType(mismatch.getTargetType());
    }
    return failure.getOriginalMessage();
  }

  private static String describeType(Class<?> type) {
    if (type.isEnum()) {
      return "one of " + Wire.text(type.getEnumConstants());
    }
    if (Collection.class.isAssignableFrom(type)) {
      return "an array";
    }
    return type.isRecord() || type.isInterface() || Map.class.isAssignableFrom(type)
        ? "one object"
        : "a value of type " + type.getSimpleName().toLowerCase(Locale.ROOT);
  }
}
