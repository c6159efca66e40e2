package dev.belfry.jdbc.internal.sql;

import dev.belfry.time.BusinessDates;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A statement with values for its parameters. */
public class Call {
  final Sql sql;
  private final Map<String, @Nullable Object> values = new HashMap<>();

  Call(Sql sql) {
    this.sql = sql;
  }

  /** Sets a parameter. An instant becomes epoch milliseconds, and an enum its name. */
  public final Call with(String name, @Nullable Object value) {
    values.put(
        name,
        value instanceof Instant time
            ? (Object) time.toEpochMilli()
            : value instanceof Enum<?> constant ? constant.name() : value);
    return this;
  }

  /** This call as part of a larger statement. The added text has no parameters. */
  public final Call wrap(String prefix, String suffix) {
    Call wrapped = new Sql(prefix + sql.text + suffix).call();
    wrapped.sql.names.addAll(sql.names);
    wrapped.values.putAll(values);
    return wrapped;
  }

  /**
   * This call with {@code text}, whose first placeholders are new and get {@code leadingValues}.
   */
  final Call replaceText(String text, List<Object> leadingValues) {
    Call replaced = new Sql(text).call();
    for (Object value : leadingValues) {
      String name = Integer.toString(replaced.sql.names.size());
      replaced.sql.names.add(name);
      replaced.values.put(name, value);
    }
    replaced.sql.names.addAll(sql.names);
    replaced.values.putAll(values);
    return replaced;
  }

  /** Sets a text array. */
  public final Call withStrings(String name, Collection<String> elements) {
    return with(name, elements.toArray(String[]::new));
  }

  /** Sets a bigint array. */
  public final Call withLongs(String name, Collection<Long> elements) {
    return with(name, elements.stream().mapToLong(Long::longValue).toArray());
  }

  /** The text of an array of numbers, for a column whose elements are arrays. */
  public static String toArrayLiteral(Collection<Long> elements) {
    return elements.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
  }

  /** Null for {@code defaultValue}, which the statement restores, so most columns are not sent. */
  public static <T> @Nullable T nullIfDefault(@Nullable T value, @Nullable T defaultValue) {
    return Objects.equals(value, defaultValue) ? null : value;
  }

  /** Binds the values from {@code index} on, and returns the next free index. */
  final int bind(PreparedStatement statement, int index, int cluster) throws SQLException {
    for (String name : sql.names) {
      Object value = values.get(name);
      if (value == null && !values.containsKey(name)) {
        if (!name.equals("cluster")) {
          throw new IllegalStateException("No value for :" + name + " in " + sql.text);
        }
        value = cluster;
      }
      statement.setObject(index++, value);
    }
    return index;
  }

  /**
   * Builds parallel arrays for {@code unnest}. A column that is null throughout is sent as an empty
   * array, which {@code unnest} pads, so a feature that no row uses costs nothing. The fast path
   * unnests in the select list, which, unlike in FROM, does not copy each array first.
   */
  public static final class Rows<R> extends Call {
    private final List<R> rows;

    Rows(Sql sql, List<R> rows) {
      super(sql);
      this.rows = rows;
    }

    /** A column of strings, or of anything that is cast from its string, such as a UUID. */
    public Rows<R> stringColumn(String name, Function<R, ? extends @Nullable Object> column) {
      return column(
          name,
          String[]::new,
          row -> {
            Object value = column.apply(row);
            return value == null ? null : value.toString();
          });
    }

    /**
     * A column that is never null, and often the same throughout. The first row's value is sent
     * once, as {@code :usual_NAME}, for the statement to put in place of the nulls.
     */
    public Rows<R> mostlyConstantColumn(String name, Function<R, String> column) {
      String defaultValue = column.apply(rows.get(0));
      with("usual_" + name, defaultValue);
      return stringColumn(name, row -> nullIfDefault(column.apply(row), defaultValue));
    }

    public Rows<R> longColumn(String name, ToLongFunction<R> column) {
      long[] array = new long[rows.size()];
      for (int i = 0; i < array.length; i++) {
        array[i] = column.applyAsLong(rows.get(i));
      }
      with(name, array);
      return this;
    }

    public Rows<R> nullableLongColumn(String name, Function<R, @Nullable Long> column) {
      return column(name, Long[]::new, column);
    }

    public Rows<R> instantColumn(String name, Function<R, @Nullable Instant> column) {
      return nullableLongColumn(
          name,
          row -> {
            Instant time = column.apply(row);
            return time == null ? null : (Long) time.toEpochMilli();
          });
    }

    /** The columns {@code business_date} and {@code previous_business_date}, in epoch days. */
    public Rows<R> dateColumns(Function<R, @Nullable BusinessDates> column) {
      return nullableLongColumn(
              "business_date", row -> toEpochDay(column.apply(row), BusinessDates::date))
          .nullableLongColumn(
              "previous_business_date",
              row -> toEpochDay(column.apply(row), BusinessDates::previous));
    }

    private static @Nullable Long toEpochDay(
        @Nullable BusinessDates dates, Function<BusinessDates, @Nullable LocalDate> part) {
      LocalDate date = dates == null ? null : part.apply(dates);
      return date == null ? null : (Long) date.toEpochDay();
    }

    public Rows<R> bytesColumn(String name, Function<R, byte[]> column) {
      with(name, rows.stream().map(column).toArray(byte[][]::new));
      return this;
    }

    public Rows<R> booleanColumn(String name, Predicate<R> column) {
      boolean[] array = new boolean[rows.size()];
      for (int i = 0; i < array.length; i++) {
        array[i] = column.test(rows.get(i));
      }
      with(name, array);
      return this;
    }

    private <V> Rows<R> column(
        String name,
        java.util.function.IntFunction<V[]> arrayFactory,
        Function<R, @Nullable V> column) {
      V[] array = arrayFactory.apply(0);
      for (int i = 0; i < rows.size(); i++) {
        V value = column.apply(rows.get(i));
        if (value != null) {
          if (array.length == 0) {
            array = arrayFactory.apply(rows.size());
          }
          array[i] = value;
        }
      }
      with(name, array);
      return this;
    }
  }
}
