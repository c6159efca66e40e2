package dev.belfry.client.document;

import java.time.DateTimeException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A document's field has an invalid value. A jobs file reports it at that field's line. */
public final class InvalidFieldException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String field;
  private final String reason;

  InvalidFieldException(String field, String reason, @Nullable Throwable cause) {
    super(field + ": " + reason, cause);
    this.field = field;
    this.reason = reason;
  }

  /** Runs a conversion, and attributes its failure to {@code field}. */
  static <T> T convertField(String field, Supplier<T> conversion) {
    try {
      return conversion.get();
    } catch (InvalidFieldException e) {
      throw e;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new InvalidFieldException(field, String.valueOf(e.getMessage()), e);
    }
  }

  /** The name of the record component. */
  public String getField() {
    return field;
  }

  /** The message without the field's name. */
  public String getReason() {
    return reason;
  }
}
