package dev.belfry.server.dashboard.web;

import dev.belfry.model.BelfryException;
import java.time.DateTimeException;
import java.util.function.Supplier;

/** Invalid input in one field of a form. The browser shows the message beside that field. */
public final class FieldException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  private final String field;

  /** {@code field} is the name of the form's input. */
  public FieldException(String field, String message) {
    super(message);
    this.field = field;
  }

  public String getField() {
    return field;
  }

  /** Calls {@code work}, and attributes its rejection of a value to {@code field}. */
  public static <T> T attributeTo(String field, Supplier<T> work) {
    try {
      return work.get();
    } catch (FieldException attributed) {
      throw attributed;
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new FieldException(field, String.valueOf(e.getMessage()));
    } catch (BelfryException e) {
      throw switch (e.reason()) {
        case INVALID, EXISTS, CONFLICT -> new FieldException(field, String.valueOf(e.getMessage()));
        case NOT_FOUND, STALE, FENCED, DENIED, UNAVAILABLE -> e;
      };
    }
  }
}
