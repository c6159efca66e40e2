package dev.belfry.internal.trigger;

import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expresses the fields of an expression that Spring accepts in strict syntax. */
final class SpringCronFields {
  private static final int MONTH_INDEX = 4;
  private static final int DAY_OF_WEEK_INDEX = 5;
  private static final List<Integer> FIELD_MINIMUMS = List.of(0, 0, 0, 1, 1, 1);
  private static final List<Integer> FIELD_SIZES = List.of(60, 60, 24, 31, 12, 7);

  /** What {@link Integer#parseInt} accepts: a sign, and the digits of any script. */
  private static final Pattern NUMBER = Pattern.compile("(?:\\+|(?<=-)-)?\\p{Nd}+");

  private static final Pattern STEPPED_RANGE = Pattern.compile("(\\*|\\d+)(?:-\\d+)?/(\\d{1,10})");

  /** A sixth or later weekday of a month, or an offset from the last day that leaves any month. */
  private static final Pattern NONEXISTENT_DAY =
      Pattern.compile("[0-7]#(?:[6-9]|\\d{2,})|L-(?:3[1-9]|[4-9]\\d|\\d{3,})");

  private SpringCronFields() {}

  /** Returns one field for each of the six {@code declared}. An empty string matches no value. */
  static List<String> toStrict(List<String> declared) {
    return IntStream.range(0, declared.size())
        .mapToObj(index -> convertField(declared.get(index), index))
        .toList();
  }

  private static String convertField(String field, int index) {
    String text = field.trim().toUpperCase(Locale.ROOT);
    if (index == MONTH_INDEX || index == DAY_OF_WEEK_INDEX) {
      // Spring substitutes names as text, so JAN1 is month 11.
      int number = 1;
      for (Enum<?> name : index == MONTH_INDEX ? Month.values() : DayOfWeek.values()) {
        text = text.replace(name.name().substring(0, 3), Integer.toString(number++));
      }
    }
    text = NUMBER.matcher(text).replaceAll(digits -> new BigInteger(digits.group()).toString());
    List<String> items = List.of(text.split(",", -1));
    return items.stream()
        .flatMap(item -> convertItem(item.equals("?") && items.size() > 1 ? "*" : item, index))
        .collect(joining(","));
  }

  private static Stream<String> convertItem(String item, int index) {
    Matcher range = STEPPED_RANGE.matcher(item);
    if (range.matches() && Long.parseLong(range.group(2)) > FIELD_SIZES.get(index)) {
      // The first step leaves the field, so only the start of the range matches.
      return Stream.of(
          range.group(1).equals("*") ? FIELD_MINIMUMS.get(index).toString() : range.group(1));
    }
    return NONEXISTENT_DAY.matcher(item).matches() ? Stream.empty() : Stream.of(item);
  }
}
