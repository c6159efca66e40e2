package dev.belfry.internal.cron;

import java.time.DayOfWeek;
import java.time.Month;
import java.util.BitSet;
import java.util.List;

/** Parses the values, names, ranges and steps of one field. */
final class FieldParser {
  private final CronText expression;
  private final Grammar grammar;
  private final Field field;
  private final String text;

  FieldParser(CronText expression, Grammar grammar, Field field, String text) {
    this.expression = expression;
    this.grammar = grammar;
    this.field = field;
    this.text = text;
  }

  String text() {
    return text;
  }

  List<String> splitItems() {
    List<String> items = List.of(text.split(",", -1));
    if (items.contains("")) {
      throw newSyntaxError("has an empty item in its list");
    }
    return items;
  }

  /** The values of a field that has no special items. */
  BitSet parseValues() {
    BitSet values = new BitSet();
    for (String item : splitItems()) {
      values.or(parseRange(item));
    }
    return values;
  }

  /** The values of an item such as {@code 5}, {@code FRI-MON} or {@code 10-40/5}. */
  BitSet parseRange(String item) {
    int slash = item.indexOf('/');
    String range = slash < 0 ? item : item.substring(0, slash);
    int dash = range.indexOf('-');
    int from;
    int to;
    if (range.equals("*") || range.isEmpty()) {
      from = field == Field.DAY_OF_WEEK && grammar == Grammar.UNIX ? 0 : field.min;
      to = field.max;
    } else if (dash < 0) {
      from = parseValue(range);
      to = slash < 0 ? from : field.max;
    } else {
      from = parseValue(range.substring(0, dash));
      to = parseValue(range.substring(dash + 1));
    }
    // Quartz refuses a step of 60 minutes, where the others read it as "once an hour".
    int maxStep = grammar == Grammar.QUARTZ && dash < 0 ? field.max : field.size();
    int step = slash < 0 ? 1 : parseNumber("step", item.substring(slash + 1), 1, maxStep);
    if (to < from && field == Field.YEAR) {
      throw newSyntaxError("has a range whose end is before its start");
    }
    int last = to < from ? to + field.size() : to;
    BitSet values = new BitSet();
    for (int value = from; value <= last; value += step) {
      values.set(canonicalize(value));
    }
    return values;
  }

  /** One value or name. A day of the week is returned with Monday as 1 and Sunday as 7. */
  int parseSingleValue(String token) {
    return canonicalize(parseValue(token));
  }

  private int canonicalize(int value) {
    int shift = field == Field.DAY_OF_WEEK && grammar == Grammar.QUARTZ ? 1 : 0;
    return Math.floorMod(value - shift - field.min, field.size()) + field.min;
  }

  /** A value in the grammar's own numbering. */
  private int parseValue(String token) {
    if (field == Field.MONTH) {
      for (Month month : Month.values()) {
        if (isAbbreviation(token, month.name())) {
          return month.getValue();
        }
      }
    } else if (field == Field.DAY_OF_WEEK) {
      for (DayOfWeek day : DayOfWeek.values()) {
        if (isAbbreviation(token, day.name())) {
          return switch (grammar) {
            case QUARTZ -> day.getValue() % 7 + 1;
            case SPRING -> day.getValue();
            case UNIX -> day.getValue() % 7;
          };
        }
      }
    }
    int min = field == Field.DAY_OF_WEEK && grammar != Grammar.QUARTZ ? 0 : field.min;
    return parseNumber("value", token, min, field.max);
  }

  private static boolean isAbbreviation(String token, String name) {
    return token.length() >= 3 && name.startsWith(token);
  }

  int parseNumber(String label, String token, int min, int max) {
    int number = token.isEmpty() ? -1 : 0;
    for (int i = 0; i < token.length() && number >= 0 && number <= max; i++) {
      char digit = token.charAt(i);
      number = digit >= '0' && digit <= '9' ? number * 10 + (digit - '0') : -1;
    }
    if (number < min || number > max) {
      boolean named = label.equals("value") && (field == Field.MONTH || field == Field.DAY_OF_WEEK);
      throw newSyntaxError(
          (token.isEmpty() ? "lacks a " + label : "has the " + label + " '" + token + "'")
              + ", which must be "
              + (named ? "a name or " : "")
              + ("a number from " + min + " to " + max));
    }
    return number;
  }

  IllegalArgumentException newSyntaxError(String cause) {
    return expression.newSyntaxError("the " + this + " " + cause);
  }

  @Override
  public String toString() {
    return field.label + " field '" + text + "'";
  }
}
