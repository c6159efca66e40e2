package dev.belfry.server.cli.support;

import dev.belfry.client.document.Durations;
import dev.belfry.client.document.TextNormalizer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays rows out in columns. */
public final class TextTable {
  private static final Pattern FULL_WIDTH =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}\\uFF01-\\uFF60]");

  private TextTable() {}

  static List<String> formatLines(List<String> headings, List<? extends List<?>> rows) {
    List<List<String>> cells = new ArrayList<>(List.of(headings));
    rows.forEach(row -> cells.add(row.stream().map(TextTable::formatCell).toList()));
    int[] widths = new int[headings.size()];
    for (List<String> row : cells) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], getDisplayWidth(row.get(i)));
      }
    }
    return cells.stream().map(row -> formatLine(row, widths)).toList();
  }

  /** A row, in which a cell may be null. */
  public static List<?> row(@Nullable Object... cells) {
    return Arrays.asList(cells);
  }

  private static String formatLine(List<String> row, int[] widths) {
    StringBuilder line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      line.append(row.get(i)).append(" ".repeat(widths[i] - getDisplayWidth(row.get(i)) + 2));
    }
    return line.toString().stripTrailing();
  }

  private static String formatCell(@Nullable Object value) {
    return switch (value) {
      case null -> "-";
      case Instant time -> time.truncatedTo(ChronoUnit.SECONDS).toString();
      case Duration length -> Durations.format(length);
      case Enum<?> word -> TextNormalizer.formatConstant(word);
      case Collection<?> items ->
          formatCell(items.stream().map(TextTable::formatCell).collect(Collectors.joining(", ")));
      default -> value.equals("") ? "-" : value.toString();
    };
  }

  private static int getDisplayWidth(String text) {
    return text.codePointCount(0, text.length()) + (int) FULL_WIDTH.matcher(text).results().count();
  }
}
