package dev.belfry.jdbc.internal.sql;

import dev.belfry.time.BusinessDates;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One row of a result, read column by column from the left. */
public final class Row {
  /** Turns a row into a value. */
  @FunctionalInterface
  public interface Reader<T> {
    T read(Row row) throws SQLException;
  }

  private final ResultSet results;
  private int column;

  Row(ResultSet results) {
    this.results = results;
  }

  boolean next() throws SQLException {
    column = 0;
    return results.next();
  }

  public String getString() throws SQLException {
    return results.getString(++column);
  }

  public @Nullable String getNullableString() throws SQLException {
    return results.getString(++column);
  }

  public long getLong() throws SQLException {
    return results.getLong(++column);
  }

  public int getInt() throws SQLException {
    return results.getInt(++column);
  }

  public @Nullable Long getNullableLong() throws SQLException {
    long value = results.getLong(++column);
    return results.wasNull() ? null : (Long) value;
  }

  public @Nullable Double getNullableDouble() throws SQLException {
    double value = results.getDouble(++column);
    return results.wasNull() ? null : (Double) value;
  }

  public Instant getInstant() throws SQLException {
    return Instant.ofEpochMilli(getLong());
  }

  public @Nullable Instant getNullableInstant() throws SQLException {
    long value = results.getLong(++column);
    return results.wasNull() ? null : Instant.ofEpochMilli(value);
  }

  /** Null reads as false. */
  public boolean getBoolean() throws SQLException {
    return results.getBoolean(++column);
  }

  public @Nullable Boolean getNullableBoolean() throws SQLException {
    return (Boolean) results.getObject(++column);
  }

  public UUID getUuid() throws SQLException {
    return (UUID) results.getObject(++column);
  }

  public @Nullable UUID getNullableUuid() throws SQLException {
    return (UUID) results.getObject(++column);
  }

  public List<String> getStrings() throws SQLException {
    return List.of((String[]) results.getArray(++column).getArray());
  }

  public List<Long> getLongs() throws SQLException {
    return List.of((Long[]) results.getArray(++column).getArray());
  }

  public byte @Nullable [] getNullableBytes() throws SQLException {
    return results.getBytes(++column);
  }

  /** Passes over columns. */
  public void skip(int columnCount) {
    column += columnCount;
  }

  /** Reads two columns of epoch days. Null if the first is null. */
  public @Nullable BusinessDates getNullableDates() throws SQLException {
    Long date = getNullableLong();
    Long previous = getNullableLong();
    return date == null
        ? null
        : new BusinessDates(
            LocalDate.ofEpochDay(date), previous == null ? null : LocalDate.ofEpochDay(previous));
  }
}
