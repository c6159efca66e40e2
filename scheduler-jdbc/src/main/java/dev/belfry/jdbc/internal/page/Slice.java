package dev.belfry.jdbc.internal.page;

import dev.belfry.jdbc.internal.sql.Call;
import dev.belfry.jdbc.internal.sql.Database;
import dev.belfry.jdbc.internal.sql.Row;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The first rows of a query, as many as fit in {@link #MAX_BYTES}, and always at least one.
 *
 * @param truncated whether the byte limit was reached, so that more rows may follow
 */
public record Slice<T>(List<T> items, boolean truncated) {
  /** A slice ends with the row that reaches this size. */
  public static final int MAX_BYTES = 4 << 20;

  /** Approximates the fixed-width columns of a row, and its objects on the heap. */
  private static final int ROW_OVERHEAD_BYTES = 64;

  /** With this many rows, a slice has always reached its byte limit. */
  public static final int MAX_ROWS = MAX_BYTES / ROW_OVERHEAD_BYTES;

  /**
   * Runs {@code call}, whose rows must be ordered and limited in number. The database applies the
   * byte limit, from the stored lengths of {@code textColumns}, without reading their values.
   */
  public static <T> Slice<T> query(
      Database database, Call call, List<String> textColumns, Row.Reader<T> reader) {
    String rowBytes =
        textColumns.stream()
            .map(" + coalesce(octet_length(q.%s), 0)"::formatted)
            .collect(Collectors.joining("", Integer.toString(ROW_OVERHEAD_BYTES), ""));
    Call bounded =
        call.wrap(
            """
            SELECT * FROM (
                SELECT sum(%1$s) OVER (ROWS UNBOUNDED PRECEDING) AS total_bytes, %1$s AS row_bytes, q.* FROM (
            """
                .formatted(rowBytes),
            ") q) sized WHERE total_bytes - row_bytes < " + MAX_BYTES);
    List<Map.Entry<Long, T>> rows =
        database.query(
            bounded,
            row -> {
              long totalBytes = row.getLong();
              var _ = row.getLong();
              return Map.entry(totalBytes, reader.read(row));
            });
    return new Slice<>(
        rows.stream().map(Map.Entry::getValue).toList(),
        !rows.isEmpty() && rows.getLast().getKey() >= MAX_BYTES);
  }
}
